"""One block of a memory image: the part of its ring between the read and write offsets."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from asc_dump import wording
from asc_dump.reader.binary import framing
from asc_dump.reader.binary.skips import checking_skips
from asc_dump.reader.binary.walk import Walk
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.events import Event
from asc_dump.reader.source import RingSpan, Source, Span
from asc_dump.records import Problem
from asc_dump.wire import codes
from asc_dump.wire.dialects import READ_INFO, SIMD, WORD, WRITE_INFO


def read_image(source: Source, buffer: Buffer) -> Iterator[Event]:
    base, size = buffer.ring_start, buffer.ring_size
    assert base is not None and size is not None
    read_info = source.read(base - READ_INFO.size, READ_INFO.size)
    write_info = source.read(base + size, WRITE_INFO.size)
    if READ_INFO.matches(read_info):
        buffer = buffer._replace(read_offset=READ_INFO.parse(read_info).bufOffset)
    if WRITE_INFO.matches(write_info):
        written = WRITE_INFO.parse(write_info)
        buffer = buffer._replace(write_offset=written.bufOffset, pack_index=written.packIdx)
    yield buffer

    read, write = buffer.read_offset, buffer.write_offset
    if read == 0 and write is not None and (end := _counted_end(Span(source, base, base + size), buffer, write)):
        yield buffer.problem("corrupt", "the write offset is damaged: more records were counted", base + size)
        write = end
    if len(write_info) < WRITE_INFO.size:
        end = source.size()
        missing = wording.count(base + size + WRITE_INFO.size - end, "byte")
        yield from _salvage(source, buffer, base, max(0, min(size, end - base)), whole=end >= base + size)
        yield buffer.problem("truncated", f"the file ends {missing} before the end of this block", end)
    elif read is None or write is None or (max(read, write) > size if buffer.dialect is SIMD else write < read):
        where = base - READ_INFO.size if read is None else base + size
        yield buffer.problem("corrupt", "the read or write offset is damaged, so the whole ring is searched", where)
        yield from _salvage(source, buffer, base, size, whole=True)
    elif buffer.dialect is SIMD:
        older = _until_wrap(Span(source, base + read, base + size), buffer) if write < read else ()
        newer = Walk(Span(source, base + (read if read <= write else 0), base + write), buffer)
        yield from checking_skips(chain(older, newer), buffer, base + size)
    else:
        waiting = write - read - size
        yield from Walk(RingSpan(source, base, size, read, min(write - read, size)), buffer, loose_end=waiting > 0)
        if waiting > 0:
            message = f"the ring is full, and writers are waiting for room for {wording.count(waiting, 'more byte')}"
            yield buffer.problem("stalled", message, base + size)


def _counted_end(ring: Span, buffer: Buffer, write: int) -> int | None:
    """Where the records end, if that is past the write offset, and `packIdx` counts exactly those.

    A ring that has wrapped also holds records past its write offset, but then they fill it.
    """
    if not framing.measure(ring, ring.start + write, buffer.dialect):
        return None
    position, count = ring.start, 0
    while extent := framing.measure(ring, position, buffer.dialect):
        position, count = position + extent.size, count + (extent.type != codes.WAIT)
    return position - ring.start if count == buffer.pack_index and ring.reaches(position + WORD + 1) else None


def _until_wrap(span: Span, buffer: Buffer) -> Iterator[Event]:
    """The records up to the ring's end.

    A gap of 8 bytes or fewer there is no damage, since it has no room for a SKIP.
    """
    assert span.end is not None
    for event in Walk(span, buffer):
        if not (
            isinstance(event, Problem) and event.size and event.size <= WORD and event.offset == span.end - event.size
        ):
            yield event


def _salvage(source: Source, buffer: Buffer, base: int, size: int, *, whole: bool) -> Iterator[Event]:
    """Every record in the first `size` bytes of a ring whose write offset is unknown, oldest first."""
    assert buffer.ring_size
    read = (buffer.read_offset or 0) % buffer.ring_size
    spans = [Span(source, base + read, base + size), Span(source, base, base + min(read, size))]
    if whole and buffer.dialect is not SIMD:
        spans = [RingSpan(source, base, size, read, size)]
    for span in spans:
        if (first := framing.next_start(span, span.start, buffer.dialect)) is not None:
            span.start = first
            yield from Walk(span, buffer, loose_end=True, sparse=True)
