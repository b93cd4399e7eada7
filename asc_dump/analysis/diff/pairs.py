"""A tensor beside the values that it should have, taken a chunk at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump.analysis.diff.arrays.array import Array, Positions
from asc_dump.analysis.diff.placing.geometry import PADDING, Flat, Placement
from asc_dump.analysis.diff.tiles import Tile

CHUNK = 1 << 15  # elements


class Chunk(NamedTuple):
    """Some of a tensor's elements, without its padding."""

    elements: Positions  # in the tensor
    positions: Positions  # in the expected array
    actual: NDArray[Any]
    expected: NDArray[Any]


class Pair(NamedTuple):
    """A tensor's values, the array that it is compared with, and its place in that array."""

    tile: Tile
    actual: Array
    expected: Array
    place: Placement

    def chunks(self) -> Iterator[Chunk]:
        """The elements to compare, in chunks that are never empty."""
        if isinstance(self.place, Flat):
            shift = self.place.start
            for start, stop in stretches(max(0, -shift), min(self.actual.size, self.place.size - shift)):
                elements, expected = np.arange(start, stop), self.expected.read(start + shift, stop + shift)
                yield Chunk(elements, elements + shift, self.actual.read(start, stop), expected)
            return
        for start, stop in stretches(0, self.actual.size):
            chunk = self._without_padding(np.arange(start, stop), self.place.positions_between(start, stop))
            if len(chunk.elements):
                yield chunk

    def chunk(self, elements: Positions) -> Chunk:
        return self._without_padding(elements, self.place.positions(elements))

    def _without_padding(self, elements: Positions, positions: Positions) -> Chunk:
        inside = positions != PADDING
        elements, positions = elements[inside], positions[inside]
        return Chunk(elements, positions, self.actual.take(elements), self.expected.take(positions))


def batched(chunks: Iterable[tuple[int, Chunk]]) -> Iterator[tuple[Positions, Chunk]]:
    """Joins the small chunks of many tensors, which is quicker to compare. Each element keeps its tensor's number."""
    batch: list[tuple[int, Chunk]] = []
    size = 0
    for entry in chunks:
        batch.append(entry)
        if (size := size + len(entry[1].elements)) >= CHUNK // 4:
            yield _joined(batch)
            batch, size = [], 0
    if batch:
        yield _joined(batch)


def _joined(batch: list[tuple[int, Chunk]]) -> tuple[Positions, Chunk]:
    numbers, chunks = zip(*batch)
    owners = np.repeat(numbers, [len(chunk.elements) for chunk in chunks])
    return owners, chunks[0] if len(chunks) == 1 else Chunk(*map(np.concatenate, zip(*chunks)))


def stretches(start: int, stop: int) -> Iterator[tuple[int, int]]:
    return ((first, min(first + CHUNK, stop)) for first in range(start, stop, CHUNK))
