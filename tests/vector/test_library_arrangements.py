"""The library's functions that make, choose and order elements, against numpy and published values."""

import numpy as np
import pytest

from tests.cpp.compilers import needs_compiler
from tests.vector.harness import TYPES, Lines, Trial, random_tensor

pytestmark = needs_compiler


def line(call, kind="float"):
    tensors = "auto d = ub<T>(0), a = ub<T>(1); auto i = ub<uint32_t>(2), j = ub<uint32_t>(3); auto s = ub<uint8_t>(4);"
    return f"using T = {kind}; {tensors} {call}"


def broadcast(axis, kind="float"):
    return line(f"uint32_t to[] = {{n[0], n[1]}}, of[] = {{n[2], n[3]}}; BroadCast<T, 2, {axis}>(d, a, to, of)", kind)


def any_rank(kind):
    shapes = "uint32_t to[] = {n[0], n[1], n[2]}, of[] = {n[3], n[4], n[5]}; BroadcastTiling t;"
    return line(f"{shapes} GetBroadcastTilingInfo<T>(3, to, of, false, t); Broadcast<T>(d, a, to, of, &t)", kind)


def arange(kind):
    return line("Arange(d, T(int(n[1])), T(int(n[2])), n[0])", kind)


def sort(kind):
    steps = "Concat(scores, a, work, n[0]); Sort<T, true>(d, scores, i, work, n[0]); Extract(a, j, d, n[0])"
    return line(f"LocalTensor<T> scores, work = ub<T>(4); {steps}", kind)


def sort_values(kind):
    config = "static constexpr SortConfig down{SortType::RADIX_SORT, true};"
    return line(f"{config} n[1] ? Sort<T, uint32_t, false, down>(d, j, a, i, s, n[0]) : Sort(d, j, a, n[0])", kind)


def top(kind, mode="NORMAL", has_finished="false"):
    arguments = "d, ub<int32_t>(3), a, {}, ub<bool>(2), s, n[3], {}, {n[0], n[1], n[2]}, n[4]"
    return line(f"TopK<T, false, {has_finished}, false, TopKMode::TOPK_{mode}>({arguments})", kind)


def select(kind, mask, sources):
    return line(f"SelectWithBytesMask(d, {sources}, ub<{mask}>(2), s, {{n[0], n[1], n[2]}})", kind)


def philox(kind):
    return line("PhiloxRandom<10>(d, {n[4], n[5]}, {n[0], n[1], n[2], n[3]}, {n[6], n[7], n[8]})", kind)


FLOATS, BROADCAST_TYPES, ARANGE_TYPES = ["half", "float"], ["uint8_t", "half", "int32_t"], ["half", "float", "int16_t"]
SELECTS = [("half", "bool", "a, 3"), ("float", "uint32_t", "3, a")]
SORTED_TYPES = ["int8_t", "bfloat16_t", "float", "int64_t", "uint64_t"]
WHERE, FILL = line("Where(d, a, -5, ub<bool>(2), n[0])", "int64_t"), line("Fill(gm(T()), n[0], 2)")
LATER = "PipeBarrier<PIPE_ALL>(); d(0) = d(n[0]) > 0"
FAULTS = {
    "lone element": line("uint32_t to[] = {64}, of[] = {1}; DataCopy(a, gm(T()), 8); Broadcast<T, 1, 0>(d, a, to, of)"),
    "copy of Arange": line("Arange(d, 0, 1, n[0]); DataCopy(gm(T()), d, 16)"),
    "mask of Arange": line("Arange(a, 0, 1, 16); Duplicate<T, false>(d, 1, 0, 1, 1, 8)"),
    "undefined key": line(
        f"Tanh(d, d, a[32].ReinterpretCast<uint8_t>(), 8); Sort<T, true>(d, a, i, ub<T>(4), n[1]); {LATER}"
    ),
    "undefined choice": line(
        f"Tanh(d, d, ub<uint8_t>(1), 16); i(1) = 1; Select(d, a, 0, i, s, {{1, 16, 16}}); {LATER}"
    ),
}
SHARED = [
    *(broadcast(axis, kind) for axis in (0, 1) for kind in BROADCAST_TYPES),
    *map(arange, ARANGE_TYPES),
    *map(sort, FLOATS),
    *(top(kind, mode) for kind in FLOATS for mode in ["NORMAL", "NSMALL"]),
    *(select(*case) for case in SELECTS),
    *(philox(kind) for kind in ["uint32_t", "float"]),
    FILL,
]
LINES = {
    "910b": Lines([*SHARED, *FAULTS.values(), top("float", has_finished="true")], "910b"),
    "950": Lines([*SHARED, any_rank("int8_t"), any_rank("int64_t"), *map(sort_values, SORTED_TYPES), WHERE]),
}
on_each_chip = pytest.mark.parametrize("arch", LINES)


