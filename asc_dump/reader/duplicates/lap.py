"""One lap of a vector or cube core's ring, traced in its stream file: where its records lie, and how it ends."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from asc_dump.limits import KIB
from asc_dump.reader import framing
from asc_dump.reader.source import Span
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, SIMD, WORD, read_head

_PLAIN_TYPES = SIMD.layouts.keys() - {codes.SKIP}
_FIRST_HEADS, _MOST_HEADS = 256, 32 * KIB  # bytes that the quick part of a trace reads at a time


class Ending(Enum):
    SKIP = auto()  # a SKIP reaches the ring's end exactly
    FULL = auto()  # a word or less is left, which the writer does not mark
    EARLY_SKIP = auto()  # a SKIP stops short of the ring's end
    OVERRUN = auto()  # a record crosses the ring's end: the file is filtered, or a stale run was counted
    HEADER = auto()  # another stream begins
    OPEN = auto()  # the input ends, or the trace is not done


class Stale(NamedTuple):
    """Bytes of the previous lap that the host saved again, in the middle of this one."""

    offset: int  # in the ring
    size: int
    is_guess: bool = False  # the bytes also allow another run, or none

    @property
    def end(self) -> int:
        return self.offset + self.size


NO_RUN = Stale(0, 0)


class Lap(NamedTuple):
    start: int
    stale: Stale
    boundaries: array[int]  # the ring offset of each record and gap, and of where they stop
    ending: Ending
    doubted: Stale = NO_RUN  # a run that may be stale, but is read as the kernel's own

    def position(self, offset: int) -> int:
        """Where in the file this lap's own byte for a ring offset is."""
        return self.start + offset + self.stale.size * (offset >= self.stale.offset)

    @property
    def stop(self) -> int:
        return self.position(self.boundaries[-1])

    @property
    def is_whole(self) -> bool:
        return self.ending in (Ending.SKIP, Ending.FULL)

    def shows_the_wrap(self, ring_size: int) -> bool:
        """A SKIP or a spare word at the ring's end proves the lap's length. Records that happen to end there do not."""
        return self.ending is Ending.SKIP or (self.ending is Ending.FULL and self.boundaries[-1] < ring_size)

    def between(self, first: int, last: int) -> array[int]:
        return self.boundaries[bisect_left(self.boundaries, first) : bisect_right(self.boundaries, last)]

    def has_boundary(self, offset: int) -> bool:
        return bool(self.between(offset, offset))


def trace(span: Span, ring_size: int, start: int, stale: Stale = NO_RUN) -> Lap:
    """Follow the records of one lap, on the assumption that its stale run is `stale`."""
    return deque(tracing(span, ring_size, start, stale), maxlen=1).pop()


def tracing(
    span: Span,
    ring_size: int,
    start: int,
    stale: Stale = NO_RUN,
    run_at_gap: Callable[[Lap], Stale | None] | None = None,
) -> Iterator[Lap]:
    """The lap so far, each time that it has grown, and at last the whole lap.

    Where no record starts, `run_at_gap` is asked whether the stale run does.
    """
    lap = Lap(start, stale, array("q", [0]), Ending.OPEN)
    boundaries = lap.boundaries
    while True:
        limit = lap.stale.offset if boundaries[-1] < lap.stale.offset else ring_size - WORD
        yield from _plain_records(span, lap, limit)
        offset = boundaries[-1]
        position, left = lap.position(offset), ring_size - offset
        extent = framing.measure(span, position, SIMD)
        if left <= WORD and (
            framing.measure(span, position + left, SIMD) or not (extent or framing.ring_header(span, position))
        ):
            ending = Ending.FULL if span.reaches(position + left) else Ending.OPEN
            break
        if extent and extent.type == codes.SKIP and extent.size <= left:
            boundaries.append(offset + extent.size)
            ending = Ending.SKIP if extent.size == left else Ending.EARLY_SKIP
            break
        if not extent and run_at_gap and not lap.stale.size and (run := run_at_gap(lap)):
            yield (lap := lap._replace(stale=run))
            continue
        if not extent and _stop_at_header(span, lap):
            ending = Ending.HEADER
            break
        following = position + extent.size if extent else framing.resumption(span, position, SIMD)
        if following is None:
            ending = Ending.OPEN
            break
        overruns = following - position > left
        if not (overruns and extent and offset):  # else that record opens the next lap
            boundaries.append(offset + following - position)
        if overruns:
            ending = Ending.OVERRUN
            break
        yield lap
    yield lap._replace(ending=ending)


def header_in_last_record(span: Span, lap: Lap) -> int | None:
    """Where another stream begins inside the lap's last record, which was then cut short."""
    if len(lap.boundaries) < 2:
        return None
    first, stop = lap.boundaries[-2:]
    return framing.header_within(span, lap.position(first), span.read(lap.position(first), stop - first))


def _stop_at_header(span: Span, lap: Lap) -> bool:
    if framing.ring_header(span, lap.stop):
        return True
    if (header := header_in_last_record(span, lap)) is not None:
        lap.boundaries[-1] = lap.boundaries[-2] + header - lap.position(lap.boundaries[-2])
    return header is not None


def _plain_records(span: Span, lap: Lap, limit: int) -> Iterator[Lap]:
    """The quick part of a trace: step over records by their heads alone, up to the last one that ends by `limit`."""
    append, size = lap.boundaries.append, _FIRST_HEADS
    while (room := limit - (offset := lap.boundaries[-1])) >= HEAD.size:
        position = lap.position(offset)
        if len(head := span.read(position, HEAD.size)) < HEAD.size:
            return
        code, length = read_head(head)
        at = HEAD.size + length
        if code not in _PLAIN_TYPES or length % WORD or not length or at > room or not span.reaches(position + at):
            return
        append(offset + at)
        data = span.read_window(position, min(size, room))
        last = len(data) - HEAD.size
        while at <= last:
            code, length = read_head(data, at)
            at += HEAD.size + length
            if code not in _PLAIN_TYPES or length % WORD or not length or at > len(data):
                break
            append(offset + at)
        size = min(4 * size, _MOST_HEADS)
        yield lap
