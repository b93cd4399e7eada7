"""Conversions, against numpy, ml_dtypes, en_dtypes and the definition of each rounding mode."""

import ml_dtypes
import numpy as np
import pytest

from tests.cpp.numeric.elementwise import Expressions, assert_same, dtype_of, every_value
from tests.cpp.numeric.reference import FLOATS, HALVES, INF, INTEGERS, MODES, NAN, WHOLE, rounded, samples

cpp = Expressions()

NARROWINGS = [
    *((f"__{i}2{f}", INTEGERS[i], FLOATS[f], MODES, f == "half" and "int" in i) for i in INTEGERS for f in FLOATS),
    ("__float2half", "float", "half", WHOLE, True),
    ("__float22half2", "float2", "half2", WHOLE, True),
    ("__float2bfloat16", "float", "bfloat16_t", MODES, True),
    ("__float22bfloat162", "float2", "bfloat16x2_t", MODES, True),
    ("__bfloat162half", "bfloat16_t", "half", MODES, True),
    ("__half2bfloat16", "half", "bfloat16_t", MODES, False),
]


@pytest.mark.parametrize(
    "family",
    [
        [
            (cpp(f"{stem}_{mode}{'_sat' * saturate}", to, source), mode, saturate)
            for mode in modes
            for saturate in {False, has_sat}
        ]
        for stem, source, to, modes, has_sat in NARROWINGS
    ],
    ids=[stem for stem, *_ in NARROWINGS],
)
def test_conversions_round_once_in_every_mode(run, family):
    values = samples(family[0][0].parameters[0])
    for convert, mode, saturate in family:
        assert_same(run(convert, values), rounded(values, convert.result, mode, saturate))


@pytest.mark.parametrize(
    "cast",
    [
        *(cpp(f"{to}(a)", to, "float") for to in [*HALVES, "float8_e4m3_t", "float8_e5m2_t"]),
        *(cpp("float(a)", "float", source) for source in [*HALVES, "float8_e4m3_t", "float8_e5m2_t"]),
        *(cpp(f"__{name}2float", "float", FLOATS[name]) for name in ("half", "bfloat16")),
        *(cpp(f"__float2{name}", FLOATS[name], "float") for name in ("half", "bfloat16")),
        cpp("half(a)", "half", "double"),
        cpp("__e4m3x22float2", "float2", "float8_e4m3x2_t"),
        cpp("__e5m2x22float2", "float2", "float8_e5m2x2_t"),
    ],
    ids=repr,
)
def test_casts_agree_with_numpy(run, cast):
    values = samples(cast.parameters[0])
    assert_same(run(cast, values), values.astype(dtype_of(cast.result)))


@pytest.mark.parametrize(
    "cast",
    [
        cpp(f"{to}(a)", to, source)
        for to in HALVES
        for source in ["double", *INTEGERS.values(), *HALVES]
        if source != to
    ],
    ids=repr,
)
def test_casts_from_wide_types_round_once(run, cast):
    values = samples(cast.parameters[0])
    assert_same(run(cast, values), rounded(values, cast.result))


@pytest.mark.parametrize(
    "family",
    [{mode: cpp(f"__{f}2{i}_{mode}", INTEGERS[i], FLOATS[f]) for mode in MODES} for f in FLOATS for i in INTEGERS]
    + [{"rz": cpp(f"static_cast<{to}>(a)", to, source)} for source in HALVES for to in INTEGERS.values()],
    ids=lambda family: repr(family["rz"]),
)
def test_conversions_to_integers_saturate(run, family):
    values = samples(family["rz"].parameters[0])
    limits = np.iinfo(dtype_of(family["rz"].result))
    for mode, convert in family.items():
        whole = np.nan_to_num(WHOLE[mode](values.astype(np.float64))).astype(np.longdouble)
        expected = np.clip(whole, np.longdouble(limits.min), np.longdouble(limits.max)).astype(limits.dtype)
        np.testing.assert_array_equal(run(convert, values), expected)


@pytest.mark.parametrize(
    "family", [{mode: cpp(f"__{f}2{f}_{mode}", FLOATS[f], FLOATS[f]) for mode in MODES} for f in FLOATS], ids=FLOATS
)
def test_conversions_to_the_same_type_give_whole_numbers(run, family):
    values = samples(family["rn"].result)
    for mode, convert in family.items():
        assert_same(run(convert, values), WHOLE[mode](values.astype(np.float64)))


