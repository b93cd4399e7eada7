"""The legacy workspace: a linear buffer for each core, and on Ascend 950 one for each SIMT thread."""

from __future__ import annotations

from collections.abc import Iterator
from types import SimpleNamespace

from asc_dump.limits import MAX_RING, MIB
from asc_dump.reader import framing
from asc_dump.reader.containers.probe import Probe
from asc_dump.reader.events import Buffer, Event
from asc_dump.reader.source import Span
from asc_dump.reader.walk import Walk
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, LEGACY, LEGACY_HEADER, LEGACY_META, LEGACY_THREAD_META, WORD, read_head
from asc_dump.wire.schemas import LEGACY_MAGIC

_MAGIC = LEGACY_MAGIC.to_bytes(LEGACY_HEADER.fields["magic"].size, "little")
_OVERFLOW = 7
_META_CORE_TYPES = {1: "aic", 2: "aiv"}
_BLOCKS, _BLOCKS_ON_950 = 75, 108
_FIRST_CUBE, _FIRST_CUBE_ON_950 = 50, 72
CORE_AREA = _BLOCKS_ON_950 * MIB


def has_first_block(probe: Probe) -> bool:
    return probe.has_magic(LEGACY_HEADER, LEGACY_MAGIC)


def has_later_block(probe: Probe) -> bool:
    return has_block(probe.whole)


def has_block(span: Span) -> bool:
    return next_block(span, span.start, span.start + CORE_AREA) is not None


def read(probe: Probe) -> Iterator[Event]:
    return read_legacy(probe.whole)


def next_block(span: Span, start: int, stop: int | None = None) -> tuple[int, SimpleNamespace] | None:
    """Unused blocks hold anything, so a block is a magic whose header starts at a multiple of its own length."""
    offset = LEGACY_HEADER.offset("magic")
    for found in framing.find(span, _MAGIC, start + offset, stop):
        position = found - offset
        if len(data := span.read(position, LEGACY_HEADER.size)) == LEGACY_HEADER.size:
            header = LEGACY_HEADER.parse(data)
            possible = LEGACY_HEADER.size <= header.len <= MAX_RING and header.len % WORD == 0
            if possible and (position - span.start) % header.len == 0:
                return position, header
    return None


def read_legacy(span: Span) -> Iterator[Event]:
    position, last, launch_end = span.start, None, 0
    while found := next_block(span, position):
        start, header = found
        yield from _unmarked_blocks(span, position, start, last or header)
        yield from _read_block(span, start, header)
        launch_end = launch_end or span.start + _blocks_of_launch(span, start, header) * header.len
        position, last = start + header.len, header
        if not span.reaches(position):
            return
    end = span.source.size() if span.end is None else span.end
    file = Buffer(span.source.name, "legacy")
    if not last:
        yield file
        yield file.problem("corrupt", "the block header is cut or damaged", position)
        return
    yield from _unmarked_blocks(span, position, end, last)
    if span.read(end - (end - position) % last.len + LEGACY_HEADER.offset("magic"), len(_MAGIC)) == _MAGIC:
        yield file.problem("truncated", "the file ends inside a block's header", end)
    elif not span.reaches(launch_end):
        yield file.problem("truncated", f"the file ends before the last of the launch's {last.blockNum} cores", end)


def _blocks_of_launch(span: Span, position: int, header: SimpleNamespace) -> int:
    """How many blocks it takes to hold every core of the launch. The cube cores come last."""
    meta = LEGACY_META.parse(span.read_padded(position + LEGACY_HEADER.size, LEGACY_META.size))
    if meta.mixFlag and header.blockNum > meta.blockDim:
        return min(_FIRST_CUBE + int(meta.blockDim), _BLOCKS)
    return min(_FIRST_CUBE * (header.core >= _FIRST_CUBE) + int(header.blockNum), _BLOCKS)


def _unmarked_blocks(span: Span, start: int, stop: int, neighbour: SimpleNamespace) -> Iterator[Event]:
    """Blocks that were used, but whose length or magic is damaged."""
    size = neighbour.len
    for position in range(start, stop - size + 1, size):
        data = span.read_padded(position, LEGACY_HEADER.size + HEAD.size)
        header = LEGACY_HEADER.parse(data)
        in_place = (header.len, header.core, header.blockNum) == (
            size,
            (position - span.start) // size,
            neighbour.blockNum,
        )
        if LEGACY_HEADER.matches(data) or (in_place and read_head(data, LEGACY_HEADER.size)[0] == codes.META):
            header.len = size
            yield from _read_block(span, position, header)
            buffer = Buffer(span.source.name, "legacy", header.core)
            yield buffer.problem("corrupt", f"the block's {'magic' if in_place else 'length'} is damaged", position)


def _read_block(span: Span, position: int, header: SimpleNamespace) -> Iterator[Event]:
    start, end = position + LEGACY_HEADER.size, position + header.len
    # Timestamps skip the space check, so remainLen can run below zero.
    underflow = header.remainLen > end - start
    used_end = end if underflow else end - header.remainLen
    buffer = _identify(span, position, header)._replace(
        ring_start=start, ring_size=end - start, write_offset=used_end - start
    )
    yield buffer
    whole = span.reaches(end)
    records = Span(span.source, start, min(used_end, span.end or used_end))
    yield from Walk(records, buffer, loose_end=underflow or not span.reaches(used_end), sparse=underflow)
    if header.rsv == _OVERFLOW or underflow:
        yield buffer.problem("overflow", "the buffer filled up, and the core dropped at least one record", position)
    if not whole:
        yield buffer.problem("truncated", "the file ends inside this block", position)


def _identify(span: Span, position: int, header: SimpleNamespace) -> Buffer:
    buffer = Buffer(span.source.name, "legacy", header.core, None, LEGACY)
    data = span.read_padded(position + LEGACY_HEADER.size, LEGACY_META.size + HEAD.size)
    if position - span.start >= CORE_AREA or read_head(data, LEGACY_META.size)[0] == codes.LEGACY_SIMT:
        return buffer._replace(core_type="simt", thread=(LEGACY_THREAD_META.parse(data).threadId, 0, 0))
    on_950 = span.reaches(span.start + _BLOCKS_ON_950 * header.len)
    first_cube = _FIRST_CUBE_ON_950 if on_950 else _FIRST_CUBE
    by_position = "aic" if header.core >= first_cube else "aiv"
    core_type = _META_CORE_TYPES.get(LEGACY_META.parse(data).coreType, by_position)
    first_core = first_cube if core_type == by_position == "aic" else 0
    return buffer._replace(core_type=core_type, first_core=first_core, cores=_BLOCKS_ON_950 if on_950 else None)
