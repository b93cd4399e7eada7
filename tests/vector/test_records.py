"""What scalar code prints and dumps is in its core's ring, in the device's format."""

import struct
from pathlib import Path

import numpy as np
import pytest

from tests.cpp.compilers import needs_compiler
from tests.running import run

pytestmark = needs_compiler
PROGRAM = Path(__file__).with_name("records.asc")


def simulate(*options):
    return run("simulate", PROGRAM, "--arch", "910b", "-D", "ASCENDC_TIME_STAMP_ON", "-o", "dump.bin", *options)


def decoded(kind):
    return [record for record in run("decode", "dump.bin", "--format", "jsonl").objects if record["kind"] == kind]


def test_a_message_has_the_devices_bytes():
    assert simulate().text.count("/2] x=-2 ab\n") == 2
    text = b"[AIV Block %u/%u] x=%d %s\n\0" + bytes(8) + b"ab\0"
    record = struct.pack("<4IQ", 1, 88, 1, 0, 40) + struct.pack("<2QqQ", 1, 2, -2, 43) + text + bytes(2)
    assert record in Path("dump.bin").read_bytes()


def test_tensors_and_stamps_decode():
    simulate()
    tensors = [(it["core"], it["desc"], it["position"], it["dtype"], it["values"][:2]) for it in decoded("tensor")]
    assert tensors == [
        (core, *rest)
        for core in (0, 1)
        for rest in [(7, "UB", "float16", [core + 0.5] * 2), (8, "GM", "int32", [4 * core + 1, 4 * core + 2])]
    ]
    assert decoded("tensor")[0]["shape"] == [2, 8]
    assert [(stamp["core"], stamp["desc"]) for stamp in decoded("timestamp")] == [
        (0, 0),
        (0, 70000),
        (1, 0),
        (1, 70000),
    ]


def test_diff_places_a_dump_in_golden_data():
    simulate()
    np.save("golden.npy", np.repeat(np.float16([0.5, 2.5]), 16))
    outcome = run("diff", "dump.bin", "--golden", "7=golden.npy", "--at", "7=block*16")
    assert outcome.code == 1
    assert "desc 7, block 1" in outcome.text


def test_a_tensor_larger_than_the_ring_is_whole():
    simulate("--core-ring-size", "1KiB", "--", "large")
    assert [len(tensor["values"]) for tensor in decoded("tensor") if tensor["desc"] == 7] == [4096] * 2


@pytest.mark.parametrize(("mode", "ending"), [("assert", "failed.\n"), ("message", "failed. block 1 is odd\n")])
def test_an_assert_fails_the_run_and_its_dump(mode, ending):
    assert simulate("--", mode).code == run("decode", "dump.bin").code == 1
    (record,) = decoded("assert")
    assert (record["core"], record["condition"]) == (1, "block == 0")
    assert record["text"].startswith("[AIV Block 1/2] [ASSERT] ") and record["text"].endswith(ending)
