import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asc_dump import simt
from asc_dump.simt import (
    Device,
    Dim3,
    LaunchError,
    asc_syncthreads,
    asc_vf_call,
    blockDim,
    blockIdx,
    gridDim,
    kernel,
    laneid,
    printf,
    shared,
    threadIdx,
)
from tests.sim.launching import findings, outcome


def each_thread(function, threads=32):
    """What `function` returns in each thread of one block."""
    results = [None] * threads

    def body():
        results[threadIdx.x] = function(threadIdx.x)

    asc_vf_call(body, Dim3(threads))
    return results


def test_threads_run_x_first_and_in_order():
    seen = []
    kernel(lambda: seen.append((*blockIdx, *threadIdx, laneid())))[(1, 2), Dim3(2, 1, 2)]()
    assert seen == [(0, y, 0, x, 0, z, 2 * z + x) for y in range(2) for z in range(2) for x in range(2)]
    assert (tuple(gridDim), tuple(blockDim), simt.dim3(3)) == ((1, 2, 1), (2, 1, 2), (3, 1, 1))


def test_lanes_restart_with_each_warp():
    assert each_thread(lambda _: (laneid(), simt.warpSize), 40) == [(lane, 32) for lane in (*range(32), *range(8))]


def test_a_seed_shuffles_repeatably():
    @kernel
    def chatter():
        for phase in range(2):
            printf("%d %d %d\n", blockIdx.x, phase, threadIdx.x)
            asc_syncthreads()

    def order(seed):
        with Device(seed=seed):
            return chatter[4, 8]().text.splitlines()

    assert order(None) == sorted(order(1)) != order(1) == order(1) != order(2)
    assert [line[2] for line in order(1)] == list("0" * 8 + "1" * 8) * 4


@pytest.mark.parametrize(
    ("bound", "grid", "block", "cause"),
    [
        (1024, 1, 1025, "launch bound of 1024"),
        (2048, 1, (64, 33), "limit of 2048"),
        (4096, 1, 1, "limit of 2048"),
        (1024, (256, 256), 1, "limit of 65535"),
        (1024, 0, 1, "at least 1"),
        (1024, 1.5, 1, "integer"),
        (1024, (1, 1, 1, 1), 1, "three"),
    ],
)
def test_launches_beyond_the_limits_are_refused(bound, grid, block, cause):
    with pytest.raises(LaunchError, match=cause):
        kernel(launch_bound=bound)(lambda: None)[grid, block]()


def test_device_functions_need_a_kernel():
    with pytest.raises(LaunchError, match="inside a kernel"):
        printf("x")


def test_shared_memory_belongs_to_a_block_and_has_a_limit():
    @kernel(launch_bound=2048)
    def count(out, size):
        a, b = shared(1, np.int32), shared((size,), simt.uint8)
        if threadIdx.x == 0:
            a[0], b[0] = blockIdx.x, 7
        asc_syncthreads()
        simt.asc_atomic_add(out, blockIdx.x, a[0] + b[0])

    out = np.zeros(2, np.int32)
    count[2, 2048](out, 216 * 1024 - 4)
    assert out.tolist() == [7 * 2048, 8 * 2048]
    with pytest.raises(simt.KernelFailure, match="216 KB"):
        count[1, 1](out, 216 * 1024)


def test_lane_masks():
    masks = simt.lanemask_eq, simt.lanemask_lt, simt.lanemask_le, simt.lanemask_gt, simt.lanemask_ge
    found = each_thread(lambda _: [mask() for mask in masks], 35)
    assert found[0] == [1, 0, 1, 0xFFFFFFFE, 0xFFFFFFFF]
    assert found[31] == [0x80000000, 0x7FFFFFFF, 0xFFFFFFFF, 0, 0x80000000]
    assert found[34] == found[2] == [4, 3, 7, 0xFFFFFFF8, 0xFFFFFFFC]


