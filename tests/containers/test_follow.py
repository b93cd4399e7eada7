"""However a file grows, following it gives what decoding it gives. The clock is the test's, so nothing waits."""

import os
import random
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import asc_dump
from asc_dump.reader.decoding.decoder import records_of
from asc_dump.reader.events import Note
from asc_dump.reader.following.follower import Follower
from tests import dumps
from tests.containers.hosts import poll_by_poll, polled, tiles
from tests.containers.test_bad_input import SPECIMENS, mutated, mutations
from tests.dumps import lines, numbered, scalar, simt, stream, vector_stream, waiting
from tests.running import problems, save, texts

FILE = "run/asc_kernel_data_aiv_0.bin"


class Watch:
    """Follows a path. Each time that the follower sleeps, the script runs on to its next `yield`: a time in seconds."""

    def __init__(self, path="run"):
        self.now = 0
        self.records, self.notes, self.errors = [], [], []
        self._follower = Follower([path], keep_resent=False, clock=self)

    def monotonic(self):
        return self.now

    def sleep(self, _):
        if (seconds := next(self._script, None)) is None:
            self._follower.stop()
        self.now += seconds or 0

    def run(self, script):
        self._script = iter(script)
        for item in self._follower:
            self.records += records_of(item)
            self.notes += [item.text] if isinstance(item, Note) else []
            self.errors += [item] if isinstance(item, asc_dump.InputError) else []
        return self


def append(data, path=FILE):
    with open(path, "ab") as file:
        file.write(data)


def in_pieces(data, cuts, pause):
    for start, stop in pairwise([0, *sorted(cuts), len(data)]):
        append(data[start:stop])
        yield 0
        yield pause


def comparable(records):
    """Whether SIMT records are called possible copies depends on what the file held when the warning was due."""
    return [repr(r) for r in records if not (r.kind == "problem" and r.core_type == "simt" and "may be" in r.message)]


def assert_following_equals_decoding(data, cuts, pause):
    save(b"", FILE)
    followed = Watch().run(in_pieces(data, cuts, pause)).records
    assert comparable(followed) == comparable(asc_dump.read("run"))


def some_stream(rng):
    kind = rng.randrange(4)
    if kind == 0:
        period = rng.choice([1, 3, 1000])
        records = [simt("line %d\n", n % period, thread=n % period) for n in range(rng.choice([10, 150]))]
        return poll_by_poll(rng, records, rng.choice([256, 1000, 2**16]), every_poll=rng.random() < 0.3)
    if kind == 1:
        records = [scalar(f"{n}:{'x' * rng.randrange(rng.choice([1, 60]))}\n") for n in range(100, 180)]
    else:
        records = tiles(40, rng.choice([8, 32]))[0] if kind == 2 else [scalar("%d\n", n % 16) for n in range(70)]
    ring = rng.choice([920, 924, 904, 2008])
    return polled(rng, records, ring, stale=rng.random() < 0.7, old_padding=rng.random() < 0.5)


@settings(max_examples=2 * settings().max_examples)
@given(st.integers(0, 2**32), st.lists(mutations, max_size=2), st.sampled_from([0.1, 60]))
def test_following_a_stream_equals_decoding_it(seed, changes, pause):
    rng = random.Random(seed)
    data = some_stream(rng)
    data = data[:56] + mutated(data[56:], changes) + (some_stream(rng) if rng.random() < 0.2 else b"")
    assert_following_equals_decoding(data, rng.choices(range(len(data)), k=rng.choice([1, 4, 40])), pause)


@pytest.mark.parametrize("data", SPECIMENS, ids=range(len(SPECIMENS)))
def test_following_any_container_equals_decoding_it(data):
    assert_following_equals_decoding(data, range(0, len(data), 37), 0)


def test_a_hole_is_not_taken_for_the_end_of_a_poll():
    *before, b, c, d = numbered(7)
    data = stream(*before, bytes(len(b)), c, d, b, c, d)
    for cut in range(len(stream(*before)), len(data), 8):
        save(b"", FILE)
        assert texts(Watch().run(in_pieces(data, [cut], 60)).records) == lines(7)


MIXED = [
    record for n in range(60) for record in (scalar(f"{n}{'.' * n}"), dumps.tensor(np.int32([n])), dumps.stamp(1, n))
]


def test_a_vector_cores_records_are_shown_as_they_come_lap_after_lap():
    data = polled(random.Random(3), MIXED, 2008, stale=False)
    truth = [record for record in asc_dump.read(save(data, FILE)) if record.kind != "problem"]
    assert len(truth) == len(MIXED)
    save(b"", FILE)
    watch = Watch()

    def script():
        for count, (record, stored) in enumerate(zip(truth, MIXED), 1):
            append(data[os.path.getsize(FILE) : record.offset + len(stored)])
            yield 0
            assert len(watch.records) - len(problems(watch.records)) == count

    watch.run(script())


