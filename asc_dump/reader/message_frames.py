"""A message frame to its record, one at a time."""

from __future__ import annotations

from typing import Any

from asc_dump.printf import asserts
from asc_dump.printf.format import Rendered, complaint_about, render
from asc_dump.reader.events import Buffer, Frame
from asc_dump.records import Assert, Message, Printf, Problem, as_text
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