def run(arch, text, numbers, *sources):
    """The tensors afterwards, as bytes. The sources are those from `a` on."""
    return LINES[arch].run(text, [Trial([np.zeros(0), *sources], numbers)])[0]


def assert_starts_with(tensor, expected):
    assert tensor[: expected.nbytes].tobytes() == expected.tobytes()


def sample(kind):
    return random_tensor(np.random.default_rng(list(map(ord, kind))), TYPES[kind])


@on_each_chip
@pytest.mark.parametrize("kind", BROADCAST_TYPES)
@pytest.mark.parametrize(("axis", "shape"), [(0, (1, 32)), (1, (11, 1)), (1, (1, 1)), (0, (11, 32))])
def test_broadcast(arch, kind, axis, shape):
    source = sample(kind)[: np.prod(shape)].reshape(shape)
    expected = np.broadcast_to(source, (11, 32 if axis == 0 else 13))
    after = run(arch, broadcast(axis, kind), [*expected.shape, *shape], source)
    assert_starts_with(after[0], expected)
    assert not after[0][expected.nbytes :].any()


@pytest.mark.parametrize("kind", ["int8_t", "int64_t"])
@pytest.mark.parametrize("shape", [(3, 1, 7), (1, 5, 1), (1, 1, 7), (3, 5, 1)])
def test_broadcast_of_any_rank(kind, shape):
    source = sample(kind)[: np.prod(shape)].reshape(shape)
    assert_starts_with(run("950", any_rank(kind), [3, 5, 7, *shape], source)[0], np.broadcast_to(source, (3, 5, 7)))


@on_each_chip
@pytest.mark.parametrize("kind", ARANGE_TYPES)
@pytest.mark.parametrize("count", [3, 37, 300])
def test_arange(arch, kind, count):
    after = run(arch, arange(kind), [count, -7, 3])
    assert_starts_with(after[0], (np.arange(count) * 3 - 7).astype(TYPES[kind]))
    size = count * TYPES[kind].itemsize
    assert not after[0][size + (-size % 32 if arch == "910b" and size > 32 else 0) :].any()


@on_each_chip
def test_fill(arch):
    assert list(run(arch, FILL, [5])[4].view("f4")[:6]) == [2, 2, 2, 2, 2, 0]


@on_each_chip
@pytest.mark.parametrize(("kind", "mask", "sources"), SELECTS)
def test_select_by_bytes(arch, kind, mask, sources):
    source = sample(kind)[:48].reshape(3, 16)
    flags = np.random.default_rng(0).integers(0, 2, (3, 32)).astype(TYPES.get(mask, bool))
    expected = np.where((flags[:, :16] == 0) == sources.startswith("a"), source, 3).astype(source.dtype)
    assert_starts_with(run(arch, select(kind, mask, sources), [3, 16, 32], source, flags)[0], expected)


def test_where():
    source, flags = sample("int64_t")[:99], np.random.default_rng(0).random(99) < 0.5
    assert_starts_with(run("950", WHERE, [99], source, flags)[0], np.where(flags, source, -5))


# The known answers of Random123, the reference implementation: the counter, the key and the result.
@pytest.mark.parametrize(
    "words",
    [
        "0 0 0 0  0 0  6627e8d5 e169c58d bc57ac4c 9b00dbd8",
        "ffffffff ffffffff ffffffff ffffffff  ffffffff ffffffff  408f276d 41c83b0e a20bc7c6 6d5451fd",
        "243f6a88 85a308d3 13198a2e 03707344  a4093822 299f31d0  d16cfe09 94fdcceb 5001e420 24126ea1",
    ],
)
def test_philox(words):
    seed, expected = np.split(np.array([int(word, 16) for word in words.split()], "u4"), [6])
    assert_starts_with(run("950", philox("uint32_t"), [*seed, 4, 1, 4])[0], expected)
    assert_starts_with(run("950", philox("float"), [*seed, 4, 1, 4])[0], (expected % 2**23 / 2**23).astype("f4"))


