"""A file of ring blocks, each taken by its own header: memory images and stream files."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from types import SimpleNamespace

from asc_dump import wording
from asc_dump.limits import KIB, MAX_RING
from asc_dump.reader.binary import framing
from asc_dump.reader.binary.walk import Walk
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.containers.image import read_image
from asc_dump.reader.containers.probe import Probe
from asc_dump.reader.containers.stream import Streams, headerless_buffer
from asc_dump.reader.events import Event
from asc_dump.reader.source import Source, Span
from asc_dump.wire import codes, dialects
from asc_dump.wire.dialects import BY_CORE_TYPE, HEAD, READ_INFO, RING_HEADER, RING_START
from asc_dump.wire.schemas import RING_MAGIC

_DAMAGED_START = 64 * KIB


def has_header(probe: Probe) -> bool:
    return framing.ring_header(probe.whole, 0) is not None


def has_cut_header(probe: Probe) -> bool:
    return probe.has_magic(RING_HEADER, RING_MAGIC) and len(probe.start) < RING_HEADER.size


def has_later_start(probe: Probe) -> bool:
    """The last resort for a file whose first bytes say nothing: a later header, or records that are beyond doubt."""
    return _later_header(probe) is not None or _later_records(probe.source, None) is not None


def read(probe: Probe) -> Iterator[Event]:
    return _read_blocks(probe.source, 0, Streams(probe.source, keep_resent=probe.keep_resent))


def read_headerless(probe: Probe, start: int = 0) -> Iterator[Event]:
    buffer, streams = headerless_buffer(probe.source, start), Streams(probe.source, keep_resent=probe.keep_resent)
    assert buffer
    yield buffer
    if start:
        yield buffer.problem("corrupt", f"skipped {wording.count(start, 'byte')} in place of a header", 0, size=start)
    end = yield from streams.read(start, buffer)
    yield from _read_blocks(probe.source, end, streams)


def read_from_later_start(probe: Probe) -> Iterator[Event]:
    start = _later_records(probe.source, _later_header(probe))
    return read(probe) if start is None else read_headerless(probe, start)


def _later_header(probe: Probe) -> int | None:
    return framing.next_ring_header(probe.whole, 1, MAX_RING + 1)


def _later_records(source: Source, stop: int | None) -> int | None:
    """Where records begin before `stop`. One is proof where a header would end; elsewhere it takes three in a row."""
    needed = {RING_HEADER.size: 1, RING_START: 1}
    for dialect in (dialects.SIMT, dialects.SIMD):
        position: int | None = 0
        while position is not None:
            needed.setdefault(position, 3)
            position = framing.next_start(Span(source, 0), position + 1, dialect, stop=_DAMAGED_START)
    starts = (start for start in sorted(needed) if stop is None or start < stop)
    return next((start for start in starts if headerless_buffer(source, start, needed[start])), None)


def _read_blocks(source: Source, position: int, streams: Streams) -> Iterator[Event]:
    span, buffer = Span(source, position), Buffer(source.name, "stream")
    while span.reaches(position + 1):
        if not (header := framing.ring_header(span, position)):
            position = yield from _between_blocks(span, position, buffer)
            continue
        if _is_image(span, position, header):
            read_info = span.read_padded(position + RING_HEADER.size, READ_INFO.size)
            first = position + RING_START + READ_INFO.parse(read_info).bufOffset % header.ringBufLen
            buffer = _buffer(span, header, "image", first)._replace(ring_start=position + RING_START)
            yield from read_image(source, buffer)
            position += header.length
            if not span.reaches(position):
                return
            source.release(position)
        else:
            position += RING_HEADER.size
            yield (buffer := _buffer(span, header, "stream", position))
            simulated = header.ringBufAddr == codes.SIMULATED_ADDRESS
            position = yield from streams.read(position, buffer, simulated=simulated)
    if buffer.container == "image" and buffer.cores and buffer.core is not None and buffer.core + 1 < buffer.cores:
        yield buffer.problem("truncated", f"the file ends after block {buffer.core + 1} of {buffer.cores}", position)


def _is_image(span: Span, position: int, header: SimpleNamespace) -> bool:
    """Whether a header is an image's: read info follows it, or if that is damaged, write info follows the ring."""
    after_header = span.read(position + RING_HEADER.size, HEAD.size)
    if after_header == READ_INFO.build()[: HEAD.size]:
        return True
    if any(framing.claimed(after_header, dialect) for dialect in BY_CORE_TYPE.values()):
        return False
    if framing.ring_header(span, position + RING_HEADER.size):  # an empty stream, and then the next one
        return False
    return dialects.WRITE_INFO.matches(span.read(position + RING_START + header.ringBufLen, dialects.WRITE_INFO.size))


def _buffer(span: Span, header: SimpleNamespace, container: str, first_record: int) -> Buffer:
    """The buffer for a header.

    Not every writer sets its `flag` rightly, so the first record can overrule the core type.
    """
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


def _between_blocks(span: Span, position: int, previous: Buffer) -> Generator[Event, None, int]:
    """Reports bytes that stand where a header should, and reads any records in them.

    Returns where the next header is.
    """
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
