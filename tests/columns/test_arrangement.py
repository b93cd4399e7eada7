"""Sorting and folding, against plain Python over the records."""

import json
import random
import re
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asc_dump.columns import sort
from asc_dump.reader.binary import walk
from tests import dumps
from tests.columns.workloads import build
from tests.running import run, save


def thread_order(record):
    block = record.get("block") or ([record["core"], 0, 0] if "core" in record else [])
    return record["kind"] == "problem", block[::-1], record.get("thread", [])[::-1], record.get("core_type", "")


def folded(records):
    folds = {}
    for number, record in enumerate(records):
        text = re.sub(r"\[AIV Block \d+/\d+\] ", "", record["text"]) if "text" in record else number
        folds.setdefault((record["kind"], text), []).append(record)
    return list(folds.values())


def indices_in(ranges):
    found = set()
    for first, last, y, z in re.findall(
        r"\(?(\d+)(?:-(\d+))?(?:,(\d+),(\d+)\))?", re.sub(r",(?![^(]*\))", " ", ranges)
    ):
        found |= {(x, int(y or 0), int(z or 0)) for x in range(int(first), int(last or first) + 1)}
    return found


def small_memory(rng):
    return mock.patch.multiple(sort, HELD=rng.choice([3000, 20_000, 2**23]), PIECE=rng.choice([300, 4000]))


@pytest.mark.parametrize("container", ["stream", "vector", "legacy"])
@settings(max_examples=settings().max_examples // 12)
@given(seed=st.integers(0, 2**32), by_thread=st.booleans())
def test_sorting_and_folding_equal_plain_python(container, seed, by_thread):
    rng = random.Random(seed)
    path, order = save(build(rng, container)), ["--sort", "thread"] * by_thread
    records = run("decode", path, "--format", "jsonl").objects
    records = sorted(records, key=thread_order) if by_thread else records
    with small_memory(rng), mock.patch.object(walk, "CHUNK", rng.choice([9000, 2**20])):
        assert run("decode", path, "--format", "jsonl", *order).objects == records
        folds = run("decode", path, "--format", "jsonl", "--fold", *order).objects
        text = run("decode", path, "--fold", "--origin", *order)
    assert len(folds) == len(folded(records))
    for fold, members in zip(folds, folded(records)):
        assert fold.pop("count", 1) == len(members)
        fold.pop("cores", None)
        for noun in ("block", "thread"):
            writers = {tuple(member[noun]) for member in members if noun in member and len(members) > 1}
            assert indices_in(fold.pop(noun + "s", "")) == writers
        assert fold == members[0]
    with mock.patch.object(walk, "_SCAN_FROM", 2**30):
        assert run("decode", path, "--fold", "--origin", *order) == text


def test_fold_joins_messages_that_differ_only_in_their_prefix():
    records = [
        dumps.scalar("[AIV Block %u/%u] tile %d\n", block, 8, tile, block=block)
        for tile in (0, 1)
        for block in range(8)
    ]
    assert run("decode", "--fold", save(dumps.vector_stream(*records, core=2))).text == (
        "[8x core 2 blocks 0-7] [AIV Block 0/8] tile 0\n[8x core 2 blocks 0-7] [AIV Block 0/8] tile 1\n"
    )


def test_equal_tensors_are_not_folded():
    path = save(dumps.vector_stream(*[dumps.tensor(bytes(4), dtype=4)] * 3))
    assert run("decode", "--fold", path).out == run("decode", path).out


def test_a_flood_keeps_every_writer_through_spills():
    records = [dumps.simt("same\n", block=n // 1024, thread=n % 1024) for n in range(5000)]
    with mock.patch.multiple(sort, HELD=10_000, PIECE=500), mock.patch.object(walk, "CHUNK", 20_000):
        fold = json.loads(run("decode", "--fold", "--format", "jsonl", save(dumps.stream(*records))).out)
    assert (fold["count"], fold["blocks"], fold["threads"], fold["offset"]) == (5000, "0-4", "0-1023", 56)