@pytest.mark.parametrize(
    ("x", "expected"),
    [
        (0, (0, 0, 32, 0)),
        (1, (1, 1, 31, 0x80000000)),
        (0x28, (2, 4, 26, 0x14000000)),
        (-1, (32, 1, 0, 0xFFFFFFFF)),
        (~0xFFFFFFF0, (4, 1, 28, 0xF0000000)),
        (np.int8(-2), (31, 2, 0, 0x7FFFFFFF)),
        (np.uint64(1), (1, 1, 63, 1 << 63)),
        (np.int64(-1), (64, 1, 0, 2**64 - 1)),
        (1 << 40, (1, 41, 23, 1 << 23)),
    ],
)
def test_bit_functions(x, expected):
    assert (simt.popc(x), simt.ffs(x), simt.clz(x), simt.brev(x)) == expected


def test_votes():
    def votes(t):
        return simt.asc_activemask(), simt.asc_ballot(t % 2), simt.asc_all(t < 32), simt.asc_any(t == 39)

    assert each_thread(votes, 40) == [(2**32 - 1, 0xAAAAAAAA, 1, 0)] * 32 + [(0xFF, 0xAA, 0, 1)] * 8


@pytest.mark.parametrize(
    ("shuffle", "argument", "width", "expected"),
    [
        (simt.asc_shfl, 35, 32, [3] * 8),
        (simt.asc_shfl, 5, 4, [1, 1, 1, 1, 5, 5, 5, 5]),
        (simt.asc_shfl_up, 1, 4, [0, 0, 1, 2, 4, 4, 5, 6]),
        (simt.asc_shfl_down, 3, 4, [3, 1, 2, 3, 7, 5, 6, 7]),
        (simt.asc_shfl_xor, 1, 32, [1, 0, 3, 2, 5, 4, 7, 6]),
        (simt.asc_shfl_xor, 4, 4, [0, 1, 2, 3, 0, 1, 2, 3]),
    ],
)
def test_shuffles(shuffle, argument, width, expected):
    assert each_thread(lambda t: shuffle(t, argument, width))[:8] == expected


def test_an_inactive_source_gives_garbage():
    assert each_thread(lambda t: simt.asc_shfl_down(t, 1), 2) == [1, 0x4D4D4D4D]
    assert np.isnan(each_thread(lambda t: simt.asc_shfl(np.float32(t), 9), 2)).all()


def test_reductions_add_in_tree_order():
    values = np.float32([1e8, 1, -1e8, 1])
    assert each_thread(lambda t: simt.asc_reduce_add(values[t]), 4) == [0] * 4  # in sequence it would be 1
    assert each_thread(lambda t: (simt.asc_reduce_min(t), simt.asc_reduce_max(t)), 34)[31:33] == [(0, 31), (32, 33)]


def test_reductions_count_booleans_and_pass_over_nan():
    assert each_thread(lambda t: simt.asc_reduce_add(np.int32(t) < 16)) == [16] * 32
    assert each_thread(lambda t: simt.asc_reduce_max(t or float("nan")), 3) == [2] * 3


def count_active():
    return simt.asc_reduce_add(1)


def test_diverged_lanes_meet_again():
    def branches(t):
        if t < 8:  # noqa: SIM108
            inside = count_active()
        else:
            inside = count_active() * 100
        return inside, count_active()

    def one_sided(t):
        inside = count_active() if t < 5 else None
        return inside, count_active()

    def skipped_iterations(t):
        counts = []
        for turn in range(3):
            if t % 3 != turn:
                continue
            counts.append(count_active())
        return counts

    def inner_loop_last(t):
        counts, turn = [], 0
        while True:
            counts.append(count_active())
            for _ in range(t % 2):
                counts.append(count_active())
            if (turn := turn + 1) == 2:
                return counts

    def uneven_loop(t):
        counts = []
        for _ in range(t % 3):
            counts.append(count_active())
        return counts, count_active()

    def branch_late_in_a_loop(t):
        counts = []
        for _ in range(3):
            counts.append(count_active())
            if t % 2:
                counts.append(count_active())
        return counts

    assert each_thread(branches)[7:9] == [(8, 32), (2400, 32)]
    assert each_thread(skipped_iterations)[:3] == [[11], [11], [10]]
    assert each_thread(inner_loop_last)[:2] == [[32, 32], [32, 16, 32, 16]]
    assert each_thread(one_sided)[4:6] == [(5, 32), (None, 32)]
    assert each_thread(uneven_loop, 6)[:3] == [([], 6), ([4], 6), ([4, 2], 6)]
    assert each_thread(branch_late_in_a_loop)[:2] == [[32] * 3, [32, 16] * 3]


