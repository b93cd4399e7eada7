"""Hand-overs through a flag: write, fence, set it, while another thread polls."""

import numpy as np
import pytest

from asc_dump.simt import (
    asc_atomic_add,
    asc_atomic_cas,
    asc_atomic_exch,
    asc_syncthreads,
    asc_threadfence,
    asc_threadfence_block,
    blockIdx,
    gridDim,
    shared,
    threadIdx,
    volatile,
)
from tests.sim.launching import findings, outcome

SETTERS = {
    "plain": lambda flag: flag.__setitem__(0, 1),
    "volatile": lambda flag: volatile(flag).__setitem__(0, 1),
    "atomic": lambda flag: asc_atomic_exch(flag, 0, 1),
}
POLLS = {"volatile": lambda flag: volatile(flag)[0], "atomic": lambda flag: asc_atomic_add(flag, 0, 0)}


def cells(count):
    return [np.zeros(1, np.int32) for _ in range(count)]


def hand_over(data, flag, out, writer, fence, set_flag, poll):
    me = blockIdx.x * 64 + threadIdx.x
    if me == writer:
        data[0] = 42
        fence()
        set_flag(flag)
    elif me == (32 if writer == 0 else 0) + 64 * (gridDim.x - 1):
        while not poll(flag):
            pass
        out[0] = data[0]


def messages(result):
    assert {finding.code for finding in result.findings} == {"race"}
    return [finding.message for finding in result.findings]


@pytest.mark.parametrize("writer", [0, 32])
@pytest.mark.parametrize("poll", POLLS)
@pytest.mark.parametrize("setter", SETTERS)
def test_within_a_block(setter, poll, writer):
    def run(fence, **settings):
        data, flag, out = cells(3)
        steps = fence, SETTERS[setter], POLLS[poll]
        result = outcome(hand_over, data, flag, out, writer, *steps, threads=64, timeout=60, **settings)
        assert out[0] == 42
        return result

    assert run(asc_threadfence_block).findings == run(asc_threadfence, checks=False).findings == []
    found = messages(run(lambda: None))
    assert any("data[0]" in message for message in found)
    assert all("needs asc_threadfence_block()" in message for message in found)


@pytest.mark.parametrize("poll", POLLS)
@pytest.mark.parametrize("setter", SETTERS)
def test_between_blocks(setter, poll):
    def run(fence):
        return outcome(hand_over, *cells(3), 0, fence, SETTERS[setter], POLLS[poll], threads=64, blocks=2, timeout=60)

    assert run(asc_threadfence).findings == []
    for fence in (asc_threadfence_block, lambda: None):
        assert all("needs asc_threadfence()" in message for message in messages(run(fence)))


def test_a_plain_poll_is_a_race_that_no_fence_cures():
    result = outcome(hand_over, *cells(3), 0, asc_threadfence, SETTERS["plain"], lambda flag: flag[0], threads=64)
    assert not any("fence" in message for message in messages(result))


@pytest.mark.parametrize(("when", "cured"), [("before the flag", True), ("after the flag", False)])
def test_a_write_after_the_fence_is_not_handed_over(when, cured):
    def body(data, flag):
        if threadIdx.x == 0:
            asc_threadfence()
            if when == "before the flag":
                data[0] = 1
            flag[0] = 1
            if when == "after the flag":
                data[0] = 1
        else:
            while not volatile(flag)[0]:
                pass
            data[0] += 1

    (message,) = messages(outcome(body, *cells(2), threads=2))
    assert ("data[0]" in message, "asc_threadfence_block()" in message) == (True, cured)


@pytest.mark.parametrize("same_cell", [False, True])
def test_an_atomic_before_a_race_is_no_flag(same_cell):
    def body(tickets, out):
        ticket = asc_atomic_add(tickets, 0, 1)
        if not same_cell:
            out[0] = ticket
        elif ticket == 7:
            tickets[0] = 0

    assert not any("fence" in message for message in messages(outcome(body, *cells(2), blocks=2)))


@pytest.mark.parametrize("fenced", [True, False])
def test_a_reader_passes_it_on_through_a_barrier(fenced):
    def body(data, flags):
        if blockIdx.x and threadIdx.x == 0:
            while not volatile(flags)[blockIdx.x - 1]:
                pass
        asc_syncthreads()
        data[blockIdx.x, threadIdx.x] = 1 + data[: blockIdx.x].sum()
        if fenced:
            asc_threadfence()
        asc_syncthreads()
        if threadIdx.x == 1:
            flags[blockIdx.x] = 1

    result = outcome(body, data := np.zeros((3, 2), int), np.zeros(3, int), threads=2, blocks=3)
    assert data.tolist() == [[1, 1], [3, 3], [9, 9]]
    assert ["needs asc_threadfence()" in finding.message for finding in result.findings] == [True] * 2 * (not fenced)


@pytest.mark.parametrize("exact", [1 << 16, 1])
@pytest.mark.parametrize("seed", [None, 1])
def test_two_threads_take_turns(monkeypatch, seed, exact):
    monkeypatch.setattr("asc_dump.sim.python.memory.ordering.EXACT_HANDOVERS", exact)

    def body(total, turn):
        me = threadIdx.x
        for _ in range(20):
            while volatile(turn)[0] != me:
                pass
            total[0] += 1
            asc_threadfence_block()
            turn[0] = 1 - me

    total, turn = cells(2)
    assert (findings(body, total, turn, threads=2, seed=seed, timeout=60), total[0]) == ([], 40)


@pytest.mark.parametrize(("fence", "expected"), [(asc_threadfence, []), (lambda: None, ["race"])])
def test_a_lock_that_is_released_by_a_plain_store(fence, expected):
    def body(total, lock):
        while asc_atomic_cas(lock, 0, 0, 1):
            pass
        total[0] += 1
        fence()
        lock[0] = 0

    assert findings(body, *cells(2), threads=3, blocks=3, timeout=60) == expected


@pytest.mark.parametrize(("barrier", "expected"), [(asc_syncthreads, []), (lambda: None, ["race"])])
def test_volatile_is_no_barrier(barrier, expected):
    def body(out):
        tile = volatile(shared(4, np.int32))
        tile[threadIdx.x] = threadIdx.x
        barrier()
        out[threadIdx.x] = tile[3 - threadIdx.x]

    assert findings(body, np.zeros(4, np.int32)) == expected


def test_volatile_is_no_atomic_and_keeps_the_bounds():
    def body(counts, index):
        volatile(counts)[index] += 1

    assert (findings(body, *cells(1), 0), findings(body, *cells(1), 1)) == (["race"], ["out-of-bounds"])
