"""A file of ring blocks, each taken by its own header: memory images and stream files."""

from __future__ import annotations

import os
import re
from collections.abc import Generator, Iterator
from types import SimpleNamespace

from asc_dump import wording
from asc_dump.limits import KIB, MAX_RING
from asc_dump.reader import framing
from asc_dump.reader.containers.image import read_image
from asc_dump.reader.duplicates.core_ring import Laps
from asc_dump.reader.duplicates.simt_ring import Resends
from asc_dump.reader.events import IDLE, Buffer, Event
from asc_dump.reader.source import Source, Span
from asc_dump.reader.walk import Walk
from asc_dump.wire import codes, dialects
from asc_dump.wire.dialects import BY_CORE_TYPE, HEAD, READ_INFO, RING_HEADER, RING_START, Dialect

_DAMAGED_START = 64 * KIB
_STREAM_NAME = re.compile(rf"asc_kernel_data_({'|'.join(codes.CORE_TYPES)})_(\d{{1,9}})", re.IGNORECASE)


def named_core(path: str) -> tuple[str, int] | None:
    """The core type and number in the name of a stream file."""
    match = _STREAM_NAME.match(os.path.basename(path))
    return (match[1].lower(), int(match[2])) if match else None


def headerless_buffer(source: Source, start: int, linked: int = 1) -> Buffer | None:
    """The block of a stream that has no header, if `linked` records follow one another from `start`.

    Only the file's name tells its core.
    """
    named_type, core = named_core(source.name) or (None, None)
    for core_type in dict.fromkeys([named_type or "simt", "simt", "aicpu", "aiv"]):
        dialect = BY_CORE_TYPE[core_type]
        if _is_chain(Span(source, start), dialect, 1 if dialect is dialects.SIMT else linked):
            known = core_type == named_type or dialect is not dialects.SIMD
            return Buffer(source.name, "stream", core, core_type if known else None, dialect)
    return None


def _is_chain(span: Span, dialect: Dialect, count: int) -> bool:
    position = span.start
    for _ in range(count):
        if not framing.is_convincing(span, position, dialect):
            return False
        position += HEAD.size + HEAD.parse(span.read(position, HEAD.size)).length
    return True


def read_headerless(source: Source, buffer: Buffer, start: int, *, keep_resent: bool) -> Iterator[Event]:
    yield buffer
    if start:
        yield buffer.problem("corrupt", f"skipped {wording.count(start, 'byte')} in place of a header", 0, size=start)
    resends = Resends(Span(source, start), keep=keep_resent)
    end = yield from _stream(Span(source, start), buffer, resends)
    yield from read_rings(source, end, keep_resent=keep_resent)


def read_damaged_start(source: Source, *, keep_resent: bool) -> Iterator[Event] | None:
    """The last resort for a file whose first bytes say nothing: a later header, or records that are beyond doubt."""
    whole = Span(source, 0)
    header = framing.next_ring_header(whole, 1, MAX_RING + 1)
    starts = {RING_HEADER.size: 1, RING_START: 1}  # with the linked records that it takes to be sure
    for dialect in (dialects.SIMT, dialects.SIMD):
        position: int | None = 0
        while position is not None:
            starts.setdefault(position, 3)
            position = framing.next_start(whole, position + 1, dialect, stop=_DAMAGED_START)
    for start, linked in sorted(starts.items()):
        if (header is None or start < header) and (buffer := headerless_buffer(source, start, linked)):
            return read_headerless(source, buffer, start, keep_resent=keep_resent)
    return None if header is None else read_rings(source, keep_resent=keep_resent)


