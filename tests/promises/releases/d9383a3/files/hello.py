"""Two blocks of four threads say hello."""

from asc_dump.simt import blockIdx, kernel, printf, threadIdx


@kernel
def hello():
    printf("hello from block %u thread %u\n", blockIdx.x, threadIdx.x)


hello[2, 4]()
