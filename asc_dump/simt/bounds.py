"""Which indices lie outside an array. Negative ones do: C does not count from the end."""

from __future__ import annotations

from typing import Any

import numpy as np


class OutOfBounds(BaseException):
    """Ends the thread. Not an `Exception`, so that a kernel's own handlers cannot hide it."""

    def __init__(self, name: str, parts: tuple[Any, ...], shape: tuple[int, ...]) -> None:
        super().__init__(f"index [{', '.join(map(_spelled, parts))}] is outside {name}, of shape {shape}")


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


def is_outside(parts: tuple[Any, ...], shape: tuple[int, ...], *, storing: bool) -> bool:
    """Taking a slice is like taking a pointer, so it may overhang the end until something is stored through it."""
    axis = 0
    for part in parts:
        if part is ...:
            axis += len(shape) - sum(map(_axes, parts))
        elif part is not None and 0 <= axis < len(shape):
            if isinstance(part, slice):
                if (part.start is not None and part.start < 0) or (storing and (part.stop or 0) > shape[axis]):
                    return True
            elif (indices := np.asarray(part)).dtype.kind in "iuO" and ((indices < 0) | (indices >= shape[axis])).any():
                return True
        axis += _axes(part)
    return False
