"""The copies between global memory and UB, against numpy. The last of a model's tensors is the one in global memory."""

import itertools

import numpy as np
import pytest

from tests.cpp.compilers import needs_compiler
from tests.vector.harness import BLOCK
from tests.vector.models import Models

pytestmark = needs_compiler

SIZES = ["int8_t", "half", "float", "int64_t"]
WORDS = ["half", "float"]
MODELS = Models()
copy = MODELS.add


def rows(count, length, pitch, start=0):
    return start + np.arange(count)[:, None] * pitch + np.arange(length)


def whole_blocks(count, tensor):
    """A number of elements, rounded up."""
    return count + -count % (BLOCK // tensor.itemsize)


def each_way(arguments):
    """n[0] chooses the way, and n[1] is where the tensor in global memory starts."""
    return f"""if (n[0] == 0) DataCopy(ub<T>(0), gm(T())[n[1]], {arguments});
        if (n[0] == 1) DataCopy(gm(T())[n[1]], ub<T>(0), {arguments});
        if (n[0] == 2) DataCopy(ub<T>(0), ub<T>(1), {arguments})"""


def random_way(random, tensors):
    way, start = random.integers([3, 50])
    pairs = [(tensors[0], tensors[4][start:]), (tensors[4][start:], tensors[0]), (tensors[0], tensors[1])]
    return (way, start), *pairs[way]


@copy(each_way("n[2]"), SIZES, WORDS)
def by_count(random, *tensors):
    way, target, source = random_way(random, tensors)
    count = whole_blocks(random.integers(900), target)
    yield *way, count
    target[:count] = source[:count]


def by_blocks(random, *tensors):
    way, target, source = random_way(random, tensors)
    count, length, source_gap, target_gap = blocks = random.integers([9, 9, 3, 3])
    yield *way, *blocks
    unit = BLOCK // target.itemsize
    picked = source[rows(count, unit * length, unit * (length + source_gap))]
    target[rows(count, unit * length, unit * (length + target_gap))] = picked


copy(each_way("{n[2], n[3], n[4], n[5]}"), WORDS, ["int8_t"])(by_blocks)
copy(each_way("{n[2], n[3], n[4], n[5]}, DataCopyEnhancedParams()"), ["int16_t"], ["int16_t"], "enhanced")(by_blocks)

PAD_IN = """T value = ub<T>(1)(0);
    if (n[8]) SetPadValue(ub<T>(1)(1));
    if (n[0]) DataCopyPad(ub<T>(0), gm(T()), {n[1], n[2], n[3], n[4], 0}, {n[5], n[6], n[7], value});
    else DataCopyPad(ub<T>(0), gm(T()), DataCopyParams(n[1], n[2], n[3], n[4]),
                     DataCopyPadParams(n[5], n[6], n[7], GetScalarBitcodeValue(value)))"""


@copy(PAD_IN, SIZES, SIZES)
def padded_in(random, target, values, *others):
    size, source = target.itemsize, others[-1]
    values[:2] = (0, -1) if size == 8 else values[:2]  # such a pad is made of two equal halves
    form, count, length, source_gap, target_gap = random.integers([0, 0, 1, 0, 0], [2, 6, 70, 9, 3])
    left, right = random.integers([0, 1], BLOCK // size + 1)
    has_value, sets_value = random.choice([(1, 0), (0, 1), (1, 1)])
    yield form, count, length * size, source_gap * size, target_gap, has_value, left, right, sets_value
    width = whole_blocks(left + length + right, target)
    pitch = width + target_gap * BLOCK // size
    target[rows(count, width, pitch)] = values[0 if has_value else 1]
    target[rows(count, length, pitch, left)] = source[rows(count, length, length + source_gap)]


@copy("DataCopyPad(ub<T>(0), gm(T()), {n[0], n[1], n[2], 0, 0}, {})", ["int8_t", "float"], ["half"])
def rows_without_pads_repeat_their_first_element(random, target, *others):
    count, length, gap = random.integers([1, 1, 0], [6, 70, 9])
    yield count, length * target.itemsize, gap * target.itemsize
    picked, width = others[-1][rows(count, length, length + gap)], whole_blocks(length, target)
    target[rows(count, width, width)] = np.hstack([picked, picked[:, :1].repeat(width - length, axis=1)])


@copy("DataCopyPad(gm(T())[n[4]], ub<T>(0), {n[0], n[1], n[2], n[3], 0})", SIZES, WORDS)
def padded_out(random, source, *others):
    count, length, source_gap, target_gap, start = random.integers([6, 70, 3, 9, 9])
    yield count, length * source.itemsize, source_gap, target_gap * source.itemsize, start
    pitch = whole_blocks(length, source) + source_gap * BLOCK // source.itemsize
    others[-1][rows(count, length, length + target_gap, start)] = source[rows(count, length, pitch)]


COMPACT = """constexpr auto mode = PaddingMode::Compact;
    if (n[0]) DataCopyPad<T, mode>(ub<T>(0), gm(T()), {n[1], n[2], n[3], 7, 0}, {true, 3, 40, 0});
    else DataCopyPad<T, mode>(gm(T()), ub<T>(0), {n[1], n[2], 7, n[3], 0})"""


@copy(COMPACT, [], ["int8_t", "float"])
def compact(random, local, *others):
    is_inward, count, length = random.integers([0, 1, 1], [2, 6, 70])
    gap = random.integers(-length if is_inward else 0, 9)
    yield is_inward, count, length * local.itemsize, gap * local.itemsize
    spread = rows(count, length, length + gap).ravel()
    if is_inward:
        local[: whole_blocks(len(spread), local)] = 0
        local[: len(spread)] = others[-1][spread]
    else:
        others[-1][spread] = local[: len(spread)]


LOOPED = """auto way = DataCopyMVType(n[0]);
    SetLoopModePara({n[1], n[2], n[3], n[4], n[5], n[6]}, way);
    if (n[0]) DataCopyPad(ub<T>(0), gm(T()), {2, 32, 5, 0, 0}, {});
    else DataCopyPad(gm(T()), ub<T>(0), {2, 32, 0, 5, 0});
    ResetLoopModePara(way)"""


@copy(LOOPED, [], ["int8_t"])
def looped(random, local, *others):
    is_inward, inner, outer = random.integers([2, 4, 4])
    in_ub = local, 32, *BLOCK * random.integers([2, 15], [5, 20])
    in_global = others[-1], 37, *random.integers([70, 300], [99, 400])
    (source, from_row, *from_loops), (target, to_row, *to_loops) = [in_ub, in_global][:: -1 if is_inward else 1]
    yield is_inward, inner, outer, from_loops[0], to_loops[0], from_loops[1], to_loops[1]
    for turn in np.ndindex(inner, outer):
        target[rows(2, 32, to_row, np.dot(turn, to_loops))] = source[rows(2, 32, from_row, np.dot(turn, from_loops))]


ATOMIC = """n[0] == 0 ? SetAtomicAdd<T>() : n[0] == 1 ? SetAtomicMax<T>() : SetAtomicMin<T>();
    DataCopyPad(gm(T())[n[1]], ub<T>(0), {1, n[2] * sizeof(T), 0, 0, 0});
    DisableDmaAtomic()"""


@copy(ATOMIC, ["int8_t", "int16_t", "int32_t", "half", "bfloat16_t", "float"], ["float"])
def atomic(random, source, *others):
    kind, start, count = numbers = random.integers([3, 9, 900])
    yield numbers
    target = others[-1][start : start + count]
    target[:] = [np.add, np.maximum, np.minimum][kind](target, source[:count])


@copy("n[0] ? InitOutput(gm(T())[n[1]], n[2], T(7)) : InitGlobalMemory(gm(T())[n[1]], n[2], T(7))", WORDS, ["int16_t"])
def fill(random, *tensors):
    _, start, count = numbers = random.integers([2, 9, 3000])
    yield numbers
    tensors[-1][start : start + count] = 7


SLICES = """SliceInfo in_ub[] = {{n[1], n[2], n[3], n[4], n[5]}, {1, 4, 0, 1, 6}, {0, 1, 0, 1, 2}};
    SliceInfo in_global[] = {{n[6], n[7], n[8], n[4], n[9]}, {2, 8, 1, 1, 9}, {0, 2, 1, 1, 3}};
    if (n[0]) DataCopy(ub<T>(0), gm(T()), in_ub, in_global, n[10]);
    else DataCopy(gm(T()), ub<T>(0), in_global, in_ub, n[10])"""


@copy(SLICES, WORDS, ["int8_t"])
def slices(random, local, *others):
    unit, (is_inward, blocks, pieces, rank) = BLOCK // local.itemsize, random.integers([0, 1, 1, 1], [2, 3, 4, 4])

    def first_axis(start, gap, spare):
        columns = rows(pieces, blocks * unit, blocks * unit + gap, start).ravel()
        return columns, (start, columns[-1], gap), columns[-1] + 1 + spare

    ub_columns, ub_axis, ub_width = first_axis(*unit * random.integers(2, size=3))
    global_columns, global_axis, global_width = first_axis(*random.integers(9, size=3))
    yield is_inward, *ub_axis, blocks, ub_width, *global_axis, global_width, rank
    in_ub = local[: 12 * ub_width].reshape(2, 6, ub_width)
    in_global = others[-1][: 27 * global_width].reshape(3, 9, global_width)
    in_ub = [in_ub[0, 0], in_ub[0, 1:5], in_ub[:, 1:5]][rank - 1]
    in_global = [in_global[0, 0], in_global[0, 2::2], in_global[::2, 2::2]][rank - 1]
    if is_inward:
        in_ub[..., ub_columns] = in_global[..., global_columns]
    else:
        in_global[..., global_columns] = in_ub[..., ub_columns]


@copy("DataCopy(ub<T>(0), gm(T()), Nd2NzParams(1, n[0], n[1], 0, n[2], n[3], 1, 0))", ["half"], ["int8_t", "float"])
def nd_to_nz(random, target, *others):
    unit, (height, strips, spare, gap) = BLOCK // target.itemsize, random.integers([1, 1, 0, 0], [20, 5, 9, 3])
    yield height, strips * unit, strips * unit + spare, height + gap
    matrix = others[-1][rows(height, strips * unit, strips * unit + spare)]
    for number, strip in enumerate(np.hsplit(matrix, strips)):
        target[number * (height + gap) * unit :][: strip.size] = strip.ravel()


@copy("DataCopy(gm(T()), ub<T>(0), Nz2NdParamsFull(n[0], n[1], n[2], 3, n[3], n[4], 700))", WORDS, WORDS)
def nz_to_nd(random, source, *others):
    count, height, strips, gap, spare = random.integers([0, 1, 1, 0, 0], [4, 12, 4, 4, 9])
    yield count, height, 16 * strips, height + gap, 16 * strips + spare
    for number in range(count):
        tiles = source[768 * number :][: strips * (height + gap) * 16].reshape(strips, -1, 16)[:, :height]
        others[-1][rows(height, 16 * strips, 16 * strips + spare, 700 * number)] = np.hstack(list(tiles))


AXES = """NdDmaParams<T, 3> shape{{{n[1], n[2], n[3]}, {n[4], n[5], n[6]}, {n[7], n[8], n[9]},
                             {n[10], n[11], n[12]}, {n[13], n[14], n[15]}}, T(0)};
    static constexpr NdDmaConfig nearest{true}, same_pads{false, 1, 2};
    if (n[0] == 0) DataCopy(ub<T>(0), gm(T()), shape);
    if (n[0] == 1) DataCopy<T, 3, nearest>(ub<T>(0), gm(T()), shape);
    if (n[0] == 2) DataCopy<T, 3, same_pads>(ub<T>(0), gm(T()), shape)"""


def random_strides(random, shape):
    """Those of an array of that shape with its axes in any order, and perhaps with gaps."""
    order = random.permutation(len(shape))
    steps = itertools.accumulate(shape[order], lambda stride, size: stride * size + random.integers(2), initial=1)
    return np.array(list(steps))[np.argsort(order)]


@copy(AXES, [], SIZES)
def axes(random, target, *others):
    config, shape = random.integers(3), random.integers(1, 7, 3)
    own_pads = random.integers(3, size=(2, 3)) * random.integers(2)
    pads = np.array([(1, 2)] * 3) if config == 2 else own_pads.T
    source_strides = random_strides(random, shape) * random.choice([0, 1, 1, 2], 3)
    target_strides = random_strides(random, shape + pads.sum(axis=1))
    yield config, *source_strides, *target_strides, *shape, *own_pads.ravel()
    elements = others[-1][np.tensordot(source_strides, np.indices(shape), 1)]
    padded = np.pad(elements, pads, "edge" if config == 1 else "constant")
    target[np.tensordot(target_strides, np.indices(padded.shape), 1)] = padded


@pytest.mark.parametrize(("arch", "name", "kind"), MODELS.cases)
def test_it_agrees_with_numpy(arch, name, kind):
    MODELS.check(arch, name, kind)
