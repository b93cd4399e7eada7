"""A report that was copied from a terminal reads as if it had not been wrapped."""

import textwrap

import pytest

from tests.logs.lines import core, extend, faults, fields, kernel, plog, status
from tests.running import run, save

REASON = "The write address of the MTE instruction is out of range."
MESSAGES = [
    *(core(4), extend(0, REASON), core(5), extend(1, REASON), kernel("Slice_3fa1_high_performance_7")),
    "tilingKey = 12, print 1 Times totalLen=(11*8)Bytes, argsSize=88, blockDim=48",
    "[Dump][Exception] dump host kernel to file, file: /home/dev/extra-info/data-dump/0/Slice_3fa1_host.o",
    status(),
]
PLOG = "".join(map(plog, MESSAGES))
EXCEPTION = "RuntimeError: NPU function error: AclrtSynchronizeDeviceWithTimeout, error code is 507035\n" + "".join(
    f"       {message}[FUNC:Print][FILE:device_error_core_proc.cc][LINE:645]\n" for message in MESSAGES[:5]
)
NAMES = ("device", "core", "core_type", "block", "pc_offset", "kernel", "status", "block_dim", "tiling_key", "time")


def pieces(line, width):
    return [line[start : start + width] for start in range(0, len(line), width)]


WAYS = {
    "as it was": lambda line, width: "\n".join(pieces(line, width)),
    "ends stripped": lambda line, width: "\n".join(map(str.rstrip, pieces(line, width))),
    "both sides stripped": lambda line, width: "\n".join(map(str.strip, pieces(line, width))),
    "double spaced": lambda line, width: "\n\n".join(pieces(line, width)) + "\n",
    "padded": lambda line, width: (" " * 90).join(pieces(line, width)),
    "between words": lambda line, width: textwrap.fill(line, width, break_on_hyphens=False),
}


def wrapped(text, way, width):
    return "".join(WAYS[way](line, width) + "\n" for line in text.splitlines())


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("text", [PLOG, EXCEPTION], ids=["plog", "exception"])
def test_every_field_survives(text, way):
    whole = faults(text)
    for width in range(80, 210, 7):
        found = faults(wrapped(text, way, width))
        assert fields(found, *NAMES) == fields(whole, *NAMES), width
        assert [fault.reason.replace(" ", "") for fault in found] == [REASON.replace(" ", "")] * 2, width
        if way != "both sides stripped":  # which leaves no trace of where a space was
            assert fields(found, "reason", "saved_object") == fields(whole, "reason", "saved_object"), width


def test_a_lone_status_is_found_wherever_it_is_broken():
    line = EXCEPTION.splitlines()[0]
    for width in range(line.index("error code"), len(line)):
        assert fields(faults(wrapped(line, "ends stripped", width)), "status") == [(507035,)], width


def test_the_lines_pass_through_and_keep_their_numbers():
    text = "a title, which is longer than the terminal was wide " * 3 + "\n" + wrapped(PLOG, "as it was", 100)
    starts = [number for number, line in enumerate(text.splitlines(), 1) if line.startswith("[ERROR]")]
    assert [fault.source_line for fault in faults(text)] == [starts[0], starts[2]]
    assert run("decode", save(text))[:2] == (1, text.encode())


def test_whole_lines_are_not_joined():
    line = EXCEPTION.splitlines()[0]
    assert fields(faults(line, "12 passed", line + " " * 30 + "12"), "status") == [(507035,)]
    aicpu = "Aicpu kernel execute failed, device_id=2, stream_id=6, task_id=11, fault op_name=Sort"
    assert fields(faults(plog(aicpu), "retrying, once"), "kernel") == [("Sort",)]


@pytest.mark.parametrize("size", [1, 150, 700, 1100])
def test_a_report_across_the_edge_of_a_window(size, monkeypatch):
    text = wrapped(PLOG, "ends stripped", 120)
    whole = faults(text)
    monkeypatch.setattr("asc_dump.reader.source.CHUNK", size)
    assert faults(text) == whole


def test_a_report_after_many_other_errors():
    text = plog("the link to the other rank is slow, " * 4) * 300 + PLOG
    assert fields(faults(wrapped(text, "as it was", 100)), *NAMES) == fields(faults(text), *NAMES)
