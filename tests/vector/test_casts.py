"""Cast in each pair of types and rounding mode, against a search among the values that the new type has."""

import math
from fractions import Fraction

import en_dtypes
import ml_dtypes
import numpy as np
import pytest

from tests.cpp.compilers import needs_compiler
from tests.vector.harness import REPEAT, TYPES, Lines, Trial, assert_found, lane_indices, mask_words, random_tensor

pytestmark = needs_compiler

NONE, RINT, FLOOR, CEIL, ROUND, TRUNC, ODD, HYBRID = range(8)
USUAL = [RINT, FLOOR, CEIL, ROUND, TRUNC]
NIBBLES = {"int4b_t": ml_dtypes.int4, "fp4x2_e2m1_t": ml_dtypes.float4_e2m1fn, "fp4x2_e1m2_t": en_dtypes.float4_e1m2}
DTYPES = {
    name: np.dtype(dtype)
    for name, dtype in {
        **TYPES,
        **NIBBLES,
        "double": np.float64,
        "fp8_e4m3fn_t": ml_dtypes.float8_e4m3fn,
        "fp8_e5m2_t": ml_dtypes.float8_e5m2,
        "hifloat8_t": en_dtypes.hifloat8,
    }.items()
}

# From the tables of the vendor's manual: the source, the targets and the modes.
ON_BOTH = [
    ("int4b_t int8_t uint8_t", "half", [NONE]),
    ("int16_t", "half", [NONE, *USUAL]),
    ("int16_t half bfloat16_t", "float", [NONE]),
    ("half", "int4b_t int8_t uint8_t", [NONE, *USUAL]),
    ("half", "int16_t int32_t", USUAL),
    ("bfloat16_t", "int32_t", USUAL),
    ("int32_t", "int16_t int64_t", [NONE]),
    ("int32_t", "float", [NONE, *USUAL]),
    ("float", "int16_t bfloat16_t int32_t float int64_t", USUAL),
    ("float", "half", [NONE, ODD, *USUAL]),
    ("int64_t", "int32_t", [NONE]),
    ("int64_t", "float", USUAL),
]
ON_950 = [
    ("int4b_t", "int16_t bfloat16_t", [NONE]),
    ("int8_t", "int16_t int32_t", [NONE]),
    ("uint8_t", "uint16_t uint32_t", [NONE]),
    ("fp4x2_e2m1_t fp4x2_e1m2_t", "bfloat16_t", [NONE]),
    ("hifloat8_t", "half float", [NONE]),
    ("fp8_e5m2_t fp8_e4m3fn_t", "float", [NONE]),
    ("int16_t", "int4b_t uint8_t int32_t uint32_t", [NONE]),
    ("uint16_t", "uint8_t uint32_t", [NONE]),
    ("half", "bfloat16_t", USUAL),
    ("half float", "hifloat8_t", [ROUND]),
    ("bfloat16_t", "fp4x2_e2m1_t fp4x2_e1m2_t half", USUAL),
    ("int32_t", "uint8_t uint16_t", [NONE]),
    ("uint32_t", "uint8_t int16_t uint16_t", [NONE]),
    ("float", "fp8_e5m2_t fp8_e4m3fn_t", [RINT]),
    ("int64_t", "double", USUAL),
    ("double", "bfloat16_t float", USUAL),
    ("double", "int32_t int64_t", [TRUNC]),
]


def pairs(table):
    return [(a, b, modes) for sources, targets, modes in table for a in sources.split() for b in targets.split()]


def cast(source, target):
    return f"Cast(ub<{target}>(0), ub<{source}>(1), RoundMode(n[0]), n[1])"


def strided(source, target):
    return f"""uint64_t bits[2] = {{n[0], n[1]}};
        Cast(ub<{target}>(0), ub<{source}>(1), RoundMode(n[7]), bits, n[2], {{n[3], n[4], n[5], n[6]}})"""


STRIDED = [("half", "float", NONE), ("float", "half", RINT), ("half", "int8_t", RINT), ("int32_t", "int64_t", NONE)]
SCALED = "SetDeqScale(ub<half>(2)(0)); Cast(ub<half>(0), ub<int32_t>(1), RoundMode::CAST_NONE, n[0])"
QUANTIZE = """SetDeqScale(ub<float>(2)(0), n[1], n[2]);
    CastDeq<int8_t, int16_t, false, false>(ub<int8_t>(0), ub<int16_t>(1), n[0])"""
QUANTIZE_BY_TABLE = """VdeqInfo info;
    for (int i = 0; i < 16; ++i) info.vdeqScale[i] = i / 4.0f, info.vdeqOffset[i] = 8 - i, info.vdeqSignMode[i] = i % 2;
    SetDeqScale(ub<uint64_t>(4), info);
    CastDequant(ub<int8_t>(0), ub<int16_t>(1), 20, 2, {2, 1, 16, 8})"""