@pytest.mark.parametrize("checks", [True, False])
@pytest.mark.parametrize(
    ("name", "old", "operands", "new"),
    [
        ("add", 2**32 - 1, [3], 2),
        ("add", 5, [-1], 4),
        ("sub", 1, [2], 2**32 - 1),
        ("exch", 1, [9], 9),
        ("max", 4, [9], 9),
        ("min", 4, [9], 4),
        ("inc", 4, [9], 5),
        ("inc", 9, [9], 0),
        ("dec", 4, [9], 3),
        ("dec", 0, [9], 9),
        ("dec", 10, [9], 9),
        ("cas", 4, [4, 7], 7),
        ("cas", 4, [5, 7], 4),
        ("and", 6, [3], 2),
        ("or", 6, [3], 7),
        ("xor", 6, [3], 5),
    ],
)
def test_atomics(name, old, operands, new, checks):
    cell, returned, atomic = np.full((1, 2), old, np.uint32), [], getattr(simt, f"asc_atomic_{name}")
    with Device(checks=checks):
        asc_vf_call(lambda array: returned.append(atomic(array, (0, 1), *operands)), 1, cell)
    assert (returned, cell.tolist()) == ([old], [[old, new]])


@pytest.mark.parametrize("checks", [True, False])
@pytest.mark.parametrize(
    ("name", "lacking", "present", "in_shared"),
    [
        ("add", "float64", "float16", False),
        ("add", "int8", "int64", False),
        ("sub", "float16", "float32", False),
        ("inc", "int32", "uint32", False),
        ("or", "uint16", "uint64", False),
        ("max", "int64", "int32", True),
    ],
)
def test_an_atomic_that_the_device_lacks_runs_and_is_a_finding(name, lacking, present, in_shared, checks):
    def body(out):
        cells = shared((1, 1), out.dtype)[0] if in_shared else out
        cells[0] = 0
        getattr(simt, f"asc_atomic_{name}")(cells, 0, 1)
        out[0] = abs(cells[0])

    (finding,) = outcome(body, out := np.zeros(1, lacking), threads=1, checks=checks).findings
    assert findings(body, np.zeros(1, present), threads=1, checks=checks) == []
    assert (finding.code, finding.line, out[0]) == ("unsupported", body.__code__.co_firstlineno + 3, 1)
    assert f"asc_atomic_{name} on {lacking}{' in shared memory' * in_shared}:" in finding.message


def add_one(x):
    return simt.asc_atomic_add(x, 0, 1)


def dropped_by_the_caller(x):
    for _ in range(2):
        add_one(x)
    _ = simt.asc_atomic_max(x, 0, 1)
    threadIdx.x < 9 and simt.asc_atomic_min(x, 0, 9)


def kept_in_a_variable(x):
    old = simt.asc_atomic_max(x, 0, 1)
    simt.printf("%f", old)


@pytest.mark.parametrize(
    ("body", "is_used"),
    [
        (add_one, False),
        (lambda x: simt.asc_atomic_add(x, 0, 1), False),
        (dropped_by_the_caller, False),
        (kept_in_a_variable, True),
        (lambda x: simt.printf("%f", simt.asc_atomic_min(x, 0, 1)), True),
        (lambda x: 1 if add_one(x) else 2, True),
    ],
)
def test_the_result_of_a_half_atomic_must_not_be_used(body, is_used):
    for dtype in (simt.half, simt.bfloat16):
        assert findings(body, np.zeros(1, dtype)) == ["unsupported"] * is_used
    assert findings(body, np.zeros(1, np.float32)) == []