def test_simt_records_are_shown_as_soon_as_their_place_is_known():
    a, b, c, d = numbered(4)
    save(stream(a, b[:30]), FILE)
    watch = Watch()

    def script():
        assert texts(watch.records) == lines(1)
        append(b[30:] + waiting(c) + d)
        yield 0.1
        assert (texts(watch.records), watch.notes) == (lines(2), [])
        yield 1
        assert "holding back 2 records" in watch.notes[0]
        assert watch.notes[1:] == ["  (unfinished)", "  line 3"]
        yield 60
        append(c + d)
        yield 0.1
        assert (texts(watch.records), len(watch.notes)) == (lines(4), 3)

    watch.run(script())


def test_a_hang_shows_though_the_first_record_is_the_unfinished_one():
    a, b = numbered(2)
    save(stream(waiting(a), b), FILE)
    assert Watch().run([1, 1, 60]).notes[1:] == ["  (unfinished)", "  line 1"]


def test_a_hang_shows_though_the_host_saves_it_again_at_every_poll():
    a, b, c = numbered(3)
    save(stream(a), FILE)
    watch = Watch()

    def script():
        for _ in range(8):
            append(waiting(b) + c)
            yield 0.2
        assert watch.notes[-1] == "  line 2"

    watch.run(script())


def test_a_failed_assert_shows_however_many_held_records_follow_it():
    save(stream(waiting(simt("stuck")), dumps.simt_assert(), *numbered(50)), FILE)
    notes = Watch().run([1, 1]).notes
    assert notes[-2] == "  line 49"
    assert "Assertion `x > 0' failed" in notes[-1]


def test_what_follows_a_stale_part_is_previewed_and_is_shown_when_its_lap_ends():
    records = [scalar("line %d\n", n) for n in range(45)]
    skip = dumps.record(10, bytes(16))
    ring = 20 * len(records[0]) + len(skip)
    save(vector_stream(*records[:20], skip, *records[20:23], *records[3:19], *records[23:26], ring=ring), FILE)
    watch = Watch()

    def script():
        assert texts(watch.records) == lines(23)
        yield from (1, 1)
        assert watch.notes[1:] == ["  line 23", "  line 24", "  line 25"]
        append(b"".join([*records[26:40], skip, records[40]]))
        yield 0.1
        assert texts(watch.records) == lines(41)

    watch.run(script())


def test_stopping_shows_what_was_held_back():
    a, b, c = numbered(3)
    save(stream(a, waiting(b), c), FILE)
    found = Watch().run([]).records
    assert (texts(found), problems(found)) == (["line 0\n", "line 2\n"], ["unfinished"])


def test_a_log_is_shown_line_by_line():
    watch = Watch(save("first line\nsecond", "log"))

    def script():
        assert texts(watch.records) == ["first line\n"]
        append(b" line\n", "log")
        yield 0.1
        assert texts(watch.records) == ["first line\n", "second line\n"]

    watch.run(script())


def test_a_file_that_is_replaced_or_rewritten_is_read_anew():
    a, b, c = numbered(3)
    save(stream(waiting(a), b), FILE)

    def script():
        os.replace(save(stream(c, waiting(a), b), "new"), FILE)
        yield 0.1
        save(vector_stream(*[scalar("in place\n")] * 9), FILE)
        yield 0.1

    watch = Watch().run(script())
    assert texts(watch.records) == ["line 1\n", "line 2\n", *["in place\n"] * 9]
    assert watch.notes == [
        f"{FILE} was rewritten, so it is read again from its start; 160 bytes had not been shown yet"
    ]


@pytest.mark.parametrize("data", [dumps.image(*numbered(1)), dumps.legacy_block(0, dumps.legacy_print("line 0\n"))])
def test_following_ends_by_itself_once_a_snapshot_is_whole(data):
    def script():
        yield 60
        append(data[-30:], "dump.bin")
        yield 0.1
        yield 1
        pytest.fail("it still follows")

    found = Watch(save(data[:-30])).run(script()).records
    assert (texts(found), problems(found)) == (lines(1), [])


def test_what_is_no_dump_is_refused_if_named_and_passed_over_in_a_folder():
    save(bytes(5000), "run/golden.bin")
    assert "not a dump" in str(Watch("run/golden.bin").run([1, 1]).errors)
    assert Watch().run([1, 1]).notes[0].startswith("skipped run/golden.bin")
    Path("run/golden.bin").unlink()
    assert "No such file" in str(Watch("run/golden.bin").run([]).errors)
