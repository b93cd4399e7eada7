"""The element-wise calls that are more than a row of the table, and the ways in which real kernels spell the rest."""

from typing import NamedTuple

import numpy as np
import pytest

from tests.cpp.compilers import needs_compiler
from tests.vector.harness import Lines, Trial, assert_found

pytestmark = needs_compiler

PROLOGUE = """
#define OUT(T) ub<T>(0)
#define A(T) ub<T>(1)
#define B(T) ub<T>(2)
constexpr BinaryConfig left = {0};
constexpr DivConfig exact = {DivAlgo::PRECISION_0ULP_FTZ_FALSE};

using Floats = const LocalTensor<float>&;
using Unary = void(Floats, Floats, const int32_t&);
using Library = void(Floats, Floats, uint32_t);
using Binary = void(Floats, Floats, Floats, const int32_t&);
using Masked = void(Floats, Floats, Floats, uint64_t, uint8_t, const BinaryRepeatParams&);
using WithScalar = void(Floats, Floats, const float&, const int32_t&);

// 64 elements, of which only the first `written` are.
template <typename T>
LocalTensor<T> fresh(int written = 0) {
    LocalTensor<T> tensor(TPosition::VECCALC, 100000, 64);
    for (int i = 0; i < written; ++i) tensor.SetValue(i, 1);
    return tensor;
}

template <typename T>
LocalTensor<T> sized(LocalTensor<T> tensor) {
    tensor.SetSize(128);
    return tensor;
}
"""


class Case(NamedTuple):
    line: str  # it fills 128 elements of OUT
    source: str
    target: str
    model: object  # of A, B and OUT


def to_byte(values, dtype):
    return np.rint(values).clip(np.iinfo(dtype).min, np.iinfo(dtype).max)


