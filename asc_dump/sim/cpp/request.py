"""A launch's arguments in a file that the child maps, laid out as include/asc_sim/driver.h reads it."""

from __future__ import annotations

import mmap
import os
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

Bytes = np.ndarray[Any, np.dtype[np.uint8]]
Argument = bytes | Bytes | None  # a value, the bytes of an array, or a null pointer

_VALUE_ALIGNMENT = 64


def bytes_of(array: np.ndarray[Any, Any]) -> Bytes:
    return np.asarray(array).reshape(-1).view(np.uint8)


@contextmanager
def request_file(shape: Sequence[int], arguments: Sequence[Argument]) -> Iterator[int]:
    """Yields the descriptor. On the way out, however the kernel ended, the arrays get what it wrote.

    `shape` is the grid, the block and the bytes of dynamic shared memory.
    """
    regions = _regions([argument for argument in arguments if isinstance(argument, np.ndarray)])
    size = 8 * (len(shape) + 1) + 16 * (len(arguments) + len(regions))
    entries: list[tuple[int, int]] = []
    for argument in arguments:
        if isinstance(argument, bytes):
            entries.append((0, size := _aligned(size, _VALUE_ALIGNMENT)))
            size += len(argument)
        else:
            entries.append((len(regions), 0) if argument is None else _place(argument, regions))
    starts = []
    for region in regions:
        starts.append(size := _aligned(size, mmap.PAGESIZE))
        size += len(region)
    words = [*shape, len(regions), *(word for pair in [*entries, *zip(starts, map(len, regions))] for word in pair)]

    with open(os.memfd_create("arguments"), "r+b") as file:
        file.truncate(size)
        memory = np.frombuffer(mmap.mmap(file.fileno(), size), np.uint8)
        memory[: 8 * len(words)] = np.frombuffer(struct.pack(f"{len(words)}Q", *words), np.uint8)
        arrays = []
        for argument, (number, offset) in zip(arguments, entries):
            if isinstance(argument, bytes):
                memory[offset : offset + len(argument)] = np.frombuffer(argument, np.uint8)
            elif argument is not None:
                arrays.append((argument, memory[starts[number] + offset :][: len(argument)]))
        for array, shared in arrays:
            shared[:] = array
        try:
            yield file.fileno()
        finally:
            for array, shared in arrays:
                if array.flags.writeable:
                    array[:] = shared
        if not all(array.flags.writeable or np.array_equal(array, shared) for array, shared in arrays):
            raise ValueError("the kernel changed an array that is read-only")


def _regions(arrays: list[Bytes]) -> list[range]:
    """Arrays that overlap, such as one that is passed twice, are one buffer to the kernel."""
    merged: list[range] = []
    for extent in sorted(map(_extent, arrays), key=lambda extent: (extent.start, -extent.stop)):
        if merged and extent.start < merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, extent.stop))
        else:
            merged.append(extent)
    return merged


def _place(array: Bytes, regions: list[range]) -> tuple[int, int]:
    extent = _extent(array)
    number = max(
        number for number, region in enumerate(regions) if region.start <= extent.start <= extent.stop <= region.stop
    )
    return number, extent.start - regions[number].start


def _extent(array: Bytes) -> range:
    return range(array.ctypes.data, array.ctypes.data + array.nbytes)


def _aligned(size: int, alignment: int) -> int:
    return size + -size % alignment
