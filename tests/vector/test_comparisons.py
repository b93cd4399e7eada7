"""Compare and Select against numpy, and what each chip does with masks, tails and undefined lanes."""

import operator

import numpy as np
import pytest

from tests.cpp.compilers import needs_compiler
from tests.vector.harness import REPEAT, TYPES, Lines, Trial, assert_found, lane_indices, mask_words, random_tensor

pytestmark = needs_compiler

MODES = [operator.lt, operator.gt, operator.eq, operator.le, operator.ge, operator.ne]
DTYPES = {**TYPES, "double": np.dtype(float)}
KINDS = {"910b": ["half", "float"], "950": list(DTYPES)}
SAME_BITS, WITH_SCALAR, WITH_TENSOR = range(3)
PROLOGUE = """
constexpr BinaryConfig left = {0};
constexpr SELMODE same_bits = SELMODE::VSEL_CMPMASK_SPR, two_tensors = SELMODE::VSEL_TENSOR_TENSOR_MODE;
constexpr SELMODE with_scalar = SELMODE::VSEL_TENSOR_SCALAR_MODE;
#define OUT ub<float>(0)
#define A ub<float>(1)
#define B ub<float>(2)
#define BITS ub<uint8_t>(3)

// `size` floats, of which the first `written` are 1.
LocalTensor<float> fresh(int written, int size = 64) {
    LocalTensor<float> tensor(TPosition::VECCALC, 100000, size);
    Duplicate(tensor, 1, written);
    return tensor;
}
"""


def compare(kind):
    """n[0] is the mode. It compares A with B by count, with B's first element, and by a mask and strides."""
    return f"""using T = {kind}; auto mode = CMPMODE(n[0]); uint64_t mask[2] = {{n[2], n[3]}};
        Compare(ub<uint8_t>(0), ub<T>(1), ub<T>(2), mode, n[1]);
        CompareScalar(ub<uint8_t>(0)[4096], ub<T>(1), ub<T>(2)(0), mode, n[1]);
        if (sizeof(T) == 2 || sizeof(T) == 4) Compare(BITS, ub<T>(1), ub<T>(2), mode, mask, 3, {{1, 2, 0, 8, 17, 1}})"""


def select(kind):
    """n[0] is the mode, and n[1] the count. Without one, a mask follows."""
    return f"""using T = {kind}; auto mode = SELMODE(n[0]); uint64_t mask[2] = {{n[2], n[3]}};
        auto run = [&](auto b) {{
            if (n[1]) Select(ub<T>(0), BITS, ub<T>(1), b, mode, n[1]);
            else Select<T, uint8_t, false>(ub<T>(0), BITS, ub<T>(1), b, mode, mask, 3, {{2, 1, 3, 16, 0, 5}});
        }};
        mode == with_scalar ? run(ub<T>(2).GetValue(0)) : run(ub<T>(2))"""


def bits_of(data, count):
    return np.unpackbits(data, count=count, bitorder="little").astype(bool)


