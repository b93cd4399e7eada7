"""Each element-wise operation against numpy, in each of its forms and types."""

from typing import NamedTuple

import numpy as np
import pytest

from tests.cpp.compilers import needs_compiler
from tests.vector.harness import REPEAT, TYPES, Lines, Trial, lane_indices, mask_words, random_tensor

pytestmark = needs_compiler

FLOATS = ["half", "float"]
SIGNED = ["int8_t", "int16_t", "int32_t", "int64_t"]
WORDS = ["int16_t", "uint16_t", "int32_t", "uint32_t"]
LONGS = ["int64_t", "uint64_t"]
INTEGERS = ["int8_t", "uint8_t", *WORDS, *LONGS]
SCALARS = [*FLOATS, "bfloat16_t", "int16_t", "int32_t", *LONGS]
ALL = list(TYPES)


class Operation(NamedTuple):
    sources: str  # `a` and `b` are tensors, and `s` is a scalar
    types: list
    model: object  # of the sources, and then of the destination's old value
    ulps: int = 0


def divide(a, b):
    if a.dtype.kind == "f":
        return a / b
    quotients = [
        abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1) if y else -1 for x, y in zip(a.tolist(), b.tolist())
    ]
    return np.array([quotient % 2**64 for quotient in quotients], np.uint64)


def shifted(a, bits, shift):
    return np.array([shift(int(x), int(y)) % 2**64 for x, y in np.broadcast(a, bits)], np.uint64)


OPERATIONS = {
    "Exp": Operation("a", FLOATS, lambda a, _: np.exp(a.astype(float)), 1),
    "Ln": Operation("a", FLOATS, lambda a, _: np.log(a.astype(float)), 1),
    "Sqrt": Operation("a", FLOATS, lambda a, _: np.sqrt(a)),
    "Rsqrt": Operation("a", FLOATS, lambda a, _: a.astype(float) ** -0.5, 1),
    "Reciprocal": Operation("a", FLOATS, lambda a, _: 1 / a),
    "Abs": Operation("a", FLOATS + SIGNED, lambda a, _: abs(a)),
    "Relu": Operation("a", [*FLOATS, "int32_t", "int64_t"], lambda a, _: np.maximum(a, 0)),
    "Add": Operation("ab", ALL, lambda a, b, _: a + b),
    "Sub": Operation("ab", ALL, lambda a, b, _: a - b),
    "Mul": Operation("ab", [*FLOATS, "bfloat16_t", *WORDS, *LONGS], lambda a, b, _: a * b),
    "Div": Operation("ab", [*FLOATS, "int16_t", "uint32_t", "int64_t"], lambda a, b, _: divide(a, b)),
    "Max": Operation("ab", ALL, lambda a, b, _: np.maximum(a, b)),
    "Min": Operation("ab", ALL, lambda a, b, _: np.minimum(a, b)),
    "MulAddDst": Operation("ab", [*FLOATS, "int64_t"], lambda a, b, d: a * b + d),
    "Adds": Operation("as", [*SCALARS, "int8_t", "uint8_t"], lambda a, s, _: a + s),
    "Muls": Operation("as", SCALARS, lambda a, s, _: a * s),
    "Maxs": Operation("as", [*SCALARS, "int8_t", "uint8_t"], lambda a, s, _: np.maximum(a, s)),
    "Mins": Operation("as", [*SCALARS, "int8_t", "uint8_t"], lambda a, s, _: np.minimum(a, s)),
    "LeakyRelu": Operation("as", FLOATS, lambda a, s, _: np.where(a > 0, a, a * s)),
    "Axpy": Operation("as", FLOATS, lambda a, s, d: a * s + d),
    "Neg": Operation("a", ["half", "int8_t", "int64_t"], lambda a, _: -a),
    "Prelu": Operation("ab", FLOATS, lambda a, b, _: np.where(a > 0, a, a * b)),
    "Subs": Operation("sa", ["half", "int32_t", "uint64_t"], lambda s, a, _: s - a),
    "Divs": Operation("sa", FLOATS, lambda s, a, _: s / a),
    "Not": Operation("a", INTEGERS, lambda a, _: ~a),
    "And": Operation("ab", INTEGERS, lambda a, b, _: a & b),
    "Or": Operation("ab", ["uint8_t", "int16_t", "uint64_t"], lambda a, b, _: a | b),
    "Ands": Operation("as", ["int16_t", "uint64_t"], lambda a, s, _: a & s),
    "Ors": Operation("sa", ["uint16_t", "int64_t"], lambda s, a, _: s | a),
    "ShiftLeft": Operation("as", INTEGERS, lambda a, s, _: shifted(a, s, int.__lshift__)),
    "ShiftRight": Operation("ab", INTEGERS, lambda a, b, _: shifted(a, b, int.__rshift__)),
    "AddRelu": Operation("ab", [*FLOATS, "int16_t", "int64_t"], lambda a, b, _: np.maximum(a + b, 0)),
    "SubRelu": Operation("ab", [*FLOATS, "int16_t", "uint64_t"], lambda a, b, _: np.maximum(a - b, 0)),
    "AbsSub": Operation("ab", FLOATS, lambda a, b, _: abs(a - b)),
    "ExpSub": Operation("ab", ["float"], lambda a, b, _: np.exp((a - b).astype(float)), 1),
    "FusedMulAdd": Operation("ab", [*FLOATS, "bfloat16_t", "int64_t"], lambda a, b, d: a * d + b),
    "MulAddRelu": Operation("ab", [*FLOATS, "int64_t"], lambda a, b, d: np.maximum(a * d + b, 0)),
}
COUNT, MASK, BITS, COUNTER = range(4)


