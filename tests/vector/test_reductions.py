"""The reductions against numpy, and what each chip does with their work tensors, registers and inner waits."""

import numpy as np
import pytest

from tests.cpp.compilers import needs_compiler
from tests.vector.harness import REPEAT, TYPES, Lines, Trial, assert_found, lane_indices, mask_words, random_tensor

pytestmark = needs_compiler

FLOATS = ["half", "float"]
WORDS = ["int16_t", "uint16_t", "int32_t", "uint32_t"]
LONGS = ["int64_t", "uint64_t"]
VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX = range(4)
PROLOGUE = """
#define OUT ub<float>(0)
#define IN ub<float>(1)
#define WORK ub<float>(4)
LocalTensor<float> fresh(int size) { return {TPosition::VECCALC, 100000, uint32_t(size)}; }
"""


def of_all(name, kind):
    """n[0] is the count. Without one, a mask, the repeats and their stride follow."""
    index = "" if name == "Sum" else ", true"
    return f"""using T = {kind}; uint64_t mask[2] = {{n[1], n[2]}};
        if (n[0]) Reduce{name}(ub<T>(0), ub<T>(1), ub<T>(4), n[0]{index});
        else Reduce{name}(ub<T>(0), ub<T>(1), ub<T>(4), mask, n[3], n[4]{index})"""


def sum_type(name, kind):
    return kind.replace("16", "32") if name.endswith("Sum") else kind


def of_groups(name, kind):
    """With a count in n[0], it works in counter mode. Else a mask and the repeats follow, and then the strides."""
    lanes = "mask, n[3]" if name.startswith("Whole") else "n[3], mask"
    order = ", ReduceOrder(n[7])" if name in ("WholeReduceMax", "WholeReduceMin") else ""
    return f"""uint64_t mask[2] = {{n[0] ? n[0] : n[1], n[0] ? 0 : n[2]}};
        if (n[0]) SetMaskCount();
        {name}(ub<{sum_type(name, kind)}>(0), ub<{kind}>(1), {lanes}, n[4], n[5], n[6]{order})"""


OF_ALL = [(arch, name, kind) for arch in ("910b", "950") for name in ("Sum", "Max", "Min") for kind in FLOATS]
OF_ALL += [("950", name, kind) for name in ("Max", "Min") for kind in WORDS + LONGS]
OF_ALL += [("950", "Sum", kind) for kind in WORDS[2:] + LONGS]
WHOLE = ["WholeReduceSum", "WholeReduceMax", "WholeReduceMin"]
NAMES = [*WHOLE, "BlockReduceSum", "BlockReduceMax", "BlockReduceMin", "PairReduceSum"]
OF_GROUPS = [(arch, name, kind) for arch in ("910b", "950") for name in NAMES for kind in FLOATS]
OF_GROUPS += [("950", name, kind) for name in WHOLE for kind in WORDS]

REGISTERS = """ReduceSum(WORK, IN, WORK, 100); uint64_t bits = GetAccVal();
    OUT(0) = GetAccVal<float>(); ub<int>(0)(1) = bits;
    SetMaskCount(); SetVectorMask<float>(0, 70); ReduceSum<float, false>(OUT[2], IN, WORK, 1); SetMaskNorm();
    WholeReduceMin(WORK, IN, 64, 3, 1, 1, 8); float value, index; GetReduceMaxMinCount(value, index);
    OUT(3) = value; OUT(4) = index;
    RepeatReduceSum(OUT[5], IN, 2, 10, 0, 1, 2, 8)"""
WORK_OF = "{}(OUT, IN, fresh(n[0]), {})".format
REUSED = "Duplicate(WORK, 1, 256); {}(OUT, WORK, WORK, 256); OUT(0) = WORK.GetValue(n[0])".format
THEN_COPY = "{}; DataCopy(gm(0.f), OUT, 8)".format
UNDEFINED = """Duplicate(fresh(64), 1, 12); BlockReduceSum(WORK, fresh(64), 1, n[0], 1, 1, 8);
    OUT(0) = WORK.GetValue(n[1])"""
