"""A vector core's stream file after its ring has wrapped."""

import random
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.dumps import scalar, tensor, vector_stream
from tests.running import problems, read, texts

PADDING = 0xEE  # as the builders fill it; a device leaves old bytes there


def polled(rng, records, ring, *, stale, old_padding=False):
    """The file of a host that polls now and then. With `stale`, it saves the whole ring after a wrap."""
    memory, offsets, chunks = bytearray(ring), {"read": 0, "write": 0}, []

    eagerness = rng.choice([0, 0.05, 0.3])

    def poll():
        read, write = offsets.values()
        chunks.append(memory[read:write] if read <= write else memory[read:] + memory[: read if stale else write])
        offsets["read"] = write

    for record in records:
        read, write = offsets.values()
        left = ring - write
        needed = len(record) if len(record) <= left else left + len(record)
        waits_at_start = len(record) > left and 0 < read <= min(write, len(record)) and rng.random() < 0.5
        blocked = needed >= ((read - write) % ring or ring) or (read, write) == (0, ring)
        if not waits_at_start and (blocked or rng.random() < eagerness):
            poll()
        if len(record) > left:
            if left > 8:
                memory[write : write + 8] = struct.pack("<II", 10, left - 8)
            write = 0
            if waits_at_start:
                offsets["write"] = 0
                poll()
        for offset, byte in enumerate(record, write):
            if byte != PADDING or not old_padding:
                memory[offset] = byte
        offsets["write"] = write + len(record)
    poll()
    return vector_stream(*chunks, ring=ring)


@given(st.integers(0, 2**32), st.sampled_from([920, 924, 960]), st.booleans(), st.booleans())
def test_stale_bytes_after_a_wrap_are_skipped(seed, ring, stale, same_size):
    rng = random.Random(seed)
    expected = [f"{n}:{'x' * (9 if same_size else rng.randrange(60))}\n" for n in range(100, 100 + rng.randrange(90))]
    found = read(polled(rng, map(scalar, expected), ring, stale=stale))
    assert texts(found) == expected
    assert set(problems(found)) <= ({"resent"} if stale else set())


@pytest.mark.parametrize("ring", [920, 960, 968])
def test_a_loop_that_repeats_itself_lap_after_lap_stays(ring):
    expected = [text for n in range(100) for text in ("tick\n", "tick\n" if ring == 960 else f"{n:04}\n")]
    assert texts(read(polled(random.Random(0), map(scalar, expected), ring, stale=False))) == expected


def test_a_second_launch_with_the_same_input_stays():
    same = tensor(np.arange(110, dtype=np.int32))
    records = [same, tensor(np.zeros(70, np.int32)), same, tensor(np.ones(70, np.int32))]
    assert [record.kind for record in read(polled(random.Random(0), records, 920, stale=False))] == ["tensor"] * 4


def test_a_filtered_file_has_no_laps():
    expected = [f"{n % 3}{'x' * (n % 50)}\n" for n in range(300)]
    found = read(vector_stream(*map(scalar, expected), ring=920))
    assert (texts(found), problems(found)) == (expected, [])


def tiles(count, size=32):
    """The records of a usual loop, and what each one says."""
    steps = [step for tile in range(count) for step in ("copy in\n", tile, "compute done\n")]
    return [scalar(step) if isinstance(step, str) else tensor(np.full(size, step, np.int32)) for step in steps], steps


def said(records):
    return [r.text if r.kind == "printf" else r.values[0] for r in records if r.kind in ("printf", "tensor")]


@given(st.integers(0, 2**32), st.sampled_from([2008, 3992]), st.sampled_from([8, 32, 64]), st.booleans())
def test_constant_messages_next_to_a_stale_run_stay(seed, ring, size, old_padding):
    rng = random.Random(seed)
    records, expected = tiles(rng.randrange(20, 120), size)
    found = read(polled(rng, records, ring, stale=True, old_padding=old_padding))
    assert set(problems(found)) <= {"resent"}
    assert [step for step in said(found) if not isinstance(step, str)] == expected[1::3]
    remaining = iter(said(found))
    assert all(step in remaining for step in expected)
    assert len(said(found)) - len(expected) <= 2  # the last lap cannot tell a copy from a message


def test_a_guessed_extent_is_called_one():
    records, _ = tiles(11)
    lap = b"".join(records[:30])
    skip = struct.pack("<II", 10, 24).ljust(32, b"\0")
    found = read(vector_stream(lap, skip, *records[30:], *records[3:10], ring=len(lap) + len(skip)))
    (warning,) = (record for record in found if record.kind == "problem")
    assert "their extent is a guess" in warning.message


@pytest.mark.parametrize("seed", range(12))
def test_an_old_head_in_the_padding_is_no_stale_run(seed):
    expected = [text for n in range(200) for text in ("tick\n", f"n={n}\n", "tock tock tock\n")]
    found = read(polled(random.Random(seed), map(scalar, expected), 1000 + 8 * seed, stale=False, old_padding=True))
    assert (texts(found), problems(found)) == (expected, [])


@pytest.mark.parametrize("seed", range(6))
def test_the_laps_are_found_again_after_lost_bytes(seed):
    records, expected = tiles(200)
    data = polled(random.Random(seed), records, 2008, stale=True)
    cut, resumed = (data.index(records[3 * tile + 1]) for tile in (20, 23))
    found = said(read(data[:cut] + data[resumed:]))
    assert found[found.index(100) :][:290] == expected[301:591]
