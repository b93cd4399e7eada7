"""Atomics. Each takes the array and index where C takes a pointer, and returns the old value."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from asc_dump.sim.findings import Unsupported
from asc_dump.sim.python.launch import PythonLaunch, current
from asc_dump.sim.python.memory.arrays import CheckedArray
from asc_dump.sim.python.scheduler import ENTRY
from asc_dump.sim.python.sources import place_of
from asc_dump.sim.python.uses import result_is_used
from asc_dump.sim.support import atomic_lacks, atomic_result_lacks
from asc_dump.simt.arithmetic import wrapped

_Lack = tuple[str, str] | None


@lru_cache
def _lacks(operation: str, dtype: np.dtype[Any], in_shared_memory: bool) -> tuple[_Lack, _Lack]:
    """What the device lacks for this atomic, and what it lacks if the result is used."""
    lack = atomic_lacks(operation, dtype.name, in_shared_memory=in_shared_memory)
    return lack, atomic_result_lacks(operation, dtype.name)


def _check_support(launch: PythonLaunch, operation: str, array: Any) -> None:
    lack, lack_if_used = _lacks(operation, array.dtype, array.dtype.itemsize == 8 and launch.shared.holds(array))
    if lack_if_used and result_is_used(sys._getframe(2), ENTRY):
        lack = lack_if_used
    if lack:
        launch.report.add(Unsupported(launch.origin(place_of(sys._getframe(3))), *lack))


def _atomic(operation: str, array: Any, index: Any, value: Any, combine: Callable[[Any, Any], Any]) -> Any:
    launch, operand = current("an atomic"), wrapped(value, array.dtype)
    _check_support(launch, operation, array)
    is_tested = launch.conditions.is_tested(frame := sys._getframe(2))
    if isinstance(array, CheckedArray):
        old, changed = array.update(
            index,
            lambda old: combine(old, operand),
            frame,
            uses_old=operation != "exch",
            swaps=operation in ("exch", "cas"),
            is_tested=is_tested,
        )
    else:
        plain = np.asarray(array)  # a volatile view would give way between the read and the write
        old = plain[index]
        plain[index] = combine(old, operand)
        changed = plain[index] != old
    if changed:
        launch.scheduler.note_progress()
    else:
        launch.scheduler.note_poll(is_tested=is_tested)
    return old


def asc_atomic_add(array: Any, index: Any, value: Any) -> Any:
    return _atomic("add", array, index, value, operator.add)


def asc_atomic_sub(array: Any, index: Any, value: Any) -> Any:
    return _atomic("sub", array, index, value, operator.sub)


def asc_atomic_exch(array: Any, index: Any, value: Any) -> Any:
    return _atomic("exch", array, index, value, lambda _, new: new)


def asc_atomic_max(array: Any, index: Any, value: Any) -> Any:
    return _atomic("max", array, index, value, max)


def asc_atomic_min(array: Any, index: Any, value: Any) -> Any:
    return _atomic("min", array, index, value, min)


def asc_atomic_inc(array: Any, index: Any, value: Any) -> Any:
    """Add one, or store 0 if the old value is at least `value`."""
    return _atomic("inc", array, index, value, lambda old, limit: 0 if old >= limit else int(old) + 1)


def asc_atomic_dec(array: Any, index: Any, value: Any) -> Any:
    """Subtract one, or store `value` if the old value is 0 or above it."""
    return _atomic("dec", array, index, value, lambda old, limit: limit if old == 0 or old > limit else int(old) - 1)


def asc_atomic_cas(array: Any, index: Any, compare: Any, value: Any) -> Any:
    """Store `value` if the old value equals `compare`."""
    expected = wrapped(compare, array.dtype)
    return _atomic("cas", array, index, value, lambda old, new: new if old == expected else old)


def asc_atomic_and(array: Any, index: Any, value: Any) -> Any:
    return _atomic("and", array, index, value, operator.and_)


def asc_atomic_or(array: Any, index: Any, value: Any) -> Any:
    return _atomic("or", array, index, value, operator.or_)


def asc_atomic_xor(array: Any, index: Any, value: Any) -> Any:
    return _atomic("xor", array, index, value, operator.xor)
