"""Message frames to records: one at a time, or as a batch whose text is already rendered."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns.cells import Cells, Ints, chunks
from asc_dump.printf import asserts
from asc_dump.printf.format import Rendered, argument_reader, complaint_about, render
from asc_dump.reader.events import Buffer, Frame, Window
from asc_dump.records import Argument, Assert, Index, Message, Printf, Problem, as_text
from asc_dump.wire import codes, dialects
from asc_dump.wire.dialects import WORD

_read_simt_origin = dialects.SIMT.message.only("blockIdx", "threadIdx").unpack_from
_read_scalar_origin = dialects.SIMD.message.only("blockIdx").unpack_from


def writer_of(buffer: Buffer, record: bytes) -> dict[str, Any]:
    """The block and thread in a message's head."""
    if buffer.dialect is dialects.SIMT:
        indices = _read_simt_origin(record)
        return {"block": indices[:3], "thread": indices[3:]}
    if buffer.dialect is dialects.LEGACY:
        return {"thread": buffer.thread}
    return {"block": (*_read_scalar_origin(record), 0, 0)}


def format_of(buffer: Buffer, record: bytes) -> tuple[bytes, int]:
    """A message's format, and how many slots it has."""
    offset = buffer.dialect.read_format_offset(record)[0]
    start = buffer.dialect.format_field + offset
    return record[start : record.index(0, start)], offset // WORD - 1


def decode_message(buffer: Buffer, frame: Frame) -> tuple[Message, Problem | None]:
    form, slot_count = format_of(buffer, frame.data)
    if buffer.dialect is dialects.AICPU:
        rendered = Rendered(form, [], [])
    else:
        rendered = render(form, frame.data, buffer.dialect.message.size, slot_count)
    args = tuple([as_text(value) if isinstance(value, bytes) else value for value in rendered.args])
    origin = writer_of(buffer, frame.data)
    # CANN 9.0.0 writes its asserts as SCALAR records.
    place = asserts.from_arguments(form, args) if frame.type in (codes.SCALAR, *codes.ASSERTS) else None
    message = (Printf if place is None and frame.type not in codes.ASSERTS else Assert)(
        source=buffer.source,
        offset=frame.offset,
        core=buffer.core,
        core_type=buffer.core_type,
        data=rendered.text,
        format=as_text(form),
        args=args,
        **origin,
        **(place or {}),
    )
    if not rendered.complaints:
        return message, None
    return message, buffer.problem("format", complaint_about(form, rendered.complaints), frame.offset, **origin)


class Batch:
    """Consecutive printf messages with nothing wrong in them. It stands for its `records`, and is far cheaper."""

    def __init__(self, buffer: Buffer, window: Window, texts: Cells, rows: Ints) -> None:
        self.buffer = buffer
        self._window = window
        self._texts = texts
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, wanted: NDArray[np.bool_]) -> Batch:
        return Batch(self.buffer, self._window, self._texts, self._rows[wanted])

    @property
    def texts(self) -> Cells:
        return self._texts[self._rows]

    @property
    def blocks(self) -> NDArray[np.uint32] | None:
        """One row of x, y and z for each message, if the container stores them."""
        return self._indices("blockIdx")

    @property
    def threads(self) -> NDArray[np.uint32] | None:
        if self.buffer.thread:
            return np.tile(np.array(self.buffer.thread, np.uint32), (len(self), 1))
        return self._indices("threadIdx")

    def origins(self) -> Iterator[tuple[Index | None, Index | None]]:
        """The block and thread of each message."""
        columns = (self.blocks, self.threads)
        return zip(*(repeat(None, len(self)) if part is None else zip(*part.T.tolist()) for part in columns))

    def contents(self) -> Iterator[tuple[int, bytes, bytes, list[Argument]]]:
        """The offset, text, format and arguments of each message."""
        data, table, rows = self._window.data, self._window.table, self._rows
        columns = (self._window.offsets, table.slots, table.formats, table.format_lengths)
        preformatted = self.buffer.dialect is dialects.AICPU
        for text, offset, slots, start, length in zip(self.texts.tolist(), *(part[rows].tolist() for part in columns)):
            form = data[start : start + length]
            yield offset, text, form, [] if preformatted else argument_reader(form)(data, slots)

    def records(self) -> Iterator[Message]:
        source, core, core_type = self.buffer.source, self.buffer.core, self.buffer.core_type
        for (block, thread), (offset, text, form, args) in zip(self.origins(), self.contents()):
            yield Printf(
                source=source,
                offset=offset,
                core=core,
                core_type=core_type,
                block=block,
                thread=thread,
                data=text,
                format=as_text(form),
                args=tuple(args),
            )

    def _indices(self, name: str) -> NDArray[np.uint32] | None:
        layout = self.buffer.dialect.message
        if name not in layout.fields:
            return None
        field = layout.fields[name]
        raw = chunks(self._window.table.window, field.size)[self._window.starts[self._rows] + field.offset]
        values = raw.view("<u4").reshape(len(self), field.elements or 1)
        return values if field.elements else values * np.array([1, 0, 0], np.uint32)
