"""The library's element-wise functions against numpy and Python's math, and what they do to scratch space."""

import math
import re

import numpy as np
import pytest

from asc_dump.sim.cpp.building.runtime import INCLUDE
from tests.cpp.compilers import needs_compiler
from tests.vector.harness import TENSOR_SIZE, TYPES, Lines, Trial, random_tensor

pytestmark = needs_compiler

POISON = 0xFE
FLOATS, UNSIGNED = "half float", "uint8_t uint64_t"


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def gelu(x):
    return 0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


def gelu_v2(x):
    return x * (np.sign(x) * (-0.1444 * (np.minimum(abs(0.7071 * x), 1.769) - 1.769) ** 2 + 0.5) + 0.5)


lgamma = np.vectorize(lambda x: math.inf if x <= 0 and x % 1 == 0 else math.lgamma(x))


def digamma(x):
    """The slope of lgamma."""
    step = 1e-4 * np.where(x > 0, x, abs(x - np.rint(x)))
    return (lgamma(x + step) - lgamma(x - step)) / (2 * step)


def whole_power(a, b):
    return [pow(int(x), int(y), 2**32) if y >= 0 or abs(x) == 1 else 0 for x, y in zip(a, b)]


IN_NUMPY = "Ceil Cos Cosh Floor IsFinite IsInf IsNan Log Log10 Log2 Rint Sign Sin Sinh Tan Tanh Trunc"
UNARY = {
    **{name: getattr(np, name.lower()) for name in IN_NUMPY.split()},
    **{f"A{name}": getattr(np, f"arc{name}") for name in ["cos", "cosh", "sin", "sinh", "tan", "tanh"]},
    "Erf": np.vectorize(math.erf),
    "Erfc": np.vectorize(math.erfc),
    "Lgamma": lgamma,
    "Digamma": digamma,
    "Frac": lambda x: np.modf(x)[0],
    "Round": np.rint,
    "Sigmoid": sigmoid,
    "Silu": lambda x: x * sigmoid(x),
    "Gelu": gelu,
    "FasterGelu": lambda x: x * sigmoid(1.702 * x),
    "FasterGeluV2": gelu_v2,
}

# A call on the tensors d, a and b and the scratch tensor s; the types of a and b; and its result in terms of a, b, d.
CALLS = [
    *((f"{name}(d, a, n[0])", FLOATS, lambda a, b, d, model=model: model(a)) for name, model in UNARY.items()),
    ("Tanh<T, false, DEFAULT_TANH_CONFIG>(d, a, s, n[0])", FLOATS, lambda a, b, d: np.tanh(a)),
    ("a.SetSize(n[0]); Sin(d, a, s)", FLOATS, lambda a, b, d: np.sin(a)),
    ("a.SetSize(n[0]); Cos(d, a)", FLOATS, lambda a, b, d: np.cos(a)),
    ("SinCos(d, s.ReinterpretCast<T>(), a, n[0])", FLOATS, lambda a, b, d: np.sin(a)),
    ("SinCos(s.ReinterpretCast<T>(), d, a, n[0])", FLOATS, lambda a, b, d: np.cos(a)),
    ("Gelu<T, true, true>(d, a, s, n[0])", FLOATS, lambda a, b, d: gelu(a)),
    ("Exp<T, 12>(d, a, s, n[0])", FLOATS, lambda a, b, d: np.exp(a)),
    ("Exp<T, 1, false>(d, a, n[0])", FLOATS, lambda a, b, d: np.exp(np.floor(a)) * (1 + a % 1)),
    ("Exp<T, 0>(d, a, n[0])", FLOATS, lambda a, b, d: np.exp(a)),
    ("Sign(d, a, n[0])", "int64_t", lambda a, b, d: np.sign(a)),
    ("Swish(d, a, n[0], 1.5)", FLOATS, lambda a, b, d: a * sigmoid(1.5 * a)),
    ("SwiGLU(d, a, b, 0.5, s, n[0])", FLOATS, lambda a, b, d: a * b * sigmoid(0.5 * b)),
    ("GeGLU(d, a, b, n[0])", FLOATS, lambda a, b, d: a * gelu(b)),
    ("ReGlu(d, a, b, s, n[0])", "half bfloat16_t", lambda a, b, d: a * np.maximum(b, 0)),
    ("Fmod(d, a, b, n[0])", FLOATS, lambda a, b, d: np.fmod(a, b)),
    ("Hypot(d, a, b, n[0])", FLOATS, lambda a, b, d: np.hypot(a, b)),
    ("Power(d, a, b, n[0])", FLOATS, lambda a, b, d: a**b),
    ("Power(d, a, b, s, n[0])", "int32_t uint8_t", lambda a, b, d: np.array(whole_power(a, b))),
    ("Power(d, a, 3, n[0])", "float int16_t", lambda a, b, d: a**3),
    ("Power(d, T(2), a, s, n[0])", FLOATS, lambda a, b, d: 2**a),
    ("ClampMin(d, a, T(0.25), n[0])", FLOATS, lambda a, b, d: np.maximum(a, 0.25)),
    ("ClampMax(d, a, s, T(0.25), n[0])", FLOATS, lambda a, b, d: np.minimum(a, 0.25)),
    ("Clamp(d, a, T(1), b, n[0])", "float int8_t uint64_t", lambda a, b, d: np.minimum(np.maximum(a, 1), b)),
    ("Axpy(d, a, T(3), s, n[0])", FLOATS, lambda a, b, d: 3 * a + d),
    ("Fma(d, a, b, a, n[0])", FLOATS, lambda a, b, d: a * b + a),
    ("Xor(d, a, b, n[0])", "int16_t uint16_t", lambda a, b, d: a ^ b),
    ("BitwiseAnd(d, a, b, n[0])", UNSIGNED, lambda a, b, d: a & b),
    ("BitwiseOr(d, a, b, n[0])", UNSIGNED, lambda a, b, d: a | b),
    ("BitwiseXor(d, a, b, n[0])", UNSIGNED, lambda a, b, d: a ^ b),
    ("BitwiseNot(d, a, n[0])", UNSIGNED, lambda a, b, d: ~a),
]
BOOLEAN_CALLS = [
    ("LogicalNot(d, a, n[0])", "half int64_t", lambda a, b, d: a == 0),
    ("LogicalAnd(d, a, b, n[0])", "half uint8_t", lambda a, b, d: np.logical_and(a, b)),
    ("LogicalOr(d, a, b, n[0])", "half uint8_t", lambda a, b, d: np.logical_or(a, b)),
    ("LogicalXor(d, a, b, n[0])", "half uint8_t", lambda a, b, d: np.logical_xor(a, b)),
    ("LogicalAnds(d, T(2), a, n[0])", "float", lambda a, b, d: a != 0),
    ("LogicalOrs(d, a, b[1], n[0])", "float", lambda a, b, d: np.logical_or(a, b[1])),
    ("IsNan(d, a, s, n[0])", "float", lambda a, b, d: np.isnan(a)),
]


