"""Many alike records as one, with a count and who wrote them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

import numpy as np

from asc_dump import wording
from asc_dump.columns import keys
from asc_dump.columns.cells import Ints
from asc_dump.reader.messages import NONE, Messages, core_type_code, indices
from asc_dump.records import Index, Problem, Record

R = TypeVar("R", bound=Record)

NOUNS = ("core", "block", "thread")
Writers = dict[str, set[Index]]  # by noun, as far as they are known


class Fold(Generic[R]):
    """The first of some records, how many they are, and who wrote them."""

    __slots__ = ("_columns", "_writers", "count", "first")

    def __init__(self, first: R) -> None:
        self.first = first
        self.count = 1
        self._writers: tuple[set[Index], set[Index], set[Index]] | None = None  # most messages never repeat
        self._columns: list[Ints] = []  # more writers, by noun, as distinct rows

    def add(self, record: R) -> None:
        self.count += 1
        self._note(record)

    def add_all(self, messages: Messages) -> None:
        self.count += len(messages)
        columns: Iterable[Ints] = writer_columns(messages)
        if self._columns:
            columns = (np.concatenate([old.T, new.T], axis=1).T for old, new in zip(self._columns, columns))
        self._columns = [column.T.take(keys.distinct_keys(list(column.T))[0], axis=1).T for column in columns]

    def writers(self) -> Writers:
        """The cores, blocks and threads, as far as they are known."""
        self._note(self.first)
        for seen, column in zip(self._writers or (), self._columns):
            seen.update(filter(None, indices(column)))
        self._columns = []
        return {noun: seen for noun, seen in zip(NOUNS, self._writers or ()) if seen}

    def origin(self) -> str:
        return origin(self.writers())

    def _note(self, record: Record) -> None:
        self._writers = self._writers or (set(), set(), set())
        for seen, index in zip(self._writers, writers_of(record)):
            if index:
                seen.add(index)


def origin(writers: Writers) -> str:
    """`blocks 0-3 threads 0-1023`."""
    return " ".join(wording.named_ranges(noun, seen) for noun, seen in writers.items())


def writers_of(record: Record) -> tuple[Index | None, Index | None, Index | None]:
    """The core, block and thread that a fold notes. The SIMT ring is the whole device's, so it counts as no core."""
    has_core = record.core is not None and wording.core(record.core_type, record.core)
    return (record.core or 0, 0, 0) if has_core else None, record.block, record.thread


def writer_columns(messages: Messages) -> tuple[Ints, Ints, Ints]:
    """`writers_of` for each message."""
    cores = np.zeros((3, len(messages)), np.intp).T
    is_device_wide = (messages.core_types == core_type_code("simt")) & (messages.cores == 0)
    cores[:, 0] = np.where(is_device_wide, NONE, messages.cores)
    return cores, messages.blocks, messages.threads


class ProblemFold(Fold[Problem]):
    def __init__(self, first: Problem) -> None:
        super().__init__(first)
        self.size = first.size or 0
        self.is_mixed = False  # its members are worded differently

    def add(self, record: Problem) -> None:
        super().add(record)
        self.size += record.size or 0
        self.is_mixed |= record.message != self.first.message


def fold_into(folds: dict[Hashable, Fold[R]], key: Hashable, record: R) -> None:
    if fold := folds.get(key):
        fold.add(record)
    else:
        folds[key] = Fold(record)
