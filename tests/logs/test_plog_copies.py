"""The plog's copies of what the console shows."""

import pytest

import asc_dump
from tests.logs.lines import fields, plog
from tests.logs.test_console import ASSERT, STAMP
from tests.running import problems, read, run, save

HEADER = "[AIV Block 1] DumpTensor: desc=2, addr=0x40, data_type=int32, position=UB, dump_size=4"
NESTED = "[[10,21],\n[32,43]]"


def info(message, pid=70):
    return plog(message, pid, "INFO")


def of_kind(kind, text):
    return [record for record in read(text) if record.kind == kind]


@pytest.mark.parametrize("times", [1, 50])
def test_each_copy_cancels_one_assert(times):
    both = (ASSERT + plog(ASSERT)) * times
    assert [len(of_kind("assert", text)) for text in (both, both + ASSERT * 2, plog(ASSERT) * 3 + ASSERT)] == [
        times,
        times + 2,
        3,
    ]
    assert run("decode", save(both))[:2] == (1, both.encode())


def test_a_wrapped_assert_pairs_with_its_copy_and_another_message_does_not():
    original = plog("[ASSERT] /a/k.h:9: Assertion `n' n is 7")
    wrapped = "[ASSERT] /a/\n[rank0]:   k.h:9:\n[rank0]:   Assertion `n' n is {}\n"
    assert [len(of_kind("assert", original + wrapped.format(value))) for value in (7, 8)] == [1, 2]


def test_a_copy_in_another_file_of_the_folder():
    save(ASSERT + HEADER + "\n" + NESTED + "\n", "job/console.txt")
    save(info(HEADER + ".") + info("DumpTensor: " + NESTED) + plog(ASSERT), "job/log/debug/plog/plog-70_1.log")
    assert [record.kind for record in asc_dump.read("job") if record.kind != "printf"] == ["assert", "tensor"]


def test_a_blocks_text_counts_once():
    line = "[AIV Block 3/4] tile 7\n"
    for text in (line + info("PrintInfo: " + line), info("PrintInfo: " + line)):
        assert run("decode", "--block", "3", save(text)).text.strip() == line.strip()


def test_a_plog_line_after_a_printf_with_no_newline():
    line = "[AIV Block 3/4] tile 7"
    assert [record.text for record in read(line + info("PrintInfo: " + line)) if record.block] == [line]


def test_the_two_streams_alternate_line_by_line():
    lines = [HEADER + "\n", info(HEADER + "."), "[10, 21, \n", info("DumpTensor: [10, 21, "), "32, 43]\n"]
    text = "".join([*lines, info("DumpTensor: 32, 43]")])
    found = read(text)
    assert ([r.values.tolist() for r in found if r.kind == "tensor"], problems(found)) == ([[10, 21, 32, 43]], [])
    assert sorted(run("decode", "dump.bin").text.splitlines()) == sorted(text.splitlines())


@pytest.mark.parametrize("cut", range(1, len(NESTED)))
def test_a_nested_list_cut_into_parts_anywhere(cut):
    text = info(HEADER + ".") + info(f"DumpTensor (Part1):{NESTED[:cut]}") + info(f"DumpTensor (Part2):{NESTED[cut:]}")
    (tensor,) = read(text)
    assert (tensor.array.tolist(), tensor.block) == ([[10, 21], [32, 43]], (1, 0, 0))
    assert run("decode", "dump.bin")[:2] == (0, text.encode())


def test_each_process_has_its_own_tensor():
    messages = [(HEADER + ".", HEADER + "."), ("DumpTensor: [1, 2, ", "DumpTensor: [5, 6, ")]
    messages.append(("DumpTensor: 3, 4]", "DumpTensor: 7, 8]"))
    text = "".join(info(message, pid) for pair in messages for pid, message in enumerate(pair))
    assert [tensor.values.tolist() for tensor in read(text)] == [[1, 2, 3, 4], [5, 6, 7, 8]]


def test_a_plog_that_ends_inside_a_tensor():
    found = read(info(HEADER + ".") + info("DumpTensor (Part1):[[10,21],\n[3"))
    assert (found[0].values.tolist(), problems(found)) == ([10, 21], ["partial", "truncated"])


def test_heads_overflows_and_timestamps_of_cann_8():
    head, full = "DumpHead: AIV-5, CoreType=AIV, rsv=7, magic=5aa5bccd", "Remain block space is not enough, sorry!"
    console = [f"opType=Add, {full}\n", head + "\n", STAMP]
    copies = [info("PrintInfo: " + full), info("PrintInfo: " + head), info(STAMP.strip())]
    for text in ("".join(copies), "".join(line for pair in zip(console, copies) for line in pair)):
        found = [record for record in read(text) if record.kind != "printf"]
        assert fields(found, "kind", "block") == [("problem", (5, 0, 0)), ("timestamp", (5, 0, 0))]
        assert run("decode", "dump.bin")[:2] == (3, text.encode())