# Each fills 128 floats of OUT, given A, B and the bits.
ON_BOTH = {
    "Compare(A, B, CMPMODE::GT, 64, {}); Select<float, same_bits>(OUT, A, B, 2, {})": (
        lambda a, b, bits: np.where(np.tile((a > b)[:64], 2), a, b)
    ),
    "Compare(A, B, CMPMODE::LE, 64, {}); GetCmpMask(BITS); Select(OUT, BITS, A, B, same_bits, 128)": (
        lambda a, b, bits: np.where(np.tile((a <= b)[:64], 2), a, b)
    ),
    "SetCmpMask(BITS[16]); Select<float, same_bits>(OUT, A, B, 2, {})": (
        lambda a, b, bits: np.where(np.tile(bits[128:192], 2), a, b)
    ),
    "SetCmpMask(B); Select(OUT, BITS, A, 2, {})": lambda a, b, bits: np.where(bits[:128], a, b[0]),
    """Duplicate(ub<uint32_t>(4), BITS.GetPhyAddr(), 8); SetCmpMask(ub<int>(4));
    Select<float, two_tensors>(OUT, A, B, 2, {})""": (lambda a, b, bits: np.where(bits[:128], a, b)),
    "auto a = A; a.SetSize(128); BITS = a >= B; Select(OUT, BITS, A, B, two_tensors, 128)": lambda a, b, bits: (
        np.maximum(a, b)
    ),
    """Compares<float, uint8_t, true>(BITS, A, 0, CMPMODE::LT, 64, 2, {});
    Select<float>(OUT, BITS, A, 0.0, with_scalar, 128)""": (lambda a, b, bits: np.minimum(a, 0)),
}
ON_910B = {
    # Compare neither uses the mask nor changes it.
    """SetMaskCount(); SetVectorMask<float>(0, 128); Compare<float, uint8_t, false>(BITS, A, B, CMPMODE::LT, 0, 2, {});
    Compare(ub<uint8_t>(4), A, B, CMPMODE::LT, 64); SetCmpMask(B); Select(OUT, BITS, A, 1, {})""": (
        lambda a, b, bits: np.where(a < b, a, b[0])
    ),
}
ON_950 = {
    "Compares(BITS, 0, A, CMPMODE::LT, 128); Select(OUT, BITS, 7, B, with_scalar, 128)": lambda a, b, bits: np.where(
        a > 0, 7, b
    ),
    "Compares(BITS, A, B[5], CMPMODE::LT, 128); Select(OUT, BITS, A, B[5], with_scalar, 128)": lambda a, b, bits: (
        np.minimum(a, b[5])
    ),
    "Select<float, uint8_t, left>(OUT, BITS, A[1], B, with_scalar, 128)": lambda a, b, bits: np.where(
        bits[:128], a[1], b
    ),
}
FORMS = [("910b", *form) for form in (ON_BOTH | ON_910B).items()] + [
    ("950", *form) for form in (ON_BOTH | ON_950).items()
]

USE = "ub<float>(4).SetValue(0, OUT.GetValue(n[0])); Duplicate(OUT, 0, 64); Duplicate(ub<int>(3), 0, 8)"
TAIL = f"Compares(BITS, fresh(11), 0, CMPMODE::GT, 64); Select(OUT, BITS, A, B, two_tensors, 64); {USE}"
CHOSEN = f"Duplicate(ub<int>(3), 1, 8); Select(OUT, BITS, fresh(0), B, two_tensors, 64); {USE}"
SHORT = "Compare(ub<uint8_t>(4), fresh(8, 8), B, CMPMODE::EQ, n[0])"
COPY_IN = "DataCopy(BITS, gm(uint8_t()), 32)"
FINDINGS = [
    ("910b", TAIL, [15], None),
    ("910b", TAIL, [16], "uninitialized"),
    ("910b", CHOSEN, [1], None),
    ("910b", CHOSEN, [0], "uninitialized"),
    ("910b", SHORT, [64], None),
    ("910b", SHORT, [128], "out-of-bounds: Compare goes past the end"),
    ("950", SHORT, [8], None),
    ("950", SHORT, [9], "out-of-bounds: Compare goes past the end"),
    ("910b", SHORT, [8], "misaligned: Compare compares only whole repeats of 256 bytes on the 910B"),
    ("910b", "Compare(BITS, ub<int>(1), ub<int>(2), CMPMODE(n[0]), 64)", [2], None),
    (
        "910b",
        "Compare(BITS, ub<int>(1), ub<int>(2), CMPMODE(n[0]), 64)",
        [0],
        "unsupported: the 910B has no comparison",
    ),
    ("910b", "Select(OUT, BITS, A, 0, two_tensors, 64)", [], "misuse: the mode of Select does not fit its sources"),
    ("910b", "Select(OUT, BITS, A, B, with_scalar, 64)", [], "misuse: the mode of Select does not fit its sources"),
    ("910b", "Select(OUT, BITS[8], A, B, two_tensors, 64)", [], "misaligned"),
    ("910b", "Select(OUT, BITS, A, 1, {})", [], "uninitialized: Select reads a register whose value is undefined"),
    ("910b", f"{COPY_IN}; Select(OUT, BITS, A, B, two_tensors, 64)", [], "race"),
    ("910b", f"{COPY_IN}; SetCmpMask(BITS)", [], "race"),
    ("950", f"{COPY_IN}; SetCmpMask(BITS)", [], None),
]
LINES = {
    arch: Lines(
        [*map(compare, kinds), *map(select, kinds), *(line for chip, line, *_ in FORMS + FINDINGS if chip == arch)],
        arch,
        prologue=PROLOGUE,
    )
    for arch, kinds in KINDS.items()
}
CASES = [(arch, kind) for arch, kinds in KINDS.items() for kind in kinds]