ON_BOTH = [
    Case("Unary* f = Abs; f(OUT(float), A(float), 128)", "f4", "f4", lambda a, b, d: abs(a)),
    Case("Library* f = Sign<float, false>; f(OUT(float), A(float), 128)", "f4", "f4", lambda a, b, d: np.sign(a)),
    Case("Binary* f = Max; f(OUT(float), A(float), B(float), 128)", "f4", "f4", lambda a, b, d: np.maximum(a, b)),
    Case("Masked* f = Div; f(OUT(float), A(float), B(float), 64, 2, {})", "f4", "f4", lambda a, b, d: a / b),
    Case("WithScalar* f = Adds; f(OUT(float), A(float), 1, 128)", "f4", "f4", lambda a, b, d: a + 1),
    Case("Muls(OUT(half), A(half), 0.5, 128)", "f2", "f2", lambda a, b, d: a / 2),
    Case("Adds<float, float>(OUT(float), A(float), 2, 128)", "f4", "f4", lambda a, b, d: a + 2),
    Case("Adds<int, int, true>(OUT(int), A(int), 2, 64, 2, {})", "i4", "i4", lambda a, b, d: a + 2),
    Case("Axpy(OUT(float), A(half), 3, 128)", "f2", "f4", lambda a, b, d: np.float32(3) * a + d),
    Case(
        "Axpy<float, half>(OUT(float), A(half), 3, 64, 2, {1, 1, 8, 4})",
        "f2",
        "f4",
        lambda a, b, d: np.float32(3) * a + d,
    ),
    Case("MulAddDst(OUT(float), A(half), B(half), 128)", "f2", "f4", lambda a, b, d: a.astype("f4") * b + d),
    Case("FusedMulAddRelu(OUT(float), A(float), B(float), 128)", "f4", "f4", lambda a, b, d: (a * d + b).clip(0)),
    Case("AddReluCast(OUT(half), A(float), B(float), 128)", "f4", "f2", lambda a, b, d: (a + b).clip(0)),
    Case("AddReluCast(OUT(int8_t), A(int16_t), B(int16_t), 128)", "i2", "i1", lambda a, b, d: (a + b).clip(0, 127)),
    Case("SubReluCast(OUT(int8_t), A(half), B(half), 128)", "f2", "i1", lambda a, b, d: to_byte((a - b).clip(0), "i1")),
    Case("MulCast(OUT(uint8_t), A(half), B(half), 128, 1, {})", "f2", "u1", lambda a, b, d: to_byte(a * b, "u1")),
    Case(
        "SetDeqScale(half(-0.25)); AddDeqRelu<true>(OUT(half), A(int), B(int), 64, 2, {1, 1, 1, 4, 8, 8})",
        "i4",
        "f2",
        lambda a, b, d: ((a + b) / -4).clip(0),
    ),
    Case("sized(OUT(float)) = A(float) / B(float)", "f4", "f4", lambda a, b, d: a / b),
    Case(
        "auto out = sized(OUT(half)); out = A(half) * B(half); out = out - A(half)",
        "f2",
        "f2",
        lambda a, b, d: a * b - a,
    ),
    Case("sized(OUT(int)) = A(int) & B(int)", "i4", "i4", lambda a, b, d: a & b),
    Case("ShiftRight(OUT(int), A(int), 3, 64, 2, {}, false)", "i4", "i4", lambda a, b, d: a >> 3),
    Case(
        "SetSaturationFlag<SaturationMode::FLOAT>(true); Muls(OUT(half), A(half), 4096, 128)",
        "f2",
        "f2",
        lambda a, b, d: (a * np.float32(4096)).clip(-65504, 65504),
    ),
    Case(
        "SetSaturationFlag<SaturationMode::INT>(true); Muls(OUT(int16_t), A(int16_t), 999, 128)",
        "i2",
        "i2",
        lambda a, b, d: (a * np.int32(999)).clip(-32768, 32767),
    ),
]
ON_910B = [
    Case("ShiftRight<int, int>(OUT(int), A(int), 3, 64, 2, {}, true)", "i4", "i4", lambda a, b, d: (a + 4) >> 3),
    Case("ShiftRight(OUT(int), A(int), 3, 64, 2, {}, true)", "i4", "i4", lambda a, b, d: (a + 4) >> 3),
    Case("Or(OUT(int), A(int), B(int), 256)", "i4", "i4", lambda a, b, d: a | b),
    Case("And(OUT(int8_t), A(int8_t), B(int8_t), 64)", "i1", "i1", lambda a, b, d: a & b),
    Case(
        "SetMaskCount(); SetVectorMask<int>(0, 128); Maxs<int, false>(OUT(int), A(int), 5, 7)",
        "i4",
        "i4",
        lambda a, b, d: a.clip(5),
    ),
]
ON_950 = [
    Case("Maxs<int, false>(OUT(int), A(int), 5, 128)", "i4", "i4", lambda a, b, d: a.clip(5)),
    Case("Subs(OUT(float), A(float), B(float)[3], 128)", "f4", "f4", lambda a, b, d: a - b[3]),
    Case("Subs<float, true, left>(OUT(float), A(float)[3], B(float), 64, 2, {})", "f4", "f4", lambda a, b, d: a[3] - b),
    Case("Div<float, exact>(OUT(float), A(float), B(float), 128)", "f4", "f4", lambda a, b, d: a / b),
    Case("Duplicate(OUT(int64_t), A(int64_t)[5], 128)", "i8", "i8", lambda a, b, d: a[5]),
    Case("Not(OUT(half), A(half), 128)", "i2", "i2", lambda a, b, d: ~a),
    Case("ShiftLeft(OUT(uint16_t), A(uint16_t), B(int16_t), 128)", "u2", "u2", lambda a, b, d: a << b),
    Case("FusedExpSub(OUT(float), A(half), A(half), 128)", "f2", "f4", lambda a, b, d: 1),
    Case("MulCast(OUT(int), A(int64_t), B(int64_t), 128)", "i8", "i4", lambda a, b, d: a * b),
    Case("Duplicate(A(float), 2049, 128); MulsCast(OUT(half), -1, A(float), 128)", "f4", "f2", lambda a, b, d: -2050),
    Case(
        "Mull(A(uint32_t), OUT(uint32_t), A(uint32_t), B(uint32_t), 128)",
        "u4",
        "u4",
        lambda a, b, d: a.astype("u8") * b >> 32,
    ),
    Case("Mull(OUT(int), A(int), A(int), B(int), 128)", "i4", "i4", lambda a, b, d: a * b),
    Case("Mul(OUT(complex64), A(complex64), B(complex64), 128)", "c8", "c8", lambda a, b, d: a * b),
    Case("Div(OUT(complex64), A(complex64), B(complex64), 128)", "c8", "c8", lambda a, b, d: a.astype("c16") / b),
    Case("Subs(OUT(complex64), complex64(1, 2), A(complex64), 128)", "c8", "c8", lambda a, b, d: 1 + 2j - a),
    Case("Add(OUT(complex32), A(complex32), B(complex32), 64)", "f2", "f2", lambda a, b, d: a + b),
    Case("Abs(OUT(float), A(complex64), 128)", "c8", "f4", lambda a, b, d: abs(a.astype("c16"))),
]

