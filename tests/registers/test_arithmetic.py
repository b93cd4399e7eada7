"""Arithmetic, comparisons and reductions in registers against numpy."""

import numpy as np
import pytest

from tests.cpp.compilers import needs_compiler
from tests.registers.harness import SIZE, FunctionLines, bits_of, random_masks, seeded
from tests.vector.harness import TYPES as REAL_TYPES
from tests.vector.harness import random_tensor

pytestmark = needs_compiler

TYPES = {**REAL_TYPES, "complex64": np.dtype(np.complex64)}
FLOATS = ["half", "float"]
SOME = ["half", "bfloat16_t", "float", "int16_t", "uint32_t", "int64_t", "Pair<uint64_t>"]
BITS = ["int8_t", "uint16_t", "int32_t", "Pair<int64_t>"]


def divide(a, b, _):
    if a.dtype.kind in "fc":
        return a / b
    return np.array([abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1) for x, y in zip(a.tolist(), b.tolist())])


def shift(direction):
    return lambda a, b, _: np.array([direction(x, y) % 2**64 for x, y in zip(a.tolist(), b.tolist())], "u8")


# The second source (none, a register `b` or a scalar `s`), the types, and the result from both sources and the target.
OPERATIONS = {
    "Exp": ("", FLOATS, lambda a, *_: np.exp(a)),
    "Ln": ("", FLOATS, lambda a, *_: np.log(a)),
    "Log": ("", ["float"], lambda a, *_: np.log(a)),
    "Log2": ("", FLOATS, lambda a, *_: np.log2(a)),
    "Log10": ("", FLOATS, lambda a, *_: np.log10(a)),
    "Sqrt": ("", FLOATS, lambda a, *_: np.sqrt(a)),
    "Abs": ("", ["half", "int8_t", "Pair<int64_t>"], lambda a, *_: abs(a)),
    "Neg": ("", ["float", "int16_t"], lambda a, *_: -a),
    "Relu": ("", ["half", "int32_t"], lambda a, *_: np.maximum(a, 0)),
    "Not": ("", BITS, lambda a, *_: ~a),
    "Add": ("b", [*REAL_TYPES, "Pair<int64_t>", "complex64", "Pair<complex64>"], lambda a, b, _: a + b),
    "Sub": ("b", SOME, lambda a, b, _: a - b),
    "Mul": ("b", [*SOME, "Pair<complex64>"], lambda a, b, _: a * b),
    "Div": ("b", [*FLOATS, "int16_t", "Pair<int64_t>", "complex64"], divide),
    "Max": ("b", SOME, lambda a, b, _: np.maximum(a, b)),
    "Min": ("b", SOME, lambda a, b, _: np.minimum(a, b)),
    "Prelu": ("b", FLOATS, lambda a, b, _: np.where(a > 0, a, a * b)),
    "And": ("b", BITS, lambda a, b, _: a & b),
    "Or": ("b", BITS, lambda a, b, _: a | b),
    "Xor": ("b", BITS, lambda a, b, _: a ^ b),
    "AbsSub": ("b", FLOATS, lambda a, b, _: abs(a - b)),
    "MulAddDst": ("b", SOME, lambda a, b, d: a * b + d),
    "MulDstAdd": ("b", FLOATS, lambda a, b, d: d * a + b),
    "Adds": ("s", SOME, lambda a, b, _: a + b),
    "Muls": ("s", [*FLOATS, "int64_t"], lambda a, b, _: a * b),
    "Maxs": ("s", ["bfloat16_t", "uint8_t"], lambda a, b, _: np.maximum(a, b)),
    "Mins": ("s", ["float", "int8_t"], lambda a, b, _: np.minimum(a, b)),
    "LeakyRelu": ("s", FLOATS, lambda a, b, _: np.where(a > 0, a, a * b)),
    "Axpy": ("s", ["half", "Pair<int64_t>"], lambda a, b, d: a * b + d),
    "ShiftLeft": ("b", BITS, shift(int.__lshift__)),
    "ShiftRight": ("b", BITS, shift(int.__rshift__)),
    "ShiftLefts": ("s", BITS, shift(int.__lshift__)),
    "ShiftRights": ("s", BITS, shift(int.__rshift__)),
}
CASES = [(name, kind, "ZEROING") for name, (_, kinds, _) in OPERATIONS.items() for kind in kinds]
CASES += [("Add", "half", "MERGING"), ("Max", "Pair<int64_t>", "MERGING")]
COMPARISONS = {"LT": np.less, "GT": np.greater, "EQ": np.equal, "LE": np.less_equal, "GE": np.greater_equal}
COMPARISONS["NE"] = np.not_equal
COMPARED = list(zip(COMPARISONS, ["half", "uint8_t", "int64_t", "Pair<uint64_t>", "bfloat16_t", "float"]))
REDUCED = [(kind, kind) for kind in ["half", "float", "int32_t", "uint64_t", "Pair<int64_t>"]]
REDUCTIONS = [("Reduce", how, *kinds) for how in ("SUM", "MAX", "MIN") for kinds in REDUCED]
REDUCTIONS += [("ReduceDataBlock", how, *kinds) for how in ("SUM", "MAX", "MIN") for kinds in REDUCED[:3]]
REDUCTIONS += [("Reduce", "SUM", "int32_t", "int16_t"), ("Reduce", "MIN", "uint16_t", "uint16_t")]
REDUCTIONS += [("PairReduceElem", "SUM", "half", "half")]


