import subprocess
import time

import numpy as np
import pytest

from tests.running import COMMAND, problems, read, run, save, texts

HEAD = "[AIV Block 3] DumpTensor: desc=2, addr=0x40, data_type=float16, position=UB, dump_size=4\n"
ASSERT = "[AIV Block 1/2] [ASSERT] k.asc:41: void f(): Assertion `n < 4' failed.\n"
STAMP = "descId is 48, rsv is 0, timeStamp is 81234, pcPtr is 2006, entry is 81000.\n"
LOG = "starting\n" + HEAD + "[[0.500000,-nan],\n[inf,0.099976]]\n" + STAMP + ASSERT


def test_the_runtimes_lines_become_records():
    text, tensor, stamp, failure = read(LOG)
    assert (text.text, text.source_line, text.offset) == ("starting\n", 1, None)
    assert (tensor.block, tensor.desc, tensor.address, tensor.shape) == ((3, 0, 0), 2, 0x40, (2, 2))
    np.testing.assert_array_equal(tensor.values, np.float16([0.5, np.nan, np.inf, 0.1]))
    assert (stamp.name, stamp.cycle, stamp.pc, stamp.entry) == ("TIME_STAMP_TPIPE", 81234, 2006, 81000)
    assert (failure.block, failure.file, failure.condition) == ((1, 0, 0), "k.asc", "n < 4")
    assert run("decode", "dump.bin")[:2] == (1, LOG.encode())


@pytest.mark.parametrize(
    "saved",
    [
        LOG.replace("\n", "\r\n"),
        LOG.replace("\n", "\r"),
        "\ufeff" + LOG,
        LOG.replace(" ", "\xa0"),
        "".join(f"2026-03-02T08:15:00.1234567Z \x1b[36m{line}\x1b[0m\r\n" for line in LOG.splitlines()),
        "".join(f"[2026-03-02T08:15:00.123Z] {line}" for line in LOG.splitlines(True)),
        "".join(f"[08:15:00] {line}" for line in LOG.splitlines(True)),
        "".join(f"2026-03-02T08:15:00.123456Z 01O {line}" for line in LOG.splitlines(True)),
    ],
    ids=range(8),
)
def test_a_log_as_people_save_it(saved):
    assert run("decode", "--format", "jsonl", save(saved)) == run("decode", "--format", "jsonl", save(LOG))


@pytest.mark.parametrize(
    "saved",
    [
        LOG.replace("\n", "\n\n"),
        LOG.upper(),
        LOG.lower(),
        LOG.rstrip(),
        "".join(f"job\t08:15:{n},123 {line}" for n, line in enumerate(LOG.splitlines(True), 8)),
    ],
    ids=range(5),
)
def test_blank_lines_letter_case_and_a_launchers_prefix(saved):
    tensor, stamp, failure = (record for record in read(saved) if record.kind != "printf")
    assert (tensor.dtype, tensor.position, tensor.shape, stamp.cycle, failure.line) == (
        "float16",
        "UB",
        (2, 2),
        81234,
        41,
    )


def test_forms_that_start_in_the_middle_of_a_line():
    open_assert = ASSERT.rstrip() + " n is 9"
    found = read("no newline" + STAMP + "x" + open_assert + open_assert + HEAD + "[1, 2, 3, 4]\n")
    assert [record.kind for record in found] == ["printf", "timestamp", "printf", "assert", "assert", "tensor"]
    assert texts(found) == ["no newline", "x", open_assert, open_assert]


@pytest.mark.parametrize("printed", ["3", "3, "])
def test_text_before_a_tensor_is_not_cut_from_its_values(printed):
    assert read(printed + HEAD + "[1, 2, \n3, 34]\n")[1].values.tolist() == [1, 2, 3, 34]


def test_other_programs_lines_between_values_are_not_values():
    found = read(HEAD + "[INFO] 1, 2]\n[1.0, 2.0, \n42\n[7, 8]\n3.0, 4.0]\n[5]\n")
    assert [record.values.tolist() for record in found if record.kind == "tensor"] == [[1, 2, 3, 4]]
    assert texts(found) == ["[INFO] 1, 2]\n", "42\n", "[7, 8]\n", "[5]\n"]


@pytest.mark.parametrize(
    ("body", "codes"),
    [
        ("1.0,2.0,...\nWarning: too large.\n", ["partial"]),
        ("1.0,2.0,\n...\n", ["partial"]),
        ("shape is [2], dumpSize is 4, dumpSize is greater than shapeSize.\n[1.0,2.0]\n", ["partial"]),
        ("[1.0, 2.0, \n" + STAMP, ["partial"]),
        ("[1.0, 2.0, 3.1", ["partial", "truncated"]),
    ],
)
def test_missing_values_are_never_invented(body, codes):
    found = read(HEAD + body)
    assert (found[0].values.tolist(), found[0].size, problems(found)) == ([1, 2], 4, codes)


def test_older_logs_take_the_core_from_the_last_head():
    found = read(
        "opType=Add, DumpHead: AIC-4, CoreType=AIC, block dim=8, rsv=7, magic=5aa5bccd\n"
        "DumpTensor: desc=1, addr=10400, data_type=int32, position=GM, dump_size=1\n[7]\n"
        "DumpHead: block_id=5, total_block_num=8\n"
        "DumpTensor: desc=1, addr=40, data_type=DT_FLOAT, position=UB\n[1.5, 2]\n"
    )
    tensors = [(r.core, r.core_type, r.address, r.dtype, r.size) for r in found if r.kind == "tensor"]
    assert (tensors, problems(found)) == (
        [(4, "aic", 0x10400, "int32", 1), (5, None, 0x40, "float32", 2)],
        ["overflow"],
    )


def test_a_nul_in_a_log_does_not_hide_it():
    assert run("decode", save("a\0\n" + LOG))[:2] == (1, b"a\0\n" + LOG.encode())


def test_plain_text_passes_through_with_a_note():
    result = run("decode", save(b"caf\xe9\nsecond", "notes.txt"))
    assert result[:2] == (0, b"caf\xe9\nsecond")
    assert "no line of the CANN runtime's" in result.err


def test_a_pipe_is_printed_as_its_lines_arrive():
    with subprocess.Popen(
        [*COMMAND, "decode", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        for line in ("first\n", ASSERT):
            process.stdin.write(line[:2].encode())
            time.sleep(0.5)
            process.stdin.write(line[2:].encode())
            assert process.stdout.readline() == line.encode()
    assert process.returncode == 1


@pytest.mark.parametrize("prefix", ["[1,0]<stdout>:", "[rank0]:", "node3|", "0: "])
def test_a_launchers_prefix_needs_no_space(prefix):
    lines = ["DumpTensor: desc=0, addr=0, data_type=int8, position=UB, dump_size=4", "[[1,2],", "[3,4]]"]
    (tensor,) = (record for record in read("".join(f"{prefix}{line}\n" for line in lines)) if record.kind != "printf")
    assert tensor.array.tolist() == [[1, 2], [3, 4]]