FLIPPED = """SetSaturationFlag<SaturationMode::FLOAT>(true); SetSaturationFlag<SaturationMode::CAST>(false);
    Cast(ub<half>(0), ub<float>(1), RoundMode(n[0]), 4); Cast(ub<int16_t>(2), ub<float>(1), RoundMode::CAST_RINT, 2)"""
UNGOVERNED = f"""SetCtrlSpr<60, 60>(0); SetCtrlSpr<50, 50>(n[2]); {cast("float", "fp8_e4m3fn_t")}"""
TRUNCATE = "Truncate<bfloat16_t, RoundMode::CAST_CEIL>(ub<bfloat16_t>(0), ub<bfloat16_t>(1), 100)"
IN_PLACE = "Cast(ub<float>(0), ub<half>(0)[n[0]], RoundMode::CAST_NONE, 1024)"
ONTO_ITSELF = "Cast(ub<float>(0), ub<float>(0), RoundMode::CAST_NONE, 64)"
UNDEFINED_TAIL = """LocalTensor<half> tail(TPosition::VECCALC, 100000, 64); Duplicate(tail, half(1), 9);
    Cast(ub<float>(4), tail, RoundMode::CAST_NONE, 64); ub<float>(0)(0) = ub<float>(4).GetValue(n[0])"""
PAST_THE_END = "Cast(LocalTensor<float>(TPosition::VECCALC, 100000, 64), ub<half>(1), RoundMode::CAST_NONE, n[0])"
SHARED = [SCALED, QUANTIZE, QUANTIZE_BY_TABLE, FLIPPED, TRUNCATE, IN_PLACE, ONTO_ITSELF, UNDEFINED_TAIL, PAST_THE_END]
SHARED += [cast("int32_t", "half"), cast("half", "bfloat16_t"), strided("half", "int4b_t")]
SHARED += [strided(source, target) for source, target, _ in STRIDED] + [cast(a, b) for a, b, _ in pairs(ON_BOTH)]
ONLY_950 = [UNGOVERNED, cast("complex64", "complex32"), strided("double", "float")]
LINES = {"910b": Lines(SHARED, "910b"), "950": Lines(SHARED + ONLY_950 + [cast(a, b) for a, b, _ in pairs(ON_950)])}


def packed(values, kind):
    codes = values.view(np.uint8)
    return codes[0::2] & 15 | codes[1::2] << 4 if kind in NIBBLES else codes


def unpacked(data, kind):
    return (np.stack([data & 15, data >> 4], 1).ravel() if kind in NIBBLES else data).view(DTYPES[kind])


def numbers(values, kind):
    return values.astype(np.int64 if "int" in kind else np.float64).tolist()


def samples(random, kind):
    """Random bits, and numbers with few bits, which often lie halfway between two of another type."""
    dtype = DTYPES[kind]
    noise = unpacked(np.frombuffer(random.bytes(256 * dtype.itemsize), np.uint8), kind)[:256]
    digits = random.integers(1, 56 if dtype.itemsize == 8 else 26, 400)
    short = (random.integers(-(2**digits), 2**digits) | 1) << random.integers(0, 7, 400)
    if "int" not in kind:
        short = short * 2.0 ** (random.choice([-135, -20, -1, 0, 2, 4, 8, 16, 25, 32], 400) - digits)
        short[:8] = [np.inf, -np.inf, np.nan, -0.0, 65520, 0.5 - 2**-25, 2**31, -(2**63)]
    return noise if dtype.itemsize == 1 else np.concatenate([noise, short.astype(dtype)])


def choose(value, low, high, is_low_even, mode):
    """One of the two neighbours of `value`."""
    outer, inner = (high, low) if value > 0 else (low, high)
    even, odd = (low, high) if is_low_even else (high, low)
    nearer = low if value - low < high - value else high if value - low > high - value else None
    tie = outer if mode == ROUND else even
    return {FLOOR: low, CEIL: high, TRUNC: inner, ODD: odd}.get(mode, tie if nearer is None else nearer)


def rounded(value, step, mode):
    steps = Fraction(value) / step
    low = math.floor(steps)
    return step * (low if low == steps else choose(steps, low, low + 1, low % 2 == 0, mode))


