"""The comparison of messages, against plain Python over the records."""

import random
from collections import Counter, defaultdict
from itertools import zip_longest
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from asc_dump.columns import sort
from asc_dump.reader.binary import walk
from tests import dumps
from tests.running import run, save


def two_runs(rng):
    threads, values = rng.choice([1, 5, 200]), rng.choice([2, 1000])
    expected = [(rng.randrange(2), rng.randrange(threads), rng.randrange(values)) for _ in range(500)]
    actual = sorted(expected, key=lambda message: message[1] % 3)  # another interleaving
    for _ in range(rng.randrange(4)):
        at = rng.randrange(len(actual))
        actual[at : at + rng.randrange(4)] = [(0, rng.randrange(threads + 1), 7)] * rng.randrange(2)
    return actual, expected


def as_dump(messages, name):
    return save(dumps.stream(*(dumps.simt("v %d\n", v, block=b, thread=t) for b, t, v in messages)), name)


def diff(rng, *paths):
    memory = mock.patch.multiple(sort, HELD=rng.choice([2000, 2**23]), PIECE=300)
    with memory, mock.patch.object(walk, "CHUNK", rng.choice([9000, 2**20])):
        return run("diff", *paths, "--format", "jsonl")


@settings(max_examples=settings().max_examples // 2)
@given(st.integers(0, 2**32))
def test_each_writers_messages_are_compared_in_turn(seed):
    rng = random.Random(seed)
    sides, by_writer, wanted = two_runs(rng), defaultdict(lambda: ([], [])), []
    for side, messages in enumerate(sides):
        for block, thread, value in messages:
            by_writer[block, thread][side].append(value)
    for (block, thread), (ours, theirs) in sorted(by_writer.items()):
        if ours != theirs:
            turn = next(n for n, (got, right) in enumerate(zip_longest(ours, theirs)) if got != right)
            extra, missing = Counter(ours) - Counter(theirs), Counter(theirs) - Counter(ours)
            odd = [got if extra else right for got, right in zip_longest(ours, theirs) if got != right]
            quoted = ours[turn] if bool(extra) == bool(missing) else next(v for v in odd if v in extra + missing)
            wanted.append((block, thread, turn, max(extra.total(), missing.total(), 1), f"v {quoted}"))

    outcome = diff(rng, as_dump(sides[0], "a.bin"), as_dump(sides[1], "b.bin"))
    found = [
        (d["block"][0], d["thread"][0], d["first"], d["count"], d["message"].split("'")[1]) for d in outcome.objects
    ]
    assert (outcome.code, found) == (bool(wanted), wanted)
    assert f" {sum(min(map(len, pair)) for pair in by_writer.values())} messages" in outcome.err


@settings(max_examples=settings().max_examples // 2)
@given(st.integers(0, 2**32))
def test_the_lines_of_two_logs_are_compared_as_multisets(seed):
    rng = random.Random(seed)
    ours, theirs = ([f"[AIV Block {b}/2] v {v}" for b, _, v in messages] for messages in two_runs(rng))
    wanted = [
        (f"a line is {verdict}: '{line}'", count)
        for verdict, lines in (("extra", Counter(ours) - Counter(theirs)), ("missing", Counter(theirs) - Counter(ours)))
        for line, count in lines.items()
    ]
    outcome = diff(rng, save("\n".join(ours) + "\n", "a.log"), save("\n".join(theirs) + "\n", "b.log"))
    assert [(found["message"], found["count"]) for found in outcome.objects] == wanted
