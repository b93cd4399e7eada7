"""Each pair of types and each layout of a cast against numpy. tests/vector/test_casts.py has the rounding."""

import en_dtypes
import ml_dtypes
import numpy as np
import pytest

from tests.cpp.compilers import needs_compiler
from tests.registers.harness import SIZE, FunctionLines, random_masks, seeded
from tests.vector.harness import TYPES as WHOLE_BYTES

pytestmark = needs_compiler

NIBBLES = {"int4x2_t": ml_dtypes.int4, "fp4x2_e2m1_t": ml_dtypes.float4_e2m1fn, "fp4x2_e1m2_t": en_dtypes.float4_e1m2}
TYPES = {
    **WHOLE_BYTES,
    **NIBBLES,
    "hifloat8_t": en_dtypes.hifloat8,
    "fp8_e4m3fn_t": ml_dtypes.float8_e4m3fn,
    "fp8_e5m2_t": ml_dtypes.float8_e5m2,
    "fp8_e8m0_t": ml_dtypes.float8_e8m0fnu,
}
# The manual's table.
TARGETS = {
    "int4x2_t": "int16_t half bfloat16_t",
    "int8_t": "int16_t half int32_t",
    "uint8_t": "uint16_t half uint32_t",
    "fp4x2_e2m1_t": "bfloat16_t",
    "fp4x2_e1m2_t": "bfloat16_t",
    "hifloat8_t": "half float",
    "fp8_e8m0_t": "bfloat16_t",
    "fp8_e5m2_t": "float",
    "fp8_e4m3fn_t": "float",
    "int16_t": "int4x2_t uint8_t half int32_t uint32_t float",
    "uint16_t": "uint8_t uint32_t",
    "half": "int4x2_t int8_t uint8_t hifloat8_t int16_t bfloat16_t int32_t float",
    "bfloat16_t": "fp4x2_e2m1_t fp4x2_e1m2_t fp8_e8m0_t half int32_t float",
    "int32_t": "uint8_t int16_t uint16_t float int64_t",
    "uint32_t": "uint8_t int16_t uint16_t",
    "float": "hifloat8_t fp8_e5m2_t fp8_e4m3fn_t int16_t half bfloat16_t int32_t int64_t",
    "int64_t": "int32_t float",
}
PAIRS = [(source, target) for source, targets in TARGETS.items() for target in targets.split()]
PROLOGUE = """
template <int layout, SatMode saturation = SatMode::SAT, auto mode = ZEROING, auto rounding = RoundMode::CAST_RINT>
constexpr CastTrait trait{RegLayout(layout), saturation, mode, rounding};

template <typename To, typename From, const CastTrait& how>
void cast_to(int offset) {
    To r = from<To>(2);
    Cast<typename To::ActualT, typename From::ActualT, how>(r, from<From>(1), given());
    keep(r, offset);
}

template <int>
struct WithOwnTrait {
    static constexpr CastTrait own{RegLayout::ZERO, SatMode::SAT, MERGING, RoundMode::CAST_RINT};
    static void merge() {
        RegTensor<half> r = from<RegTensor<half>>(2);
        Cast<half, float, own>(r, from<RegTensor<float>>(1), given());
        keep(r);
    }
};
"""


def bits_of(kind):
    return 4 if kind in NIBBLES else 8 * np.dtype(TYPES[kind]).itemsize


def layouts(source, target):
    return max(bits_of(source), bits_of(target)) // min(bits_of(source), bits_of(target))


def cast(source, target):
    types = f"RegTensor<{target}>, RegTensor<{source}>"
    return ";".join(f"cast_to<{types}, trait<{i}>>({SIZE * i})" for i in range(layouts(source, target)))


TO_PAIR = "cast_to<Pair<int64_t>, RegTensor<float>, trait<0>>(0)"
FROM_PAIR = "cast_to<RegTensor<int32_t>, Pair<int64_t>, trait<0>>(0)"
MERGE = "WithOwnTrait<0>::merge()"
SATURATE = """SetCtrlSpr<60, 60>(n[0]); SetCtrlSpr<59, 59>(n[1]); SetCtrlSpr<48, 48>(n[1]);
    using F = RegTensor<float>; constexpr auto NO_SAT = SatMode::NO_SAT;
    cast_to<RegTensor<int16_t>, F, trait<0>>(0); cast_to<RegTensor<int16_t>, F, trait<0, NO_SAT>>(256);
    cast_to<RegTensor<half>, F, trait<0>>(512); cast_to<RegTensor<half>, F, trait<0, NO_SAT>>(768)"""
ROUND = """using F = RegTensor<float>; F r; Truncate<float, RoundMode::CAST_CEIL>(r, from<F>(1), given()); keep(r);
    cast_to<RegTensor<int32_t>, F, trait<-1, SatMode::SAT, ZEROING, RoundMode::CAST_FLOOR>>(256)"""
