"""A legacy workspace never loses a core in silence, and one with idle blocks raises no alarm."""

import random
import struct

import numpy as np
import pytest

from tests import dumps
from tests.dumps import legacy_print, workspace
from tests.running import problems, read, run, save, texts

CORES = (0, 1, 50)
USED = {core: [legacy_print("core %d\n", core), legacy_print("assert %d\n", core, kind=4)] for core in CORES}
WHOLE = workspace(USED, cores=3)
ALL = [(core, f"{word} {core}\n") for core in CORES for word in ("core", "assert")]


def said(records):
    return [(record.core, record.text) for record in records if record.kind != "problem"]


def overwritten(data, position, replacement):
    return data[:position] + replacement + data[position + len(replacement) :]


@pytest.mark.parametrize("wrap", [bytes, dumps.operator_dump])
@pytest.mark.parametrize("fill", [bytes(32), b"\xff" * 32, bytes(48), random.Random(0).randbytes(32)], ids=range(4))
@pytest.mark.parametrize("lost", [[0], [1], [1, 50], [0, 1]])
def test_a_block_that_lost_its_header_is_read(lost, fill, wrap):
    data = WHOLE
    for core in lost:
        data = overwritten(data, 1024 * core, fill)
    found = read(wrap(data))
    assert said(found) == ALL
    assert {(r.code, r.core) for r in found if r.kind == "problem"} == {("corrupt", core) for core in lost}


@pytest.mark.parametrize("wrap", [bytes, dumps.operator_dump])
def test_a_workspace_with_no_header_left_is_read(wrap):
    data = WHOLE
    for core in CORES:
        data = overwritten(data, 1024 * core, bytes(32))
    assert said(read(wrap(data))) == ALL
    assert "header is damaged" in run("inspect", "dump.bin").text


@pytest.mark.parametrize(
    "record",
    [dumps.legacy_tensor(np.arange(5, dtype=np.int32)), dumps.record(6, struct.pack("<I4xQQ", 7, 900, 0x2000))],
    ids=["tensors", "timestamps"],
)
def test_a_block_with_no_message_is_read_after_its_start_is_lost(record):
    found = read(overwritten(workspace({0: USED[0], 1: [record] * 4}, cores=2), 1024, bytes(56)))
    assert [record.core for record in found if record.kind in ("tensor", "timestamp")] == [1] * 3
    assert set(problems(found)) == {"corrupt"}


def test_an_assert_of_which_only_the_text_is_left_is_reported():
    failed = legacy_print(dumps.ASSERT_FORMAT, b"k.asc", 7, b"k", b"x", kind=4)
    result = run("decode", save(overwritten(workspace({0: [], 1: [failed]}, cores=2), 1024, bytes(64))))
    assert (result.code, "a failed assert" in result.err) == (3, True)


def test_a_block_of_which_only_length_and_number_are_left_is_reported():
    assert problems(read(overwritten(WHOLE, 1024 + 8, bytes(200)))) == ["corrupt"]


@pytest.mark.parametrize("bit", range(32))
@pytest.mark.parametrize("core", CORES)
def test_a_flipped_bit_in_a_length_loses_and_repeats_no_record(core, bit):
    found = read(overwritten(WHOLE, 1024 * core, struct.pack("<I", 1024 ^ 1 << bit)))
    assert (said(found), set(problems(found))) == (ALL, {"corrupt"})


@pytest.mark.parametrize("position", [0, 5, 17, 28, 500, 1023, 1030, 1045, 9000])
@pytest.mark.parametrize("change", [-1, -8, 1, 24])
def test_blocks_are_found_after_a_shift(position, change):
    found = read(WHOLE[:position] + b"\x55" * change + WHOLE[position - min(change, 0) :])
    assert "corrupt" in problems(found)
    assert said(found)[-2:] == ALL[-2:]
    if position % 1024 > 100 or change == -1:
        assert said(found) == ALL


@pytest.mark.parametrize("change", [-200, 56, 200])
def test_a_shift_repeats_no_record(change):
    data = workspace(dict.fromkeys((1, 2, 4), USED[0]), cores=5)
    for position in (0, 800, 1500, 2800):
        found = read(data[:position] + b"\x55" * change + data[position - min(change, 0) :])
        assert [core for core, _ in said(found)] == [1, 1, 2, 2, 4, 4]


def test_a_shift_is_reported_once_with_its_size():
    result = run("decode", save(WHOLE[:500] + WHOLE[501:]))
    assert (result.code, result.err.count("corrupt")) == (1, 1)
    assert "offset 1023: corrupt: the block starts 1 byte early" in result.err


def test_a_whole_block_that_is_missing_is_reported():
    found = read(WHOLE[:1024] + WHOLE[2048:])
    assert (said(found), problems(found)) == (ALL[:2] + ALL[4:], ["corrupt"])


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize(("offset", "value"), [(0, 512), (0, 968), (0, 2048), (4, 7), (12, 976), (12, 936)])
def test_a_damaged_field_is_reported_and_hides_no_record(core, offset, value):
    found = read(overwritten(WHOLE, 1024 * core + offset, struct.pack("<I", value)))
    assert (said(found), problems(found)) == (ALL, ["corrupt"])


@pytest.mark.parametrize("idle", [b"\0", b"\xff", b"\xcd"])
def test_idle_blocks_raise_no_alarm(idle):
    found = read(workspace({1: USED[1]}, cores=8, idle=idle))
    assert (texts(found), problems(found)) == (["core 1\n", "assert 1\n"], [])


@pytest.mark.parametrize("dtype", [np.int32, np.int64])
@pytest.mark.parametrize("below", [3, 9, 65])
def test_small_integers_in_idle_blocks_raise_no_alarm(dtype, below):
    integers = np.random.default_rng(below).integers(below, size=9000).astype(dtype).tobytes()[: 32 * 1024]
    assert problems(read(overwritten(workspace({0: USED[0]}, cores=40), 1024, integers))) == []


def test_what_earlier_work_left_in_idle_blocks_raises_no_alarm():
    data = overwritten(WHOLE, 2048, random.Random(0).randbytes(20_000))
    data = overwritten(data, 30_000, workspace(USED, cores=3, base=0x7000_0000)[:2048])
    data = overwritten(data, 600, legacy_print("an earlier launch printed more"))
    data = overwritten(data, 2048, struct.pack("<8I", 1, 24, 8, 0, 2, 0, 0, 0) * 32)
    assert (said(found := read(data)), problems(found)) == (ALL, [])
