import struct
from pathlib import Path

import numpy as np
import pytest

import asc_dump
from tests import dumps
from tests.containers.test_bad_input import WORKSPACE
from tests.running import problems, read, run, save, texts

# Protobuf by hand: a tag is the field's number times 8, plus 2 if a length follows.
FLOATS = bytes.fromhex("220a 0801 1a04 0a020203 2818")  # input: float32, shape [2, 3] packed, 24 bytes; argument 0
BRIEF = bytes.fromhex("2204 2803 5005")  # input: no type, 3 bytes, argument 5
EMPTY = bytes.fromhex("2204 0801 5006")  # input: no bytes, argument 6
HALVES = bytes.fromhex("1a0e 081b 1a04 08010802 3004 4840 6002")  # output: bfloat16, [1, 2] unpacked, at 0x40, 2
SPACE = bytes.fromhex("4204 1802 2007")  # workspace: 2 bytes, argument 7
PAYLOADS = np.arange(6, dtype="<f4").tobytes() + b"\x01\x02\xff" + bytes.fromhex("803f 00c0") + b"\x09\x08"


def wrapped(head, payloads):
    return struct.pack("<Q", len(head)) + head + payloads


DUMP = wrapped(HALVES + FLOATS + BRIEF + EMPTY + SPACE, PAYLOADS)


def test_each_argument_is_a_tensor():
    found = [(tensor.desc, tensor.dtype, tensor.address, tensor.array.tolist()) for tensor in read(DUMP)]
    assert found == [
        (0, "float32", 0, [[0, 1, 2], [3, 4, 5]]),
        (5, "unknown", 0, [1, 2, 255]),
        (2, "bfloat16", 0x40, [[1, -2]]),
        (7, "unknown", 0, [9, 8]),
    ]


def test_every_command_takes_it():
    save(DUMP, "run/exception_info.2.1.20260101")
    assert run("decode", "run", "--tensors", "summary").text.count("desc=") == 4
    assert "exception dump" in run("inspect", "run").text
    listed = run("inspect", "run", "--records").text.splitlines()[1].split()
    assert listed[:3] == ["0", str(len(DUMP) - len(PAYLOADS)), "tensor"]
    assert run("diff", "run", "run").code == 0
    assert run("export", "run", "--desc", "0", "-o", "out").code == 0
    assert [np.load(path).tolist() for path in Path("out").rglob("*.npy")] == [[[0, 1, 2], [3, 4, 5]]]


def test_a_cut_file_gives_the_values_that_it_has():
    found = read(DUMP[:-15])
    assert (found[0].values.tolist(), found[0].size) == ([0, 1, 2, 3], 6)
    assert problems(found) == ["partial"] * 4 + ["truncated"]


def test_a_size_far_past_the_file_allocates_nothing():
    found = read(wrapped(bytes.fromhex("2209 28808080808020 5001"), b"abc"))
    assert (found[0].size, len(found[0].values), problems(found)) == (1 << 40, 3, ["partial", "truncated"])


def test_a_workspace_that_holds_a_legacy_dump_is_decoded():
    found = read(dumps.operator_dump(WORKSPACE), "exception_info.2.1.20260101")
    assert texts(found) == texts(read(WORKSPACE))
    assert [record.size for record in found[:3]] == [3, 75, 40]


def test_an_operator_dump_is_read_for_its_debug_output_alone():
    assert [record.kind for record in read(dumps.operator_dump(WORKSPACE))] == [r.kind for r in read(WORKSPACE)]
    save(dumps.operator_dump(bytes(64)), "ops/Add.1.2")
    with pytest.raises(asc_dump.NotADump):
        list(asc_dump.read("ops"))
    assert [tensor.desc for tensor in asc_dump.read("ops/Add.1.2")] == [0, 1, 2, 3]