USE_LAST = "OUT(float)(0) = ub<float>(4).GetValue(63)"
FINDINGS = [
    ("910b", "Add(OUT(int), A(int), B(int), uint64_t(8), 256, {})", "misuse: repeatTimes must be from 0 to 255"),
    ("910b", "Subs(OUT(float), A(float), 1, 8)", "unsupported: Subs takes no float32 tensors on the 910B"),
    ("910b", "Adds(OUT(float), 1, A(float), 8)", "unsupported: the 910B has no form of this call whose scalar comes"),
    ("910b", "ShiftLeft(OUT(int), A(int), B(int), 8)", "unsupported: the 910B has no shift by a tensor"),
    ("910b", "And(OUT(int), A(int), B(int), 8, 1, {})", "unsupported: And takes no int32 tensors"),
    ("910b", "Duplicate(OUT(int), A(int), 8)", "unsupported: the 910B has no Duplicate from a tensor"),
    ("910b", "Axpy(OUT(half), A(float), 1, 8)", "unsupported: Axpy does not turn float32 into float16"),
    ("910b", "MulCast(OUT(half), A(float), B(float), 8)", "unsupported: MulCast does not turn float32 into float16"),
    ("910b", "And(fresh<uint8_t>(), A(uint8_t), B(uint8_t), 64)", "out-of-bounds: And goes past the end"),
    (
        "950",
        "Add(OUT(int8_t), A(int8_t), B(int8_t), 8, 1, {})",
        "unsupported: Add takes int8 tensors only with a count",
    ),
    ("950", f"Adds(ub<float>(4), A(float), fresh<float>(2)[1], 64); {USE_LAST}", None),
    ("950", f"Adds(ub<float>(4), A(float), fresh<float>(2)[2], 64); {USE_LAST}", "uninitialized"),
    ("950", f"Duplicate(ub<float>(4), fresh<float>(), 64); {USE_LAST}", "uninitialized"),
    ("910b", f"Muls(ub<int>(4), fresh<int>(), 0, 64); {USE_LAST}", None),
    ("910b", f"Muls(ub<float>(4), fresh<float>(), 0, 64); {USE_LAST}", "uninitialized"),
    (
        "910b",
        "Not(ub<int16_t>(4), fresh<uint8_t>(3).ReinterpretCast<int16_t>(), 8); OUT(int)(0) = ub<uint8_t>(4)(2)",
        None,
    ),
]
INTERPOLATE = """LocalTensor<uint8_t> work(TPosition::VECCALC, 100000, n[1]);
    BilinearInterpolation(OUT(half), A(half), B(uint32_t), ub<half>(3), 100, 3, n[0], 1, 144, 2, work)"""