@pytest.mark.parametrize(("arch", "kind"), CASES)
@np.errstate(invalid="ignore")
def test_compare_agrees_with_numpy(arch, kind):
    dtype, random = DTYPES[kind], np.random.default_rng(7)
    width = REPEAT // dtype.itemsize
    pool = random_tensor(random, dtype)[:5]
    pool[4] = pool[3] ^ 1 if dtype.kind in "iu" else np.nan
    a, b = random.choice(pool, (2, 16 * width))
    count, lanes = 5 * width - (11 if arch == "950" else 0), np.flatnonzero(random.random(min(width, 128)) < 0.7)
    old = np.full(8192, 0xFF, np.uint8)
    trials = [Trial([old, a, b], [mode, count, *mask_words(lanes)]) for mode in range(6)]

    for relation, result in zip(MODES, LINES[arch].run(compare(kind), trials)):
        for data, other in [(result[0], b[:count]), (result[0, 4096:], b[0])]:
            wanted = [*relation(a[:count], other), *[False] * (5 * width - count), True]
            assert bits_of(data, 5 * width + 1).tolist() == wanted
        if dtype.itemsize in (2, 4):
            x, y = (lane_indices(range(width), 3, *strides, dtype.itemsize) for strides in [(2, 17), (0, 1)])
            is_used = np.isin(range(width), lanes) | (arch == "910b")
            np.testing.assert_array_equal(bits_of(result[3], 3 * width), (relation(a[x], b[y]) & is_used).ravel())


@pytest.mark.parametrize(("arch", "kind"), [case for case in CASES if "double" not in case])
@pytest.mark.parametrize("mode", [SAME_BITS, WITH_SCALAR, WITH_TENSOR])
def test_select_agrees_with_numpy(arch, kind, mode):
    dtype, random = TYPES[kind], np.random.default_rng(8)
    width = REPEAT // dtype.itemsize
    for count in [5 * width - 3, 0] if dtype.itemsize in (2, 4) else [5 * width - 3]:
        old, a, b, data = (random_tensor(random, each) for each in (dtype, dtype, dtype, TYPES["uint8_t"]))
        lanes = np.flatnonzero(random.random(min(width, 128)) < 0.7)
        result = LINES[arch].run(select(kind), [Trial([old, a, b, data], [mode, count, *mask_words(lanes)])])[0, 0]

        strides = [(1, 8), (2, 16), (1, 0), (3, 5)]
        position, out, x, y = (
            [np.arange(count)] * 4 if count else (lane_indices(lanes, 3, *each, dtype.itemsize) for each in strides)
        )
        choices = bits_of(data, 5 * width)[position % width if mode == SAME_BITS else position]
        old[out] = np.where(choices, a[x], b[0] if mode == WITH_SCALAR else b[y])
        assert result.tobytes() == old.tobytes()


@pytest.mark.parametrize(("arch", "line", "model"), FORMS)
def test_the_other_forms(arch, line, model):
    random = np.random.default_rng(9)
    (a, b), data = random.standard_normal((2, 128), np.float32), random.integers(0, 256, 32, np.uint8)
    result = LINES[arch].run(line, [Trial([np.zeros(1), a, b, data])])[0, 0].view(np.float32)
    np.testing.assert_array_equal(result[:129], [*model(a, b, bits_of(data, 256)), 0])


@pytest.mark.parametrize(("arch", "line", "numbers", "finding"), FINDINGS)
def test_findings(arch, line, numbers, finding):
    assert_found(LINES[arch].findings(line, *numbers), finding)
