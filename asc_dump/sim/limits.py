"""The shape of a launch, and the device's limits on it."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, SupportsIndex

from asc_dump.errors import LaunchError
from asc_dump.limits import KIB
from asc_dump.records import Index
from asc_dump.sim.chips import ASCEND_950, Chip

WARP_SIZE = 32
# Only the 950 has SIMT.
DEFAULT_LAUNCH_BOUND = ASCEND_950.default_launch_bound
MAX_THREADS = ASCEND_950.most_threads
MAX_BLOCKS = ASCEND_950.most_blocks
SHARED_MEMORY = ASCEND_950.shared_memory

Extent = SupportsIndex | Sequence[SupportsIndex]


class Dim3(NamedTuple):
    x: int
    y: int = 1
    z: int = 1


def positions(extent: Dim3) -> list[Index]:
    """Every index, x first, then y, then z."""
    return [(x, y, z) for z, y, x in product(*map(range, reversed(extent)))]


def launch_shape(configuration: tuple[Extent, Extent], launch_bound: int, declaration: str) -> tuple[Dim3, Dim3]:
    """The grid and block of `kernel[grid, block]`, or a `LaunchError`.

    `declaration` is how the kernel's language raises the launch bound, with `{}` for the number.
    """
    if type(configuration) is not tuple or len(configuration) != 2:
        raise LaunchError("launch a kernel as kernel[grid, block](...), or a vector kernel as kernel[blocks, 1](...)")
    grid, block = _dim3(configuration[0], "grid"), _dim3(configuration[1], "block")
    blocks, threads = math.prod(grid), math.prod(block)
    if blocks > MAX_BLOCKS:
        raise LaunchError(f"a grid of {blocks} blocks is over the device's limit of {MAX_BLOCKS}")
    if threads > MAX_THREADS:
        raise LaunchError(f"a block of {threads} threads is over the device's limit of {MAX_THREADS}")
    if threads > launch_bound:
        raise LaunchError(
            f"a block of {threads} threads is over the kernel's launch bound of {launch_bound}; "
            f"declare it with {declaration.format(threads)}"
        )
    return grid, block


def check_shared_memory(size: int, vector_chip: Chip | None = None) -> None:
    """Raises `LaunchError` if a block needs too much UB.

    A vector kernel, which gives its chip, may use more than threads may.
    """
    limit = vector_chip.usable_buffer if vector_chip else SHARED_MEMORY
    if size > limit:
        raise LaunchError(
            f"the block needs {size:,} bytes of shared memory, over the limit of {limit // KIB} KB ({limit:,} bytes)"
        )


def _dim3(extent: Extent, name: str) -> Dim3:
    try:
        dimensions = Dim3(*map(operator.index, extent if isinstance(extent, Sequence) else [extent]))
    except TypeError:
        raise LaunchError(f"the {name} must be an integer or up to three of them, not {extent!r}") from None
    if min(dimensions) < 1:
        raise LaunchError(f"each dimension of the {name} must be at least 1, not {extent!r}")
    return dimensions
