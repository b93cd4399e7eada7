"""Many alike records as one, and records in thread order."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import Generic, TypeVar

import numpy as np

from asc_dump import wording
from asc_dump.columns.cells import Ints
from asc_dump.columns.keys import distinct_keys
from asc_dump.printf import asserts
from asc_dump.reader.messages import NONE, Messages, core_type_code, indices
from asc_dump.records import Assert, Index, Message, Problem, Record

R = TypeVar("R", bound=Record)


class Fold(Generic[R]):
    """The first of some records, how many they are, and who wrote them."""

    __slots__ = ("_writers", "count", "first")

    def __init__(self, first: R) -> None:
        self.first = first
        self.count = 1
        self._writers: tuple[set[Index], set[Index], set[Index]] | None = None  # most messages never repeat

    def add(self, record: R) -> None:
        self.count += 1
        self._note(record)

    def add_all(self, messages: Messages) -> None:
        self.count += len(messages)
        self._note(self.first)
        for seen, column in zip(self._writers or (), writer_columns(messages)):
            seen.update(filter(None, indices(column[distinct_keys(list(column.T))[0]])))

    def writers(self) -> dict[str, set[Index]]:
        """The cores, blocks and threads, as far as they are known."""
        self._note(self.first)
        return {noun: seen for noun, seen in zip(("core", "block", "thread"), self._writers or ()) if seen}

    def origin(self) -> str:
        """`blocks 0-3 threads 0-1023`."""
        return " ".join(wording.named_ranges(noun, seen) for noun, seen in self.writers().items())

    def _note(self, record: Record) -> None:
        self._writers = self._writers or (set(), set(), set())
        core = (record.core, 0, 0) if record.core is not None and wording.core(record.core_type, record.core) else None
        for seen, index in zip(self._writers, (core, record.block, record.thread)):
            if index:
                seen.add(index)


def writer_columns(messages: Messages) -> tuple[Ints, Ints, Ints]:
    """The cores, blocks and threads that a fold notes, each as rows of x, y and z."""
    cores = np.zeros((len(messages), 3), np.intp)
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


class Arrangement:
    """Holds one run's records back until its end, to sort them, fold them, or both."""

    def __init__(self, *, by_thread: bool, fold: bool) -> None:
        self._by_thread = by_thread
        self._fold = fold
        self._unsorted: list[tuple[Index | None, Record]] = []
        self._folds: dict[Hashable, Fold[Record]] = {}

    def add(self, record: Record, block: Index | None) -> None:
        if self._by_thread:
            self._unsorted.append((block, record))
        else:
            self._fold_in([record])

    def drain(self) -> Iterator[Record | Fold[Record]]:
        records = [record for _, record in sorted(self._unsorted, key=_thread_order)]
        self._unsorted = []
        if not self._fold:
            yield from records
            return
        self._fold_in(records)
        folds, self._folds = self._folds, {}
        yield from (fold if fold.count > 1 else fold.first for fold in folds.values())

    def _fold_in(self, records: Iterable[Record]) -> None:
        for record in records:
            fold_into(self._folds, _identity(record), record)


def _identity(record: Record) -> Hashable:
    """One assert reads differently on each vector core, because of its prefix."""
    if isinstance(record, Assert):
        return record.kind, asserts.CORE_PREFIX.sub(b"", record.data)
    return record.data if isinstance(record, Message) else id(record)


def _thread_order(entry: tuple[Index | None, Record]) -> tuple[bool, tuple[int, ...], tuple[int, ...], str]:
    """Threads are numbered x first, so z is the most significant."""
    block, record = entry
    return isinstance(record, Problem), (block or ())[::-1], (record.thread or ())[::-1], record.core_type or ""
