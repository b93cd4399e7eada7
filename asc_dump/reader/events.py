"""What a container yields on the way to records."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, Union

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns.cells import Ints
from asc_dump.errors import InputError
from asc_dump.printf.columns import Bodies
from asc_dump.records import Index, Problem, Record
from asc_dump.wire.dialects import SIMD, Dialect

if TYPE_CHECKING:
    from asc_dump.reader.messages import Messages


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

    def logical_block(self, record: Record | None = None) -> Index | None:
        """The launch's block that wrote a record. Legacy buffers store none, but their cores are numbered by it."""
        if record and record.block:
            return record.block
        core = record.core if record else self.core
        return None if core is None else (core - self.first_core, 0, 0)

    def problem(self, code: str, message: str, offset: int | None = None, **fields: Any) -> Problem:
        fields = {"core": self.core, "core_type": self.core_type, "thread": self.thread} | fields
        return Problem(source=self.source, offset=offset, code=code, message=message, **fields)


class Frame(NamedTuple):
    """The bytes of one valid record, and their file offset."""

    offset: int
    type: int
    data: bytes


class Window(NamedTuple):
    """All that looks like a valid message in a stretch of bytes.

    Arguments can look like one, so a `Chain` says which are.
    """

    data: bytes
    bodies: Bodies
    types: NDArray[np.uint32]
    starts: Ints
    offsets: Ints

    def frame(self, row: int) -> Frame:
        data = self.data[self.starts.item(row) : self.bodies.ends.item(row)]
        return Frame(self.offsets.item(row), self.types.item(row), data)


class Run(NamedTuple):
    """Rows of a window that are real records: each one's length leads to the next."""

    window: Window
    first: int
    stop: int


class Note(NamedTuple):
    """Something for the user to know that is not known to be a fault of the dump."""

    text: str
    is_skip: bool = False  # it names a file of a folder that was passed over


class Examined(NamedTuple):
    """What a log turned out to hold. It comes after the log's last record."""

    source: str
    has_kernel_output: bool = False  # some line bears a mark of a kernel's
    has_fault_line: bool = False
    unread_errors: int = 0  # error lines of the runtime's that are neither part of a fault nor an assert
    first_error: str | None = None
    first_error_line: int | None = None

    @property
    def tells_of_kernel(self) -> bool:
        return self.has_kernel_output or self.has_fault_line


class Idle:
    """The input has nothing more for now: results so far are to be shown."""


IDLE = Idle()

Event = Union[Buffer, Frame, Run, Record, "Messages", Note, Examined, Idle, InputError]
