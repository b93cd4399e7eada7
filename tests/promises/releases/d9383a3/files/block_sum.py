"""A sum in three stages: within each warp, across the block's warps, and across blocks with an atomic."""

import numpy as np

from asc_dump.simt import (
    asc_atomic_add,
    asc_reduce_add,
    asc_syncthreads,
    blockDim,
    blockIdx,
    kernel,
    laneid,
    printf,
    shared,
    threadIdx,
    warpSize,
)

THREADS = 256


@kernel
def block_sum(x, total):
    i = blockIdx.x * blockDim.x + threadIdx.x
    warp_sums = shared(THREADS // warpSize, np.int32)
    warp_sum = asc_reduce_add(x[i] if i < len(x) else 0)
    if laneid() == 0:
        warp_sums[threadIdx.x // warpSize] = warp_sum
    asc_syncthreads()
    if threadIdx.x < len(warp_sums):
        block_total = asc_reduce_add(warp_sums[threadIdx.x])
        if threadIdx.x == 0:
            printf("block %u: %d\n", blockIdx.x, block_total)
            asc_atomic_add(total, 0, block_total)


x, total = np.arange(1000, dtype=np.int32), np.zeros(1, np.int32)
block_sum[4, THREADS](x, total)
assert total[0] == x.sum()
print("total:", total[0])