def expected(value, source, target, mode):
    if "int" in target:
        limits = ml_dtypes.iinfo(DTYPES[target])
        whole = 0 if math.isnan(value) else value if math.isinf(value) else int(rounded(value, 1, mode))
        return min(max(whole, int(limits.min)), int(limits.max))
    if target in NIBBLES:
        digits, largest = (1, 6) if target == "fp4x2_e2m1_t" else (2, 1.75)
        value, lowest = 0 if math.isnan(value) else min(max(value, -largest), largest), 0
    else:
        limits = ml_dtypes.finfo(DTYPES[target])
        digits, lowest, largest = limits.nmant, limits.minexp, float(limits.max)
    if not math.isfinite(value) or value == 0:
        return value
    exponent = abs(value).bit_length() - 1 if isinstance(value, int) else math.frexp(value)[1] - 1
    result = rounded(value, 1 if source == target else Fraction(2) ** (max(exponent, lowest) - digits), mode)
    return math.copysign(math.inf if abs(result) > largest else result, value)


CASES = [("910b", *pair) for pair in pairs(ON_BOTH)] + [("950", *pair) for pair in pairs(ON_BOTH + ON_950)]


@pytest.mark.parametrize(("arch", "source", "target", "modes"), CASES)
@np.errstate(all="ignore")
def test_each_rounding_is_exact(arch, source, target, modes):
    values = samples(np.random.default_rng(list(map(ord, arch + source + target))), source)
    trials = [Trial([np.zeros(1), packed(values, source)], [mode, len(values)]) for mode in modes]

    for mode, result in zip(modes, LINES[arch].run(cast(source, target), trials)):
        actual = numbers(unpacked(result[0], target), target)
        if "8" in target and "int" not in target:
            wanted = numbers(values.astype(np.float32).astype(DTYPES[target]), target)
        else:
            wanted = [expected(value, source, target, mode) for value in numbers(values, source)]
        np.testing.assert_array_equal(actual[: len(values) + 8], wanted + [0] * 8, f"mode {mode}")


