"""A stream file: what the host took from one ring, appended poll after poll, with or without a header before it."""

from __future__ import annotations

import os
import re
from collections.abc import Generator
from typing import TYPE_CHECKING

from asc_dump.reader.binary import framing
from asc_dump.reader.binary.skips import checking_skips
from asc_dump.reader.binary.walk import Walk
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.containers.probe import Probe
from asc_dump.reader.events import Event
from asc_dump.reader.source import Source, Span
from asc_dump.wire import codes, dialects
from asc_dump.wire.dialects import BY_CORE_TYPE, HEAD, Dialect

if TYPE_CHECKING:
    from asc_dump.reader.duplicates.recurrence import CopyFinder

_NAME = re.compile(rf"asc_kernel_data_({'|'.join(codes.CORE_TYPES)})_(\d{{1,9}})", re.IGNORECASE)


def named_core(path: str) -> tuple[str, int] | None:
    """The core type and number in the name of a stream file."""
    match = _NAME.match(os.path.basename(path))
    return (match[1].lower(), int(match[2])) if match else None


def is_headerless(probe: Probe) -> bool:
    return headerless_buffer(probe.source, 0) is not None


def headerless_buffer(source: Source, start: int, linked: int = 1) -> Buffer | None:
    """The buffer of a stream that has no header, if `linked` records follow one another from `start`.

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


class Streams:
    """Reads the streams of one file. There are several if two processes shared it, or if files were joined."""

    def __init__(self, source: Source, *, keep_resent: bool) -> None:
        self._source = source
        self._keep_resent = keep_resent
        self._copies: CopyFinder | None = None  # shared, so that many short streams are indexed only once

    def read(self, start: int, buffer: Buffer, *, simulated: bool = False) -> Generator[Event, None, int]:
        """Yields one stream's events, and returns the position of the next header or of the file's end."""
        span = Span(self._source, start)
        if buffer.dialect is dialects.SIMT:
            from asc_dump.reader.duplicates.recurrence import CopyFinder
            from asc_dump.reader.duplicates.simt_ring import walk_simt_ring

            self._copies = self._copies or CopyFinder(self._source)
            return (yield from walk_simt_ring(span, buffer, self._copies, keep=self._keep_resent))
        if buffer.dialect is dialects.SIMD and buffer.ring_size:
            from asc_dump.reader.duplicates.core_ring import walk_core_ring

            return (yield from walk_core_ring(span, buffer, keep=self._keep_resent, stale_possible=not simulated))
        walk = Walk(span, buffer)
        yield from checking_skips(walk, buffer, ring_end=None)
        return walk.position
