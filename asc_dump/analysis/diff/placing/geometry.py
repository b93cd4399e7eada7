"""A tensor's place: for each of its elements, a flat position in the golden data or `PADDING`."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from asc_dump.analysis.diff.arrays.array import Positions

PADDING = -1
FAR = 1 << 44  # past any array. Larger numbers are cut to this, so that numpy can count with them.
ALIGNMENT = 32  # bytes: of a row in UB, and of a fractal's row
NZ_ROWS = 16  # a fractal's height


def round_up(length: int, unit: int) -> int:
    return length + -length % unit


def stored_size(frame: tuple[int, ...], c0: int | None) -> int:
    """How many elements a tensor of this shape has: with a `c0`, as FRACTAL_NZ with its padding."""
    if not c0:
        return math.prod(frame)
    return math.prod(frame[:-2]) * round_up(frame[-2], NZ_ROWS) * round_up(frame[-1], c0)


def unfold(elements: Positions, frame: tuple[int, ...], c0: int | None) -> list[Positions]:
    """The coordinates of some elements of a tensor of this shape. Past its end, the first axis counts on.

    With a `c0`, the last two axes are stored as FRACTAL_NZ: [columns / c0, rows padded to 16, c0].
    """
    if c0:
        rows, strips = round_up(frame[-2], NZ_ROWS), round_up(frame[-1], c0) // c0
        *outer, strip, row, column = unfold(elements, (*frame[:-2], strips, rows, c0), None)
        return [*outer, row, strip * c0 + column]
    coordinates = []
    for length in frame[:0:-1]:
        elements, coordinate = np.divmod(elements, length)
        coordinates.append(coordinate)
    return [elements, *reversed(coordinates)]


class Flat(NamedTuple):
    """Consecutive positions from `start`, in golden data of `size` elements."""

    start: int
    size: int

    def positions(self, elements: Positions) -> Positions:
        positions = elements + self.start
        return np.where((positions >= 0) & (positions < self.size), positions, PADDING)

    def __str__(self) -> str:
        return f"flat position {self.start:,}"


class Box(NamedTuple):
    """One index or a range of them on each axis of the golden data. Either may reach past an edge."""

    shape: tuple[int, ...]  # of the golden data
    axes: tuple[int | range, ...]
    frame: tuple[int, ...]  # the shape in which the tensor's elements fill the ranges
    c0: int | None = None
    skipped: int = 0  # elements of the frame that come before the tensor's first

    def positions(self, elements: Positions) -> Positions:
        elements = elements + self.skipped
        if not all(self.frame):
            return np.full_like(elements, PADDING)
        steps = iter(unfold(elements, self.frame or (1,), self.c0))
        inside = elements >= 0 if self.frame else elements == 0
        positions = np.zeros_like(elements)
        for axis, length in zip(self.axes, self.shape):
            if isinstance(axis, range):
                step = next(steps)
                inside &= step < len(axis)
                coordinate = axis.start + axis.step * np.where(inside, step, 0)
            else:
                coordinate = np.full_like(elements, axis)
            inside &= (coordinate >= 0) & (coordinate < length)
            positions = positions * length + np.where(inside, coordinate, 0)
        return np.where(inside, positions, PADDING)

    def positions_between(self, start: int, stop: int) -> Positions:
        """`positions` for consecutive elements. Boxes that lie wholly inside share the work, whatever their corner."""
        corner = 0
        moved: list[int | range] = []
        for axis, length in zip(self.axes, self.shape):
            span = axis if isinstance(axis, range) else range(axis, axis + 1)
            if not 0 <= span.start < span.stop <= length:
                return self.positions(np.arange(start, stop))
            corner = corner * length + span.start
            moved.append(range(0, span.stop - span.start, span.step) if isinstance(axis, range) else 0)
        from_corner = _positions_between(self._replace(axes=tuple(moved)), start, stop)
        return np.where(from_corner == PADDING, PADDING, from_corner + corner)

    def __str__(self) -> str:
        if self.skipped:
            return f"flat position {self.skipped:,} of the NZ form"
        spans = (f"{axis.start}:{axis.stop}" if isinstance(axis, range) else str(axis) for axis in self.axes)
        return f"[{', '.join(spans)}]"


@lru_cache(maxsize=8)
def _positions_between(box: Box, start: int, stop: int) -> Positions:
    return box.positions(np.arange(start, stop))


Placement = Flat | Box
