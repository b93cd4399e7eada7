"""One lap of a vector or cube core's ring, traced in its stream file."""

from __future__ import annotations

from array import array
from enum import Enum, auto
from typing import NamedTuple

from asc_dump.limits import KIB
from asc_dump.reader import framing
from asc_dump.reader.source import Span
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, SIMD, WORD, read_head

_PLAIN_TYPES = SIMD.layouts.keys() - {codes.SKIP}
_HEADS_CHUNK = 32 * KIB


class Ending(Enum):
    SKIP = auto()  # a SKIP reaches the ring's end exactly
    FULL = auto()  # a word or less is left, which the writer does not mark
    EARLY_SKIP = auto()
    OVERRUN = auto()  # a record crosses the ring's end: the file is filtered, or a stale run was counted
    HEADER = auto()
    OPEN = auto()  # the input ends


class Stale(NamedTuple):
    offset: int  # in the ring
    size: int
    is_guess: bool = False  # it could also take in the records next to it, or leave some out

    @property
    def end(self) -> int:
        return self.offset + self.size


NO_RUN = Stale(0, 0)


class Lap(NamedTuple):
    start: int
    stale: Stale
    boundaries: array[int]  # the ring offset of each record and gap, and of where they stop
    ending: Ending

    def position(self, offset: int) -> int:
        """Where in the file this lap's own byte for a ring offset is."""
        return self.start + offset + self.stale.size * (offset >= self.stale.offset)

    @property
    def stop(self) -> int:
        return self.position(self.boundaries[-1])

    @property
    def is_whole(self) -> bool:
        return self.ending in (Ending.SKIP, Ending.FULL)


def trace(span: Span, ring_size: int, start: int, stale: Stale = NO_RUN) -> Lap:
    """Follow the records of one lap, on the assumption that its stale run is `stale`."""
    lap, offset = Lap(start, stale, array("q"), Ending.OPEN), 0
    while True:
        limit = stale.offset if offset < stale.offset else ring_size - WORD
        offset = _plain_records(span, lap, offset, limit)
        lap.boundaries.append(offset)
        position, left = lap.position(offset), ring_size - offset
        extent = framing.measure(span, position, SIMD)
        if left <= WORD and (not extent or framing.measure(span, position + left, SIMD)):
            return lap._replace(ending=Ending.FULL if span.reaches(position + left) else Ending.OPEN)
        if extent and extent.type == codes.SKIP and extent.size <= left:
            lap.boundaries.append(offset + extent.size)
            return lap._replace(ending=Ending.SKIP if extent.size == left else Ending.EARLY_SKIP)
        if framing.ring_header(span, position):
            return lap._replace(ending=Ending.HEADER)
        if not extent and len(lap.boundaries) > 1:
            record = lap.position(lap.boundaries[-2])
            if (header := framing.next_ring_header(span, record + 1, position)) is not None:
                lap.boundaries[-1] = lap.boundaries[-2] + header - record  # that record was cut short
                return lap._replace(ending=Ending.HEADER)
        following = position + extent.size if extent else framing.resumption(span, position, SIMD)
        if following is None:
            return lap
        if following - position > left and (extent and offset):
            return lap._replace(ending=Ending.OVERRUN)
        offset += following - position
        if offset > ring_size:
            lap.boundaries.append(offset)
            return lap._replace(ending=Ending.OVERRUN)


def _plain_records(span: Span, lap: Lap, offset: int, limit: int) -> int:
    """The quick part of a trace: step over records by their heads alone, up to the last one before `limit`."""
    append, size = lap.boundaries.append, 256
    while True:
        data = span.read(lap.position(offset), min(size, limit - offset))
        at, last = 0, len(data) - HEAD.size
        while at <= last:
            code, length = read_head(data, at)
            end = at + HEAD.size + length
            if code not in _PLAIN_TYPES or length % WORD or not length or end > len(data):
                break
            append(offset + at)
            at = end
        if not at:
            return offset
        offset, size = offset + at, min(4 * size, _HEADS_CHUNK)
