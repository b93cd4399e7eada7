"""What the calls that move elements, and the copies, report, and what they must let pass."""

import pytest

from tests.cpp.compilers import needs_compiler
from tests.vector.harness import Lines

pytestmark = needs_compiler

# `fresh` is unwritten. `few` has 16 floats, of which only the first 8 are written. The offsets are all 0.
START = """
    auto a = ub<float>(0), b = ub<float>(1);
    auto offsets = ub<uint32_t>(2);
    LocalTensor<float> fresh(TPosition::VECCALC, 100 << 10, 1024);
    LocalTensor<float> few(TPosition::VECCALC, 120 << 10, 16);
    Duplicate(few, 1, 8);
    PipeBarrier<PIPE_ALL>();
    auto small = few.ReinterpretCast<uint8_t>();
    uint64_t kept;
    uint16_t lengths[4] = {4, 4};
    auto use = [](float) {};
"""
ON_910B = {
    "offsets(3) = 60; Gather(a, few, offsets, 0, 8); use(a(2))": None,
    "offsets(3) = 60; Gather(a, few, offsets, 0, 8); use(a(3))": "uninitialized",
    "offsets(3) = 64; Gather(a, few, offsets, 0, 8)": "out-of-bounds: Gather goes past the end of few",
    "offsets(3) = 64; Gather(a, few, offsets, 0, 3)": None,
    "offsets(3) = -4; Gather(a, few, offsets, 0, 8)": "out-of-bounds: Gather goes before the start of few",
    "offsets(3) = -4; Gather(a, few, offsets, 4, 8)": None,
    "offsets(3) = 1 << 30; Gather(a, few, offsets, 0, 8)": "out-of-bounds: Gather goes past the end of few",
    "offsets(3) = 3; Gather(a, few, offsets, 0, 8)": "misaligned: Gather needs offsets that are multiples of 4 bytes",
    "offsets(1) = 64; DataCopy(b[8], gm(0.f), 8); Gather(a, b, offsets, 0, 8)": None,
    "offsets(1) = 32; DataCopy(b[8], gm(0.f), 8); Gather(a, b, offsets, 0, 8)": "race",
    "Gather(a, b, offsets, 0, 16384)": "misuse: count must be from 0 to 16,383",
    "Scatter(a, b, offsets, 0, 8)": "unsupported: Scatter takes no float32 tensors on the 910B",
    "Copy(a, b, 8)": "unsupported: the 910B has no Copy with a count",
    "Brcb(few, b, 1, {1, 8})": "out-of-bounds: Brcb goes past the end of few",
    "Brcb(a, b, 256, {1, 0})": "misuse: repeatTimes must be from 0 to 255",
    "GatherMask(a, few, 1, true, 16, {1, 1, 0, 0}, kept); use(a(3))": None,
    "GatherMask(a, few, 1, true, 16, {1, 1, 0, 0}, kept); use(a(4))": "uninitialized",
    "GatherMask(a, b, fresh.ReinterpretCast<uint32_t>(), true, 16, {1, 1, 0, 0}, kept); use(a(0))": "uninitialized",
    "GatherMask(a, few, 1, false, 0, {1, 1, 0, 0}, kept)": "out-of-bounds: GatherMask goes past the end of few",
    "Transpose(a, b)": "unsupported: Transpose takes no float32 tensors",
    "Transpose(a, b, ub<uint8_t>(3), {1, 2, 1, 9, TransposeType::TRANSPOSE_NCHW2NHWC})": "misuse: hSize * wSize must",
    "Transpose(a, b, small, {1, 2, 1, 8, TransposeType::TRANSPOSE_NCHW2NHWC})": "out-of-bounds",
    "Duplicate(fresh, 1, 31); Sort32(a, fresh, offsets, 1); use(a(0))": "uninitialized",
    "Sort32(a, b, fresh.ReinterpretCast<uint32_t>(), 1); use(a(0))": None,
    "MrgSort(a, {b, few[6], b, b}, {lengths, false, 3, 1}); use(a(0))": None,
    "MrgSort(a, {b, few[6], b, b}, {lengths, false, 3, 1}); use(a(2))": "uninitialized",
    "DataCopyPad<float, PaddingMode::Compact>(gm(0.f), a, {1, 4, 0, 0, 0})": "unsupported: the 910B has no PaddingMode",
    "SetLoopModePara({}, DataCopyMVType::OUT_TO_UB)": "unsupported: the 910B has no loop mode",
    "DataCopy(a, gm(0.f), NdDmaParams<float, 1>{})": "unsupported: the 910B has no DataCopy with NdDmaParams",
    "DataCopyPad(a, gm(0.f), {1, 4, 0, 0, 0}, {false, 0, 1, 0}); use(a(1))": "uninitialized",
    "SliceInfo to[] = {{4, 11, 0, 1, 99}}; DataCopy(a, gm(0.f), to, to)": "misaligned",
    "SliceInfo to[] = {{0, 23, 8, 1, 99}}; DataCopy(few, gm(0.f), to, to)": "out-of-bounds",
    # Scalar code writes the first block.
    "CreateVecIndex(a, 0, 8); DataCopy(gm(0.f), a, 8)": None,
    "CreateVecIndex(a, 0, 16); DataCopy(gm(0.f), a, 16)": "race",
}
ON_950 = {
    "CreateVecIndex(a, 0, 8); DataCopy(gm(0.f), a, 8)": "race",
    "LocalTensor<float> x(TPosition::VECIN, 0, 8), y(TPosition::VECIN, 32, 8); Copy(y, a, 16)": (
        "out-of-bounds: Copy goes past the end of the buffer of"
    ),
    "Scatter(a, b, offsets, 0, 8); use(a(0))": None,
    "b(1) = 5; Scatter(a, b, offsets, 0, 8); use(a(0))": "uninitialized",
    "offsets(1) = 64; Scatter(few, b, offsets, 0, 2)": "out-of-bounds: Scatter goes past the end of few",
    "Scatter(a, b, fresh.ReinterpretCast<uint32_t>(), 0, 8)": "uninitialized: Scatter uses an offset that comes from",
    "offsets(0) = 1 << 17; Gather(ub<half>(0), ub<half>(1), offsets, 0, 1)": "misuse: an offset for this type must be",
    "SetLoopModePara({2, 1, 32, 16, 0, 0}, DataCopyMVType::OUT_TO_UB)": "misuse: a loop's stride in UB must be a",
    "DataCopy(a, gm(0.f), NdDmaParams<float, 1>{{{1}, {2}, {4}}, 0}); Duplicate(a[8], 0, 8)": None,
    "DataCopy(a, gm(0.f), NdDmaParams<float, 1>{{{1}, {2}, {5}}, 0}); Duplicate(a[8], 0, 8)": "race",
    "DataCopy(few, gm(0.f), NdDmaParams<float, 1>{{{1}, {2}, {8}}, 0}); use(few(9))": "uninitialized",
    "DataCopy(few, gm(0.f), NdDmaParams<float, 1>{{{1}, {2}, {9}}, 0})": "out-of-bounds",
    "DataCopy(a, gm(0.f), NdDmaParams<float, 1>{{{5000}, {1}, {2}}, 0})": "out-of-bounds",
    "DataCopy(a, gm(0.f), NdDmaParams<float, 1>{{{1}, {0}, {2}}, 0})": "misuse: the number of elements",
    "Interleave(a, b, few, few, 7)": "misuse: count must be a multiple of 2",
}
EXPECTED = {"910b": ON_910B, "950": ON_950}
LINES = {arch: Lines([START + line for line in lines], arch=arch) for arch, lines in EXPECTED.items()}


@pytest.mark.parametrize(("arch", "line"), [(arch, line) for arch, lines in EXPECTED.items() for line in lines])
def test_findings(arch, line):
    expected = EXPECTED[arch][line]
    starts = [finding[: len(expected or finding)] for finding in LINES[arch].findings(START + line)]
    assert starts == ([expected] if expected else [])
