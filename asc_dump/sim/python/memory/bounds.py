"""Which indices lie outside an array. Negative ones do: C does not count from the end."""

from __future__ import annotations

from enum import Enum, auto
from typing import Any

import numpy as np


class OutOfBounds(BaseException):
    """A bad index, which ends the thread. It is no `Exception`, so that a kernel's own handlers cannot hide it."""

    def __init__(self, name: str, parts: tuple[Any, ...], shape: tuple[int, ...]) -> None:
        super().__init__(name, parts, shape)
        self.name, self.index, self.shape = name, ", ".join(map(_spelled, parts)), shape


def _spelled(part: Any) -> str:
    if isinstance(part, slice):
        return ":".join(
            "" if bound is None else str(bound) for bound in (part.start, part.stop, part.step)
        ).removesuffix(":")
    return "..." if part is ... else str(part)


def _axes(part: Any) -> int:
    if part is None or part is ...:
        return 0
    return part.ndim if isinstance(part, np.ndarray) and part.dtype == bool else 1


class Reach(Enum):
    INSIDE = auto()
    OVERHANGING = auto()  # a slice runs past the end. Like a pointer, it is harmless until it is used there
    OUTSIDE = auto()


def reach(parts: tuple[Any, ...], shape: tuple[int, ...]) -> Reach:
    axis, result = 0, Reach.INSIDE
    for part in parts:
        if part is ...:
            axis += len(shape) - sum(map(_axes, parts))
        elif isinstance(part, slice) and 0 <= axis < len(shape):
            if (part.start or 0) < 0:
                return Reach.OUTSIDE
            if _passes_end(part, shape[axis]):
                result = Reach.OVERHANGING
        elif part is not None and 0 <= axis < len(shape):
            indices = np.asarray(part)
            if indices.dtype.kind in "iuO" and ((indices < 0) | (indices >= shape[axis])).any():
                return Reach.OUTSIDE
        axis += _axes(part)
    return result


def open_axes(parts: tuple[Any, ...], shape: tuple[int, ...], already_open: frozenset[int]) -> frozenset[int]:
    """The axes along which the view for a basic index lacks elements that were asked for."""
    at = parts.index(...) if ... in parts else len(parts)
    spelled_out = (*parts[:at], *[slice(None)] * (len(shape) - sum(map(_axes, parts))), *parts[at + 1 :])
    axis, is_open = 0, []
    for part in spelled_out:
        if isinstance(part, slice):
            is_open.append(_passes_end(part, shape[axis]) or (part.stop is None and axis in already_open))
        elif part is None:
            is_open.append(False)
        axis += _axes(part)
    return frozenset(np.flatnonzero(is_open).tolist())


def _passes_end(part: slice, length: int) -> bool:
    if part.stop is None or part.stop < 0:
        return False
    wanted = range(part.start or 0, part.stop, part.step or 1)
    return bool(wanted) and max(wanted[0], wanted[-1]) >= length
