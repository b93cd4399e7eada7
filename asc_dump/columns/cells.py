"""A column of byte strings held in numpy arrays, and how to join such columns without a Python loop."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns.copying import Bytes, Ints, Mask, chunks, copy, end_to_end, gather

__all__ = ["Bytes", "Cells", "Ints", "Mask", "concat"]


class Cells:
    """Cell i is `pool[starts[i] : starts[i] + lengths[i]]`. Columns may share a pool, which is never changed."""

    def __init__(self, pool: Bytes, starts: Ints, lengths: Ints) -> None:
        self.pool = pool
        self.starts = starts
        self.lengths = lengths

    @classmethod
    def of(cls, strings: Sequence[bytes]) -> Cells:
        return cls.cut(b"".join(strings), end_to_end(np.fromiter(map(len, strings), np.intp, len(strings))))

    @classmethod
    def cut(cls, data: bytes | Bytes, edges: Ints) -> Cells:
        """The bytes between each two edges."""
        return cls(np.frombuffer(data, np.uint8), edges[:-1], edges[1:] - edges[:-1])

    @classmethod
    def repeated(cls, text: bytes, count: int) -> Cells:
        return cls(np.frombuffer(text, np.uint8), np.zeros(count, np.intp), np.full(count, len(text)))

    @classmethod
    def stacked(cls, columns: Sequence[Cells]) -> Cells:
        """The cells of one column after those of another."""
        bases = end_to_end(np.array([len(column.pool) for column in columns]))
        return cls(
            np.concatenate([column.pool for column in columns]),
            np.concatenate([column.starts + base for column, base in zip(columns, bases)]),
            np.concatenate([column.lengths for column in columns]),
        )

    @classmethod
    def merged(cls, count: int, parts: Sequence[tuple[Ints | slice, Cells]]) -> Cells:
        """One column of `count` rows, from parts that each fill some of them. Any other row is empty."""
        (starts, lengths), size = np.zeros((2, count), np.intp), 0
        for rows, cells in parts:
            starts[rows], lengths[rows] = cells.starts + size, cells.lengths
            size += len(cells.pool)
        return cls(np.concatenate([np.empty(0, np.uint8), *(cells.pool for _, cells in parts)]), starts, lengths)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: NDArray[Any] | slice) -> Cells:
        return Cells(self.pool, self.starts[rows], self.lengths[rows])

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles these cells alone, and not the rest of the pool that they share with others."""
        return _unpickled, (self.joined(), self.lengths.astype(np.min_scalar_type(self.lengths.max(initial=0))))

    @property
    def nbytes(self) -> int:
        return self.pool.nbytes + self.starts.nbytes + self.lengths.nbytes

    def item(self, row: int) -> bytes:
        start = self.starts.item(row)
        return self.pool[start : start + self.lengths.item(row)].tobytes()

    def where(self, wanted: Mask) -> Cells:
        """These cells, empty where they are not wanted."""
        return Cells(self.pool, self.starts, self.lengths * wanted)

    def replaced(self, rows: NDArray[Any], others: Cells) -> Cells:
        starts, lengths = self.starts.copy(), self.lengths.copy()
        starts[rows], lengths[rows] = others.starts + len(self.pool), others.lengths
        return Cells(np.concatenate([self.pool, others.pool]), starts, lengths)

    def ends_with(self, byte: bytes) -> Mask:
        if not len(self.pool):
            return np.zeros(len(self), bool)
        found: Mask = (self.pool.take(self.starts + self.lengths - 1) == ord(byte)) & (self.lengths > 0)
        return found

    def joined(self) -> Bytes:
        """The cells end to end. It is a view of the pool if they lie so already."""
        ends = self.starts + self.lengths
        if len(self) and np.array_equal(ends[:-1], self.starts[1:]):
            return self.pool[self.starts[0] : ends[-1]]
        return gather(self.pool, self.starts, self.lengths)[0]

    def packed(self) -> Cells:
        """The same cells, in a pool that holds nothing else."""
        return Cells.cut(self.joined(), end_to_end(self.lengths))

    def trimmed(self) -> Cells:
        """The same cells, without much that lies around them in the pool."""
        start, stop = self.starts.min(), (self.starts + self.lengths).max()
        if stop - start > 8 * self.lengths.sum():
            return self.packed()
        return Cells(self.pool[start:stop], self.starts - start, self.lengths)

    def tobytes(self) -> bytes:
        return self.joined().tobytes()

    def tolist(self) -> list[bytes]:
        data, ends = self.tobytes(), self.lengths.cumsum().tolist()
        return [data[start:end] for start, end in zip([0, *ends], ends)]


def _unpickled(data: Bytes, lengths: NDArray[np.integer[Any]]) -> Cells:
    return Cells.cut(data, end_to_end(lengths))


def concat(*columns: Cells | bytes) -> Cells:
    """Join columns row by row. A byte string stands for a column that repeats it."""
    widths = [len(column) if isinstance(column, bytes) else column.lengths for column in columns]
    edges = end_to_end(np.asarray(sum(widths)))
    joined, targets = np.empty(edges[-1], np.uint8), edges[:-1].copy()
    for column, width in zip(columns, widths):
        if isinstance(column, Cells):
            copy(joined, targets, column.pool, column.starts, column.lengths)
        elif column and len(targets):
            chunks(joined, len(column))[targets] = np.void(column)
        targets += width
    return Cells.cut(joined, edges)