def read_rings(source: Source, position: int = 0, *, keep_resent: bool) -> Iterator[Event]:
    span, buffer = Span(source, position), Buffer(source.name, "stream")
    resends = Resends(span, keep=keep_resent)  # one index for all the file's streams
    while span.reaches(position + 1):
        if not (header := framing.ring_header(span, position)):
            position = yield from _between_blocks(span, position, buffer)
            continue
        while source.growing and not span.reaches(position + RING_HEADER.size + HEAD.size):
            yield IDLE
        if _is_image(span, position, header):
            read_info = span.read_padded(position + RING_HEADER.size, READ_INFO.size)
            first = position + RING_START + READ_INFO.parse(read_info).bufOffset % header.ringBufLen
            buffer = _buffer(span, header, "image", first)._replace(ring_start=position + RING_START)
            while source.growing and not span.reaches(position + header.length):
                yield IDLE
            yield from read_image(source, buffer)
            position += header.length
            if not span.reaches(position):
                return
            source.release(position)
        else:
            position += RING_HEADER.size
            yield (buffer := _buffer(span, header, "stream", position))
            simulated = header.ringBufAddr == codes.SIMULATED_ADDRESS
            position = yield from _stream(Span(source, position), buffer, resends, simulated=simulated)
    if buffer.container == "image" and buffer.cores and buffer.core is not None and buffer.core + 1 < buffer.cores:
        yield buffer.problem("truncated", f"the file ends after block {buffer.core + 1} of {buffer.cores}", position)


def _is_image(span: Span, position: int, header: SimpleNamespace) -> bool:
    """Read info is never written inside a ring. If it is damaged, the write info still gives an image away."""
    after_header = span.read(position + RING_HEADER.size, HEAD.size)
    if after_header == READ_INFO.build()[: HEAD.size]:
        return True
    if any(framing.claimed(after_header, dialect) for dialect in BY_CORE_TYPE.values()):
        return False
    return dialects.WRITE_INFO.matches(span.read(position + RING_START + header.ringBufLen, dialects.WRITE_INFO.size))


def _buffer(span: Span, header: SimpleNamespace, container: str, first_record: int) -> Buffer:
    """The flag names the core, but it once meant something else and not every writer sets it: records decide."""
    core_type = codes.CORE_TYPES[header.flag] if header.flag < len(codes.CORE_TYPES) else "aiv"
    if core_type == "aiv" and not header.blockNum:
        core_type = "simt"
    head = span.read(first_record, HEAD.size)
    if not framing.claimed(head, BY_CORE_TYPE[core_type]):
        others = (name for name in ("simt", "aiv") if framing.is_convincing(span, first_record, BY_CORE_TYPE[name]))
        core_type = next(others, core_type)
    return Buffer(
        span.source.name,
        container,
        header.coreId,
        core_type,
        BY_CORE_TYPE[core_type],
        cores=header.blockNum,
        ring_size=header.ringBufLen,
    )


def _stream(span: Span, buffer: Buffer, resends: Resends, *, simulated: bool = False) -> Generator[Event, None, int]:
    if buffer.dialect is dialects.SIMD and buffer.ring_size:
        laps = Laps(span, buffer, buffer.ring_size, keep_resent=resends.keep, stale_possible=not simulated)
        return (yield from laps.frames())
    resends.ring_size = min(buffer.ring_size or MAX_RING, MAX_RING)
    walk = Walk(span, buffer, resends if buffer.dialect is dialects.SIMT else None)
    yield from walk
    return walk.position


def _between_blocks(span: Span, position: int, previous: Buffer) -> Generator[Event, None, int]:
    """Bytes where a header should be. They are probably a block like the previous one, so save its records."""
    source = span.source
    following = framing.next_ring_header(span, position + 1)
    end = source.size() if following is None else following
    yield (buffer := Buffer(source.name, "image", dialect=previous.dialect))
    if end - position < RING_HEADER.size and following is None:
        yield buffer.problem("truncated", "the file ends inside a block's header", position)
        return end
    yield buffer.problem("corrupt", f"{wording.count(end - position, 'byte')} lack a valid block header", position)
    rest = Span(source, position, max(position, end - dialects.WRITE_INFO.size))
    if (first := framing.next_start(rest, position, buffer.dialect)) is not None:
        yield from Walk(Span(source, first, rest.end), buffer, sparse=True)
    return end
