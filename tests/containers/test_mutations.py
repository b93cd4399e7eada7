"""Seeded damage to every container: if records are lost, and the bytes can show it, a problem is reported.

`MUTATIONS=3000 pytest -s tests/containers/test_mutations.py` makes a longer run, and prints its counts.
"""

import io
import os
import random
from collections import Counter

import numpy as np
import pytest

import asc_dump
from tests import dumps
from tests.containers.hosts import poll_by_poll, polled
from tests.dumps import AIV, image, legacy_print, numbered, scalar, stream, tensor, vector_stream
from tests.logs.test_exception_dump import DUMP as EXCEPTION_DUMP


def core_records(first, count):
    makers = [
        lambda n: scalar("line %d\n", n),
        lambda n: tensor(np.full(5, n, np.int32), n),
        lambda n: dumps.stamp(n, n),
    ]
    return [makers[n % 3](n) for n in range(first, first + count)]


def legacy_records(first):
    return [legacy_print("line %d\n", first), dumps.legacy_tensor(np.arange(5, dtype=np.int32)), legacy_print("end")]


META = bytes.fromhex("05000000 08000000")
WORKSPACE = dumps.workspace({core: legacy_records(core) for core in (1, 2, 4)}, blocks=7, cores=5, idle=b"\0")
SPECIMENS = {
    "SIMT stream": stream(*numbered(12)),
    "long SIMT stream": stream(*numbered(200)),
    "SIMT stream with copies": poll_by_poll(random.Random(1), numbered(20), 1000, every_poll=False),
    "AICPU stream": stream(*[scalar(f"line {n}\n", kind=11, gap=0) for n in range(12)], flag=dumps.AICPU),
    "vector stream": vector_stream(*core_records(0, 12)),
    "long vector stream": vector_stream(*[scalar("line %d\n", n) for n in range(60)], *core_records(60, 150)),
    "vector stream in laps": polled(random.Random(1), core_records(0, 40), 920, stale=False),
    "vector stream with stale parts": polled(random.Random(1), core_records(0, 40), 920, stale=True),
    "stream with no header": b"".join(core_records(0, 12)),
    "SIMT image": image(*numbered(8), ring=700, read=500),
    "vector image": b"".join(image(*core_records(9 * n, 5), flag=AIV, core=n, cores=3) for n in range(3)),
    "legacy workspace": WORKSPACE,
    "operator dump": dumps.operator_dump(WORKSPACE),
    "exception dump": EXCEPTION_DUMP,
}


def mutate(rng, data):
    """Most damage is aimed at bytes that mean something, which fill bytes do not."""
    at = rng.choice([at for at in rng.sample(range(len(data)), 50) if data[at] not in (0, 0xEE)] or [0])
    at = rng.choice([at, at // 8 * 8, rng.randrange(len(data))])
    size = rng.choice([1, 1, 4, 8, 16, 32, 56, 200])
    return rng.choice(
        [
            (f"flip a bit at {at}", data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :]),
            (f"zero {size} at {at}", (data[:at] + bytes(size) + data[at + size :])[: len(data)]),
            (f"overwrite {size} at {at}", (data[:at] + rng.randbytes(size) + data[at + size :])[: len(data)]),
            (f"delete {size} at {at}", data[:at] + data[at + size :]),
            (f"insert {size} at {at}", data[:at] + rng.randbytes(size) + data[at:]),
            (f"cut at {at}", data[:at]),
        ]
    )


def outcome(data):
    """How many records are read, and which problems say that some may be missing."""
    try:
        found = list(asc_dump.read(io.BytesIO(data)))
    except asc_dump.NotADump:
        return 0, {"refused"}
    warnings = {(r.code, r.size) for r in found if r.kind == "problem" and r.code != "format"}
    return sum(record.kind != "problem" for record in found), warnings


def leaves_no_trace(name, original, damaged):
    """Whether what is left is a dump that a healthy run could have written."""
    if b"\0" not in damaged:
        return True  # the few bytes that are left pass for text
    if "image" in name:
        return damaged == original[:56]  # a header alone is an empty stream file
    if "stream" not in name:  # a block of which nothing is left is an idle one
        return damaged.count(b"end\0") < original.count(b"end\0") and damaged.count(META) < original.count(META)
    # A stream has no length and no sequence numbers, so whole records can be cut out of it, or off its end.
    starts = {0, len(original), *(record.offset for record in asc_dump.read(io.BytesIO(original)))}
    if original.startswith(damaged):
        return len(damaged) in starts
    return len(damaged) < len(original) and any(start + len(original) - len(damaged) in starts for start in starts)


@pytest.mark.parametrize("name", SPECIMENS)
def test_no_record_is_lost_in_silence(name):
    original, rng, counts = SPECIMENS[name], random.Random(name), Counter()
    records, usual_warnings = outcome(original)
    silent = []
    for _ in range(int(os.environ.get("MUTATIONS", 700)) // len(SPECIMENS)):
        change, damaged = mutate(rng, original)
        count, warnings = outcome(damaged)
        if count >= records:
            counts["lost nothing"] += 1
        elif warnings - usual_warnings:
            counts["reported"] += 1
        elif leaves_no_trace(name, original, damaged):
            counts["left no trace"] += 1
        else:
            silent.append(change)
    print(name, dict(counts))
    assert silent == []
    assert counts["reported"] > 0


def listing(rows, inner, outer):
    return "[" + ",\n".join(outer.format(inner.join(f"{value}.000000" for value in row)) for row in rows) + "]\n"


TITLE = "[AIV Block 0] DumpTensor: desc=1, addr=0x40, data_type=float32, position=UB, dump_size=120\n"
ROWS = np.arange(120).reshape(4, 30).tolist()


@pytest.mark.parametrize("values", [listing(ROWS, ", ", "{}"), listing(ROWS, ",", "[{}]")], ids=["flat", "nested"])
def test_no_value_of_a_log_is_lost_in_silence(values):
    """A log's lines are not counted anywhere, but a tensor's first line says how many values follow."""
    rng, lines = random.Random(values), values.encode().splitlines(keepends=True)
    changes = [(f"drop line {n}", b"".join(lines[:n] + lines[n + 1 :])) for n in range(len(lines))]
    changes += [mutate(rng, values.encode()) for _ in range(int(os.environ.get("MUTATIONS", 700)) // len(SPECIMENS))]
    reported = []
    for change, damaged in changes:
        rest = b"" if change.startswith("cut") else b"the program goes on\n"
        found = list(asc_dump.read(io.BytesIO(b"the program starts\n" * 300 + TITLE.encode() + damaged + rest)))
        if sum(len(record.values) for record in found if record.kind == "tensor") < 120:
            assert any(record.kind == "problem" for record in found), change
            reported.append(change)
    print("log", {"lost nothing": len(changes) - len(reported), "reported": len(reported)})
    assert len(reported) > len(lines)
