"""The legacy workspace: a linear buffer for each core, and on Ascend 950 one for each SIMT thread."""

from __future__ import annotations

from collections.abc import Iterator
from types import SimpleNamespace

from asc_dump.reader.binary.walk import Walk
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.containers import legacy_blocks
from asc_dump.reader.containers.legacy_blocks import (
    CORE_AREA,
    FIRST_CUBE,
    FIRST_CUBE_ON_950,
    MOST_CORES,
    Block,
    Workspace,
)
from asc_dump.reader.containers.probe import Probe
from asc_dump.reader.events import Event
from asc_dump.reader.source import Span
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, LEGACY, LEGACY_HEADER, LEGACY_META, LEGACY_THREAD_META, read_head
from asc_dump.wire.schemas import LEGACY_MAGIC

_OVERFLOW = 7
_META_CORE_TYPES = {1: "aic", 2: "aiv"}
_BLOCKS = 75  # before Ascend 950


def has_first_block(probe: Probe) -> bool:
    return probe.has_magic(LEGACY_HEADER, LEGACY_MAGIC)


def has_later_block(probe: Probe) -> bool:
    return legacy_blocks.has_sound_block(probe.whole)


def has_damaged_block(probe: Probe) -> bool:
    return legacy_blocks.has_block(probe.whole)


def read(probe: Probe) -> Iterator[Event]:
    return read_legacy(probe.whole)


def read_legacy(span: Span) -> Iterator[Event]:
    workspace, file = Workspace(span), Buffer(span.source.name, "legacy")
    first, last, count = None, None, 0
    for last in workspace.blocks():
        first, count = first or last, count + 1
        yield from _read_block(span, last, workspace)
    if not (first and last):
        yield file
        yield file.problem("corrupt", "the block header is cut or damaged", span.start)
        return

    end, size, cores = workspace.end, last.header.len, last.header.blockNum
    if end < last.position + size:
        return  # that block has reported it
    in_last_block = (end - last.position) % size
    if in_last_block and legacy_blocks.has_magic(span, end - in_last_block):
        yield file.problem("truncated", "the file ends inside a block's header", end)
    elif end < workspace.origin + _blocks_of_launch(span, first.position, first.header) * first.header.len:
        yield file.problem("truncated", f"the file ends before the last of the launch's {cores} cores", end)
    elif in_last_block and count < cores and end < workspace.origin + _BLOCKS * size:
        message = f"the file lacks part of a block, and has only {count} of the launch's {cores} cores"
        yield file.problem("truncated", message, end)


def _blocks_of_launch(span: Span, position: int, header: SimpleNamespace) -> int:
    """How many blocks it takes to hold every core of the launch. The cube cores come last."""
    meta = LEGACY_META.parse(span.read_padded(position + LEGACY_HEADER.size, LEGACY_META.size))
    if meta.mixFlag and header.blockNum > meta.blockDim:
        return min(FIRST_CUBE + int(meta.blockDim), _BLOCKS)
    return min(FIRST_CUBE * (header.core >= FIRST_CUBE) + int(header.blockNum), _BLOCKS)


def _read_block(span: Span, block: Block, workspace: Workspace) -> Iterator[Event]:
    position, header, damage = block
    start, end = position + LEGACY_HEADER.size, position + header.len
    # Timestamps skip the space check, so remainLen can run below zero.
    underflow = header.remainLen > end - start
    used_end = end if underflow else end - header.remainLen
    buffer = _identify(span, position, header, workspace.origin)._replace(
        ring_start=start, ring_size=end - start, write_offset=used_end - start
    )
    yield buffer
    if damage:
        yield buffer.problem("corrupt", damage, max(position, span.start))
    records = Span(span.source, start, min(used_end, span.end or used_end))
    yield from Walk(records, buffer, loose_end=underflow or not span.reaches(used_end), sparse=underflow)
    if header.rsv == _OVERFLOW or underflow:
        yield buffer.problem("overflow", "the buffer filled up, and the core dropped at least one record", position)
    if not span.reaches(end):
        yield buffer.problem("truncated", "the file ends inside this block", position)


def _identify(span: Span, position: int, header: SimpleNamespace, origin: int) -> Buffer:
    buffer = Buffer(span.source.name, "legacy", header.core, None, LEGACY)
    data = span.read_padded(position + LEGACY_HEADER.size, LEGACY_META.size + HEAD.size)
    if position - origin >= CORE_AREA or read_head(data, LEGACY_META.size)[0] == codes.LEGACY_SIMT:
        return buffer._replace(core_type="simt", thread=(LEGACY_THREAD_META.parse(data).threadId, 0, 0))
    on_950 = span.reaches(origin + MOST_CORES * header.len)
    first_cube = FIRST_CUBE_ON_950 if on_950 else FIRST_CUBE
    by_position = "aic" if header.core >= first_cube else "aiv"
    core_type = _META_CORE_TYPES.get(LEGACY_META.parse(data).coreType, by_position)
    first_core = first_cube if core_type == by_position == "aic" else 0
    return buffer._replace(core_type=core_type, first_core=first_core, cores=MOST_CORES if on_950 else None)
