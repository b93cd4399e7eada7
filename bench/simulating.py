"""Threads per CPU second, against numba's CUDA simulator on the same two kernels."""

import os
import statistics
import time

import numpy as np

from asc_dump.simt import Device, asc_syncthreads, blockDim, blockIdx, kernel, shared, threadIdx

os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
from numba import cuda

THREADS = 256
STEPS = (128, 64, 32, 16, 8, 4, 2, 1)


@kernel
def vector_add(x, y, out):
    i = blockIdx.x * blockDim.x + threadIdx.x
    if i < len(out):
        out[i] = x[i] + y[i]


@cuda.jit
def numba_vector_add(x, y, out):
    i = cuda.blockIdx.x * cuda.blockDim.x + cuda.threadIdx.x
    if i < len(out):
        out[i] = x[i] + y[i]


@kernel
def block_sum(x, out):
    t, tile = threadIdx.x, shared(THREADS, np.float32)
    tile[t] = x[blockIdx.x * blockDim.x + t]
    for step in STEPS:
        asc_syncthreads()
        if t < step:
            tile[t] += tile[t + step]
    if t == 0:
        out[blockIdx.x] = tile[0]


@cuda.jit
def numba_block_sum(x, out):
    t, tile = cuda.threadIdx.x, cuda.shared.array(THREADS, np.float32)
    tile[t] = x[cuda.blockIdx.x * cuda.blockDim.x + t]
    for step in STEPS:
        cuda.syncthreads()
        if t < step:
            tile[t] += tile[t + step]
    if t == 0:
        out[cuda.blockIdx.x] = tile[0]


def rate(launchable, blocks, *, is_sum, checks=True):
    x = np.ones(blocks * THREADS, np.float32)
    out = np.zeros(blocks if is_sum else len(x), np.float32)
    inputs = [x] if is_sum else [x, x.copy()]
    with Device(checks=checks):
        start = time.process_time()
        launchable[blocks, THREADS](*inputs, out)
        seconds = time.process_time() - start
    np.testing.assert_array_equal(out, THREADS if is_sum else 2)
    return len(x) / seconds


def report(pairs):
    print(f"{'Threads per CPU second':<24}{'numba':>8}{'checks':>10}{'ratio':>7}{'no checks':>11}{'ratio':>7}")
    for ours, theirs, blocks in ((vector_add, numba_vector_add, 32), (block_sum, numba_block_sum, 4)):
        is_sum = ours is block_sum
        # Ours gets more blocks, so that its time is long enough to measure.
        rounds = [
            [
                rate(theirs, blocks, is_sum=is_sum),
                *(rate(ours, 16 * blocks, is_sum=is_sum, checks=on) for on in (True, False)),
            ]
            for _ in range(pairs)
        ]
        numba, checked, unchecked = map(statistics.median, zip(*rounds))
        checks_on, checks_off = f"{checked:10,.0f}{checked / numba:7.0f}", f"{unchecked:11,.0f}{unchecked / numba:7.0f}"
        print(f"{ours.__name__:<24}{numba:8,.0f}{checks_on}{checks_off}")
