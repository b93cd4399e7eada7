"""More messages than a small ring holds. Try --ring-size 1k, and then add --no-drain."""

from asc_dump.simt import kernel, printf, threadIdx


@kernel
def count_down(steps):
    for step in range(steps, 0, -1):
        printf("thread %u: %d to go, %.1f%% done\n", threadIdx.x, step, 100 * (steps - step) / steps)


count_down[1, 4](4)
