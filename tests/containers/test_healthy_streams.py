"""Whatever a kernel repeats, a stream file of a healthy run loses no record, and says so if it keeps a copy.

`STREAMS=3000 pytest -s tests/containers/test_healthy_streams.py` makes a longer run, and prints its counts.
"""

import io
import os
import random
from collections import Counter

import numpy as np
import pytest

import asc_dump
from tests import dumps
from tests.containers.hosts import SYNC, poll_by_poll, polled

FILES = int(os.environ.get("STREAMS", 80))
HARD_SEEDS = {
    "stale": [5650],  # an old head in a record's padding passes for a message
    "finished start": [104610],  # a poll ends with zeros, and the next launch repeats a long stretch
}


def launches(rng, steps):
    """(step, value) for each step of each launch. A relaunch changes none, some or all of the values."""
    values, changed = list(range(steps)), rng.choice([0, 0.02, 0.5, 0.9, 1])
    for launch in range(rng.choice([1, 2, 2, 3, 6])):
        if launch:
            values = [value + steps * (rng.random() < changed) for value in values]
        yield from enumerate(values)
        yield SYNC


def vector_call(rng, desc, ring):
    """One call of a kernel's loop: from a value, to the record and what a reader should make of it."""
    count = rng.choice([1, 8, 8, 20, 64, ring // 40, ring // 9])
    form, is_constant = f"step {desc}{'.' * rng.randrange(30)} %d\n", rng.random() < 0.35
    is_message, has_small_numbers = rng.random() < 0.4, rng.random() < 0.3

    def call(value):
        value = 0 if is_constant else value
        if is_message:
            return dumps.scalar(form, value), form % value
        data = np.random.default_rng([desc, value]).integers(0, 64 if has_small_numbers else 2**31, count, np.int32)
        return dumps.tensor(data, desc), (desc, data.tobytes())

    return call


def vector_file(rng, host):
    ring = rng.choice([920, 1944, 2080, 3992, 32664, 8 * rng.randrange(115, 600)])
    calls = [vector_call(rng, rng.choice([desc, desc, 0]), ring) for desc in range(rng.choice([1, 2, 2, 3, 5]))]
    tile_size = sum(len(call(0)[0]) for call in calls)
    tiles = max(1, round(rng.choice([1, 1, rng.uniform(0.1, 1.5), rng.uniform(1, 4)]) * ring / tile_size))
    records, expected = [], []
    for step in launches(rng, tiles):
        written = [(SYNC, None)] if step is SYNC else [call(step[1]) for call in calls]
        records += [record for record, _ in written]
        expected += [said for _, said in written if said]
    if host == "filtered":
        return dumps.vector_stream(*filter(None, records), ring=ring), expected
    options = {"old_padding": rng.random() < 0.7, "stray_skip": rng.random() < 0.5}
    return polled(rng, records, ring, stale=host == "stale", **options), expected


def simt_file(rng, host):
    threads, loops = rng.choice([1, 2, 4, 8, 32]), rng.choice([1, 2, 5, 12])
    forms = [(f"call {n}{'.' * rng.randrange(12)} %d\n", rng.random() < 0.35) for n in range(rng.choice([1, 1, 2, 3]))]
    records, expected = [], []
    for step in launches(rng, max(1, loops * 4 // max(threads, 4))):
        if step is SYNC:
            records.append(SYNC)
            continue
        for form, is_constant in forms:
            for thread in range(threads):
                value = 0 if is_constant else 100 * step[1] + thread
                records.append(dumps.simt(form, value, thread=thread))
                expected.append((thread, form % value))
    options = {"every_poll": host == "every poll", "in_flight": rng.choice([5, 12, 60])}
    return poll_by_poll(rng, records, rng.choice([256, 1000, 4000, 2**21]), **options), expected


def said(record):
    if record.kind == "tensor":
        return record.desc, record.values.tobytes()
    return (record.thread[0], record.text) if record.thread else record.text


def judge(data, expected):
    found = list(asc_dump.read(io.BytesIO(data)))
    shown = [said(record) for record in found if record.kind != "problem"]
    problems = [record for record in found if record.kind == "problem"]
    remaining = iter(shown)
    if not all(record in remaining for record in expected):
        is_told = any("may be the kernel's own" in problem.message for problem in problems)
        return "lost a record, with a warning" if is_told else "lost a record in silence"
    if any(problem.severity != "warning" for problem in problems):
        return "called damaged"
    if any("may be copies" in problem.message for problem in problems):
        return "exact, with a warning" if shown == expected else "kept copies, with a warning"
    return "exact" if shown == expected else "kept copies in silence"


HOSTS = [
    (vector_file, "stale"),
    (vector_file, "clean"),
    (vector_file, "filtered"),
    (simt_file, "finished start"),
    (simt_file, "every poll"),
]


@pytest.mark.parametrize(("write", "host"), HOSTS)
def test_no_record_is_lost(write, host):
    outcomes = {seed: judge(*write(random.Random(seed), host)) for seed in [*range(FILES), *HARD_SEEDS.get(host, [])]}
    print(write.__name__, host, dict(Counter(outcomes.values())))
    good = ["exact", "exact, with a warning", "kept copies, with a warning"]
    if host == "every poll":  # zeros that a later poll saved as a WAIT record are not always known for a copy
        good += ["called damaged", "kept copies in silence"]
    assert {seed: outcome for seed, outcome in outcomes.items() if outcome not in good} == {}
    assert list(outcomes.values()).count("exact") > FILES // 5  # keeping every byte would lose nothing either