@pytest.mark.parametrize(
    ("convert", "to", "saturate"),
    [
        (cpp(f"__asc_cvt_float2_to_fp8x2(a, {how}, __ASC_{name.upper()})", "unsigned short", "float2"), name, saturate)
        for name in ("e4m3", "e5m2")
        for how, saturate in (("__ASC_NOSAT", False), ("__ASC_SATFINITE", True))
    ],
)
def test_fp8_pairs(run, convert, to, saturate):
    values, dtype = every_value("half").astype(np.float32), dtype_of(f"float8_{to}_t")
    largest = float(ml_dtypes.finfo(dtype).max)
    expected = np.clip(np.nan_to_num(values), -largest, largest) if saturate else values
    assert_same(run(convert, values).view(dtype), expected.astype(dtype))


HIF8 = {
    (source, mode): cpp(f"__{source}2hif82_{mode}", "hifloat8x2_t", source)
    for source in ("float2", "half2")
    for mode in ("rna", "rna_sat", "rh", "rh_sat")
}
FROM_HIF8 = {to: cpp(f"__hif822{to}", to, "hifloat8x2_t") for to in ("float2", "half2")}


def test_hifloat8_agrees_with_en_dtypes(run):
    hifloat8 = pytest.importorskip("en_dtypes").hifloat8
    codes = every_value("hifloat8_t")
    for decode in FROM_HIF8.values():
        assert_same(run(decode, codes), codes.view(hifloat8).astype(np.float32))
    for source in ("float2", "half2"):
        values = samples(source)
        expected = values.astype(np.float32).astype(hifloat8)
        np.testing.assert_array_equal(run(HIF8[source, "rna"], values), expected.view(np.uint8))
        clipped = np.clip(np.nan_to_num(expected.astype(np.float32)), -32768, 32768)
        assert_same(run(FROM_HIF8["float2"], run(HIF8[source, "rna_sat"], values)), clipped)


@pytest.mark.parametrize(
    ("source", "mode", "values", "expected"),
    [
        ("float2", "rh", [1.0625, 1.06], [1.125, 1]),  # near 1 it rounds to nearest
        ("float2", "rh", [17 + 4096 * 2**-19, 17 + 8192 * 2**-19], [20, 16]),  # dropped 4128 and 4160, of 16384
        ("half2", "rh", [17, 17 + 2**-6], [20, 16]),  # a quarter is dropped; the thresholds are 1/4 and 3/4
        ("float2", "rh", [1e6, NAN], [INF, NAN]),
        ("half2", "rh_sat", [-65504, NAN], [-32768, 0]),
    ],
)
def test_hybrid_rounding_takes_its_threshold_from_the_last_bits(run, source, mode, values, expected):
    assert_same(run(FROM_HIF8["float2"], run(HIF8[source, mode], values)), expected)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (cpp(f"(void(b), {text.format(name)})", {1: t, 2: HALVES[t]}.get(size, size), HALVES[t], HALVES[t]), expected)
        for name, t in (("half", "half"), ("bfloat16", "bfloat16_t"))
        for text, size, expected in [
            ("__low2{}(a)", 1, [1]),
            ("__high2{}(a)", 1, [2]),
            ("__low2float(a)", "float", [1]),
            ("__high2float(a)", "float", [2]),
            ("__low2{}2(a)", 2, [1, 1]),
            ("__high2{}2(a)", 2, [2, 2]),
            ("__lows2{}2(a, b)", 2, [1, 3]),
            ("__highs2{}2(a, b)", 2, [2, 4]),
            ("__lowhigh2highlow(a)", 2, [2, 1]),
            ("__halves2{}2(b.y, a.x)", 2, [4, 1]),
            ("make_{}2(b.y, a.x)", 2, [4, 1]),
            ("__floats2{}2_rn(b.y, a.x)", 2, [4, 1]),
            ("__{}22float2(a)", "float2", [1, 2]),
            ("__hcmadd(a, b, a)", 2, [-4, 12]),
        ]
    ],
    ids=repr,
)
def test_pairs_are_taken_apart_and_put_together(run, expression, expected):
    assert_same(run(expression, [1, 2], [3, 4]), expected)
