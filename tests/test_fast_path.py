"""Columns and windows give what the record-by-record path gives."""

import random
import struct
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asc_dump.printf import numerals
from asc_dump.printf.format import parse_conversion
from asc_dump.reader import walk
from asc_dump.reader.decode import decode
from asc_dump.reader.inputs import read_paths
from asc_dump.reader.messages import Messages
from tests import dumps
from tests.running import run, save
from tests.test_printf import decorations

EDGES = [0, 1, 9, 10, 9999, 10_000, 2**31, 2**32 - 1, 2**32, 10**19, 2**63 - 1, 2**63, 2**64 - 1, 2**64 - 2**31]
FLOATS = [0.0, -0.0, 0.5, 1.5, 0.125, 2.5e-7, 0.0078125, 0.9999995, 999999.96, 1e12, 9.9e17, 3e38, 1e-45, 1.005]
FLOATS += [float("inf"), float("-inf"), float("nan"), -float("nan")]


def awkward_slots(rng):
    slots = [*EDGES, *(rng.getrandbits(rng.randrange(1, 65)) for _ in range(40))]
    for value in [*FLOATS, *(rng.randrange(-(10**6), 10**6) / 2 ** rng.randrange(24) for _ in range(40))]:
        slots += struct.unpack("<QQ", struct.pack("<f4xd", value, value))
    return [*slots, 0x7F80_0001]


@given(decorations, st.sampled_from(["", "", "hh", "h", "ll"]), st.integers(0, 2**32), st.sampled_from([1, 20, 32, 64]))
def test_a_column_equals_its_values_one_by_one(decoration, length, seed, bits):
    slots = [slot % 2**bits for slot in awkward_slots(random.Random(seed))]
    for letter in "diuoxXcpfFeGa":
        conversion = parse_conversion(f"%{decoration}{length}{letter}".encode())
        expected = [conversion.render(conversion.number(slot)) for slot in slots]
        assert numerals.column(conversion, np.array(slots, np.uint64)).tolist() == expected


PIECES = [
    b"%d",
    b"%u",
    b"%x",
    b"%f",
    b"%s",
    b"%5d",
    b"%-9s",
    b"%.2s",
    b"%08.3f",
    b"%c",
    b"%p",
    b"%g",
    b"%hhd",
    b"%#llX",
]
LITERALS = [b"", b" ", b"\n", b"%%", "误差".encode(), b'\xff\x1b"\\', b"a long literal " * 6]
RARE = [b"%q", b"%*d", b"%200d", b"%", b"x" * 600]
LOOK_ALIKES = [96 << 32 | dumps.PRINTF, 32 << 32 | 1, 8]


def random_messages(rng, make):
    forms = []
    for _ in range(rng.randrange(1, 25)):
        pieces = rng.choices(PIECES, k=rng.randrange(5))
        text = b"".join(rng.choice(LITERALS) + piece for piece in pieces) + rng.choice(LITERALS)
        forms.append((text + (rng.choice(RARE) if rng.random() < 0.1 else b""), pieces))
    slots = awkward_slots(rng) + LOOK_ALIKES * 10
    for _ in range(400):
        form, pieces = rng.choice(forms)
        texts = [b"", b"load", b"\xfe%d", b"s" * 33, b"t" * 511, b"u" * 512]
        args = [rng.choice(texts if piece.endswith(b"s") and rng.random() < 0.98 else slots) for piece in pieces]
        yield make(rng, form, args[: -1 if rng.random() < 0.01 else None])


def simt_record(rng, form, args):
    origin = {"block": rng.randrange(3), "thread": (rng.randrange(2200), rng.random() < 0.1, 0)}
    if rng.random() < 0.02:
        return dumps.simt_assert(**origin)
    message = dumps.simt(form, *args, pad=8 * rng.randrange(3), **origin)
    return dumps.waiting(message) if rng.random() < 0.01 else message


