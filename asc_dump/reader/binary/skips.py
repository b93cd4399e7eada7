"""SKIP records that may be none. One flipped bit turns a tensor (type 2) into a SKIP (10), whose body is never read."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator

from asc_dump import wording
from asc_dump.reader.binary import framing
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.events import Event, Frame
from asc_dump.reader.source import Source, Span
from asc_dump.records import Problem
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, SIMD, TENSOR, WORD

_TENSOR_ALIGNMENT = 32


def checking_skips(events: Iterable[Event], buffer: Buffer, ring_end: int | None) -> Iterator[Event]:
    for event in events:
        yield event
        if isinstance(event, Frame) and event.type == codes.SKIP:
            yield from doubts_about_skip(event.offset, event.data, buffer, ring_end)


def doubts_about_skip(offset: int, skip: bytes, buffer: Buffer, ring_end: int | None) -> Iterator[Problem]:
    """Warns of a SKIP that stops short of the ring's end.

    If that end is unknown, of one whose body is a whole record.
    """
    if _holds_a_record(skip) if ring_end is None else offset + len(skip) < ring_end:
        sign = "though they look like a record" if ring_end is None else "short of the ring's end"
        message = f"skipped {wording.count(len(skip), 'byte')} marked as a wrap, {sign}"
        if buffer.container == "image":
            yield buffer.problem("corrupt", message, offset, size=len(skip))
        else:  # a stream file may also have begun in mid-lap
            yield buffer.problem("partial", f"{message}, so records may be missing", offset, size=len(skip))


def _holds_a_record(skip: bytes) -> bool:
    """Whether a SKIP is a tensor or message of exactly its size, but for its type.

    A real one often covers a smaller, old record.
    """
    tensor, message = _measured_as(codes.TENSOR, skip), _measured_as(codes.SCALAR, skip)
    if tensor and (size := TENSOR.parse(skip).dumpSize):
        return bool(tensor.size - tensor.used == -size % _TENSOR_ALIGNMENT)
    return message is not None and (message.size - message.used) // WORD == 1  # the writer leaves one word free


def _measured_as(code: int, skip: bytes) -> framing.Extent | None:
    record = HEAD.build(type=code, length=len(skip) - HEAD.size) + skip[HEAD.size :]
    return framing.measure(Span(Source("", io.BytesIO(record)), 0), 0, SIMD)
