"""Which elements of an array were compared, and counts of them over a grid that is small enough to draw."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump.analysis.diff.arrays.array import Positions

_GRID_ROWS, _GRID_COLUMNS = 24, 70  # with its labels, that fits 80 columns
_FLAT_ROW = 64  # cells in a row of flat data
_SHORT_ROW = 32  # elements; a shorter last axis is joined with the one before it
_AT_ONCE = 1 << 18  # positions, or stretches


class Stretches:
    """A set of flat positions, kept as stretches of consecutive ones."""

    def __init__(self) -> None:
        self._parts = [np.empty((0, 2), np.int64)]  # rows of start and stop
        self._unmerged = 0

    def add(self, positions: Positions) -> None:
        gaps = np.flatnonzero(positions[1:] - positions[:-1] != 1)  # a stretch ends at each
        part = np.empty((len(gaps) + 1, 2), np.int64)
        part[0, 0], part[-1, 1] = positions[0], positions[-1] + 1
        if len(gaps):
            part[1:, 0], part[:-1, 1] = positions[gaps + 1], positions[gaps] + 1
        self._parts.append(part)
        self._unmerged += len(part)
        if self._unmerged > _AT_ONCE + len(self._parts[0]):
            self._merged()

    def __len__(self) -> int:
        return int(np.diff(self._merged()).sum())

    def positions(self) -> Iterator[Positions]:
        """All the positions in order, some at a time."""
        starts, stops = self._merged().T
        ends = (stops - starts).cumsum()
        for first in range(0, total := len(self), _AT_ONCE):
            ranks = np.arange(first, min(first + _AT_ONCE, total))
            stretch = ends.searchsorted(ranks, "right")
            yield ranks + (stops[stretch] - ends[stretch])

    def _merged(self) -> Positions:
        """The stretches in order, with those that touch or overlap joined."""
        if self._unmerged:
            every = np.concatenate(self._parts)
            starts, stops = every[every[:, 0].argsort()].T
            reach = np.maximum.accumulate(stops)
            is_last = np.append(starts[1:] > reach[:-1], True)
            is_first = np.roll(is_last, 1)
            self._parts, self._unmerged = [np.stack([starts[is_first], reach[is_last]], axis=1)], 0
        return self._parts[0]


class Grid(NamedTuple):
    """An array seen as rows, with some rows and columns to a cell. Flat data is folded into rows."""

    shape: tuple[int, ...]
    rows: int
    columns: int
    row_step: int
    column_step: int

    @classmethod
    def over(cls, shape: tuple[int, ...]) -> Grid:
        size = math.prod(shape)
        if len(shape) < 2:
            step = _power_of_two(at_least=-(-size // (_GRID_ROWS * _FLAT_ROW)))
            columns = min(size, step * _FLAT_ROW)
            return cls(shape, -(-size // columns), columns, 1, step)
        split = len(shape) - 1
        while split > 1 and math.prod(shape[split:]) < _SHORT_ROW and math.prod(shape[:split]) > _GRID_ROWS:
            split -= 1
        rows, columns = math.prod(shape[:split]), math.prod(shape[split:])
        return cls(shape, rows, columns, _step(rows, _GRID_ROWS), _step(columns, _GRID_COLUMNS))

    def totals(self) -> NDArray[np.int64]:
        """How many elements each cell has."""
        heights = np.minimum(self.row_step, self.rows - np.arange(0, self.rows, self.row_step))
        lefts = np.arange(0, self.columns, self.column_step)
        totals = np.outer(heights, np.minimum(self.column_step, self.columns - lefts))
        if short := math.prod(self.shape) % self.columns:  # the last row of flat data
            totals[-1] = np.clip(short - lefts, 0, self.column_step)
        return totals

    def tally(self, positions: Positions) -> NDArray[np.int64]:
        """How many of these positions each cell has."""
        height, width = -(-self.rows // self.row_step), -(-self.columns // self.column_step)
        row, column = np.divmod(positions, self.columns)
        cells = row // self.row_step * width + column // self.column_step
        return np.bincount(cells, minlength=height * width).reshape(height, width)


def _step(length: int, most: int) -> int:
    """How many elements of an axis share a cell. A power of two is preferred, so that a cell lies within one tile."""
    least = -(-length // most)
    power = _power_of_two(at_least=least)
    return least if length % power else power


def _power_of_two(*, at_least: int) -> int:
    return 1 << (at_least - 1).bit_length()


class Picture:
    """How many elements of each cell were compared, and how many are bad."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.grid = Grid.over(shape)
        self.compared = self.grid.totals()
        self.bad = np.zeros_like(self.compared)

    def add_bad(self, positions: Positions) -> None:
        self.bad += self.grid.tally(positions)

    def limit_to(self, covered: Stretches) -> None:
        self.compared = sum(map(self.grid.tally, covered.positions()), np.zeros_like(self.bad))