def line(name, kind):
    """n[0] is the form, n[1] and n[2] the count or mask, n[3] the repeats, and the strides follow."""
    sources = OPERATIONS[name].sources
    operands = {"a": "ub<T>(1)", "b": "ub<T>(2)", "s": "ub<T>(2).GetValue(0)"}
    call = f"{name}(ub<T>(0), {', '.join(map(operands.get, sources))}"
    strides = "{n[4], n[5], n[6], n[7], n[8], n[9]}" if "b" in sources else "{n[4], n[5], n[7], n[8]}"
    return f"""using T = {kind};
        uint64_t bits[2] = {{n[1], n[2]}};
        if (n[0] == {COUNTER}) SetMaskCount();
        if (n[0] == {COUNT}) {call}, n[1]);
        else if (n[0] == {BITS}) {call}, bits, n[3], {strides});
        else {call}, n[1], n[3], {strides})"""


CASES = [(name, kind) for name, operation in OPERATIONS.items() for kind in operation.types]
LINES = Lines(line(*case) for case in CASES)


def random_trial(random, form, dtype):
    """Also the elements that it uses of each tensor."""
    width = REPEAT // dtype.itemsize
    repeats, block_strides = random.integers(0, 6), random.integers([1, 0, 0], 4)
    repeat_strides = [8 * block_strides[0] + random.integers(0, 3), *random.integers(0, 20, 2)]
    lanes, mask = range(width), [0, 0]
    if form == MASK:
        lanes = range(random.integers(1, width + 1))
        mask[0] = len(lanes)
    elif form == BITS:
        lanes = np.flatnonzero(random.random(width) < random.choice([0.1, 0.5, 0.95]))
        mask = mask_words(lanes)
    else:
        mask[0], repeats = random.integers(0, 5 * width), 5
    if form == COUNT:
        block_strides, repeat_strides = [1] * 3, [8] * 3
    used = [
        lane_indices(lanes, repeats, *strides, dtype.itemsize).ravel() for strides in zip(block_strides, repeat_strides)
    ]
    used = [indices[: mask[0]] if form in (COUNT, COUNTER) else indices for indices in used]
    tensors = [random_tensor(random, dtype) for _ in range(3)]
    return Trial(tensors, [form, *mask, repeats, *block_strides, *repeat_strides]), used


@pytest.mark.parametrize(("name", "kind"), CASES)
def test_it_agrees_with_numpy(name, kind):
    operation, dtype, random = OPERATIONS[name], TYPES[kind], np.random.default_rng(list(map(ord, name + kind)))
    forms = [COUNT, MASK, BITS, COUNTER] if dtype.itemsize in (2, 4) else [COUNT]
    trials = [random_trial(random, form, dtype) for form in forms * 4]
    for trial, _ in trials:
        if name.startswith("Shift"):
            trial.tensors[2][:] = random.integers(0, 8 * dtype.itemsize + 3, len(trial.tensors[2]))
        elif name in ("AddRelu", "SubRelu") and kind == "int16_t":  # the vendor does not say what an overflow gives
            trial.tensors[1:] = [tensor // 2 for tensor in trial.tensors[1:]]
    results = LINES.run(line(name, kind), [trial for trial, _ in trials])

    for (trial, used), result in zip(trials, results):
        wide = [tensor if dtype.kind in "iu" else tensor.astype(np.float32) for tensor in trial.tensors]
        values = {"a": wide[1][used[1]], "b": wide[2][used[2]], "s": wide[2][0]}
        expected, actual = trial.tensors[0].copy(), result[0].view(dtype)
        with np.errstate(all="ignore"):
            expected[used[0]] = operation.model(*map(values.get, operation.sources), wide[0][used[0]]).astype(dtype)
            if operation.ulps:
                is_close = abs(actual - expected) <= operation.ulps * abs(np.spacing(expected))
                actual = np.where(is_close, expected, actual)
        np.testing.assert_array_equal(
            *(side if dtype.kind in "iu" else side.astype(float) for side in (actual, expected))
        )
