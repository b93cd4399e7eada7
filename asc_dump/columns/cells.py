"""A column of byte strings held in numpy arrays, and how to join such columns without a Python loop."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Ints = NDArray[np.intp]

STRIDE = 64  # strings move in chunks of up to this size, so a pool needs this much slack at its end
_SLACK = np.zeros(STRIDE, np.uint8)


def chunks(pool: NDArray[Any], size: int) -> NDArray[np.void]:
    """A view whose element i is the `size` bytes from byte i on. Indexing it moves a whole chunk at a time."""
    return np.ndarray(pool.nbytes - size + 1, f"V{size}", pool, strides=(1,))


def ramps(starts: Ints, counts: Ints, step: int = 1) -> Ints:
    """`range(start, start + count * step, step)` for each start and count, end to end."""
    ends = counts.cumsum()
    result: Ints = (starts - (ends - counts) * step).repeat(counts)
    result += np.arange(0, len(result) * step, step)
    return result


def gather(pools: Sequence[Bytes], starts: Ints, lengths: Ints) -> tuple[Bytes, Ints]:
    """Copy pieces of the pools, taken as one, end to end. Returns them with the offset of each piece and of the end.

    Each piece moves as one or more chunks of a fixed size.
    """
    roomy = len(pools) == 1 and (starts + lengths).max(initial=0) + STRIDE <= len(pools[0])
    pool = pools[0] if roomy else np.concatenate([*pools, _SLACK])
    offsets = _end_to_end(lengths)
    longest = lengths.max(initial=0)
    size = 16 if longest <= 16 else 32 if longest <= 32 else STRIDE
    targets = offsets[:-1]
    if longest > size:
        counts = (lengths + (size - 1)) // size
        shifts = (starts - targets).repeat(counts)
        targets = ramps(targets, counts, size)
        starts = targets + shifts
    return _scatter(chunks(pool, size)[starts], targets, offsets[-1]), offsets


def _end_to_end(lengths: Ints) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.intp)
    lengths.cumsum(out=offsets[1:])
    return offsets


def _scatter(pieces: NDArray[np.void], targets: Ints, size: int) -> Bytes:
    """A chunk's excess lands where later ones go, and they overwrite it, because numpy assigns in index order."""
    joined = np.empty(size + pieces.itemsize, np.uint8)
    chunks(joined, pieces.itemsize)[targets] = pieces
    return joined[:size]


class Cells:
    """Cell i is `pool[starts[i] : starts[i] + lengths[i]]`."""

    def __init__(self, pool: Bytes, starts: Ints, lengths: Ints) -> None:
        self.pool = pool
        self.starts = starts
        self.lengths = lengths

    @classmethod
    def of(cls, strings: Sequence[bytes]) -> Cells:
        lengths = np.fromiter(map(len, strings), np.intp, len(strings))
        return cls(np.frombuffer(b"".join(strings), np.uint8), lengths.cumsum() - lengths, lengths)

    @classmethod
    def repeated(cls, text: bytes, count: int) -> Cells:
        return cls(np.frombuffer(text, np.uint8), np.zeros(count, np.intp), np.full(count, len(text)))

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: NDArray[Any] | slice) -> Cells:
        return Cells(self.pool, self.starts[rows], self.lengths[rows])

    def where(self, wanted: NDArray[np.bool_]) -> Cells:
        """These cells, empty where they are not wanted."""
        return Cells(self.pool, self.starts, self.lengths * wanted)

    def replaced(self, rows: NDArray[Any], others: Cells) -> Cells:
        starts, lengths = self.starts.copy(), self.lengths.copy()
        starts[rows], lengths[rows] = others.starts + len(self.pool), others.lengths
        return Cells(np.concatenate([self.pool, others.pool]), starts, lengths)

    def with_holes(self, holes: Ints) -> tuple[Bytes, Ints]:
        """The cells end to end, with room after each, and the offset of each and of the end."""
        return gather([self.pool], self.starts, self.lengths + holes)

    def tolist(self) -> list[bytes]:
        data, ends = self.tobytes(), self.lengths.cumsum().tolist()
        return [data[start:end] for start, end in zip([0, *ends], ends)]

    def tobytes(self) -> bytes:
        ends = self.starts + self.lengths
        if len(self) and np.array_equal(ends[:-1], self.starts[1:]):
            return self.pool[self.starts[0] : ends[-1]].tobytes()
        return gather([self.pool], self.starts, self.lengths)[0].tobytes()


class Rows(Cells):
    """Short cells that each start a row of a matrix. They are chunks already, which halves the work of a join."""

    def __init__(self, matrix: NDArray[Any], lengths: Ints) -> None:
        pitch = matrix.strides[0]
        super().__init__(matrix.view(np.uint8).ravel(), np.arange(0, matrix.nbytes, pitch), lengths)
        self._rows = self.pool.view(f"V{pitch}")

    @classmethod
    def holding(cls, cells: Cells) -> Rows:
        pitch = int(cells.lengths.max()) // 16 * 16 + 16
        return cls(chunks(np.pad(cells.pool, (0, pitch)), pitch)[cells.starts], cells.lengths)

    def take(self, rows: Ints) -> Rows:
        return Rows(self._rows.take(rows), self.lengths.take(rows))

    def with_holes(self, holes: Ints) -> tuple[Bytes, Ints]:
        offsets = _end_to_end(self.lengths + holes)
        return _scatter(self._rows, offsets[:-1], offsets[-1]), offsets


def concat(*columns: Cells | bytes) -> Cells:
    """Join columns row by row. A byte string stands for a column that repeats it."""
    count = next(len(column) for column in columns if isinstance(column, Cells))
    starts, lengths = np.empty((2, count, len(columns)), np.intp)
    pools, base = [], 0
    for number, column in enumerate(columns):
        if isinstance(column, bytes):
            starts[:, number], lengths[:, number] = base, len(column)
            pools.append(np.frombuffer(column, np.uint8))
        else:
            starts[:, number], lengths[:, number] = column.starts + base, column.lengths
            pools.append(column.pool)
        base += len(pools[-1])
    joined, offsets = gather(pools, starts.ravel(), lengths.ravel())
    edges = offsets[:: len(columns)]
    return Cells(joined, edges[:-1], edges[1:] - edges[:-1])
