"""Atomics. Each takes the array and index where C takes a pointer, and returns the old value."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable
from typing import Any

from asc_dump.sim.python.arrays import CheckedArray
from asc_dump.sim.python.launch import current
from asc_dump.simt.arithmetic import wrapped

_POLLS_BEFORE_GIVING_WAY = 64


def _atomic(array: Any, index: Any, value: Any, combine: Callable[[Any, Any], Any], *, uses_old: bool = True) -> Any:
    launch, operand = current("an atomic"), wrapped(value, array.dtype)
    if isinstance(array, CheckedArray):
        old = array.update(index, lambda old: combine(old, operand), sys._getframe(2), uses_old=uses_old)
    else:
        old = array[index]
        array[index] = combine(old, operand)

    # A thread that keeps finding a cell unchanged is waiting for another, which needs a turn.
    turn, polls = launch.polls
    polls = polls * (turn == launch.scheduler.turns) + 1 if combine(old, operand) == old else 0
    launch.polls = launch.scheduler.turns, polls
    if polls >= _POLLS_BEFORE_GIVING_WAY:
        launch.scheduler.give_way()
    return old


def asc_atomic_add(array: Any, index: Any, value: Any) -> Any:
    return _atomic(array, index, value, operator.add)


def asc_atomic_sub(array: Any, index: Any, value: Any) -> Any:
    return _atomic(array, index, value, operator.sub)


def asc_atomic_exch(array: Any, index: Any, value: Any) -> Any:
    return _atomic(array, index, value, lambda _, new: new, uses_old=False)


def asc_atomic_max(array: Any, index: Any, value: Any) -> Any:
    return _atomic(array, index, value, max)


def asc_atomic_min(array: Any, index: Any, value: Any) -> Any:
    return _atomic(array, index, value, min)


def asc_atomic_inc(array: Any, index: Any, value: Any) -> Any:
    """Add one, or store 0 if the old value is at least `value`."""
    return _atomic(array, index, value, lambda old, limit: 0 if old >= limit else int(old) + 1)


def asc_atomic_dec(array: Any, index: Any, value: Any) -> Any:
    """Subtract one, or store `value` if the old value is 0 or above it."""
    return _atomic(array, index, value, lambda old, limit: limit if old == 0 or old > limit else int(old) - 1)


def asc_atomic_cas(array: Any, index: Any, compare: Any, value: Any) -> Any:
    """Store `value` if the old value equals `compare`."""
    expected = wrapped(compare, array.dtype)
    return _atomic(array, index, value, lambda old, new: new if old == expected else old)


def asc_atomic_and(array: Any, index: Any, value: Any) -> Any:
    return _atomic(array, index, value, operator.and_)


def asc_atomic_or(array: Any, index: Any, value: Any) -> Any:
    return _atomic(array, index, value, operator.or_)


def asc_atomic_xor(array: Any, index: Any, value: Any) -> Any:
    return _atomic(array, index, value, operator.xor)
