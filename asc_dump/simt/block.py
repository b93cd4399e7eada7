"""What a block's threads have in common: barriers, fences, shared memory and volatile views."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Any, SupportsIndex

import numpy as np

from asc_dump.sim.python.launch import PythonLaunch, current
from asc_dump.sim.python.loops import counters
from asc_dump.sim.python.memory.arrays import CheckedArray


def asc_syncthreads() -> None:
    """Wait until every thread of the block has reached this call, in the same iteration of its loops."""
    current("asc_syncthreads").scheduler.wait_at_barrier(sys._getframe(1))


counters.barrier = asc_syncthreads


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
    return (PythonLaunch.running or current("shared")).shared.declare(sys._getframe(1), shape, dtype)


def volatile(array: Any) -> Any:
    """A view for polling a flag. A condition that reads it takes over what the flag's writer did before its fence."""
    if isinstance(array, CheckedArray):
        return array.as_volatile()
    if not isinstance(array, np.ndarray):
        raise TypeError(f"volatile takes an array, not {type(array).__name__}: write volatile(flags)[i]")
    return array.view(_UncheckedVolatile)


class _UncheckedVolatile(np.ndarray[Any, Any]):
    def __getitem__(self, index: Any) -> Any:
        if launch := PythonLaunch.running:
            launch.scheduler.note_poll(is_tested=launch.conditions.is_tested(sys._getframe(1)))
        return super().__getitem__(index)
