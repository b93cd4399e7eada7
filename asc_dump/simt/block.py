"""What a block's threads have in common: barriers, fences and shared memory."""

from __future__ import annotations

import linecache
import math
import operator
import re
import sys
from collections.abc import Iterable
from typing import Any, SupportsIndex

import numpy as np

from asc_dump.sim.limits import check_shared_memory
from asc_dump.sim.python.arrays import CheckedArray
from asc_dump.sim.python.launch import current
from asc_dump.sim.python.memory import Allocation

_ASSIGNMENT = re.compile(r"(\w+) *= *(?:[^=]*, *)?shared\(")


def asc_syncthreads() -> None:
    """Wait until every thread of the block has reached this call."""
    current("asc_syncthreads").scheduler.wait_at_barrier(sys._getframe(1))


def asc_threadfence() -> None:
    """Make this thread's writes visible to the whole device before its later ones."""
    if checker := current("asc_threadfence").checker:
        checker.fence(device_wide=True)


def asc_threadfence_block() -> None:
    """Make this thread's writes visible to its block before its later ones."""
    if checker := current("asc_threadfence_block").checker:
        checker.fence(device_wide=False)


def shared(shape: SupportsIndex | Iterable[SupportsIndex], dtype: Any = np.float32) -> Any:
    """The block's array for this place in the source, like a `__shared__` declaration. It starts uninitialised."""
    launch, frame = current("shared"), sys._getframe(1)
    lengths = tuple(map(operator.index, shape)) if isinstance(shape, Iterable) else (operator.index(shape),)
    dtype = np.dtype(dtype)
    key = id(frame.f_code), frame.f_lasti, lengths, dtype
    if (array := launch.shared.get(key)) is None:
        check_shared_memory(sum(other.nbytes for other in launch.shared.values()) + math.prod(lengths) * dtype.itemsize)
        array = np.zeros(lengths, dtype)
        if launch.checker:
            name = _name(linecache.getline(frame.f_code.co_filename, frame.f_lineno))
            array = CheckedArray(array, Allocation(array, starts_unwritten=True), launch.checker, name)
        launch.shared[key] = array
    return array


def _name(line: str) -> str:
    """For messages: the variable that the line assigns, if it declares one shared array and assigns it last."""
    match = _ASSIGNMENT.search(line)
    return f"shared {match[1]}" if match and line.count("shared(") == 1 else "shared memory"
