"""A table of named columns: the one form in which many records travel."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns import hashing
from asc_dump.columns.cells import Cells, Ints, Mask

Column = NDArray[Any] | Cells  # an array's first axis is the row
T = TypeVar("T", bound="Table")


class Table:
    """A column may be given as a function, which is called when the column is first needed.

    So a filter pays nothing for the text of messages, and plain text nothing for their threads.
    """

    def __init__(self, length: int, columns: Mapping[str, Column | Callable[[], Column]]) -> None:
        self._length = length
        self._columns = dict(columns)

    @staticmethod
    def stacked(tables: Sequence[Table]) -> Table:
        """The rows of one table after those of another."""
        if len(tables) == 1:
            return tables[0]
        return _combined(tables, sum(map(len, tables)), _stack)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __getitem__(self, name: str) -> Any:
        column = self._columns[name]
        if callable(column):
            column = self._columns[name] = column()
        return column

    @property
    def nbytes(self) -> int:
        return sum({id(self[name]): self[name].nbytes for name in self}.values())

    def take(self: T, rows: Ints | slice) -> T:
        """These rows, in this order."""
        taken, done = copy.copy(self), dict[int, Column]()

        def column(name: str) -> Column:
            whole = self[name]
            if id(whole) not in done:
                done[id(whole)] = _take(whole, rows)
            return done[id(whole)]

        taken._length = len(range(len(self))[rows] if isinstance(rows, slice) else rows)
        taken._columns = {name: partial(column, name) for name in self}
        return taken

    def filter(self: T, wanted: Mask) -> T:
        return self if wanted.all() else self.take(np.flatnonzero(wanted))

    def select(self, *names: str, **more: Column) -> Table:
        """A table of these columns of ours, and some more."""
        return Table(len(self), {name: partial(self.__getitem__, name) for name in names} | more)

    def hash(self, name: str) -> NDArray[np.int64]:
        return hashing.hashes(self[name]).view(np.int64)

    def owned(self) -> Table:
        """A copy that keeps nothing else alive, such as the window that its cells lay in."""
        return _combined([self], len(self), _own)


def _combined(tables: Sequence[Table], length: int, combine: Callable[..., Column]) -> Table:
    """One column that goes by two names stays one."""
    done: dict[tuple[int, ...], Column] = {}
    columns = {}
    for name in tables[0]:
        parts = [table[name] for table in tables]
        if (key := tuple(map(id, parts))) not in done:
            done[key] = combine(*parts)
        columns[name] = done[key]
    return Table(length, columns)


def _take(column: Column, rows: Ints | slice) -> Column:
    if isinstance(column, Cells) or isinstance(rows, slice):
        return column[rows]
    return column.take(rows, axis=0)  # several times quicker than indexing, for a matrix


def _stack(*columns: Any) -> Column:
    return Cells.stacked(columns) if isinstance(columns[0], Cells) else np.concatenate(columns)


def _own(column: Column) -> Column:
    if not isinstance(column, Cells):
        return column.copy()
    packed = column.packed()
    return (
        Cells(packed.pool.copy(), packed.starts, packed.lengths)
        if np.may_share_memory(packed.pool, column.pool)
        else packed
    )
