from collections import Counter

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import asc_dump
from asc_dump.simt import Device, KernelFailure, asc_vf_call, blockIdx, dump_tensor, printf, threadIdx, timestamp
from tests import dumps
from tests.running import problems, texts


def saved(device, container=None):
    path = container or "dump.bin"
    device.save(path, container)
    return list(asc_dump.read(path))


def test_the_image_is_what_the_device_writes(tmp_path):
    with Device(ring_size=2152) as device:
        asc_vf_call(lambda: printf("%u %s %f\n", threadIdx.x, "ab", 0.5), 4, blocks=2)
    device.save("image")
    ours = (tmp_path / "image").read_bytes()
    records = [dumps.simt("%u %s %f\n", t, b"ab", 0.5, block=b, thread=t) for b in range(2) for t in range(4)]
    theirs = dumps.image(*records, ring=2048)
    assert ours[:24] + ours[32:] == theirs[:24] + theirs[32:]


def test_arguments_are_stored_as_the_device_stores_them():
    arguments = (
        0.1,
        np.float64(1e300),
        np.float16(0.1),
        ml_dtypes.bfloat16(3.14),
        np.int8(-1),
        True,
        2**64 + 5,
        b"a\0b",
    )
    result = asc_vf_call(lambda: printf("%.10f %f %f %f %d %d %u %s", *arguments), 1)
    assert (result.text, result.warnings) == ("0.1000000015 inf 0.099976 3.140625 -1 1 5 a", [])


@pytest.mark.parametrize(
    "call", [("%d", 1.5), ("%f", 1), ("%s", 1), ("%d", "a"), ("%d %d", 1), ("", 1), ("%4d", 2**40), ("%q",)]
)
def test_a_format_that_disagrees_gets_one_warning_with_its_line(call):
    def body():
        printf(*call)

    (warning,) = asc_vf_call(body, 8).warnings
    assert (warning.code, warning.file, warning.line) == ("format", __file__, body.__code__.co_firstlineno + 1)


@given(
    st.lists(st.text(st.characters(min_codepoint=1, max_codepoint=0xD7FF), max_size=12), max_size=40),
    st.integers(230, 900),
)
def test_what_was_printed_decodes_at_any_ring_size(words, ring_size):
    expected = [f"{len(word)}:{word}" for word in words]
    with Device(ring_size=ring_size) as device:
        result = asc_vf_call(lambda: [printf("%d:%s", len(word), word) for word in words], 1)
    assert texts(result.records) == [record.text for record in saved(device, "files")] == expected
    assert [record.text for record in saved(device)] == expected
    kept = saved(device, "image")
    assert [record.text for record in kept] == expected[len(expected) - len(kept) :]
    assert kept or not words


@given(st.lists(st.sampled_from([0, 1, 8, 40, 100, 212, 600]), max_size=30), st.integers(1024, 1100))
def test_what_was_dumped_decodes_at_any_ring_size(sizes, ring_size):
    def body():
        for size in sizes:
            dump_tensor(np.arange(size, dtype=np.int32), size) if size else timestamp(0x10000)

    with Device(core_ring_size=ring_size) as device:
        asc_vf_call(body, 1)
    for records in (device.records, saved(device), saved(device, "files")):
        assert [r.values.tolist() for r in records if r.kind == "tensor"] == [list(range(n)) for n in sizes if n]
        assert problems(records) == []
    kept = saved(device, "image")
    assert set(problems(kept)) <= {"partial"}
    assert not sizes or sizes[-1] > 100 or kept[-1].desc == (sizes[-1] or 0x10000)


@given(st.integers(1, 30), st.sampled_from([1, 8, 30, 300]), st.integers(1024, 1100), st.booleans())
@settings(max_examples=10)
def test_one_file_holds_every_ring_however_often_it_wrapped(count, size, ring_size, prints):
    def body():
        for _ in range(count + blockIdx.x % 3):
            dump_tensor(np.full(size, 7, np.int32), 1)  # the same in every lap, which must not pass for a copy
            if prints:
                printf("again")

    with Device(ring_size=1024, core_ring_size=ring_size) as device:
        asc_vf_call(body, 1, blocks=74)
    records, counts = saved(device), {block: count + block % 3 for block in range(74)}
    tensors = [record for record in records if record.kind == "tensor"]
    assert problems(records) == []
    assert Counter(tensor.block[0] for tensor in tensors if tensor.values.tolist() == [7] * size) == counts
    assert [tensor.core for tensor in tensors] == sorted(tensor.block[0] % 72 for tensor in tensors)
    assert len(texts(records)) == prints * len(tensors)


def test_tensors_and_stamps_go_to_the_blocks_vector_core():
    def body():
        dump_tensor(np.full((2, 2), blockIdx.x, ml_dtypes.bfloat16), 5)
        timestamp(0x10001)
        printf("x")

    with Device() as device:
        asc_vf_call(body, 1, blocks=74)
    records = saved(device, "image")
    assert [record.core_type for record in records[73:75]] == ["simt", "aiv"]
    core = [record for record in records[74:] if record.core == 1]
    assert [(r.kind, r.desc, r.block[0]) for r in core if r.block[0] == 1] == [
        ("tensor", 5, 1),
        ("timestamp", 0, 1),
        ("timestamp", 0x10001, 1),
    ]
    assert (core[3].dtype, core[3].array.tolist()) == ("bfloat16", [[73, 73], [73, 73]])
    assert core[1].cycle < core[2].cycle < core[4].cycle


def test_with_no_drain_the_ring_stalls():
    with Device(ring_size=104 + 200, drain=False) as device, pytest.raises(KernelFailure, match="stalled"):
        asc_vf_call(lambda: printf("%d", threadIdx.x), 8)
    records = saved(device, "image")
    assert (texts(records), problems(records)) == (["0", "1"], ["stalled"])


def test_with_no_drain_a_vector_core_drops_records():
    with Device(core_ring_size=1024, drain=False) as device, pytest.raises(KernelFailure, match="dropped 12 records"):
        asc_vf_call(lambda: dump_tensor(np.int32([threadIdx.x]), 0), 20)
    assert [record.values[0] for record in saved(device, "image")] == list(range(8))


def test_a_message_larger_than_the_ring_is_an_error():
    with Device(ring_size=256), pytest.raises(KernelFailure, match="larger than the ring of 152 bytes"):
        asc_vf_call(lambda: printf("x" * 200), 1)


def test_without_the_command_line_a_launch_prints(capsys):
    asc_vf_call(lambda: printf("thread %d\n", threadIdx.x), 2)
    assert capsys.readouterr().out == "thread 0\nthread 1\n"
