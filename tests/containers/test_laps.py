"""A vector core's stream file after its ring has wrapped."""

import random
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.containers.hosts import polled, tiles
from tests.dumps import scalar, tensor, vector_stream
from tests.running import problems, read, run, save, texts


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
    assert "a guess" in warning.message
    assert "--keep-resent" in warning.message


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
    assert found[-1].message.startswith(f"kept {436 * 64:,} bytes")


def test_only_a_run_that_the_bytes_prove_is_no_guess():
    def warning(new):
        old = [scalar("i=%d v=%d\n", n, 0) for n in range(8)]
        lap = b"".join(old) + struct.pack("<II", 10, 16).ljust(24, b"\0")
        data = vector_stream(lap, new, lap[len(new) : 64 * 6], ring=len(lap))
        return next(record.message for record in read(data) if record.kind == "problem")

    assert "guess" in warning(scalar("i=%d v=%d\n", 8, 0))  # a second launch could have written the rest
    assert "guess" not in warning(scalar("another size"))  # the run starts inside an old record


@pytest.mark.parametrize("form", ["H4", "H2", "filtered", "headerless"])
def test_a_record_that_became_a_skip_is_reported_in_any_lap(form):
    records, _ = tiles(60)
    data = polled(random.Random(1), records, 2008, stale=form == "H2")
    data = {"filtered": vector_stream(*records, ring=2008), "headerless": data[56:]}.get(form, data)
    assert "partial" not in problems(read(data))
    for tile in range(1, 60, 3):
        at = data.index(records[3 * tile + 1])
        assert "partial" in problems(read(data[:at] + b"\x0a" + data[at + 1 :])), tile


def test_a_stale_run_in_one_lap_makes_the_next_one_no_second_launch():
    records = [scalar("i=%d v=%d\n", n, 0) for n in range(3 * 60 - 58)]
    first, second, last = records[:60], records[60:120], records[120:]
    data = vector_stream(*first, *second[:58], first[58], *second[58:], *last, *second[2:59], ring=64 * 60)
    assert texts(read(data)) == [f"i={n} v=0\n" for n in range(len(records))]


def test_inspect_does_not_blame_a_tensors_shape_for_a_doubtful_skip():
    report = run("inspect", save(vector_stream(scalar("a"), b"\x0a" + scalar("b")[1:], scalar("c")))).text
    assert ("may be a damaged record" in report, "tensors lack values" in report) == (True, False)
