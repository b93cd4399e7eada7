"""The messages of one side of a comparison. They wait on disk, since the other side decides how they are compared."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from asc_dump.columns.keys import Keys
from asc_dump.columns.sort import Sorter
from asc_dump.columns.table import Table
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.messages import FEW, NO_INDEX, NONE, Messages, core_type_code
from asc_dump.records import Message, Record

_AT_ONCE = 20_000  # rows


def in_parts(tables: Iterable[Table]) -> Iterator[Table]:
    """The same rows, in tables that are small enough to turn into Python's objects."""
    return (table.take(slice(start, start + _AT_ONCE)) for table in tables for start in range(0, len(table), _AT_ONCE))


def writer_keys(table: Table) -> Keys:
    """The columns that name a message's writer: a thread, or a block.

    The core changes from run to run, so it is not one.
    """
    return [table["core_type"], *table["block"].T[::-1], *table["thread"].T[::-1]]


class Transcript:
    """The messages of one run, as rows with a `text`, a writer, and a `number` in the order written.

    A log's line that may be another program's (`maybe_foreign`) has the `core` of the last DumpHead line above it.
    """

    def __init__(self) -> None:
        self.has_log = False
        self._count = 0
        self._rows = Sorter(lambda table: [*writer_keys(table), table["number"]])

    def add(self, item: Record | Messages, buffer: Buffer) -> None:
        self.has_log |= buffer.container == "log"
        if isinstance(item, Messages) and len(item) >= FEW:
            numbers = np.arange(self._count, self._count + len(item))
            kept = item.select("text", "core", "core_type", "thread", "maybe_foreign")
            self._rows.add(kept.select(*kept, block=item.logical_blocks, number=numbers))
            self._count += len(item)
            return
        for record in item.records() if isinstance(item, Messages) else [item]:
            if isinstance(record, Message):
                self._add_record(record, buffer)

    def by_writer(self) -> Iterator[Table]:
        return iter(self._rows)

    def as_written(self) -> Iterator[Table]:
        rows = Sorter(lambda table: [table["number"]])
        for table in self._rows:
            rows.add(table.select("number", "text", "maybe_foreign", "core", "core_type"))
        return iter(rows)

    def _add_record(self, record: Message, buffer: Buffer) -> None:
        self._rows.add_row(
            {
                "text": record.data,
                "core": NONE if record.core is None else record.core,
                "core_type": core_type_code(record.core_type),
                "thread": record.thread or NO_INDEX,
                "block": buffer.logical_block(record) or NO_INDEX,
                "number": self._count,
                "maybe_foreign": record.maybe_foreign,
            }
        )
        self._count += 1
