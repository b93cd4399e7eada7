"""The places where the engine leaves a quick way for the general one."""

import gc

import numpy as np
import pytest

from asc_dump.simt import asc_syncthreads, shared, threadIdx, volatile
from tests.sim.launching import findings, outcome


@pytest.mark.parametrize("length", [64, 4096])
@pytest.mark.parametrize("writer", [0, 3])
def test_a_read_of_a_whole_shared_array_races_with_one_store(length, writer):
    def body():
        tile = shared(length, np.int32)
        if threadIdx.x == 0:
            tile[:] = 0
        asc_syncthreads()
        if threadIdx.x == writer:
            tile[5] = 1
        if threadIdx.x == 1:
            tile.sum()

    assert findings(body) == ["race"]


def test_threads_leave_a_barrier_in_order_though_one_came_late():
    order = []

    def body(flag):
        while threadIdx.x == 0 and not volatile(flag)[0]:
            pass
        if threadIdx.x == 3:
            flag[0] = 1
        asc_syncthreads()
        order.append(threadIdx.x)

    outcome(body, np.zeros(1, np.int32), checks=False)
    assert order == [0, 1, 2, 3]


@pytest.mark.parametrize("thresholds", [(700, 10, 10), (0, 5, 5)])
def test_a_launch_that_fails_leaves_the_garbage_collector_as_it_was(thresholds):
    saved = gc.get_threshold()
    gc.set_threshold(*thresholds)
    try:
        before = gc.get_threshold()
        assert findings(lambda: 1 / 0, threads=256)
        assert gc.get_threshold() == before
    finally:
        gc.set_threshold(*saved)