def register(kind):
    return kind if "Pair" in kind else f"RegTensor<{kind}>"


def dtype_and_count(kind):
    dtype = TYPES[kind.removeprefix("Pair<").removesuffix(">")]
    return dtype, SIZE * (2 if "Pair" in kind else 1) // dtype.itemsize


def operation(name, kind, mode):
    second = {"": "", "b": "from<R>(2), ", "s": "*at<R::ActualT>(2), "}[OPERATIONS[name][0]]
    call = name if mode == "ZEROING" else f"{name}<DefaultType, {mode}>"
    return f"using R = {register(kind)}; R r = from<R>(0); {call}(r, from<R>(1), {second}given()); keep(r)"


def comparison(mode, kind):
    return f"""using R = {register(kind)}; using T = R::ActualT; MaskReg m;
        Compare<T, CMPMODE::{mode}>(m, from<R>(1), from<R>(2), given()); keep(m);
        Compares<T, CMPMODE::{mode}>(m, from<R>(1), *at<T>(2), given()); keep(m, 32)"""


def reduction(name, how, target, source):
    kind = "PairReduce" if name == "PairReduceElem" else "ReduceType"
    return f"{register(target)} r; Reg::{name}<{kind}::{how}>(r, from<{register(source)}>(1), given()); keep(r)"


def arange(kind):
    return f"""{register(kind)} r; Arange(r, 100); keep(r);
        Arange<DefaultType, IndexOrder::DECREASE_ORDER>(r, -3); keep(r, 512)"""


COUNTED = ["int8_t", "half", "float", "Pair<int64_t>"]
WORDS = "using R = RegTensor<uint32_t>; R r, s, a = from<R>(1), b = from<R>(2); MaskReg c;"
CARRIES = {
    "Add(c, r, a, b, given())": lambda a, b, _: a + b,
    "Sub(c, r, a, b, given())": lambda a, b, _: a - b + 2**32,
    "AddC(c, r, a, b, given(1), given())": lambda a, b, carried: a + b + carried,
    "SubC(c, r, a, b, given(1), given())": lambda a, b, carried: a - b - 1 + carried + 2**32,
}
MULL = "using R = RegTensor<int32_t>; R r, s; Mull(r, s, from<R>(1), from<R>(2), given()); keep(r); keep(s, 256)"
HISTOGRAMS = """auto r = from<RegTensor<uint16_t>>(2), s = r; auto bytes = from<RegTensor<uint8_t>>(1);
    Histograms<uint8_t, uint16_t, HistogramsBinType::BIN0, HistogramsType::FREQUENCY>(r, bytes, given()); keep(r);
    Histograms<uint8_t, uint16_t, HistogramsBinType::BIN1, HistogramsType::ACCUMULATE>(s, bytes, given());
    keep(s, 256)"""
SUBNORMALS = """using R = RegTensor<float>; R r; MaskReg all = CreateMask<float>();
    static constexpr DivSpecificMode keeping = {ZEROING, false, DivAlgo::PRECISION_1ULP_FTZ_FALSE};
    Div(r, from<R>(1), from<R>(2), all); keep(r); Div<float, &keeping>(r, from<R>(1), from<R>(2), all); keep(r, 256)"""

LINES = FunctionLines(
    [
        *(operation(*case) for case in CASES),
        *(comparison(*case) for case in COMPARED),
        *(reduction(*case) for case in REDUCTIONS),
        *map(arange, COUNTED),
        *(f"{WORDS} {call}; keep(r); keep(c, 256)" for call in CARRIES),
        *[MULL, HISTOGRAMS, SUBNORMALS],
    ]
)


def random_lanes(random, dtype, count):
    """None is 0 or subnormal, and nor is a quotient or a power of e."""
    if dtype.kind in "iu":
        return random_tensor(random, dtype)[:count] | 1
    real, imaginary = random.uniform(0.1, 8, (2, count)) * random.choice([-1, 1], (2, count))
    return (real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)


