"""Kernels in the shapes that people write them: helpers, wrappers, views and handovers."""

import copy
import tracemalloc

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from asc_dump.simt import (
    KernelFailure,
    asc_atomic_add,
    asc_atomic_cas,
    asc_atomic_exch,
    asc_ballot,
    asc_shfl_xor,
    asc_syncthreads,
    asc_threadfence,
    asc_vf_call,
    blockIdx,
    gridDim,
    printf,
    shared,
    threadIdx,
)
from tests.sim.launching import findings


@pytest.mark.parametrize(("fault", "expected"), [(None, []), ("one fences", ["race"]), ("late write", ["race"])])
def test_one_thread_signals_for_a_block_that_has_fenced(fault, expected):
    def body(partials, tickets, total):
        is_last = shared(1, np.int32)
        partials[blockIdx.x, threadIdx.x] = 1
        if fault != "one fences" or threadIdx.x == 0:
            asc_threadfence()
        if fault == "late write":
            partials[blockIdx.x, threadIdx.x] = 2
        asc_syncthreads()
        if threadIdx.x == 0:
            is_last[0] = asc_atomic_add(tickets, 0, 1) == gridDim.x - 1
        asc_syncthreads()
        if is_last[0] and threadIdx.x == 3:
            total[0] = partials.sum()

    assert (
        findings(body, np.zeros((3, 4), np.int32), np.zeros(1, np.int32), np.zeros(1, np.int32), blocks=3) == expected
    )


def test_a_lock_that_one_thread_holds_for_its_block():
    def body(lock, sums):
        while threadIdx.x == 0 and asc_atomic_cas(lock, 0, 0, 1):
            pass
        asc_syncthreads()
        if threadIdx.x:
            sums[threadIdx.x] += 1
            asc_threadfence()
        asc_syncthreads()
        if threadIdx.x == 0:
            asc_atomic_exch(lock, 0, 0)

    sums = np.zeros(4, np.int32)
    assert (findings(body, np.zeros(1, np.int32), sums, blocks=3), sums.tolist()) == ([], [0, 3, 3, 3])


@pytest.mark.parametrize(("unfenced_block", "expected"), [(None, []), (0, ["race"]), (2, ["race"])])
def test_handovers_past_the_exact_ones_still_need_a_fence(monkeypatch, unfenced_block, expected):
    monkeypatch.setattr("asc_dump.sim.python.memory.ordering.EXACT_HANDOVERS", 1)

    def body(partials, tickets):
        partials[blockIdx.x] = 1
        if blockIdx.x != unfenced_block:
            asc_threadfence()
        if asc_atomic_add(tickets, 0, 1) == gridDim.x - 1:
            partials.sum()

    assert findings(body, np.zeros(5, np.int32), np.zeros(1, np.int32), threads=1, blocks=5) == expected


def test_a_fenced_histogram_takes_no_memory_for_each_access(monkeypatch):
    monkeypatch.setattr("asc_dump.sim.python.memory.ordering.EXACT_HANDOVERS", 64)

    def body(bins):
        asc_threadfence()
        asc_atomic_add(bins, threadIdx.x, 1)

    def peak(blocks):
        tracemalloc.start()
        assert findings(body, np.zeros(64, np.int32), threads=64, blocks=blocks) == []
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(1)  # compiles the kernel
    assert peak(200) - peak(100) < 32 * 64 * 100


def test_a_blocks_shared_memory_is_freed_with_it():
    def body():
        counts = shared(1000, np.int32)
        asc_threadfence()
        asc_atomic_exch(counts, 0, 1)

    tracemalloc.start()
    assert findings(body, threads=1, blocks=500) == []
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert most < 10 << 20  # each block's checks take 72 kB


def test_other_warps_finish_after_a_failed_assert():
    def body():
        assert threadIdx.x != 0
        mask = asc_ballot(True)
        if threadIdx.x % 32 == 1:
            printf("%x\n", mask)
        while asc_ballot(True):
            pass

    with pytest.raises(KernelFailure) as failure:
        asc_vf_call(body, 34)
    assert [record.text for record in failure.value.records if record.kind == "printf"] == ["3\n"]


@pytest.mark.parametrize("make", [np.array, list])
def test_a_shuffle_passes_a_copy(make):
    def body(out):
        own = make([threadIdx.x, 10])
        other = asc_shfl_xor(own, 1)
        own[0] = -1
        out[threadIdx.x] = other[0]

    out = np.zeros(4, np.int32)
    asc_vf_call(body, 4, out)
    assert out.tolist() == [1, 0, 3, 2]


@pytest.mark.parametrize(
    ("use", "is_outside"),
    [
        (lambda x: sum(value for value in x[0, 2:6]), True),
        (lambda x: list(zip(range(2), x[0, 2:6])), False),
        (lambda x: x[0, 2:6].reshape(-1, 2).sum(), True),
        (lambda x: x[0, 2:6].reshape(-1, 2)[0].sum(), False),
        (lambda x: x[:2, 2:6][0].sum(), True),
        (lambda x: x[2:6, :2][0].sum(), False),
        (lambda x: x[2:6, :2].T.sum(), True),
        (lambda x: x[2:6, :2].T[0, 2], True),
        (lambda x: x[:2, 2:6].T[0].sum(), False),
        (lambda x: x[0, 2:6].reshape(2, 1)[0].sum(), False),
        (lambda x: list(x[0, 2:6].reshape(-1)), True),
        (lambda x: list(x[0, 2:6].flat), True),
        (lambda x: list(x[2:6, :2].flat), True),
        (lambda x: list(x[2:4, :2].flat), False),
        (lambda x: list(zip(range(4), x[2:6, :2].flat)), False),
        (lambda x: x[:2, 2:6][..., :2].sum(), False),
        (lambda x: x[:2, 2:6][None, ..., 1:].sum(), True),
    ],
)
def test_an_overhang_is_found_only_where_it_is_used(use, is_outside):
    assert findings(use, np.zeros((4, 4)), threads=1) == ["out-of-bounds"] * is_outside


def test_structures_by_attribute_and_unpacked():
    def body(points):
        points[threadIdx.x].x += 1
        x, y = points[threadIdx.x]
        scratch = shared(4, [("sum", "i4")])
        scratch[threadIdx.x]["sum"] = x + y
        points[threadIdx.x].y = copy.copy(scratch[threadIdx.x])["sum"]

    points = np.rec.array([(n, 10) for n in range(4)], [("x", "i4"), ("y", "i4")])
    assert (findings(body, points), points.tolist()) == ([], [(n + 1, n + 11) for n in range(4)])


def test_windows_and_buffers_share_their_memorys_checks():
    def body(source, target):
        target[threadIdx.x] = source[(threadIdx.x + 1) % 4].sum() + 1

    values, memory = np.zeros(6, np.int32), bytearray(32)
    assert findings(body, sliding_window_view(values, 2), values) == ["race"]
    assert findings(body, np.frombuffer(memory, np.int32, 4), np.frombuffer(memory, np.int32)) == ["race"]


def test_a_bool_is_no_index():
    assert findings(lambda counts: counts[threadIdx.x > 1], np.zeros(2)) == ["exception"]
