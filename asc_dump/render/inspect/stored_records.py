"""The record list, and one record's bytes with each field named."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from asc_dump import wording
from asc_dump.analysis.inspect.entries import Entry
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.events import Frame
from asc_dump.records import Record
from asc_dump.render import jsonl
from asc_dump.render.escape import unicode
from asc_dump.wire import codes, dialects
from asc_dump.wire.dialects import WORD
from asc_dump.wire.layout import Layout

HEADING = f"{'#':>7} {'offset':>11}  {'type':<12} {'length':>8}  origin\n"
_ROW = 8


def _origin(entry: Entry) -> str:
    buffer = entry.buffer
    return wording.origin(
        Record(source="", core=buffer.core, core_type=buffer.core_type, block=entry.block, thread=entry.thread)
    )


def row(number: int, entry: Entry) -> str:
    where, length = (entry.frame.offset, entry.length) if entry.frame else (entry.offset or f"line {entry.line}", "-")
    return f"{number:>7} {where:>11}  {entry.type:<12} {length:>8}  {_origin(entry)}".rstrip() + "\n"


def as_object(number: int, entry: Entry) -> dict[str, Any]:
    buffer = entry.buffer
    place = {
        "source": unicode(buffer.source),
        "offset": entry.frame.offset if entry.frame else entry.offset,
        "source_line": entry.line,
    }
    origin = {"core": buffer.core, "core_type": buffer.core_type, "block": entry.block, "thread": entry.thread}
    return jsonl.known({"index": number, **place, "type": entry.type, "length": entry.length, **origin})


def hex_object(entry: Entry) -> list[dict[str, Any]]:
    assert entry.frame
    parts = _fields(entry.buffer, entry.frame)
    return [
        {"field": name, "at": start, "bytes": entry.frame.data[start:stop].hex()}
        for name, start, stop, _ in parts
        if stop > start
    ]


def hex_view(number: int, entry: Entry) -> Iterator[str]:
    buffer, frame = entry.buffer, entry.frame
    assert frame
    yield (
        f"record {number}: {entry.type}, {wording.count(len(frame.data), 'byte')}, {_origin(entry)}".rstrip(", ") + "\n"
    )
    ring_end = buffer.ring_start + buffer.ring_size if buffer.ring_start and buffer.ring_size else None
    wrap = ring_end - frame.offset if ring_end and buffer.container == "image" else len(frame.data)
    for name, start, stop, meaning in _fields(buffer, frame):
        edges = sorted({*range(start, stop, _ROW), stop, *([wrap] if start < wrap < stop else [])})
        for first, last in pairwise(edges):
            if first == wrap:
                yield f"{'':>9}  -- the ring wraps here --\n"
            offset = frame.offset + first - (buffer.ring_size or 0) * (first >= wrap)
            data = frame.data[first:last]
            label = name if first == start else ""
            shown = _printable(data) if meaning is None else meaning if first == start else ""
            yield f"{offset:>9}  {data.hex(' '):<{3 * _ROW}} {label:<12} {shown}".rstrip() + "\n"


def _printable(data: bytes) -> str:
    return "|" + "".join(chr(byte) if 32 <= byte < 127 else "." for byte in data) + "|"


def _layout(buffer: Buffer, frame: Frame) -> Layout:
    if frame.type == codes.META and buffer.thread:
        return dialects.LEGACY_THREAD_META
    return buffer.dialect.kinds[frame.type].layout_of(frame.data)


def _fields(buffer: Buffer, frame: Frame) -> Iterator[tuple[str, int, int, str | None]]:
    """The name, extent and meaning of each part of a record. Text has None for its meaning."""
    layout, data = _layout(buffer, frame), frame.data
    values, position = vars(layout.parse(data)), 0
    for field in layout.fields.values():
        yield "padding", position, field.offset, ""
        value, position = values[field.name], field.offset + field.size
        meaning = (
            buffer.dialect.kinds[value].name if field.name == "type" else str(list(value) if field.elements else value)
        )
        yield field.name, field.offset, position, meaning
    yield "padding", position, layout.size, ""
    if frame.type not in buffer.dialect.message_types:
        yield "data", layout.size, len(data), ""
        return
    form, slots, text = buffer.dialect.message.body(data)
    for number, start in enumerate(range(slots, text, WORD)):
        yield (
            f"slot {number}",
            start,
            start + WORD,
            str(int.from_bytes(data[start : start + WORD], "little", signed=True)),
        )
    yield "format", text, text + len(form) + 1, None
    yield "strings, pad", text + len(form) + 1, len(data), None