def line(call, kind="float", result="T"):
    tensors = f"auto d = ub<{result}>(0); auto a = ub<T>(1), b = ub<T>(2); auto s = ub<uint8_t>(3);"
    return f"using T = {kind}; {tensors} {call}"


CASES = {
    f"{call} {kind}": (
        line(call, kind, result),
        TYPES[kind],
        np.dtype(bool) if result == "bool" else TYPES[kind],
        model,
    )
    for calls, result in [(CALLS, "T"), (BOOLEAN_CALLS, "bool")]
    for call, kinds, model in calls
    for kind in kinds.split()
}
INCLUDES = "".join(f'#include "{name}.h"\n' for name in ["lib/math/kernel_operator_sin_intf", "adv_api/math/is_nan"])
ON_950 = Lines([text for text, *_ in CASES.values()], prologue=INCLUDES)


def test_each_row_is_tested():
    rows = re.findall(r"^ASC_SIM_FUNCTION\((\w+)", (INCLUDE / "asc_sim/calls/functions.inc").read_text(), re.MULTILINE)
    assert set(rows) - {"WholePower"} <= {re.match(r"\w+", case)[0] for case in CASES}


@pytest.mark.parametrize("case", CASES)
def test_it_agrees_with_numpy(case):
    text, dtype, result_type, model = CASES[case]
    random = np.random.default_rng(list(map(ord, case)))
    count = int(random.integers(600, 1200))
    d, a, b = tensors = [random_tensor(random, dtype) for _ in range(3)]
    a[: count // 4 : 3], b[1 : count // 4 : 2] = 0, 0
    if case.startswith("Is"):
        a[5:8] = np.nan, np.inf, -np.inf
    [after] = ON_950.run(text, [Trial(tensors, [count])])

    actual, size = after[0].view(result_type)[:count], count * result_type.itemsize
    np.testing.assert_array_equal(after[0][size:], d.view(np.uint8)[size:])
    with np.errstate(all="ignore"):
        exact = model(*(tensor[:count] if dtype.kind in "iu" else tensor[:count].astype(float) for tensor in (a, b, d)))
        expected = exact.astype(result_type)
        if result_type.kind in "iub":
            np.testing.assert_array_equal(actual, expected)
        else:
            known = np.isfinite(exact) if "Digamma" in case else slice(None)
            rtol, atol = (2e-7, 1e-14) if dtype.itemsize == 4 else (1e-3, 1e-7)
            atol = 1e-6 if "Digamma" in case else atol
            np.testing.assert_allclose(actual[known].astype(float), expected[known].astype(float), rtol, atol)


SIGNAL = "PipeBarrier<PIPE_ALL>()"
EFFECTS = {
    "slices": line("Tanh(d, a, s, n[0])", "half"),
    "small scratch": line("s.SetSize(n[0]); Erf(d, a, s, 64)"),
    "reads scratch": line(f"Tanh(d, a, s, 64); {SIGNAL}; d.SetValue(0, s.GetValue(n[0]) > 9)"),
    "reuse": line("Sin<T, true>(d, a, 64)"),
    "racing scratch": line("DataCopy(gm(uint8_t()), s, 32); Tanh(d, a, s, 64)"),
    "racing rest": line(
        "LocalTensor<T> t; PopStackBuffer<T, TPosition::LCM>(t); DataCopy(t, gm(T()), 8); Tanh(d, a, 8)"
    ),
    "no rest": line("TBuf<> all; GetTPipePtr()->InitBuffer(all, 112 * 1024 - 256); Tanh(d, a, 8)"),
    "mask": line("SetMaskCount(); SetVectorMask<T>(0, 3); Log(b, a, 8); Duplicate<T, false>(d, 1, 0, 1, 1, 8)"),
    "barrier after": line("Tanh(d, a, 64); Abs(b, d, 64)"),
    "barrier before": line("Abs(a, b, 64); Sigmoid(d, a, 64)"),
    "no barrier after": line("Log(d, a, 64); Abs(b, d, 64)"),
    "in place": line("Tanh(a, a, 64); Silu(a[n[0]], a, 64)"),
    "widened in place": line("GeGLU(a, a, b, 64)", "half"),
    "no barrier before": line("Abs(a, b, 64); Tanh(d, a, 64)"),
    "undefined": line(f"Tanh(d, a, s, 8); Log(d, ub<T>(3), 16); {SIGNAL}; b.SetValue(0, d.GetValue(n[0]) > 9)"),
    "overrun": line("Tanh(d[4088], a, 16)"),
    "new": line("Rint(d, a, 8)"),
}
ON_910B = Lines(EFFECTS.values(), arch="910b", auto_sync=False)


@pytest.mark.parametrize(("count", "used"), [(100, 400), (5000, TENSOR_SIZE // 2)])
def test_it_overwrites_the_start_of_each_slice_of_its_scratch_tensor(count, used):
    [after] = ON_910B.run(EFFECTS["slices"], [Trial([], [count])])
    for half in np.split(after[3], 2):
        assert list(np.flatnonzero(half == POISON)) == list(range(used))


def test_it_overwrites_a_source_that_it_may_reuse():
    [after] = ON_910B.run(EFFECTS["reuse"], [Trial([np.zeros(1), np.ones(64, "f4")])])
    assert (after[1][:256] == POISON).all()
    np.testing.assert_allclose(after[0].view("f4")[:64], math.sin(1), rtol=1e-7)


def test_it_leaves_the_default_mask():
    [after] = ON_910B.run(EFFECTS["mask"], [Trial([])])
    assert after[0].view("f4").sum() == 64


@pytest.mark.parametrize(
    ("name", "number", "finding"),
    [
        ("small scratch", 384, None),
        ("small scratch", 352, "misuse: Erf needs at least 384 bytes of scratch space"),
        ("no rest", 0, "misuse: Tanh needs at least 128 bytes of scratch space"),
        ("reads scratch", 255, "uninitialized"),
        ("reads scratch", 256, None),
        ("undefined", 7, "uninitialized"),
        ("undefined", 8, None),
        ("racing scratch", 0, "race"),
        ("racing rest", 0, "race"),
        ("barrier after", 0, None),
        ("no barrier before", 0, "race"),
        ("barrier before", 0, None),
        ("no barrier after", 0, "race"),
        ("in place", 64, None),
        ("in place", 56, "misuse: Silu gives wrong results if its destination overlaps"),
        ("widened in place", 0, None),
        ("overrun", 0, "out-of-bounds: Tanh goes past the end"),
        ("new", 0, "unsupported: Rint takes no float32 tensors"),
    ],
)
def test_findings(name, number, finding):
    found = ON_910B.findings(EFFECTS[name], number)
    assert found[0].startswith(finding) if finding else found == []
