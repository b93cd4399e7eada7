"""Columns and windows give what the record-by-record path gives."""

import random
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asc_dump.printf import numerals
from asc_dump.printf.format import parse_conversion
from asc_dump.reader.binary import walk
from asc_dump.reader.decoding.decoder import decode
from asc_dump.reader.inputs.paths import read_paths
from asc_dump.reader.messages import Messages
from tests import dumps
from tests.columns.workloads import awkward_slots, build
from tests.running import run, save
from tests.test_printf import decorations


@given(decorations, st.sampled_from(["", "", "hh", "h", "ll"]), st.integers(0, 2**32), st.sampled_from([1, 20, 32, 64]))
def test_a_column_equals_its_values_one_by_one(decoration, length, seed, bits):
    slots = [slot % 2**bits for slot in awkward_slots(random.Random(seed))]
    for letter in "diuoxXcpfFeGa":
        conversion = parse_conversion(f"%{decoration}{length}{letter}".encode())
        expected = [conversion.render(conversion.number(slot)) for slot in slots]
        assert numerals.column(conversion, np.array(slots, np.uint64)).tolist() == expected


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
        ["--thread", "0-999,(*,1)", "--kind", "assert", "--format", "jsonl"],
        ["--core", "0", "--core-type", "simt,aicpu", "--kind", "printf"],
        ["--desc", "7"],
    ):
        with mock.patch.object(walk, "CHUNK", rng.choice([9000, 20_001, 2**20])):
            fast = run("decode", path, *options)
        with mock.patch.object(walk, "_SCAN_FROM", 2**30):
            assert fast == run("decode", path, *options)


def test_a_few_odd_records_leave_the_rest_in_tables():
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
