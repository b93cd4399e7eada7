"""The calls that move elements within UB, against numpy. Elements are compared as bits."""

import numpy as np
import pytest

from tests.cpp.compilers import needs_compiler
from tests.vector.harness import BLOCK, REPEAT, lane_indices, mask_words
from tests.vector.models import Models

pytestmark = needs_compiler

WORDS = ["half", "float"]
WITH_BYTES = ["int8_t", *WORDS]
ANY_SIZE = [*WITH_BYTES, "int64_t"]
COUNT, MASK, BITS, COUNTER = range(4)
MODELS = Models()
call = MODELS.add


def in_each_form(start, count, strides):
    """n[0] is the form, n[1] and n[2] the count or mask, and n[3] the repeats."""
    return f"""uint64_t bits[2] = {{n[1], n[2]}};
        if (n[0] == {COUNTER}) SetMaskCount();
        if (n[0] == {COUNT}) {start}, {count});
        else if (n[0] == {BITS}) {start}, bits, n[3], {strides});
        else {start}, n[1], n[3], {strides})"""


def random_lanes(random, itemsize, forms):
    """The first four numbers of `in_each_form`, and the lanes of a repeat."""
    width, form = REPEAT // itemsize, random.choice(forms)
    if form == BITS:
        lanes = np.flatnonzero(random.random(width) < 0.6)
        return [form, *mask_words(lanes), random.integers(1, 4)], lanes
    count = random.integers(1, (width if form == MASK else 3 * width) + 1)
    return [form, count, 0, 1 if form == COUNT else random.integers(1, 4)], np.arange(count)


def forms_for(tensor):
    return [COUNT] if tensor.itemsize == 1 else [COUNT, MASK, BITS]


@call(in_each_form("Copy(ub<T>(0), ub<T>(1)", "n[1]", "{n[4], n[5], n[6], n[7]}"), WORDS, WORDS)
def copy_with_mask(random, target, source, *_):
    numbers, lanes = random_lanes(random, target.itemsize, [MASK, BITS, COUNTER])
    to_block, from_block, to_repeat, from_repeat = random.integers([1, 0, 48, 0], [3, 3, 60, 20])
    yield *numbers, to_block, from_block, to_repeat, from_repeat
    picked = source[lane_indices(lanes, numbers[3], from_block, from_repeat, source.itemsize)]
    target[lane_indices(lanes, numbers[3], to_block, to_repeat, target.itemsize)] = picked


@call("Copy(ub<T>(0), ub<T>(1), n[0])", [], ANY_SIZE)
def copy_with_count(random, target, source, *_):
    count = random.integers(700)
    yield (count,)
    target[:count] = source[:count]