def test_philox_skips_numbers_between_rows_and_carries_its_counter():
    seed = [2**32 - 3, 0, 0, 0, 1, 2]
    stream = run("950", philox("uint32_t"), [*seed, 60, 1, 60])[0].view("u4")[:60]
    assert_starts_with(run("950", philox("uint32_t"), [*seed, 20, 3, 8])[0], stream.reshape(3, 20)[:, :8])
    assert_starts_with(run("950", philox("uint32_t"), [0, 1, 0, 0, 1, 2, 4, 1, 4])[0], stream[12:16])


def with_ties(kind, shape):
    return np.random.default_rng(1).choice(sample(kind)[:50], shape)


@on_each_chip
@pytest.mark.parametrize("kind", FLOATS)
@pytest.mark.parametrize("groups", [1, 6, 17])
def test_sort_is_stable(arch, kind, groups):
    scores, indices = with_ties(kind, 32 * groups), sample("uint32_t")[: 32 * groups]
    after, order = run(arch, sort(kind), [groups], scores, indices), np.argsort(-scores, kind="stable")
    assert_starts_with(after[1], scores[order])
    assert_starts_with(after[3], indices[order])


@pytest.mark.parametrize("kind", SORTED_TYPES)
def test_sort_of_plain_values(kind):
    values, indices = with_ties(kind, 333), sample("uint32_t")[:333]
    keys = values.tolist() if values.dtype.kind in "iu" else values.astype(float).tolist()
    for is_descending in False, True:
        order = np.array(sorted(range(333), key=keys.__getitem__, reverse=is_descending), "u4")
        after = run("950", sort_values(kind), [333, is_descending], values, indices)
        assert_starts_with(after[0], values[order])
        assert_starts_with(after[3], indices[order] if is_descending else order)


@on_each_chip
@pytest.mark.parametrize("kind", FLOATS)
@pytest.mark.parametrize(("mode", "pitch"), [("NORMAL", 96), ("NSMALL", 32)])
@pytest.mark.parametrize("is_largest", [False, True])
def test_top_k(arch, kind, mode, pitch, is_largest):
    source = with_ties(kind, (4, pitch))
    source[2, 9] = np.nan
    after = run(arch, top(kind, mode), [4, pitch, pitch - 3, 5, is_largest], source)
    keys = np.where(np.isnan(source), -np.inf, -source if is_largest else source)[:, :-3]
    order = np.argsort(keys, kind="stable")[:, :5]
    for tensor, expected in [(after[0], np.take_along_axis(source, order, 1)), (after[3], order.astype("i4"))]:
        width = 5 if mode == "NSMALL" else 32 // expected.itemsize
        np.testing.assert_array_equal(tensor.view(expected.dtype)[: 4 * width].reshape(4, -1)[:, :5], expected)


def test_a_finished_row_gets_no_real_indices():
    after = run(
        "910b", top("float", has_finished="true"), [2, 32, 30, 2, 1], np.zeros(64, "f4"), np.array([False, True])
    )
    assert after[3].view("i4")[[0, 1, 8, 9]].tolist() == [0, 1, 30, 30]


def test_the_910bs_arange_leaves_a_mask_of_one_block():
    assert run("910b", FAULTS["mask of Arange"], [])[0].view("f4").sum() == 8


@pytest.mark.parametrize(
    ("text", "numbers", "finding"),
    [
        (FAULTS["lone element"], [], None),
        (FAULTS["copy of Arange"], [8], None),
        (FAULTS["copy of Arange"], [9], "race"),
        (FAULTS["undefined key"], [0, 1], None),
        (FAULTS["undefined key"], [0, 2], "uninitialized"),
        (FAULTS["undefined choice"], [1], None),
        (FAULTS["undefined choice"], [2], "uninitialized"),
        (broadcast(0, "half"), [4, 20, 1, 20], "misuse: the length of a row must be a multiple of 16"),
        (broadcast(1, "half"), [4, 16, 1, 16], "misuse: the source's length along `axis` must be"),
        (philox("float"), [], "unsupported: PhiloxRandom takes no float32 tensors"),
        (top("half"), [1, 32, 20, 21, 1], "misuse: k must be from 1 to 20"),
    ],
)
def test_findings(text, numbers, finding):
    found = LINES["910b"].findings(text, *numbers)
    assert found[0].startswith(finding) if finding else found == []
