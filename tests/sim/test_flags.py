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


@pytest.mark.parametrize("fence", [asc_threadfence_block, asc_threadfence])
@pytest.mark.parametrize("before_barrier", [True, False])
@pytest.mark.parametrize(("barrier", "expected"), [(asc_syncthreads, []), (lambda: None, ["race"])])
def test_a_fence_does_not_make_a_volatile_read_a_poll(fence, before_barrier, barrier, expected):
    def body(out):
        t, tile = threadIdx.x, volatile(shared(4, np.int32))
        tile[t] = t
        fence()
        asc_syncthreads()
        if not before_barrier:
            fence()
        other = tile[3 - t]
        barrier()
        tile[t] = other
        out[t] = other

    result = outcome(body, np.zeros(4, np.int32))
    assert [finding.code for finding in result.findings] == expected
    assert not any("fence" in finding.explanation.fix for finding in result.findings)


@pytest.mark.parametrize(
    ("fence", "in_shared_memory", "expected"),
    [(asc_threadfence_block, False, ["race"]), (asc_threadfence, True, ["race"]), (asc_threadfence, False, [])],
)
def test_a_fence_before_the_last_barrier_makes_a_flag_only_for_the_device(fence, in_shared_memory, expected):
    def body(x):
        if in_shared_memory:
            x = shared(4, np.int32)
            x[threadIdx.x] = 0
        fence()
        asc_syncthreads()
        if volatile(x)[3 - threadIdx.x] == 0:
            x[threadIdx.x] = 1

    assert findings(body, np.zeros(4, np.int32)) == expected


def wait_in_a_condition(flag):
    while volatile(flag)[0] == 0:
        pass


def wait_by_variables(flag):
    is_set = False
    while not is_set:
        value = volatile(flag)[0]
        is_set = value & 1


def wait_by_a_helper(flag):
    def peek():
        return volatile(flag)[0]

    while True:
        if peek():
            return


def wait_in_a_for_loop(flag):
    while True:
        for value in volatile(flag):
            if value:
                return


def wait_and_count(flag):
    tries = 0
    while not asc_atomic_add(flag, 0, 0):
        tries += 1


WAITS = [wait_in_a_condition, wait_by_variables, wait_by_a_helper, wait_in_a_for_loop, wait_and_count]


@pytest.mark.parametrize("checks", [True, False])
@pytest.mark.parametrize("wait", WAITS)
def test_a_block_can_wait_for_a_later_one(wait, checks):
    def body(value, flag, fence):
        tile = shared(1, np.int32)
        if threadIdx.x == 0:
            tile[0] = blockIdx.x + 1
            if blockIdx.x == 2:
                value[2] = 40
                fence()
                flag[0] = 1
            else:
                wait(flag)
        asc_syncthreads()
        if threadIdx.x == 1 and blockIdx.x < 2:
            value[blockIdx.x] = value[2] + tile[0]

    def run(fence):
        found = findings(body, value := np.zeros(3, int), *cells(1), fence, blocks=3, checks=checks, timeout=60)
        assert value.tolist() == [41, 42, 40]
        return found

    assert (run(asc_threadfence), run(asc_threadfence_block)) == ([], ["race"] * checks)


def test_a_thread_that_has_received_a_hand_over_can_pass_it_on():
    def body(data, flags):
        if threadIdx.x == 0:
            data[0] = 1
            asc_threadfence_block()
        else:
            wait_in_a_condition(flags[threadIdx.x - 1 :])
            data[threadIdx.x] = data[0]
        flags[threadIdx.x] = 1

    assert findings(body, np.zeros(3, int), np.zeros(3, int), threads=3, timeout=60) == []


def test_an_atomic_whose_value_no_condition_tests_is_no_flag():
    def body(x, count):
        x[threadIdx.x] = 1
        slot = asc_atomic_add(count, 0, 1)
        x[4 + slot] = x[0]

    (race,) = outcome(body, np.zeros(8, int), *cells(1)).findings
    assert race.explanation.fix.startswith("put a barrier")


@pytest.mark.parametrize("in_one_block", [True, False])
@pytest.mark.parametrize("read", [lambda x: x[0], lambda x: volatile(x)[0], lambda x: x.sum()])
@pytest.mark.parametrize("careless", [None, 0, 1, 2, 3])
def test_a_third_reader_hides_no_race(careless, read, in_one_block):
    def body(x, done):
        me = blockIdx.x + threadIdx.x
        if me < 4:
            read(x)
            if me != careless:
                asc_threadfence()
            asc_atomic_add(done, 0, 1)
        else:
            while asc_atomic_add(done, 0, 0) < 4:
                pass
            x[0] = 1

    shape = {"threads": 5} if in_one_block else {"threads": 1, "blocks": 5}
    found = outcome(body, np.zeros(100), *cells(1), timeout=60, **shape).findings
    rivals = [finding.explanation.steps[1].origin for finding in found]
    assert [rival.block[0] + rival.thread[0] for rival in rivals] == [careless] * (careless is not None)


def test_readers_past_the_limit_give_a_warning(monkeypatch):
    monkeypatch.setattr("asc_dump.sim.python.memory.checker._MOST_CROWD_ENTRIES", 2)
    (warning,) = outcome(lambda x: (x.tolist(), asc_threadfence()), np.zeros(4)).warnings
    assert (warning.code, "third" in warning.message) == ("unchecked", True)


@pytest.mark.parametrize(
    ("fences", "room", "missed"), [(254, 9, []), (255, 9, ["255 fences"]), (0, 0, ["too many hand-overs"])]
)
def test_a_hand_over_past_a_limit_gives_a_warning(fences, room, missed, monkeypatch):
    def body(data, flag):
        if blockIdx.x == 0:
            for _ in range(fences):
                asc_threadfence()
            data[0] = 1
            asc_threadfence()
            asc_atomic_exch(flag, 0, 1)
        elif asc_atomic_add(flag, 0, 0):
            data[0] = 2

    monkeypatch.setattr("asc_dump.sim.python.memory.ordering.EXACT_HANDOVERS", room)
    result = outcome(body, *cells(2), threads=1, blocks=2)
    assert not result.findings and len(result.warnings) == len(missed)
    assert all(phrase in warning.message for phrase, warning in zip(missed, result.warnings))