def vector_record(rng, form, args):
    if rng.random() < 0.05:
        return rng.choice([dumps.stamp(7, 9), dumps.shape(2), dumps.tensor(dumps.scalar("inside\n"), dtype=4)])
    return dumps.scalar(form, *args, block=rng.randrange(3))


def build(rng, container):
    if container == "legacy":
        records = random_messages(rng, lambda _, form, args: dumps.legacy_print(form, *args))
        return dumps.legacy_block(3, *records, size=2**20)
    if container == "aicpu":
        records = random_messages(rng, lambda _, form, args: dumps.scalar(form, kind=11, gap=0))
        return dumps.stream(*records, flag=dumps.AICPU)
    if container == "vector":
        return dumps.vector_stream(*random_messages(rng, vector_record))
    records = list(random_messages(rng, simt_record))
    if container == "stream":
        return dumps.stream(*records)
    return dumps.image(*records, ring=len(b"".join(records)) + rng.randrange(99), read=rng.getrandbits(34))


@pytest.mark.parametrize("container", ["stream", "image", "vector", "legacy", "aicpu"])
@settings(max_examples=settings().max_examples // 8)
@given(seed=st.integers(0, 2**32))
def test_windows_equal_records_one_by_one(container, seed):
    rng = random.Random(seed)
    data = bytearray(build(rng, container))
    for _ in range(rng.randrange(4)):
        data[rng.randrange(200, min(len(data), 30_000))] ^= 1 << rng.randrange(8)
    path = save(bytes(data))
    for options in (
        [],
        ["--format", "jsonl"],
        ["--origin"],
        ["--block", "1,3", "--grep", "[1a]"],
        ["--sort", "thread"],
    ):
        with mock.patch.object(walk, "CHUNK", rng.choice([9000, 20_001, 2**20])):
            fast = run("decode", path, *options)
        with mock.patch.object(walk, "_SCAN_FROM", 2**30):
            assert fast == run("decode", path, *options)


def test_a_few_odd_records_leave_the_rest_in_batches():
    records = dumps.numbered(30_000)
    records[100], records[20_000] = dumps.waiting(records[100]), dumps.simt("%q")
    items = list(decode(read_paths([save(dumps.stream(*records))])))
    assert sum(len(item) for item in items if isinstance(item, Messages)) > 29_980


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int8", "int64", "uint64"])
@pytest.mark.parametrize("shape", [(), (40_000,), (4, 100, 100)])
def test_large_tensors_print_each_value_as_python_does(dtype, shape):
    values = np.frombuffer(random.Random(1).randbytes(40_000 * np.dtype(dtype).itemsize), dtype)
    body = run("decode", save(dumps.vector_stream(dumps.tensor(values, shape=shape)))).text.partition("\n")[2]
    form = "%f" if values.dtype.kind == "f" else "%d"
    expected = [
        "-nan" if value != value and sign else form % value for value, sign in zip(values.tolist(), np.signbit(values))
    ]
    assert body.translate(str.maketrans("", "", "[] \n")).split(",") == expected
    assert body.count("\n") == {0: 1334, 1: 1, 3: 400}[len(shape)]


@given(st.integers(0, 2**32), st.sampled_from([9999.999, -9999.999, 10_000, float("inf")]))
def test_tensors_of_small_floats_print_as_python_does(seed, largest):
    rng = np.random.default_rng(seed)
    ties = rng.integers(-(10**6), 10**6, 1000) / 2.0 ** rng.integers(7, 24, 1000)
    spread = rng.uniform(-1, 1, 2000) * 10.0 ** rng.integers(-8, 5, 2000) * 0.999
    values = np.array([*ties, largest, *spread, 0.0, -0.0, -1e-45, 0.9999995, -9.9999999, 999.99999], np.float32)
    printed = run("decode", save(dumps.vector_stream(dumps.tensor(values, shape=(31, 97))))).text.partition("\n")[2]
    rows = (",".join(f"{value:f}" for value in row) for row in values.reshape(31, 97).tolist())
    assert printed == "[[" + "],\n[".join(rows) + "]]\n"
