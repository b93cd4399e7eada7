"""Where records come from: one core's ring or buffer, in one input."""

from __future__ import annotations

from typing import Any, NamedTuple

from asc_dump.records import Index, Problem, Record
from asc_dump.wire.dialects import SIMD, Dialect


class Buffer(NamedTuple):
    """One core's ring or buffer.

    It is yielded before its records, and applies to all of them up to the next `Buffer`.
    """

    source: str
    container: str  # image, stream, legacy, exception or log
    core: int | None = None
    core_type: str | None = None
    dialect: Dialect = SIMD
    thread: Index | None = None
    cores: int | None = None  # the header's blockNum
    first_core: int = 0  # legacy: the core that runs block 0
    ring_start: int | None = None  # file offset
    ring_size: int | None = None
    read_offset: int | None = None
    write_offset: int | None = None
    pack_index: int | None = None

    def logical_block(self, record: Record) -> Index | None:
        """The launch's block that wrote a record. Legacy buffers store none, but their cores are numbered by it."""
        if record.block:
            return record.block
        return None if record.core is None else (record.core - self.first_core, 0, 0)

    def problem(self, code: str, message: str, offset: int | None = None, **fields: Any) -> Problem:
        fields = {"core": self.core, "core_type": self.core_type, "thread": self.thread} | fields
        return Problem(source=self.source, offset=offset, code=code, message=message, **fields)
