"""A vector core's stream file after its ring has wrapped."""

import random
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.containers.hosts import CoreRing, polled, tiles
from tests.dumps import scalar, tensor, vector_stream
from tests.running import problems, read, run, save, texts, warnings


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("ring", [2008, 2012])
def test_a_skip_measures_the_stale_part_before_it(seed, ring):
    rng, records = random.Random(seed), [scalar("line %d of many\n", n) for n in range(200)]
    assert ring % len(records[0]) > 8
    found = read(polled(rng, records, ring, stale=True, old_padding=True))
    whole_laps = 200 - 200 % (ring // len(records[0]))
    assert texts(found)[:whole_laps] == [f"line {n} of many\n" for n in range(whole_laps)]
    assert set(problems(found)) == {"resent"}


@pytest.mark.parametrize("ring", [920, 960, 968])
def test_a_loop_that_repeats_itself_lap_after_lap_stays(ring):
    expected = [text for n in range(100) for text in ("tick\n", "tick\n" if ring == 960 else f"{n:04}\n")]
    assert texts(read(polled(random.Random(0), map(scalar, expected), ring, stale=False))) == expected


@pytest.mark.parametrize("stale", [False, True])
def test_a_bias_that_two_tiles_dump_into_the_default_ring_stays(stale):
    bias = np.arange(64, dtype=np.float32)
    arrays = [np.full(4096, 1, np.float32), bias, np.full(4096, 2, np.float32), bias]
    found = read(polled(random.Random(0), map(tensor, arrays), 32664, stale=stale))
    remaining = iter(record.values.tolist() for record in found if record.kind == "tensor")
    assert all(array.tolist() in remaining for array in arrays)
    assert any("may be copies" in message for message in warnings(found))


def test_a_host_that_ended_a_lap_on_time_leaves_no_stale_part():
    arrays = [array for tile in range(4) for array in (np.full(4096, tile, np.float32), np.zeros(64, np.float32))]
    found = read(polled(random.Random(0), map(tensor, arrays), 32664, stale=False))
    assert [record.kind for record in found] == ["tensor"] * 8


def test_a_filtered_file_has_no_laps():
    expected = [f"{n % 3}{'x' * (n % 50)}\n" for n in range(300)]
    found = read(vector_stream(*map(scalar, expected), ring=920))
    assert (texts(found), problems(found)) == (expected, [])


def said(records):
    return [r.text if r.kind == "printf" else r.values[0] for r in records if r.kind in ("printf", "tensor")]


@given(st.integers(0, 2**32), st.sampled_from([2008, 3992]), st.sampled_from([8, 32, 64]), st.booleans())
@settings(max_examples=30)
def test_constant_messages_next_to_a_stale_part_stay(seed, ring, size, old_padding):
    rng = random.Random(seed)
    records, expected = tiles(rng.randrange(20, 120), size)
    found = read(polled(rng, records, ring, stale=True, old_padding=old_padding))
    assert set(problems(found)) <= {"resent"}
    remaining = iter(said(found))
    assert all(step in remaining for step in expected)


def line(number, value=0):
    return scalar("i=%d v=%d\n", number, value)


OLD = [line(number) for number in range(20)]


def second_lap(*records):
    """The (i, v) of what is shown after a first lap of `OLD`, and the warnings."""
    lap = b"".join(OLD) + struct.pack("<II", 10, 16).ljust(24, b"\0")
    found = read(vector_stream(lap, *records, ring=len(lap)))
    return [record.args for record in found if record.kind == "printf"][20:], warnings(found)


def new_lines(start, stop):
    return [line(number, 1) for number in range(start, stop)]


def test_a_match_stays_if_the_lap_makes_sense_without_a_stale_part():
    shown, (warning,) = second_lap(*new_lines(0, 2), *OLD[2:12], *new_lines(2, 4))
    assert (len(shown), warning.startswith("kept records that may be copies, in the 640 bytes")) == (14, True)


def test_a_lap_that_is_too_long_proves_a_stale_part():
    shown, warned = second_lap(*new_lines(0, 2), *OLD[2:12], *new_lines(2, 14))
    assert shown == [(n, 1) for n in range(14)]
    assert [message.partition(" that ")[0] for message in warned] == ["skipped 640 bytes"]


def test_a_late_skip_proves_only_as_many_bytes_as_it_is_late():
    """The kernel wrote lines 2 and 3 again, so the two stale lines could be any two of the match."""
    skip = struct.pack("<II", 10, 16).ljust(24, b"\0")
    shown, (warning,) = second_lap(*new_lines(0, 2), *OLD[2:6], *new_lines(4, 20), skip)
    assert (len(shown), "may be copies" in warning) == (22, True)
    shown, warned = second_lap(*new_lines(0, 2), *OLD[2:6], *new_lines(3, 20), skip)
    assert ([number for number, value in shown if not value], "skipped 128 bytes" in warned[1]) == ([2, 5], True)


def test_the_end_of_an_old_record_proves_itself_and_not_the_records_after_it():
    new = scalar("short")
    shown, warned = second_lap(new, OLD[0][len(new) :], *OLD[1:3])
    assert (shown, warned[1]) == ([(), (1, 0), (2, 0)], "skipped 24 bytes that the runtime saved twice")


def test_a_constant_at_the_edge_of_a_long_stale_part_stays():
    old = [*OLD[:2], scalar("a constant of 64 bytes\n.."), *OLD[3:]]
    lap = b"".join(old) + struct.pack("<II", 10, 16).ljust(24, b"\0")
    found = read(vector_stream(lap, *new_lines(0, 2), *old[2:12], *new_lines(3, 14), ring=len(lap)))
    assert [record.args for record in found if record.kind == "printf"][20:] == [
        (0, 1),
        (1, 1),
        (),
        *((n, 1) for n in range(3, 14)),
    ]


def test_the_skip_that_a_writer_leaves_at_offset_0_hides_no_lap():
    records = [line(number) for number in range(50)]
    core = CoreRing(64 * 10 + 8, stale=True, stray_skip=True)
    for number, record in enumerate(records):
        core.write(record, range(0))
        if number % 10 == 0:
            core.poll()
    core.poll()
    assert struct.pack("<II", 10, 640) in b"".join(core.chunks)
    found = read(vector_stream(*core.chunks, ring=64 * 10 + 8))
    assert texts(found) == [f"i={number} v=0\n" for number in range(50)]


def test_a_file_that_is_cut_short_may_lack_the_run_that_was_due():
    records = [scalar("constant\n") if n % 31 == 3 else line(n) for n in range(100)]
    data = polled(random.Random(0), records, 64 * 31 + 16, stale=True)
    cut = data.index(line(68)) + 20
    assert texts(read(data[:cut])).count("constant\n") == 3


@pytest.mark.parametrize("seed", range(12))
def test_an_old_head_in_the_padding_is_no_stale_part(seed):
    expected = [text for n in range(200) for text in ("tick\n", f"n={n}\n", "tock tock tock\n")]
    found = read(polled(random.Random(seed), map(scalar, expected), 1000 + 8 * seed, stale=False, old_padding=True))
    assert texts(found) == expected
    assert all("may be copies" in message for message in warnings(found))


@pytest.mark.parametrize("seed", range(6))
def test_the_laps_are_found_again_after_lost_bytes(seed):
    records, _ = tiles(200)
    data = polled(random.Random(seed), records, 2008, stale=True)
    cut, resumed = (data.index(records[3 * tile + 1]) for tile in (20, 23))
    found = said(read(data[:cut] + data[resumed:]))
    assert [step for step in found if step in range(100, 180)] == [*range(100, 180)]


def launches(rng, per_launch, count, changed):
    """The lines of a kernel that is run again and again, with a share of its values changed each time."""
    values = [0] * per_launch
    for number in range(count):
        if number >= per_launch and rng.random() < changed:
            values[number % per_launch] += 1
        yield number % per_launch, values[number % per_launch]


@pytest.mark.parametrize("changed", [0, 0.002, 0.01, 0.2])
@pytest.mark.parametrize(("ring", "per_launch"), [(32664, 510), (32664, 255), (32648, 510), (32640, 510)])
def test_a_second_launch_with_a_few_changed_values_stays(ring, per_launch, changed):
    for seed in range(4):
        args = list(launches(random.Random(seed), per_launch, 947 + 510 * (seed % 2), changed))
        records = [scalar("i=%d v=%d\n", *pair) for pair in args]
        assert len(records[0]) == 64
        found = read(polled(random.Random(seed), records, ring, stale=False))
        assert texts(found) == ["i=%d v=%d\n" % pair for pair in args]


def test_a_lap_that_changes_only_its_first_record_is_kept_with_a_warning():
    args = [(n % 510, n == 510) for n in range(947)]
    found = read(polled(random.Random(0), [scalar("i=%d v=%d\n", *pair) for pair in args], 32664, stale=False))
    assert (len(texts(found)), problems(found)) == (947, ["resent"])
    assert f"may be copies, in the {436 * 64:,} bytes" in warnings(found)[0]


@pytest.mark.parametrize("form", ["H4", "H2", "filtered", "headerless"])
def test_a_record_that_became_a_skip_is_reported_in_any_lap(form):
    records, _ = tiles(60)
    data = polled(random.Random(1), records, 2008, stale=form == "H2")
    data = {"filtered": vector_stream(*records, ring=2008), "headerless": data[56:]}.get(form, data)
    assert "partial" not in problems(read(data))
    for tile in range(1, 60, 3):
        at = data.index(records[3 * tile + 1])
        assert "partial" in problems(read(data[:at] + b"\x0a" + data[at + 1 :])), tile


def test_a_stale_part_in_one_lap_proves_one_in_the_next():
    skip = struct.pack("<II", 10, 16).ljust(24, b"\0")
    second, third = new_lines(0, 20), [line(number, 2) for number in range(4)]
    shown, warned = second_lap(*second[:5], OLD[5], *second[5:], skip, *third, *second[4:15])
    assert shown == [(n, 1) for n in range(20)] + [(n, 2) for n in range(4)]
    measured_by_its_skip, in_the_last_lap = warned
    assert measured_by_its_skip == "skipped 64 bytes that the runtime saved twice"
    assert in_the_last_lap.startswith("skipped 704 bytes that the runtime saved twice; if a second launch")


def test_inspect_does_not_blame_a_tensors_shape_for_a_doubtful_skip():
    report = run("inspect", save(vector_stream(scalar("a"), b"\x0a" + scalar("b")[1:], scalar("c")))).text
    assert ("may be a damaged record" in report, "tensors lack values" in report) == (True, False)


def test_a_skip_that_may_hold_a_second_launchs_records_says_so():
    """Lines 8 and 9 come again in the second launch, at their old place in the ring and right before the stale part."""
    first, second = list(range(25)), [number if number in (8, 9) else number + 100 for number in range(20)]
    size = 25 * len(scalar("line %d\n", 0)) + 16
    ring = CoreRing(size, stale=True, stray_skip=False)
    for count, number in enumerate(first + second, 1):
        ring.write(scalar("line %d\n", number), range(0))
        if count in (20, 35, 45):
            ring.poll()
    data = vector_stream(*ring.chunks, ring=size)
    found = read(data)
    assert texts(found).count("line 8\n") == 1
    assert ["may be the kernel's own" in message for message in warnings(found)] == [True]
    assert "If a second launch wrote some of them again" in run("inspect", "dump.bin").text
    assert texts(read(data, keep_resent=True))[25:35] == [f"line {number}\n" for number in second[:10]]
