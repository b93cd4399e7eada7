"""A gather whose index table was built for a longer input. The threads that get a bad index fail an assert."""

import numpy as np

from asc_dump.simt import blockDim, blockIdx, kernel, printf, threadIdx


@kernel
def gather(source, indices, out):
    i = blockIdx.x * blockDim.x + threadIdx.x
    if threadIdx.x == 0:
        printf("block %u starts at index %d\n", blockIdx.x, indices[i])
    assert indices[i] < len(source)
    out[i] = source[indices[i]]


gather[2, 8](np.ones(12, np.float32), np.arange(16), np.zeros(16, np.float32))