# Each sets an int64_t.
SCALAR_CALLS = {
    "sqrt(n[0] + 49.0f)": 7,
    "ScalarCast<float, int32_t, RoundMode::CAST_ROUND>(-2.5f)": -3,
    "Cast<float, int32_t, RoundMode::CAST_RINT>(2.5f)": 2,
    "Cast<float, half, RoundMode::CAST_ODD>(2048.5f)": 2050,
    "ToFloat<bfloat16_t>(ToBfloat16(257.5f))": 258,
    "Cast(Cast(257.0f))": 256,
    "Cast(fp4x2_e2m1_t{0x1F})": -6,
    "GetBitCount<0>(0xFF) + 100 * ScalarGetCountOfValue<1>(7)": 356,
    "GetSFFValue<1>(0x1000000000000100) + 100 * ScalarGetSFFValue<0>(7)": 308,
    "GetSFFValue<1>(0)": -1,
    "CountLeadingZero(0x0100000000000020) + 100 * ScalarCountLeadingZero(0)": 6407,
    "CountBitsCntSameAsSignBit(0x0100000000000020)": 6,
    "CountBitsCntSameAsSignBit(-1)": -1,
}
SCALAR_LINE = "; ".join(f"OUT(int64_t).SetValue({number}, {call})" for number, call in enumerate(SCALAR_CALLS))

CASES = [("910b", case) for case in ON_BOTH + ON_910B] + [("950", case) for case in ON_BOTH + ON_950]
LINES = {
    arch: Lines(
        [case.line for chip, case in CASES if chip == arch]
        + [line for chip, line, _ in FINDINGS if chip == arch]
        + [INTERPOLATE, SCALAR_LINE],
        arch,
        prologue=PROLOGUE,
    )
    for arch in ("910b", "950")
}


def small_numbers(random, dtype):
    """Their sums and products are exact in a float."""
    real, imag = random.integers(-400, 400, (2, 160)) / 8
    return {"f": real, "c": real + 1j * imag}.get(np.dtype(dtype).kind, random.integers(-100, 100, 160)).astype(dtype)


@pytest.mark.parametrize(("arch", "case"), CASES, ids=lambda value: getattr(value, "line", value))
def test_it_agrees_with_numpy(arch, case):
    random = np.random.default_rng(5)
    old, a, b = (small_numbers(random, dtype) for dtype in (case.target, case.source, case.source))
    result = LINES[arch].run(case.line, [Trial([old, a, b])])[0, 0].view(case.target)
    with np.errstate(all="ignore"):
        old[:128] = case.model(a[:128], b[:128], old[:128])
    np.testing.assert_array_equal(result[:160], old)


@pytest.mark.parametrize(("arch", "line", "finding"), FINDINGS)
def test_findings(arch, line, finding):
    assert_found(LINES[arch].findings(line), finding)


@pytest.mark.parametrize(("arch", "weighs_each_block"), [("910b", False), ("910b", True), ("950", True)])
def test_interpolation_sums_weighted_blocks(arch, weighs_each_block):
    random = np.random.default_rng(6)
    source, weights = random.integers(-20, 20, (50, 16)).astype("f2"), random.integers(-8, 8, 48).astype("f2")
    blocks = random.integers(0, 50, (2, 3, 8), np.uint32)
    trial = Trial([np.zeros(1), source, 32 * blocks, weights], [weighs_each_block, 3072])
    rows = LINES[arch].run(INTERPOLATE, [trial])[0, 0].view("f2")[:288].reshape(2, 144)

    factors = weights.reshape(2, 3, 8, 1) if weighs_each_block else weights[:6].reshape(2, 3, 1, 1)
    np.testing.assert_array_equal(rows[:, :100], (source[blocks] * factors).sum(axis=1).reshape(2, 128)[:, :100])
    assert not rows[:, 100:].any()


def test_only_the_910b_needs_room_to_interpolate():
    assert_found(LINES["910b"].findings(INTERPOLATE, True, 3040), "out-of-bounds")
    assert_found(LINES["950"].findings(INTERPOLATE, True, 32), None)


def test_scalar_calls():
    results = LINES["950"].run(SCALAR_LINE, [Trial([])])[0, 0].view(np.int64)
    assert dict(zip(SCALAR_CALLS, results.tolist())) == SCALAR_CALLS
