"""A table of named columns: the one form in which many records travel."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns import keys
from asc_dump.columns.cells import Cells, Ints, Mask

Column = NDArray[Any] | Cells  # an array's first axis is the row
T = TypeVar("T", bound="Table")


class Table:
    """Named columns of one length. A column may be given as a function, which is called when it is first needed.

    So a filter pays nothing for the text of messages, and plain text nothing for their threads.
    """

    def __init__(self, length: int, columns: Mapping[str, Column | Callable[[], Column]]) -> None:
        self._length = length
        self._columns: dict[str, Column | Callable[[], Column] | None] = dict(columns)
        self._taken_from: _Taken | None = None  # where to get the columns that are still None

    @staticmethod
    def of_rows(rows: Sequence[Mapping[str, Any]]) -> Table:
        """A table from a dict for each row. Byte strings become `Cells`, and equal columns of them are stored once."""
        columns: dict[str, Column] = {}
        texts: dict[tuple[bytes, ...], Cells] = {}
        for name, first in rows[0].items():
            values = tuple(row[name] for row in rows)
            if not isinstance(first, bytes):
                columns[name] = _narrowed(np.array(values))
            else:
                columns[name] = texts[values] if values in texts else texts.setdefault(values, Cells.of(values))
        return Table(len(rows), columns)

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
        if column is None:
            assert self._taken_from
            column = self._columns[name] = self._taken_from.column(name)
        elif callable(column):
            column = self._columns[name] = column()
        return column

    @property
    def nbytes(self) -> int:
        return sum({id(self[name]): self[name].nbytes for name in self}.values())

    def take(self: T, rows: Ints | slice) -> T:
        """These rows, in this order."""
        taken = object.__new__(type(self))
        vars(taken).update(vars(self), _columns=dict.fromkeys(self._columns), _taken_from=_Taken(self, rows, {}))
        taken._length = len(range(len(self))[rows] if isinstance(rows, slice) else rows)
        return taken

    def filter(self: T, wanted: Mask) -> T:
        return self if wanted.all() else self.take(np.flatnonzero(wanted))

    def select(self, *names: str, **more: Column) -> Table:
        """A table of these columns of ours, and some more."""
        return Table(len(self), {name: partial(self.__getitem__, name) for name in names} | more)

    def slices(self, size: int) -> Iterator[slice]:
        """All the rows, about `size` bytes at a time."""
        sizes = np.zeros(len(self), np.intp)
        for column in {id(self[name]): self[name] for name in self}.values():
            sizes += column.lengths if isinstance(column, Cells) else column[:1].nbytes
        return keys.stretches([sizes.cumsum() // size])

    def owned(self) -> Table:
        """A copy that keeps nothing else alive, such as the window that its cells lay in. Integers get narrower."""
        return _combined([self], len(self), _own)


class _Taken(NamedTuple):
    table: Table
    rows: Ints | slice
    done: dict[int, Column]  # by identity, so that one column that goes by two names stays one

    def column(self, name: str) -> Column:
        whole = self.table[name]
        if id(whole) not in self.done:
            self.done[id(whole)] = _take(whole, self.rows)
        return self.done[id(whole)]


def _combined(tables: Sequence[Table], length: int, combine: Callable[..., Column]) -> Table:
    """Applies `combine` to each column of the tables.

    A column that has two names is combined once, and stays shared.
    """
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
    if keys.is_repeated(column):
        return keys.repeated(column[0], len(rows))
    return column.T.take(rows, axis=-1).T  # each column of a matrix stays contiguous, as keys should be


def _stack(*columns: Any) -> Column:
    if isinstance(first := columns[0], Cells):
        return Cells.stacked(columns)
    if all(keys.is_repeated(column) and np.array_equal(column[0], first[0]) for column in columns):
        return keys.repeated(first[0], sum(map(len, columns)))
    return np.concatenate([column.T for column in columns], axis=-1).T


def _narrowed(numbers: NDArray[Any]) -> NDArray[Any]:
    if keys.is_repeated(numbers):
        return keys.repeated(_narrowed(numbers[:1].copy())[0], len(numbers))
    if numbers.dtype.kind != "i":
        return numbers.copy()
    largest = max(int(numbers.max(initial=0)), -int(numbers.min(initial=0)))
    return numbers.astype(np.min_scalar_type(-min(largest + 1, 1 << 63)))


def _own(column: Column) -> Column:
    if not isinstance(column, Cells):
        return _narrowed(column)
    packed = column.packed()
    return (
        Cells(packed.pool.copy(), packed.starts, packed.lengths)
        if np.may_share_memory(packed.pool, column.pool)
        else packed
    )
