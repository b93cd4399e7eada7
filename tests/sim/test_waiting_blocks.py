"""Blocks that wait for each other, and waits that never end."""

import numpy as np
import pytest

from asc_dump.simt import (
    asc_any,
    asc_atomic_add,
    asc_syncthreads,
    asc_threadfence,
    asc_threadfence_block,
    blockIdx,
    gridDim,
    printf,
    shared,
    threadIdx,
    timestamp,
    volatile,
)
from tests.sim.launching import findings, outcome


def grid_barrier(arrivals, goal, fence=asc_threadfence):
    fence()
    asc_syncthreads()
    if threadIdx.x == 0:
        asc_atomic_add(arrivals, 0, 1)
        while volatile(arrivals)[0] < goal:
            pass
    asc_syncthreads()


def rotate(x, arrivals, rounds, fence=asc_threadfence):
    for done in range(rounds):
        value = x[(blockIdx.x + 1) % gridDim.x, threadIdx.x]
        grid_barrier(arrivals, (2 * done + 1) * gridDim.x, fence)
        x[blockIdx.x, threadIdx.x] = value
        grid_barrier(arrivals, (2 * done + 2) * gridDim.x, fence)
        timestamp(65536)


@pytest.mark.parametrize("seed", [None, 1])
def test_a_barrier_of_the_whole_grid(seed):
    x = np.arange(20).reshape(5, 4)
    result = outcome(rotate, x, np.zeros(1, np.int32), 3, blocks=5, seed=seed, timeout=20)
    assert (result.findings, result.warnings) == ([], [])
    assert x.tolist() == np.roll(np.arange(20).reshape(5, 4), -3, axis=0).tolist()
    cycles = [record.cycle for record in result.records if record.desc and record.block == (0, 0, 0)]
    assert cycles == sorted(set(cycles)) != []
    assert findings(rotate, x, np.zeros(1, np.int32), 3, asc_threadfence_block, blocks=5, seed=seed, timeout=20) == [
        "race"
    ]


@pytest.mark.parametrize("shape", [{"threads": 2}, {"threads": 1, "blocks": 2}])
@pytest.mark.parametrize(("stage", "expected"), [(2, []), (1, ["race"])])
def test_a_poll_does_not_receive_a_later_hand_over_through_the_same_cell(shape, stage, expected):
    def body(data, stages, never):
        def idle(polls):
            for _ in range(polls):
                if volatile(never)[0]:
                    break

        if blockIdx.x + threadIdx.x == 0:
            asc_threadfence()
            asc_atomic_add(stages, 0, 1)
            idle(5000)
            data[0] = 1
            asc_threadfence()
            asc_atomic_add(stages, 0, 1)
        else:
            while volatile(stages)[0] < stage:
                pass
            idle(10_000)
            assert data[0] == 1

    result = outcome(body, *np.zeros((3, 1), np.int32), timeout=20, **shape)
    assert ([finding.code for finding in result.findings], result.records) == (expected, [])


def test_more_waiting_blocks_than_cores_are_a_deadlock():
    def run(blocks):
        return outcome(lambda count: grid_barrier(count, gridDim.x), np.zeros(1, np.int32), blocks=blocks, timeout=20)

    (finding,) = run(75).findings
    assert (run(72).findings, finding.code, "3 more cannot start" in finding.message) == ([], "deadlock", True)


def wait_together(flag):
    is_set = shared(1, np.int32)
    while True:
        if threadIdx.x == 0:
            is_set[0] = 1 if volatile(flag)[0] else 0
        asc_syncthreads()
        if is_set[0]:
            return
        asc_syncthreads()


def wait_by_vote(flag):
    while not asc_any(volatile(flag)[0]):
        pass


@pytest.mark.parametrize("checks", [True, False])
@pytest.mark.parametrize("wait", [wait_together, wait_by_vote])
@pytest.mark.parametrize(("value", "expected"), [(1, []), (0, ["deadlock"])])
def test_a_wait_with_a_barrier_or_a_vote_in_its_loop(wait, value, expected, checks):
    def body(flag):
        if blockIdx.x == 0:
            wait(flag)
        elif threadIdx.x == 0:
            asc_atomic_add(flag, 0, value)

    assert findings(body, np.zeros(1, np.int32), blocks=2, checks=checks, timeout=20) == expected


def gives_up_by_a_variable(flag, x):
    for _ in range(40_000):
        if volatile(flag)[0]:
            break


def works_in_memory_alone(flag, x):
    while not volatile(flag)[0] and x[0] < 40_000:
        x[0] += 1


@pytest.mark.parametrize("checks", [True, False])
@pytest.mark.parametrize("body", [gives_up_by_a_variable, works_in_memory_alone])
def test_a_long_wait_that_ends_is_no_deadlock(body, checks):
    assert findings(body, np.zeros(1), np.zeros(1), threads=1, checks=checks, timeout=20) == []


def test_blocks_keep_their_order_when_threads_wait_for_their_own_block():
    def body(flags):
        if threadIdx.x == 1:
            asc_threadfence()
            flags[blockIdx.x] = 1
        while not volatile(flags)[blockIdx.x]:
            pass
        printf("%d", blockIdx.x)

    assert outcome(body, np.zeros(3), blocks=3, timeout=20).text == "000011112222"


def test_a_failure_unwinds_the_blocks_that_wait():
    def body(flag, unwound):
        try:
            while not volatile(flag)[blockIdx.x]:
                pass
        finally:
            unwound.append(blockIdx.x)

    assert findings(body, np.zeros(2), unwound := [], threads=1, blocks=3, timeout=20) == ["out-of-bounds"]
    assert unwound == [2, 0, 1]


def test_a_waiting_block_with_too_many_barriers_gives_a_warning(monkeypatch):
    monkeypatch.setattr("asc_dump.sim.python.memory.checker._EPOCHS_FOR_WAITING_BLOCKS", 4)
    result = outcome(rotate, np.zeros((2, 4)), np.zeros(1, np.int32), 3, blocks=2, timeout=20)
    assert (result.findings, {warning.code for warning in result.warnings}) == ([], {"unchecked"})