@pytest.mark.parametrize(("name", "kind", "mode"), CASES)
def test_an_operation_agrees_with_numpy(name, kind, mode):
    (second, _, model), (dtype, count), random = OPERATIONS[name], dtype_and_count(kind), seeded(name, kind)
    for mask in random_masks(random):
        old, a, b = (random_lanes(random, dtype, count) for _ in range(3))
        if "Shift" in name:
            b = random.integers(0, 8 * dtype.itemsize + 3, count).astype(dtype)
        actual = LINES.run(operation(name, kind, mode), old, a, b, masks=mask).view(dtype)[:count]

        exact = dtype if dtype.kind in "iu" else complex if dtype.kind == "c" else float
        with np.errstate(all="ignore"):
            sources = (values.astype(exact) for values in (a, b[:1].repeat(count) if second == "s" else b, old))
            expected = model(*sources).astype(dtype)
        expected = np.where(mask[:: SIZE // count], expected, old if mode == "MERGING" else np.zeros_like(old))
        if name in ("Exp", "Ln", "Log", "Log2", "Log10") or dtype.kind == "c":
            np.testing.assert_allclose(actual, expected, rtol=2 * np.finfo(dtype).eps)
        else:
            np.testing.assert_array_equal(actual.astype(exact), expected.astype(exact))


@pytest.mark.parametrize(("mode", "kind"), COMPARED)
def test_a_comparison_sets_the_first_bit_of_each_lane(mode, kind):
    (dtype, count), random = dtype_and_count(kind), seeded(mode)
    for mask in random_masks(random):
        a, b = random.integers(-2, 3, (2, count)).astype(dtype)
        result = LINES.run(comparison(mode, kind), a, a, b, masks=mask)
        for offset, other in (0, b), (32, b[0]):
            expected = np.zeros(SIZE, bool)
            expected[:: SIZE // count] = COMPARISONS[mode](a, other)
            assert bits_of(result, offset).tolist() == (expected & mask).tolist()


@pytest.mark.parametrize("case", REDUCTIONS, ids=str)
def test_a_reduction_agrees_with_numpy(case):
    name, how, target, source = case
    (dtype, count), (result_type, results), random = dtype_and_count(source), dtype_and_count(target), seeded(case)
    group = {"Reduce": count, "ReduceDataBlock": 32 // dtype.itemsize, "PairReduceElem": 2}[name]
    lowest, highest = (np.iinfo(dtype).min, np.iinfo(dtype).max) if dtype.kind in "iu" else (-np.inf, np.inf)
    for mask in random_masks(random):
        values = random_lanes(random, dtype, count)
        neutral = dtype.type({"SUM": 0, "MAX": lowest, "MIN": highest}[how])
        groups = np.where(mask[:: SIZE // count], values, neutral).astype(result_type).reshape(-1, group)
        expected = np.zeros(results, result_type)
        if how != "SUM" and name == "Reduce":
            expected.view(f"u{dtype.itemsize}")[1] = groups.argmax() if how == "MAX" else groups.argmin()
        while groups.shape[1] > 1:
            groups = {"SUM": np.add, "MAX": np.maximum, "MIN": np.minimum}[how](groups[:, ::2], groups[:, 1::2])
        expected[: len(groups)] = groups.ravel()
        assert (
            LINES.run(reduction(*case), values, values, masks=mask)[: expected.nbytes].tobytes() == expected.tobytes()
        )


@pytest.mark.parametrize("kind", COUNTED)
def test_arange_counts_up_from_its_scalar_or_down_to_it(kind):
    dtype, count = dtype_and_count(kind)
    result = LINES.run(arange(kind))
    assert result.view(dtype)[:count].tolist() == (100 + np.arange(count)).astype(dtype).tolist()
    assert result[512:].view(dtype)[:count].tolist() == (np.arange(count)[::-1] - 3).astype(dtype).tolist()


@pytest.mark.parametrize("call", CARRIES)
def test_carries(call):
    random = seeded(call)
    a, b = random.choice(np.array([0, 1, 2**31, 2**32 - 2, 2**32 - 1], "u4"), (2, 64))
    masks = random.random((2, SIZE)) < 0.7
    result = LINES.run(f"{WORDS} {call}; keep(r); keep(c, 256)", a, a, b, masks=masks)
    expected = CARRIES[call](a.astype(int), b.astype(int), masks[1, ::4]) * masks[0, ::4]
    assert (result[:SIZE].view("u4") + 2**32 * bits_of(result, SIZE)[::4]).tolist() == expected.tolist()


def test_mull_gives_both_halves_of_the_product():
    random = seeded("Mull")
    (a, b), mask = random.integers(-(2**31), 2**31, (2, 64), "i4"), random.random(SIZE) < 0.7
    halves = LINES.run(MULL, a, a, b, masks=mask)[: 2 * SIZE].view("u4").reshape(2, 64)
    assert halves.T.copy().view("i8").ravel().tolist() == (a.astype("i8") * b * mask[::4]).tolist()


def test_histograms_add_to_their_counts():
    random = seeded("Histograms")
    values, old, mask = random.integers(0, 256, SIZE, "u1"), random.integers(0, 9, 128, "u2"), random.random(SIZE) < 0.7
    counts = np.bincount(values[mask], minlength=256)
    result = LINES.run(HISTOGRAMS, old, values, old, masks=mask).view("u2")
    assert result[:256].tolist() == [*(old + counts[:128]), *(old + counts.cumsum()[128:])]


def test_division_takes_subnormals_for_zero_unless_told_not_to():
    a, b = np.exp2([[-126, -125, -130, -140], [2, -127, -20, -145]], dtype="f4")
    result = LINES.run(SUBNORMALS, a, a, b).view("f4")
    np.testing.assert_array_equal(result[:4], [0, np.inf, 0, np.nan])
    np.testing.assert_array_equal(result[64:68], np.exp2([-128, 2, -110, 5]))
