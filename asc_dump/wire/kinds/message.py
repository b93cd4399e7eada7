"""printf and assert records. This is the one place that measures a message's body:

head, ending in fmtOffset | a slot for each argument | the format, NUL-ended | string arguments
"""

from __future__ import annotations

from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from asc_dump.limits import KIB, MAX_FORMAT
from asc_dump.records import Problem
from asc_dump.wire.kinds.kind import Kind, OriginFields, Read
from asc_dump.wire.layout import WORD, Layout

Number = TypeVar("Number", int, NDArray[np.intp])  # the rules serve one record, and a column of them


class Body(NamedTuple):
    """Where a message's parts lie in its record."""

    format: bytes
    slots_start: int
    format_start: int

    @property
    def slot_count(self) -> int:
        return (self.format_start - self.slots_start) // WORD


class MessageLayout(Layout):
    """The head of one kind of writer's messages."""

    def __init__(self, schema: Any) -> None:
        super().__init__(schema)
        self._offset_field = self.offset("fmtOffset")
        self._read_offset = self.only("fmtOffset").unpack_from
        self._read_indices = self.only(*(name for name in ("blockIdx", "threadIdx") if name in self.fields)).unpack_from

    @staticmethod
    def format_offset(slot_count: int) -> int:
        """The `fmtOffset` of a message with so many arguments. It counts from that field, which the slots follow."""
        return WORD * (slot_count + 1)

    def format_start(self, offset: Number) -> Number:
        return offset + self._offset_field

    def is_sound(self, offset: Number, size: Number) -> Any:
        """Whether a record of this size can have this `fmtOffset`."""
        return (offset > 0) & (offset & (WORD - 1) == 0) & (self.format_start(offset) < size)

    def format_end(self, head: bytes, size: int, read: Read) -> int | None:
        """The offset just past the format's NUL, or None if the record has no valid format."""
        offset: int = self._read_offset(head)[0]
        if not self.is_sound(offset, size):
            return None
        start = self.format_start(offset)
        if (end := head.find(0, start)) >= 0:
            return end + 1
        for reach in (4 * KIB, MAX_FORMAT + 1):
            if (length := read(start, min(reach, size - start)).find(0)) >= 0:
                return start + length + 1
        return None

    def body(self, record: bytes) -> Body:
        start = self.format_start(self._read_offset(record)[0])
        return Body(record[start : record.index(0, start)], self.size, start)

    def writer(self, record: bytes) -> dict[str, Any]:
        """The block and thread, as far as this head has them."""
        indices = self._read_indices(record)
        if len(indices) == 1:
            return {"block": (*indices, 0, 0)}
        return {"block": indices[:3], "thread": indices[3:]} if indices else {}


class Unformatted(NamedTuple):
    """A message whose format is yet to be expanded."""

    code: int
    record: bytes
    body: Body
    origin: OriginFields
    is_finished_text: bool


class MessageKind(Kind):
    layout: MessageLayout

    def __init__(self, code: int, layout: MessageLayout, *, is_finished_text: bool = False) -> None:
        super().__init__(code, layout)
        self.is_finished_text = is_finished_text  # its writer has expanded the format already

    def used(self, head: bytes, size: int, read: Read) -> int | None:
        return self.layout.format_end(head, size, read)

    def is_convincing(self, head: bytes, size: int) -> bool:
        return True

    def decode(self, record: bytes, origin: OriginFields) -> Unformatted:
        origin = {**origin, **self.layout.writer(record)}
        return Unformatted(self.code, record, self.layout.body(record), origin, self.is_finished_text)


class Wait(Kind):
    """A message that was begun and never finished. Only its head can be trusted."""

    layout: MessageLayout

    def used(self, head: bytes, size: int, read: Read) -> int:
        return self.layout.size

    def is_convincing(self, head: bytes, size: int) -> bool:
        return True

    def decode(self, record: bytes, origin: OriginFields) -> Problem:
        message = "a thread stopped inside its printf, so its message is lost"
        return Problem(code="unfinished", message=message, **{**origin, **self.layout.writer(record)})
