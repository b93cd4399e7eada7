"""The one sort. What does not fit in memory waits in a temporary file, in sorted pieces."""

from __future__ import annotations

import pickle
import weakref
from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import IO, Any, NamedTuple

import numpy as np

from asc_dump.columns import hashing, keys
from asc_dump.columns.table import Table
from asc_dump.limits import KIB, MIB
from asc_dump.storage.spool import new_spool

HELD = 6 * MIB  # of rows, before they are sorted and set aside as a batch
PIECE = 128 * KIB  # merging holds up to one piece of each batch
MOST_BATCHES = 64  # to merge at once; more are first merged into larger ones
_ROW_OVERHEAD = 512  # what Python spends on a row that came alone


class _Piece(NamedTuple):
    first_key: tuple[int, ...]
    offset: int
    size: int


def by_hash(name: str) -> Callable[[Table], keys.Keys]:
    """A key that brings equal cells together. It is cut to 40 bits, which sort quicker than 64."""
    return lambda table: [(hashing.hashes(table[name]) >> np.uint64(24)).view(np.int64)]


class Sorter:
    """Takes rows in any order, and yields them by `key`, as tables. It can be read more than once.

    Rows with equal keys come in one table, in no set order. Integer columns may come in a narrower type.
    `reduce` may merge rows with equal keys, and is given every chance to do so early.
    """

    def __init__(self, key: Callable[[Table], keys.Keys], reduce: Callable[[Table], Table] | None = None) -> None:
        self._key = key
        self._reduce = reduce
        self._tables: list[Table] = []
        self._rows: list[Mapping[str, Any]] = []
        self._held = 0
        self._batches: list[list[_Piece]] = []
        self._spool: IO[bytes] | None = None
        self._end = 0

    def add(self, table: Table) -> None:
        if len(table):
            self._tables.append(table.owned())
            self._hold(self._tables[-1].nbytes)

    def add_row(self, row: Mapping[str, Any]) -> None:
        """One row, with bytes where the column is of cells."""
        self._rows.append(row)
        self._hold(_ROW_OVERHEAD + sum(len(value) for value in row.values() if isinstance(value, bytes)))

    def __iter__(self) -> Iterator[Table]:
        if self._batches:
            self._set_aside()
            while (surplus := len(self._batches) - MOST_BATCHES) > 0:
                merging = [self._batches.pop(0) for _ in range(min(surplus + 1, MOST_BATCHES))]
                self._batches.append([piece for table in self._merged(merging) for piece in self._write(table)])
            yield from self._merged(self._batches)
        elif self._tables or self._rows:
            self._tables = [self._sorted(self._take_held())]
            yield self._tables[0]

    def _hold(self, size: int) -> None:
        self._held += size
        if self._held > HELD:
            self._set_aside()

    def _take_held(self) -> Table:
        tables = self._tables + ([Table.of_rows(self._rows)] if self._rows else [])
        self._tables, self._rows, self._held = [], [], 0
        return Table.stacked(tables)

    def _sorted(self, table: Table) -> Table:
        table = self._reduce(table) if self._reduce else table
        return table.take(keys.order(self._key(table)))

    def _set_aside(self) -> None:
        if self._tables or self._rows:
            self._batches.append(list(self._write(self._sorted(self._take_held()))))

    def _write(self, table: Table) -> Iterator[_Piece]:
        if not self._spool:
            self._spool = new_spool(0)
            weakref.finalize(self, self._spool.close)
        table = table.owned()
        key = self._key(table)
        self._spool.seek(self._end)
        for rows in table.slices(PIECE):
            piece = table.take(rows)
            size = self._spool.write(pickle.dumps({name: piece[name] for name in piece}, pickle.HIGHEST_PROTOCOL))
            self._end += size
            yield _Piece(tuple(column.item(rows.start) for column in key), self._end - size, size)

    def _merged(self, batches: list[list[_Piece]]) -> Iterator[Table]:
        """Merges sorted batches.

        Pieces are read in order of their first keys, so all rows below the next one's are at hand.
        """
        pieces, left = sorted(chain(*batches)), list[Table]()
        read: list[Table] = []
        size, enough = 0, HELD
        for piece, following in zip(pieces, [*pieces[1:], None]):
            read.append(self._read(piece))
            size += read[-1].nbytes
            if size < enough and following:
                continue
            table = Table.stacked(left + read)
            complete = keys.below(self._key(table), following.first_key) if following else np.ones(len(table), bool)
            if complete.any():
                yield self._sorted(table.filter(complete))
            left, read = [] if complete.all() else [table.filter(~complete).owned()], []
            # Reading at least as much as is left over keeps the copying of leftovers linear.
            size, enough = 0, max(HELD, sum(table.nbytes for table in left))

    def _read(self, piece: _Piece) -> Table:
        assert self._spool
        self._spool.seek(piece.offset)
        columns = pickle.loads(self._spool.read(piece.size))  # our own bytes, from a file that has no name
        return Table(len(next(iter(columns.values()))), columns)