FINDINGS = [
    ("910b", WORK_OF("ReduceSum", "4096"), [1], None),
    ("910b", WORK_OF("ReduceSum", "64, 9, 8"), [9], None),
    ("910b", WORK_OF("ReduceSum", "64, 9, 8"), [8], "out-of-bounds: ReduceSum goes past the end"),
    ("910b", WORK_OF("ReduceMax", "4096"), [128], None),
    ("910b", WORK_OF("ReduceMax", "4096"), [120], "out-of-bounds: ReduceMax goes past the end"),
    ("910b", WORK_OF("ReduceMin", "4096, true"), [144], None),  # the manual's formula: 128, 8 and 8
    ("910b", WORK_OF("ReduceMin", "4096, true"), [136], "out-of-bounds: ReduceMin goes past the end"),
    ("950", WORK_OF("ReduceMax", "4096"), [1], None),
    ("950", WORK_OF("ReduceSum", "4096"), [64], None),
    ("950", WORK_OF("ReduceSum", "4096"), [56], "out-of-bounds: ReduceSum goes past the end"),
    ("910b", REUSED("ReduceMax"), [7], "uninitialized"),
    ("910b", REUSED("ReduceMax"), [8], None),
    ("910b", REUSED("ReduceSum"), [0], None),
    ("910b", THEN_COPY("ReduceMax(OUT, IN, WORK, 64)"), [], None),
    ("910b", THEN_COPY("ReduceMax(OUT, IN, WORK, 64, true)"), [], "race"),
    ("950", THEN_COPY("ReduceMax(OUT, IN, WORK, 64)"), [], "race"),
    ("950", THEN_COPY("ReduceSum(OUT, IN, WORK, 64)"), [], None),
    ("910b", UNDEFINED, [64, 0], None),
    ("910b", UNDEFINED, [64, 1], "uninitialized"),
    ("910b", UNDEFINED, [12, 1], None),
    ("910b", "WholeReduceSum(OUT[1], IN, 64, 1, 1, 1, 8)", [], None),
    (
        "910b",
        "WholeReduceMax(OUT[1], IN, 64, 1, 1, 1, 8)",
        [],
        "misaligned: WholeReduceMax needs a tensor that starts on 8",
    ),
    (
        "910b",
        "BlockReduceMax(OUT[4], IN, 1, 64, 1, 1, 8)",
        [],
        "misaligned: BlockReduceMax needs a tensor that starts on 32",
    ),
    ("910b", "WholeReduceSum(OUT, IN, 64, 256, 1, 1, 0)", [], "misuse: repeatTimes must be from 0 to 255"),
    ("910b", "ReduceSum(OUT, IN, WORK, 64, 256, 0)", [], None),
    ("910b", "ReduceSum(ub<int>(0), ub<int>(1), ub<int>(4), 8)", [], "unsupported: ReduceSum takes no int32 tensors"),
    ("950", "OUT(0) = GetAccVal<float>()", [], "uninitialized: GetAccVal reads a register whose value is undefined"),
]
LINES = {
    arch: Lines(
        [of_all(*case) for chip, *case in OF_ALL if chip == arch]
        + [of_groups(*case) for chip, *case in OF_GROUPS if chip == arch]
        + [line for chip, line, *_ in FINDINGS if chip == arch]
        + [REGISTERS],
        arch,
        prologue=PROLOGUE,
    )
    for arch in ("910b", "950")
}


def add_neighbours(values):
    """Along the last axis, each sum in the values' own type."""
    while values.shape[-1] > 1:
        values = np.concatenate([values, np.zeros_like(values[..., : values.shape[-1] % 2])], axis=-1)
        values = values[..., 0::2] + values[..., 1::2]
    return values[..., 0]