@pytest.mark.parametrize(("source", "target", "mode"), STRIDED)
def test_a_repeat_has_the_lanes_of_the_wider_type(source, target, mode):
    random, sizes = np.random.default_rng(1), [TYPES[kind].itemsize for kind in (target, source)]
    for block_strides, repeat_strides in [([1, 1], [8 * size // max(sizes) for size in sizes]), ([2, 3], [17, 5])]:
        lanes = np.flatnonzero(random.random(REPEAT // max(sizes)) < 0.8)
        old, values = (random.integers(-100, 100, 2048).astype(TYPES[kind]) for kind in (target, source))
        trial = Trial([old, values], [*mask_words(lanes), 3, *block_strides, *repeat_strides, mode])
        result = LINES["910b"].run(strided(source, target), [trial])[0, 0].view(old.dtype)

        written, read = (lane_indices(lanes, 3, *each) for each in zip(block_strides, repeat_strides, sizes))
        old[written] = values[read]
        np.testing.assert_array_equal(result[:2048], old)


def test_int32_to_half_is_scaled():
    values, scale = np.arange(-400, 400, dtype=np.int32) * 1001, np.float16([0.0123])
    result = LINES["910b"].run(SCALED, [Trial([np.zeros(1), values, scale], [800])])[0, 0].view(np.float16)
    np.testing.assert_array_equal(result[:800], (values.astype(np.float32) * scale).astype(np.float16))


def test_only_the_950_starts_with_a_scale():
    trial = Trial([np.zeros(1), np.int32([7])], [NONE, 1])
    assert LINES["950"].run(cast("int32_t", "half"), [trial])[0, 0].view(np.float16)[0] == 7
    (finding,) = LINES["910b"].findings(cast("int32_t", "half"), NONE, 1)
    assert finding.startswith("misuse: this conversion multiplies by a scale, and none is set")


@pytest.mark.parametrize(("offset", "dtype"), [(-100, np.int8), (100, np.uint8)])
def test_quantized_bytes_fill_half_of_each_block(offset, dtype):
    values, scale = np.arange(-1200, 1200, 50, dtype=np.int16), np.float32([0.25 + 2**-13])  # its last bit is dropped
    trial = Trial([np.full(96, 7, np.uint8), values, scale], [48, offset, dtype == np.int8])
    blocks = LINES["910b"].run(QUANTIZE, [trial])[0, 0, :96].view(dtype).reshape(3, 32)

    wanted = (np.rint(values / 4).clip(-256, 255) + offset).clip(np.iinfo(dtype).min, np.iinfo(dtype).max)
    np.testing.assert_array_equal(blocks[:, :16].ravel(), wanted)
    assert (blocks[:, 16:] == 7).all()


def test_a_table_quantizes_each_lane_of_a_block_in_its_own_way():
    values = np.random.default_rng(2).integers(-80, 80, 256).astype(np.int16)
    result = LINES["950"].run(QUANTIZE_BY_TABLE, [Trial([np.zeros(1), values])])[0, 0]

    wanted = np.zeros_like(result)
    for repeat, lane in np.ndindex(2, 20):
        block, place = divmod(lane, 16)
        number = min(max(round(values[128 * repeat + lane] * place / 4), -256), 255) + 8 - place
        wanted[512 * repeat + 64 * block + 16 + place] = (
            np.clip(number, *((-128, 127) if place % 2 else (0, 255))) % 256
        )
    np.testing.assert_array_equal(result, wanted)


@pytest.mark.parametrize("mode", [RINT, CEIL])
def test_the_flags_make_floats_saturate_and_integers_wrap(mode):
    result = LINES["910b"].run(FLIPPED, [Trial([np.zeros(1), np.float32([65537, -1e5, np.inf, np.nan])], [mode])])[0]
    assert result[0].view(np.float16)[:4].tolist() == [65504, -65504, 65504, 0]
    assert result[2].view(np.int16)[:2].tolist() == [1, 31072]


@pytest.mark.parametrize(("keeps_nan", "code"), [(0, 0), (1, 0x7F)])
def test_a_cast_saturates_when_the_control_register_leaves_it_the_choice(keeps_nan, code):
    trial = Trial([np.zeros(1), np.float32([500, -np.inf, np.nan])], [RINT, 3, keeps_nan])
    assert LINES["950"].run(UNGOVERNED, [trial])[0, 0, :3].tolist() == [0x7E, 0xFE, code]


def test_hybrid_rounding_gives_one_of_the_two_neighbours():
    values = np.random.default_rng(3).uniform(16, 20, 2000).astype(np.float32)
    result = LINES["950"].run(cast("float", "hifloat8_t"), [Trial([np.zeros(1), values], [HYBRID, 2000])])[0, 0, :2000]
    actual = result.view(en_dtypes.hifloat8).astype(float)
    assert set(actual[values < 17]) == set(actual[values > 19]) == {16, 20}
    assert actual.mean() == pytest.approx(values.mean(), abs=0.15)


def test_complex_numbers_and_truncate():
    values = random_tensor(np.random.default_rng(4), TYPES["float"])
    result = LINES["950"].run(cast("complex64", "complex32"), [Trial([np.zeros(1), values], [RINT, 300])])[0, 0]
    np.testing.assert_array_equal(result.view(np.float16)[:601], [*values[:600].astype(np.float16), 0])

    values = values.astype(TYPES["bfloat16_t"])
    result = LINES["950"].run(TRUNCATE, [Trial([np.zeros(1), values])])[0, 0].view(values.dtype)
    np.testing.assert_array_equal(result[:100], np.ceil(values[:100]))


def test_the_upper_half_of_a_tensor_widens_in_place():
    values = np.arange(1, 2049).astype(np.float16)
    result = LINES["910b"].run(IN_PLACE, [Trial([values], [1024])])[0, 0].view(np.float32)
    np.testing.assert_array_equal(result[:1024], values[1024:])


@pytest.mark.parametrize(
    ("arch", "line", "arguments", "finding"),
    [
        ("910b", cast("half", "bfloat16_t"), [RINT, 8], "unsupported: Cast does not turn float16 into bfloat16"),
        ("910b", cast("float", "int32_t"), [NONE, 8], "unsupported: a cast from float32 to int32 has no such rounding"),
        ("910b", TRUNCATE, [], "unsupported: Truncate takes no bfloat16 tensors on the 910B"),
        (
            "950",
            strided("double", "float"),
            [1, 0, 1, 1, 1, 4, 8, RINT],
            "unsupported: Cast takes float64 tensors only",
        ),
        ("910b", strided("half", "int4b_t"), [6, 0, 1, 1, 1, 2, 8], "misuse: a mask must take both 4-bit elements"),
        ("910b", strided("half", "int4b_t"), [12, 0, 1, 1, 1, 2, 8], None),
        ("910b", ONTO_ITSELF, [], None),
        ("910b", IN_PLACE, [0], "misuse: Cast overwrites its own source"),
        ("910b", IN_PLACE, [944], "misuse: Cast overwrites its own source"),
        ("910b", IN_PLACE, [960], None),
        ("910b", UNDEFINED_TAIL, [8], None),
        ("910b", UNDEFINED_TAIL, [9], "uninitialized"),
        ("910b", PAST_THE_END, [64], None),
        ("910b", PAST_THE_END, [65], "out-of-bounds: Cast goes past the end"),
    ],
)
def test_findings(arch, line, arguments, finding):
    assert_found(LINES[arch].findings(line, *arguments), finding)