MULS_CAST = (
    "RegTensor<half> r; MulsCast<half, float, float, RegLayout::ONE>(r, from<RegTensor<float>>(1), 3, given()); keep(r)"
)
EXP_SUB = """using H = RegTensor<half>; RegTensor<float> r;
    ExpSub<float, half, RegLayout::ONE>(r, from<H>(1), from<H>(2), given()); keep(r)"""
MODULUS = "RegTensor<float> r; Abs(r, from<RegTensor<complex64>>(1), given()); keep(r)"

LINES = FunctionLines(
    [*(cast(*pair) for pair in PAIRS), TO_PAIR, FROM_PAIR, MERGE, SATURATE, ROUND, MULS_CAST, EXP_SUB, MODULUS],
    PROLOGUE,
)
NOTHING, ALL = np.zeros(0), np.ones(SIZE, bool)
MASK = seeded("casts").random(SIZE) < 0.7


def encoded(values, kind):
    codes = values.astype("f4").astype(TYPES[kind]).view("u1")
    return codes[::2] & 0xF | codes[1::2] << 4 if kind in NIBBLES else codes


def shared_values(*kinds):
    """Some that both types hold exactly."""
    values = np.array([0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 7, 32, 96, -0.5, -1, -2, -6, -96], "f4")
    for kind in kinds:
        with np.errstate(invalid="ignore"):
            values = values[values.astype(TYPES[kind]).astype("f4") == values]
    return values


@pytest.mark.parametrize(("source", "target"), PAIRS)
def test_the_layout_places_the_narrower_type(source, target):
    """A 4-bit type moves two elements at a time. The mask has a bit for each byte of the source."""
    random, ways = seeded(source, target), layouts(source, target)
    together = 2 if 4 in (bits_of(source), bits_of(target)) else 1
    for mask in random_masks(random):
        values = random.choice(shared_values(source, target), 8 * SIZE // bits_of(source))
        result = LINES.run(cast(source, target), NOTHING, encoded(values, source), masks=mask)
        converted = encoded(values, target).reshape(len(values) // together, -1)
        converted = converted * mask[:: SIZE // len(converted), None]
        for layout in range(ways):
            if bits_of(target) >= bits_of(source):
                expected = converted[layout::ways]
            else:
                expected = np.zeros((ways * len(converted), converted.shape[1]), "u1")
                expected[layout::ways] = converted
            assert result[SIZE * layout :][:SIZE].tolist() == expected.ravel().tolist()


def test_beside_a_pair_the_narrower_type_fills_its_register():
    values = seeded("pair").integers(-(2**20), 2**20, 64)
    expected = (values * MASK[::4]).tolist()
    assert LINES.run(TO_PAIR, NOTHING, values.astype("f4"), masks=MASK).view("i8")[:64].tolist() == expected
    assert LINES.run(FROM_PAIR, NOTHING, values, masks=MASK).view("i4")[:64].tolist() == expected


def test_merging_keeps_the_lanes_of_the_target_that_the_mask_leaves_out():
    values, old, mask = np.arange(64, dtype="f4"), np.full(128, 7, "f2"), MASK & (np.arange(SIZE) % 4 == 0)
    expected = np.where(mask[::2], values.repeat(2), old)
    assert LINES.run(MERGE, NOTHING, values, old, masks=mask).view("f2")[:128].tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("is_overridden", "overflows", "saturated"), [(0, 0, [1, 0]), (0, 1, [1, 0]), (1, 0, [1, 1]), (1, 1, [0, 0])]
)
def test_the_trait_chooses_saturation_unless_the_control_register_does(is_overridden, overflows, saturated):
    result = LINES.run(SATURATE, NOTHING, np.float32([2**16 + 5]), masks=ALL, numbers=[is_overridden, overflows])
    assert result.view("i2")[:256:128].tolist() == [32767 if is_on else 5 for is_on in saturated]
    assert result.view("f2")[256:512:128].tolist() == [65504 if is_on else np.inf for is_on in saturated]


def test_casts_that_compute():
    random = seeded("compute")
    floats, (a, b) = random.uniform(-9, 9, 64).astype("f4"), random.uniform(-3, 3, (2, 128)).astype("f2")

    result = LINES.run(ROUND, NOTHING, floats, masks=MASK)
    assert result.view("f4")[:64].tolist() == (np.ceil(floats) * MASK[::4]).tolist()
    assert result.view("i4")[64:128].tolist() == (np.floor(floats) * MASK[::4]).tolist()

    halves = LINES.run(MULS_CAST, NOTHING, floats, masks=MASK).view("f2")[:128]
    assert halves.reshape(64, 2).T.tolist() == [[0] * 64, ((3 * floats).astype("f2") * MASK[::4]).tolist()]

    expected = np.exp(a.astype(float) - b)[1::2] * MASK[2::4]
    np.testing.assert_allclose(LINES.run(EXP_SUB, NOTHING, a, b, masks=MASK).view("f4")[:64], expected, rtol=1e-6)

    expected = [*abs(floats.view("c8")) * MASK[::8], *[0] * 32]
    np.testing.assert_allclose(LINES.run(MODULUS, NOTHING, floats, masks=MASK).view("f4")[:64], expected, rtol=1e-6)
