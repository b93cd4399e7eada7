"""What a vector function prints and dumps, and what the 910B says to one."""

import struct
from pathlib import Path

from tests.cpp.compilers import needs_compiler
from tests.running import run

pytestmark = needs_compiler
PROGRAM = Path(__file__).with_name("records.asc")


def simulate(part):
    return run("simulate", PROGRAM, "-o", "dump.bin", "--", part)


def decoded(kind):
    return [record for record in run("decode", "dump.bin", "--format", "jsonl").objects if record["kind"] == kind]


def test_a_message_has_no_prefix():
    assert simulate("tell").code == 0
    record = struct.pack("<4IQq", 1, 40, 0, 0, 16, 0) + b"x=%d\n\0" + bytes(10)
    assert record in Path("dump.bin").read_bytes()


def test_dumps_name_their_position():
    simulate("tell")
    in_function = [(7, "UB", [2, 3]), (8, "REG", [11, 12, 13, 14, 15, 16, 17, 18, 0])]
    tensors = [(tensor["desc"], tensor["position"], tensor["values"]) for tensor in decoded("tensor")]
    assert tensors == [*in_function, *in_function, (9, "GM", [1, 2, 3])]


def test_each_call_has_two_kibibytes_for_its_records():
    """The dumps take 104 and 136 bytes of 2,028, and a message 48."""
    lines = [line for line in simulate("many").text.splitlines() if "x=" in line or "WARNING" in line]
    warning = "[AIV Block 0/1] [WARNING]: SIMD VF debug buffer overflow (max limit is 2KB), output was truncated."
    assert lines == [*(f"x={i}" for i in range(37)), warning, "x=0"]


def test_an_assert_has_straight_quotes():
    assert simulate("assert").code == 1
    (record,) = decoded("assert")
    assert record["text"].startswith("[ASSERT] ") and record["text"].endswith("Assertion '!fails' failed.\n")


def test_print_shows_rows_of_32_bytes_and_writes_no_record():
    def rows(words, count):
        return "".join(f"{count * row:04d} : {words}\n" for row in range(8))

    halves = "".join(f"{row:04d} : {''.join(f'{i}.5 ' for i in range(row, row + 16))}\n" for row in range(0, 128, 16))
    pair = f"reg[0]:\n{rows('0 ' * 4, 4)}reg[1]:\n{rows(f'{2**32 + 1} ' * 4, 4)}"
    registers = [halves, rows("1 15 " * 32, 32), rows("1.5 -0.5 " * 32, 64), rows("1 " * 32, 32), rows("1 -2 " * 8, 8)]
    assert simulate("print").text == "\n".join([*registers, pair, ""])
    assert decoded("tensor") == []


def test_the_910b_gets_one_message_that_names_the_option():
    outcome = run("simulate", PROGRAM, "--arch", "910b")
    assert outcome.code == 2
    assert outcome.err.endswith("this needs registers, which the 910B lacks; build it with --arch 950\n")
    assert outcome.err.count("\n") == 1
