"""Votes, shuffles and reductions. The active lanes are those of the warp that reach the same call site."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np

from asc_dump.sim.findings import InactiveLane
from asc_dump.sim.python.indices import warpSize
from asc_dump.sim.python.launch import current
from asc_dump.sim.python.memory.arrays import CheckedArray
from asc_dump.sim.python.scheduler import WarpGroup
from asc_dump.sim.python.sources import place_of
from asc_dump.simt.arithmetic import wrapped

_ALL_LANES = (1 << warpSize) - 1
_GARBAGE = 0x4D4D4D4D
_MUTABLE = (np.ndarray, CheckedArray, list)


def laneid() -> int:
    return current("laneid").scheduler.current.number % warpSize


def lanemask_eq() -> int:
    """The bit of the caller's lane."""
    return 1 << laneid()


def lanemask_lt() -> int:
    """The bits of the lanes below the caller's."""
    return lanemask_eq() - 1


def lanemask_le() -> int:
    return 2 * lanemask_eq() - 1


def lanemask_gt() -> int:
    return _ALL_LANES ^ lanemask_le()


def lanemask_ge() -> int:
    return _ALL_LANES ^ lanemask_lt()


def _meet(operation: str, value: Any, depth: int = 2) -> WarpGroup:
    if isinstance(value, _MUTABLE):  # its owner may change it before another lane has looked
        value = copy(value)
    return current(operation).scheduler.meet_warp(sys._getframe(depth), operation, value)


def _mask(group: WarpGroup) -> int:
    if group.result is None:
        group.result = sum(1 << lane for lane, vote in group.values.items() if vote)
    mask: int = group.result
    return mask


def asc_activemask() -> int:
    """A bit for each active lane."""
    return _mask(_meet("asc_activemask", True))


def asc_ballot(predicate: object) -> int:
    """A bit for each active lane whose predicate holds."""
    return _mask(_meet("asc_ballot", bool(predicate)))


def asc_all(predicate: object) -> int:
    return int(not _mask(_meet("asc_all", not predicate)))


def asc_any(predicate: object) -> int:
    return int(_mask(_meet("asc_any", bool(predicate))) != 0)


def _shuffle(operation: str, var: Any, width: int, source_of: Callable[[int, int], int | None]) -> Any:
    """`source_of` takes the lane and the first lane of its group, and gives None for the caller's own value."""
    if width not in (1, 2, 4, 8, 16, 32):
        raise ValueError(f"{operation}: width must be a power of two up to {warpSize}, not {width}")
    lane = laneid()
    source = source_of(lane, lane - lane % int(width))
    values = _meet(operation, var, depth=3).values
    if source is not None and source not in values:
        launch = current(operation)
        launch.report.add(InactiveLane(launch.origin(place_of(sys._getframe(2))), operation, source))
        return _garbage(values[lane])
    value = values[lane if source is None else source]
    return copy(value) if isinstance(value, _MUTABLE) else value


def _garbage(like: Any) -> Any:
    """What an inactive lane gives: a value that is easy to recognise in a wrong result."""
    if isinstance(like, np.ndarray):
        return np.full_like(like, _garbage(like.dtype.type(0)))
    if isinstance(like, list | tuple):
        return list(map(_garbage, like))
    if isinstance(like, np.integer):
        return wrapped(_GARBAGE, like.dtype)
    return _GARBAGE if isinstance(like, int) else type(like)(float("nan"))


def asc_shfl(var: Any, lane: int, width: int = warpSize) -> Any:
    """`var` of lane `lane` modulo `width`, within the caller's group of `width` lanes."""
    return _shuffle("asc_shfl", var, width, lambda _, first: first + int(lane) % int(width))


def asc_shfl_up(var: Any, delta: int, width: int = warpSize) -> Any:
    """`var` of the lane `delta` below, or the caller's own if that is outside its group."""
    return _shuffle("asc_shfl_up", var, width, lambda own, first: _within(own - int(delta), first, first + width))


def asc_shfl_down(var: Any, delta: int, width: int = warpSize) -> Any:
    """`var` of the lane `delta` above, or the caller's own if that is outside its group."""
    return _shuffle("asc_shfl_down", var, width, lambda own, first: _within(own + int(delta), first, first + width))


def asc_shfl_xor(var: Any, lane_mask: int, width: int = warpSize) -> Any:
    """`var` of the lane `laneid() ^ lane_mask`, or the caller's own if that is in a higher group."""
    return _shuffle("asc_shfl_xor", var, width, lambda own, first: _within(own ^ int(lane_mask), 0, first + width))


def _within(lane: int, first: int, stop: int) -> int | None:
    return lane if first <= lane < stop else None


def _reduce(group: WarpGroup, combine: Callable[[Any, Any], Any]) -> Any:
    """Combines the lanes' values in tree order, neighbouring lanes first: (a + b) + (c + d)."""
    if group.result is None:
        level = group.values
        while len(level) > 1:
            parents: dict[int, Any] = {}
            for lane, value in level.items():
                parents[lane // 2] = combine(parents[lane // 2], value) if lane // 2 in parents else value
            level = parents
        (group.result,) = level.values()
    return group.result


def asc_reduce_add(value: Any) -> Any:
    return _reduce(_meet("asc_reduce_add", int(value) if isinstance(value, np.bool_) else value), operator.add)


def asc_reduce_max(value: Any) -> Any:
    return _reduce(_meet("asc_reduce_max", value), lambda a, b: b if b > a or a != a else a)


def asc_reduce_min(value: Any) -> Any:
    return _reduce(_meet("asc_reduce_min", value), lambda a, b: b if b < a or a != a else a)