def test_a_shuffle_from_an_inactive_lane_is_a_warning():
    (warning,) = outcome(lambda: simt.asc_shfl_down(1, 2), threads=6).warnings
    assert (warning.code, warning.thread, warning.file) == ("uninitialized", (4, 0, 0), __file__)
    assert "asc_shfl_down reads a lane that is not active: block 0 thread 4 asks for lane 6" in warning.message
    assert outcome(lambda: simt.asc_shfl_down(1, 2), threads=32).warnings == []


def test_asc_vf_call_has_no_grid_of_several_dimensions():
    with pytest.raises(simt.KernelFailure) as failure:
        asc_vf_call(lambda: None, (2, 2), blocks=(2, 2))
    assert [(finding.code, finding.file) for finding in failure.value.findings] == [("unsupported", __file__)]
    assert asc_vf_call(lambda: None, (2, 2), blocks=Dim3(4)).findings == []
    assert kernel(lambda: None)[(2, 2), 1]().findings == []


@pytest.mark.parametrize("bits", [32, 64])
@given(data=st.data())
def test_division_by_magic_number(bits, data):
    n, d = data.draw(st.integers(0, 2 ** (bits - 1) - 1)), data.draw(st.integers(1, 2 ** (bits - 1) - 1))
    assert simt.uint_div(n, *simt.uint_div_magic(d, bits), bits) == n // d


def test_division_outside_its_range():
    assert simt.uint_div_magic(7) == (0x24924925, 3)
    assert simt.uint_div(2**32 - 1, 0x24924925, 3) != (2**32 - 1) // 7
    with pytest.raises(ValueError, match="divisor"):
        simt.uint_div_magic(0)


def test_casts_wrap_and_round_as_in_c():
    integers = [simt.int8(200), simt.uint8(-1), simt.int16(2**15), simt.uint16(2**16 + 1), simt.int32(-2.9)]
    assert integers == [-56, 255, -(2**15), 1, -2]
    assert [simt.uint32(np.int8(-1)), simt.int64(2**63), simt.uint64(-1)] == [2**32 - 1, -(2**63), 2**64 - 1]
    assert [simt.half(2049), simt.half(1e6), simt.bfloat16(257), simt.float32(2**24 + 1)] == [2048, np.inf, 256, 2**24]
    assert np.zeros(1, simt.bfloat16).dtype == ml_dtypes.bfloat16
    assert simt.uint8(np.array([256, 257])).tolist() == [0, 1]
    assert each_thread(lambda _: simt.int32(2**31 - 1) + simt.int32(1), 1) == [-(2**31)]


def test_checked_arrays_behave_like_numpy():
    def body(x, pair):
        x[1, 1:3] += np.int32(10)
        x.T[0].fill(-1)
        x.reshape(-1)[np.int64(5)] *= 2
        x[[0, 2], [3, 3]] = pair[0][:2]
        x.flat[1] = x[x > 10].size
        x.T.flat[2] = x.item(5) + x.item((1, 1)) + np.zeros_like(x).size
        np.ravel(x)[2] += 1
        np.split(x, 3)[1][0, 0] += 1
        np.copyto(pair[0][:1], 5)
        np.cumsum(pair[0], out=x[2, 1:])
        x[0].sort()
        pair[1][...] = [
            len(x),
            x.shape[1],
            np.sum(x[1]),
            x[:-1].max(),
            sum(x[2]),
            np.dot(x[0], x[1]),
            x.view("u4")[0, 2],
        ]

    results = []
    for checks in (True, False):
        x, out = np.arange(12, dtype=np.int32).reshape(3, 4), np.zeros(7)
        with Device(checks=checks):
            asc_vf_call(body, 1, x, (np.int32([7, 8, 9]), out))
        results.append((x.tolist(), out.tolist()))
    assert results[0] == results[1]