def whole_blocks(tensor, repeats, block_stride, repeat_stride):
    lanes = range(REPEAT // tensor.itemsize)
    return lane_indices(lanes, repeats, block_stride, repeat_stride, tensor.itemsize).ravel()


@call("Brcb(ub<T>(0), ub<T>(1), n[0], {n[1], n[2]})", WORDS, ANY_SIZE)
def brcb(random, target, source, *_):
    steps = random.integers([0, 1, 24], [6, 4, 30])
    yield steps
    target[whole_blocks(target, *steps)] = source[: 8 * steps[0]].repeat(BLOCK // source.itemsize)


@call("Gatherb(ub<T>(0), ub<T>(1), ub<uint32_t>(2), n[0], {n[1], n[2]})", ["uint16_t", "uint32_t"], ANY_SIZE)
def gatherb(random, target, source, offsets, *_):
    steps = random.integers([0, 1, 24], [6, 4, 30])
    blocks = random.integers(0, source.nbytes // BLOCK, 8 * steps[0])
    offsets.view(np.uint32)[: len(blocks)] = BLOCK * blocks
    yield steps
    target[whole_blocks(target, *steps)] = source.reshape(-1, BLOCK // source.itemsize)[blocks].ravel()


INDEXED = ["int16_t", "half", "int32_t", "float"]


@call(in_each_form("CreateVecIndex(ub<T>(0), T(int(n[6]))", "n[1]", "n[4], n[5]"), INDEXED, [*INDEXED, "int64_t"])
def create_vec_index(random, target, *_):
    numbers, lanes = random_lanes(random, target.itemsize, forms_for(target))
    strides, start = [1, 8] if numbers[0] == COUNT else random.integers([1, 16], [3, 20]), random.integers(-99, 99)
    yield *numbers, *strides, start
    values = start + lane_indices(lanes, numbers[3], 1, 8, target.itemsize)
    target[lane_indices(lanes, numbers[3], *strides, target.itemsize)] = values


def random_offsets(random, tensor, offsets, can_repeat):
    """The numbers of a Gather or Scatter, the elements that its lanes are, and those that its offsets pick."""
    numbers, lanes = random_lanes(random, tensor.itemsize, forms_for(tensor))
    repeat_stride, base = random.integers([8, 0], [12, 100])
    picked = random.choice(len(tensor) - base, 800, replace=can_repeat)
    offsets.view(np.uint32)[: len(picked)] = picked * tensor.itemsize
    rows, own = (lane_indices(lanes, numbers[3], 1, stride, tensor.itemsize) for stride in (8, repeat_stride))
    return [*numbers, repeat_stride, base * tensor.itemsize], own, base + picked[rows]


@call(in_each_form("Gather(ub<T>(0), ub<T>(1), ub<uint32_t>(2), n[5]", "n[1]", "n[4]"), WORDS, ANY_SIZE)
def gather(random, target, source, offsets, *_):
    numbers, own, picked = random_offsets(random, source, offsets, can_repeat=True)
    yield numbers
    target[own] = source[picked]


@call(in_each_form("Scatter(ub<T>(0), ub<T>(1), ub<uint32_t>(2), n[5]", "n[1]", "n[4]"), [], ANY_SIZE)
def scatter(random, target, source, offsets, *_):
    numbers, own, picked = random_offsets(random, target, offsets, can_repeat=False)
    yield numbers
    target[picked] = source[own]


GATHER_MASK = """uint64_t kept;
    GatherMaskParams steps(n[3], n[4], n[5], n[6]);
    if (n[0]) GatherMask(ub<T>(0), ub<T>(1), n[0], n[1], n[2], steps, kept);
    else GatherMask(ub<T>(0), ub<T>(1), ub<uint32_t>(2), n[1], n[2], steps, kept);
    ub<uint64_t>(3).SetValue(0, kept)"""


@call(GATHER_MASK, WORDS, WITH_BYTES)
def gather_mask(random, target, source, pattern, kept, _):
    number, has_count, count = random.choice([0, random.integers(1, 8)]), random.integers(2), random.integers(1, 400)
    block_stride, repeats, repeat_stride, pattern_stride = random.integers([1, 1, 0, 0], [3, 4, 20, 3])
    yield number, has_count, count, block_stride, repeats, repeat_stride, pattern_stride
    lanes = np.arange(count if has_count else REPEAT // source.itemsize)
    elements = source[lane_indices(lanes, repeats, block_stride, repeat_stride, source.itemsize)]
    if number:
        picked = elements[:, np.s_[0::2, 1::2, 0::4, 1::4, 2::4, 3::4, :][number - 1]].ravel()
    else:
        bits = np.unpackbits(pattern.view(np.uint8), bitorder="little").astype(bool)
        picked = elements[bits[np.arange(repeats)[:, None] * pattern_stride * 8 * BLOCK + lanes]]
    target[: len(picked)] = picked
    kept.view(np.uint64)[0] = len(picked)


@call("Interleave(ub<T>(0), ub<T>(1), ub<T>(2), ub<T>(3), n[0])", [], ANY_SIZE)
def interleave(random, low, high, evens, odds, _):
    count = 2 * random.integers(300)
    yield (count,)
    low[:count], high[:count] = np.stack([evens[:count], odds[:count]], axis=1).reshape(2, count)


@call("DeInterleave(ub<T>(0), ub<T>(1), ub<T>(2), ub<T>(3), n[0])", [], ANY_SIZE)
def deinterleave_two(random, evens, odds, low, high, _):
    count = 2 * random.integers(300)
    yield (count,)
    both = np.concatenate([low[:count], high[:count]])
    evens[:count], odds[:count] = both[::2], both[1::2]


@call("DeInterleave(ub<T>(0), ub<T>(1), ub<T>(2), n[0])", [], ANY_SIZE)
def deinterleave_one(random, evens, odds, source, *_):
    half = random.integers(300)
    yield (2 * half,)
    evens[:half], odds[:half] = source[: 2 * half : 2], source[1 : 2 * half : 2]


@call("Transpose(ub<T>(0), ub<T>(n[0]))", ["half"], ["int16_t"])
def transpose_tile(random, *tensors):
    source = random.integers(2)
    yield (source,)
    tensors[0][:256] = tensors[source][:256].reshape(16, 16).T.flatten()


TRANSPOSE_IMAGES = """auto way = n[4] ? TransposeType::TRANSPOSE_NCHW2NHWC : TransposeType::TRANSPOSE_NHWC2NCHW;
    Transpose(ub<T>(0), ub<T>(1), ub<uint8_t>(4), TransposeParamsExt(n[0], n[1], n[2], n[3], way))"""


@call(TRANSPOSE_IMAGES, WITH_BYTES, WITH_BYTES)
def transpose_images(random, target, source, *_):
    n, c, h, w, is_nchw = random.integers([0, 1, 1, 1, 0], [4, 8, 4, 3, 2]) * [1, 1, 1, BLOCK // source.itemsize, 1]
    yield n, c, h, w, is_nchw
    images = source[: n * c * h * w].reshape((n, c, h, w) if is_nchw else (n, h, w, c))
    target[: images.size] = images.transpose((0, 2, 3, 1) if is_nchw else (0, 3, 1, 2)).ravel()


TRANS_DATA = """LocalTensor<T> to[16], from[16];
    uint64_t to_addresses[16], from_addresses[16];
    auto to_table = ub<uint64_t>(4), from_table = to_table[16];
    for (int i = 0; i < 16; ++i) {
        to[i] = ub<T>(0)[i * n[6] * 32 / sizeof(T)];
        from[i] = ub<T>(1)[i * n[7] * 32 / sizeof(T)];
        to_table(i) = to_addresses[i] = to[i].GetPhyAddr();
        from_table(i) = from_addresses[i] = from[i].GetPhyAddr();
    }
    TransDataTo5HDParams steps(n[1], n[2], n[3], n[4], n[5]);
    if (n[0] == 0) TransDataTo5HD(to, from, steps);
    if (n[0] == 1) TransDataTo5HD<T>(to_addresses, from_addresses, steps);
    if (n[0] == 2) TransDataTo5HD<T>(to_table, from_table, steps)"""


@call(TRANS_DATA, WITH_BYTES, WITH_BYTES)
def trans_data_to_5hd(random, target, source, *_):
    form, to_high, from_high, repeats = random.integers([3, 2, 2, 4])
    to_stride, from_stride, to_pitch, from_pitch = random.integers([32, 0, 1, 0], [40, 20, 3, 6])
    yield form, to_high, from_high, repeats, to_stride, from_stride, to_pitch, from_pitch
    if source.itemsize == 1:
        targets, sources = target.reshape(-1, 2, 16)[:, to_high], source.reshape(-1, 2, 16)[:, from_high]
    else:
        targets, sources = (tensor.reshape(-1, BLOCK // tensor.itemsize) for tensor in (target, source))
    for step in [1] if repeats == 1 else range(repeats):
        rows = sources[step * from_stride + from_pitch * np.arange(16)]
        targets[step * to_stride + to_pitch * np.arange(16)] = rows.T.reshape(rows.shape)


def records_in(tensor):
    return tensor.view(np.dtype({"names": ["score", "index"], "formats": [tensor.dtype, "u4"], "offsets": [0, 4]}))


@call("Sort32(ub<T>(0), ub<T>(1), ub<uint32_t>(2), n[0])", WORDS, WORDS)
def sort32(random, target, scores, indices, *_):
    groups = random.integers(6)
    scores[:] = random.integers(-12, 12, len(scores)) / 4
    yield (groups,)
    order = (np.argsort(-scores.reshape(-1, 32), kind="stable")[:groups] + 32 * np.arange(groups)[:, None]).ravel()
    target.view(np.uint64)[: len(order)] = 0
    records = records_in(target)[: len(order)]
    records["score"], records["index"] = scores[order], indices.view(np.uint32)[order]


MERGE = """uint16_t lengths[4] = {n[3], n[4], n[5], n[6]};
    auto at = [&](int records) { return ub<T>(1)[records * 8 / sizeof(T)]; };
    MrgSort(ub<T>(0), {at(0), at(n[3]), at(n[3] + n[4]), at(n[3] + n[4] + n[5])}, {lengths, n[0], n[1], n[2]});
    auto taken = ub<uint16_t>(2);
    if (n[0]) GetMrgSortResult(taken(0), taken(1), taken(2), taken(3))"""


@call(MERGE, WORDS, WORDS)
def mrg_sort(random, target, source, taken, *_):
    stops, lists, repeats, lengths = random.integers(2), random.integers(2, 5), 1, random.integers(1, 60, 4)
    if not stops and lists == 4:
        repeats, lengths = 3, lengths[[0] * 4]
    runs = [-np.sort(random.integers(-30, 30, length)) for length in np.tile(lengths, repeats)]
    records_in(source)["score"][: repeats * sum(lengths)] = np.concatenate(runs)
    yield stops, 2**lists - 1, repeats, *lengths
    total = sum(lengths[:lists])
    for start in range(0, repeats * total, total):
        order = np.argsort(-records_in(source)["score"][start : start + total], kind="stable")
        ends = np.cumsum(lengths[:lists])
        if stops:
            order = order[: np.flatnonzero(np.isin(order, ends - 1))[0] + 1]
            taken.view(np.uint16)[:4] = np.bincount(np.searchsorted(ends, order, side="right"), minlength=4)
        target.view(np.uint64)[start : start + len(order)] = source.view(np.uint64)[start + order]


@pytest.mark.parametrize(("arch", "name", "kind"), MODELS.cases)
def test_it_agrees_with_numpy(arch, name, kind):
    MODELS.check(arch, name, kind)
