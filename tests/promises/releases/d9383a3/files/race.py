"""Reversing an array through shared memory: a kernel with a race, and with --fixed, its fix."""

import sys

import numpy as np

from asc_dump.simt import asc_syncthreads, kernel, shared, threadIdx

N = 64


@kernel
def reverse(x):
    tile = shared(N, np.int32)
    tile[threadIdx.x] = x[threadIdx.x]
    x[threadIdx.x] = tile[N - 1 - threadIdx.x]


@kernel
def reverse_fixed(x):
    tile = shared(N, np.int32)
    tile[threadIdx.x] = x[threadIdx.x]
    asc_syncthreads()
    x[threadIdx.x] = tile[N - 1 - threadIdx.x]


x = np.arange(N, dtype=np.int32)
(reverse_fixed if "--fixed" in sys.argv else reverse)[1, N](x)
print("reversed:", x[:4], "...")
