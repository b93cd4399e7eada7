"""Functions of half and bfloat16_t over every value, against numpy's doubles."""

import operator
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest

from tests.cpp.numeric.elementwise import Expressions, assert_same
from tests.cpp.numeric.reference import HALVES, INF, operands, rounded, wide

cpp = Expressions()


def ordered_max(x, y):
    return np.where((x == 0) & (y == 0), x + y, np.maximum(x, y))


def max_number(x, y):
    return np.where(np.isnan(x), y, np.where(np.isnan(y), x, ordered_max(x, y)))


OPERATORS = {"add": ("+", np.add), "sub": ("-", np.subtract), "mul": ("*", np.multiply), "div": ("/", np.divide)}
MATHS = {
    **{name: getattr(np, name) for name in "sin cos tanh exp exp2 log log2 log10 sqrt floor ceil rint trunc".split()},  # noqa: SIM905
    "exp10": lambda x: 10**x,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "rcp": np.reciprocal,
}
# The spellings for one value, those for a pair, the number of operands, and what they compute.
HALF_FUNCTIONS = [
    *(
        ([f"__h{n}", f"a {op} b", f"+(a {op}= b)"], [f"__h{n}x2", f"a {op} b"], 2, f)
        for n, (op, f) in OPERATORS.items()
    ),
    *(([f"h{name}"], [f"h2{name}"], 1, reference) for name, reference in MATHS.items()),
    (["__hneg", "-a"], ["__hnegx2", "-a"], 1, np.negative),
    (["__habs"], ["__habsx2"], 1, np.abs),
    ([], ["__isnanx2"], 1, np.isnan),
    (["__hmax", "max"], [], 2, max_number),
    (["__hmin", "min"], [], 2, lambda x, y: -max_number(-x, -y)),
    (["__hmax_nan"], ["__hmaxx2", "__hmaxx2_nan"], 2, ordered_max),
    (["__hmin_nan"], ["__hminx2", "__hminx2_nan"], 2, lambda x, y: -ordered_max(-x, -y)),
]


@pytest.mark.parametrize(
    ("spellings", "reference"),
    [
        ([cpp(text, t, *[t] * count) for t, texts in ((one, scalar), (two, paired)) for text in texts], reference)
        for one, two in HALVES.items()
        for scalar, paired, count, reference in HALF_FUNCTIONS
    ],
    ids=lambda value: repr(value[0]) if isinstance(value, list) else "",
)
def test_half_functions_round_the_exact_result(run, spellings, reference):
    arrays = operands(spellings[0].result, len(spellings[0].parameters))
    expected = rounded(reference(*wide(arrays)), spellings[0].result)
    for spelling in spellings:
        assert_same(run(spelling, *arrays), expected)


@pytest.mark.parametrize(
    ("fma", "relu"),
    [
        (cpp(f"__hfma{suffix}", t, t, t, t), cpp(f"__hfma{suffix}_relu", t, t, t, t))
        for one, two in HALVES.items()
        for t, suffix in ((one, ""), (two, "x2"))
    ],
    ids=repr,
)
def test_fma_rounds_once(run, fma, relu):
    x, y, z = (array[-2560:] for array in operands(fma.result, 3))
    # 1.5 times an odd number is often a tie, which only the tiniest addend breaks.
    x[:1024], z[:1024:2] = 1.5, ml_dtypes.finfo(x.dtype).smallest_subnormal
    a, b, c = wide([x, y, z])
    total = a * b + c
    for i in np.flatnonzero(np.isfinite(total)):
        error = Fraction(a[i]) * Fraction(b[i]) + Fraction(c[i]) - Fraction(total[i])
        if error and not total[i].view(np.uint64) & np.uint64(1):
            total[i] = np.nextafter(total[i], INF if error > 0 else -INF)
    expected = rounded(total, fma.result)
    assert_same(run(fma, x, y, z), expected)
    assert_same(run(relu, x, y, z), ordered_max(expected, 0.0))


@pytest.mark.parametrize(
    ("name", "unordered", "forms"),
    [
        (
            name,
            bool(u),
            [
                cpp(f"__h{name}{u}", "bool", one, one),
                cpp(f"__h{name}{u}x2", two, two, two),
                cpp(f"__hb{name}{u}x2", "bool", two, two),
                cpp(f"__h{name}{u}x2_mask", "unsigned", two, two),
            ],
        )
        for one, two in HALVES.items()
        for name in ("eq", "ne", "lt", "le", "gt", "ge")
        for u in ("", "u")
    ],
)
def test_comparisons(run, name, unordered, forms):
    scalar, each, both, mask = forms
    arrays = [x[-1024:] for x in operands(scalar.parameters[0], 2)]
    x, y = wide(arrays)
    expected = np.where(np.isnan(x) | np.isnan(y), unordered, getattr(operator, name)(x, y))
    assert_same(run(scalar, *arrays), expected)
    assert_same(run(each, *arrays), expected)
    assert_same(run(both, *arrays), expected[::2] & expected[1::2])
    assert_same(run(mask, *arrays).view(np.uint16), expected * 0xFFFF)
