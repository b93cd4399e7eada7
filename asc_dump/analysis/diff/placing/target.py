"""From an index, or from the order of the tensors, to the place of each."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from asc_dump.analysis.diff.arrays.array import Array
from asc_dump.analysis.diff.placing.geometry import ALIGNMENT, FAR, Box, Flat, Placement, round_up, stored_size
from asc_dump.analysis.diff.placing.index import Index, Part
from asc_dump.analysis.diff.tiles import TensorHeader, Tile, Tiles
from asc_dump.analysis.diff.tolerance import Tolerance
from asc_dump.errors import UsageError

MOST_C0 = 4096
_CUBE_C0 = 16


class TensorLayout(NamedTuple):
    nz: bool = False
    c0: int | None = None  # the user's choice

    def c0_of(self, header: TensorHeader) -> int | None:
        if not self.nz:
            return None
        return self.c0 or (_CUBE_C0 if header.position == "L0C" else header.element.count(ALIGNMENT))


class Target(NamedTuple):
    """Golden data, with the layout of the tensors and the tolerance that they are compared by."""

    golden: Array
    layout: TensorLayout
    tolerance: Tolerance

    def stored_size(self, header: TensorHeader) -> int:
        """How many dumped elements it takes to cover the golden data. Under `--layout nz` that includes padding."""
        return stored_size(self.golden.shape, self.layout.c0_of(header))

    def placer(self, tiles: Tiles, index: Index | None) -> Placer:
        return Placer(tiles, self.golden.shape, self.layout, index)


class Placer:
    """Places the tensors of one desc in golden data of some shape. With no index they are joined in their order."""

    def __init__(self, tiles: Tiles, shape: tuple[int, ...], layout: TensorLayout, index: Index | None) -> None:
        self._tiles = tiles
        self._shape = shape
        self._size = math.prod(shape)
        self._layout = layout
        self._index = index

    def place(self, tile: Tile) -> Placement:
        c0 = self._layout.c0_of(tile.header)
        if self._index and not self._index.is_flat:
            axes = self._axes(tile)
            if self._edges_are_trimmed:
                axes = self._trimmed(axes)
            return Box(self._shape, axes, _frame(tile.header, _extents(axes), c0), c0)
        start = self._parts(tile)[0] if self._index else self._tiles.joined_starts.item(tile.row)
        assert isinstance(start, int)
        if c0:
            return Box(self._shape, tuple(map(range, self._shape)), self._shape, c0, _near(start))
        return Flat(_near(start), self._size)

    def agrees_with(self, other: Placer, rows: Iterable[int]) -> bool:
        """Whether both put these tensors' first and last elements in the same places."""
        for tile in map(self._tiles.__getitem__, rows):
            ends = np.array([0, tile.header.size - 1])
            if (self.place(tile).positions(ends) != other.place(tile).positions(ends)).any():
                return False
        return True

    def _parts(self, tile: Tile) -> tuple[Part, ...]:
        assert self._index
        names = {"block": tile.block, "n": tile.n, "offset": self._tiles.offsets.item(tile.row)}
        try:
            return self._index.evaluate(names)
        except ZeroDivisionError:
            raise self._refusal(f"it divides by zero for block {tile.block}, n {tile.n}") from None

    def _axes(self, tile: Tile) -> tuple[int | range, ...]:
        parts = self._parts(tile)
        given = [part for part in parts if part is not ...]
        if len(given) > len(self._shape):
            remedy = "; give it one with --shape" * (len(self._shape) == 1)
            raise self._refusal(f"it has {len(given)} axes, and the golden data's shape is {list(self._shape)}{remedy}")
        gap = parts.index(...) if ... in parts else len(given)
        given[gap:gap] = [slice(None)] * (len(self._shape) - len(given))
        axes = tuple(
            self._range(part, length) if isinstance(part, slice) else _near(part)
            for part, length in zip(given, self._shape)
        )
        if self._layout.nz and len(_extents(axes)) < 2:
            raise self._refusal("--layout nz needs a range of rows and a range of columns, such as 0:16, 0:32")
        return axes

    def _range(self, part: slice, length: int) -> range:
        """A slice as a range.

        Unlike in numpy, it is not cut at the edges, and a negative bound does not count from the end.
        """
        if part.step == 0:
            raise self._refusal("a step cannot be zero")
        whole = range(length)[:: -1 if part.step and part.step < 0 else 1]
        bounds = zip((part.start, part.stop, part.step), (whole.start, whole.stop, whole.step))
        return range(*(default if bound is None else _near(bound) for bound, default in bounds))

    def _trimmed(self, axes: tuple[int | range, ...]) -> tuple[int | range, ...]:
        return tuple(
            range(axis.start, min(axis.stop, length), axis.step) if isinstance(axis, range) else axis
            for axis, length in zip(axes, self._shape)
        )

    @cached_property
    def _edges_are_trimmed(self) -> bool:
        """Whether the kernel dumps edge tiles without padding. Every tensor then has just the size that fits."""
        return all(
            tile.header.size == stored_size(_extents(self._trimmed(self._axes(tile))), self._layout.c0_of(tile.header))
            for tile in self._tiles
        )

    def _refusal(self, cause: str) -> UsageError:
        assert self._index
        return UsageError(f"--at '{self._index.text}': {cause}")


def _near(number: int) -> int:
    return max(-FAR, min(number, FAR))


def _extents(axes: tuple[int | range, ...]) -> tuple[int, ...]:
    return tuple(len(axis) for axis in axes if isinstance(axis, range))


def _frame(header: TensorHeader, extents: tuple[int, ...], c0: int | None) -> tuple[int, ...]:
    """The shape in which a tensor's elements fill a box. It is the box's own, unless the tensor's rows differ."""
    if c0 or len(extents) < 2 or header.size == math.prod(extents) or not all(extents):
        return extents
    own = header.shape or ()
    while len(own) > len(extents) and own[0] == 1:
        own = own[1:]
    if 2 <= len(own) <= len(extents) and all(own):
        return (1,) * (len(extents) - len(own)) + own
    aligned = (*extents[:-1], round_up(extents[-1], header.element.count(ALIGNMENT)))
    return aligned if header.size == math.prod(aligned) else extents