def tensor_with_ties(random, dtype):
    return random.choice(random_tensor(random, dtype)[:200], 16384 // dtype.itemsize)


@pytest.mark.parametrize(("arch", "name", "kind"), OF_ALL)
def test_a_whole_tensor(arch, name, kind):
    dtype, random = TYPES[kind], np.random.default_rng(10)
    width = REPEAT // dtype.itemsize
    for count in [1, width, 3 * width + 5, 60 * width + 1] + ([0, 0] if dtype.itemsize < 8 else []):
        values, lanes, stride = (
            tensor_with_ties(random, dtype),
            np.flatnonzero(random.random(width) < 0.5),
            random.integers(8, 20),
        )
        result = LINES[arch].run(
            of_all(name, kind), [Trial([np.zeros(1), values], [count, *mask_words(lanes), 7, stride])]
        )[0, 0]

        places = lane_indices(range(width), *((-(-count // width), 1, 8) if count else (7, 1, stride)), dtype.itemsize)
        is_used = places < count if count else np.broadcast_to(np.isin(range(width), lanes), places.shape)
        if name != "Sum":
            index = places[is_used][(np.argmax if name == "Max" else np.argmin)(values[places[is_used]])]
            assert (result.view(dtype)[0], result.view(f"u{dtype.itemsize}")[1]) == (values[index], index)
            continue
        # The manual gives three orders of adding.
        repeats = np.where(is_used, values[places], 0)
        if arch == "910b" and count:
            wanted = np.cumsum(add_neighbours(repeats), dtype=dtype)[-1]
        else:
            wanted = add_neighbours(add_neighbours(repeats.T if arch == "950" and len(repeats) <= 4 else repeats))
        assert result.view(dtype)[:2].tolist() == [wanted, 0]


@pytest.mark.parametrize(("arch", "name", "kind"), OF_GROUPS)
def test_each_group_of_lanes(arch, name, kind):
    dtype, result_dtype, random = TYPES[kind], TYPES[sum_type(name, kind)], np.random.default_rng(11)
    width, size = REPEAT // dtype.itemsize, dtype.itemsize
    group = {"W": width, "B": width // 8, "P": 2}[name[0]]
    for count, order in [(0, VALUE_INDEX), (0, INDEX_VALUE), (3 * width + 9, ONLY_VALUE), (0, ONLY_INDEX)]:
        values, old = tensor_with_ties(random, dtype), random_tensor(random, TYPES["uint8_t"])
        lanes = np.flatnonzero(random.random(width) < random.choice([0.15, 0.9]))
        target_stride, *strides = random.integers([1, 0, 0], [4, 3, 20])
        trial = Trial([old, values], [count, *mask_words(lanes), 4, target_stride, *strides, order])
        result = LINES[arch].run(of_groups(name, kind), [trial])[0, 0]

        groups = values[lane_indices(range(width), 4, *strides, size)].reshape(4, -1, group)
        is_used = (np.arange(4 * width) < count if count else np.tile(np.isin(range(width), lanes), 4)).reshape(
            groups.shape
        )
        for repeat, number in np.ndindex(groups.shape[:2]):
            elements, used = groups[repeat, number], np.flatnonzero(is_used[repeat, number])
            if name.endswith("Sum"):
                parts = [add_neighbours(np.where(is_used[repeat, number], elements, 0).astype(result_dtype))]
            elif not len(used):
                parts = [dtype.type(-np.inf if name.endswith("Max") else np.inf)]
            else:
                lane = used[(np.argmax if name.endswith("Max") else np.argmin)(elements[used])]
                value, index = elements[lane], lane.astype(f"u{size}")
                parts = [[value, index], [index, value], [value], [np.uint32(lane)]][
                    order if group == width else ONLY_VALUE
                ]
            data = b"".join(part.tobytes() for part in parts)
            if len(used) or arch == "950":
                start = (repeat * target_stride * (width // group) + number) * len(data)
                old[start : start + len(data)] = list(data)
        np.testing.assert_array_equal(result, old)


@pytest.mark.parametrize("name", ["Max", "Min"])
@pytest.mark.parametrize("nan", [np.nan, -np.nan])
def test_the_first_nan_wins(name, nan):
    values = np.float32([1, -np.inf, np.inf, nan, nan])
    result = LINES["910b"].run(of_all(name, "float"), [Trial([np.zeros(1), values], [5])])[0, 0]
    assert np.isnan(result.view(np.float32)[0])
    assert result.view(np.uint32)[1] == 3


def test_results_in_registers():
    values = np.random.default_rng(12).permutation(192).astype(np.float32)
    result = LINES["910b"].run(REGISTERS, [Trial([np.zeros(1), values])])[0, 0]
    floats = result.view(np.float32)
    assert floats[:4].tolist() == [values[:100].sum(), values[:100].sum(), values[:70].sum(), 0]
    assert result.view(np.uint32)[4] == values.argmin()
    assert floats[5:8].tolist() == [values[:10].sum(), 0, values[64:74].sum()]


@pytest.mark.parametrize(("arch", "line", "numbers", "finding"), FINDINGS)
def test_findings(arch, line, numbers, finding):
    assert_found(LINES[arch].findings(line, *numbers), finding)
