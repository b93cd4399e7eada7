"""What a container yields on the way to records."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns.cells import Ints
from asc_dump.errors import InputError
from asc_dump.printf.columns import Bodies
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.messages import Messages
from asc_dump.records import Record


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


class Chain(NamedTuple):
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

Event = Buffer | Frame | Chain | Record | Messages | Note | Examined | Idle | InputError
