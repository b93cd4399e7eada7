"""The laps of a vector or cube core's ring, followed through its stream file.

After a wrap, some hosts save the whole ring from the read offset on. That adds a stale run: what the previous lap left
between the write and read offsets. Following the laps also finds the wraps that have no SKIP record.
"""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Generator, Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from asc_dump.limits import KIB
from asc_dump.reader import framing
from asc_dump.reader.events import IDLE, Block, Event
from asc_dump.reader.source import CHUNK, Span
from asc_dump.reader.walk import Walk, checking_skips, resent
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, SIMD, WORD, read_head

_PLAIN_TYPES = SIMD.layouts.keys() - {codes.SKIP}
_HEADS_CHUNK = 32 * KIB


class _Ending(Enum):
    SKIP = auto()  # a SKIP reaches the ring's end exactly
    FULL = auto()  # a word or less is left, which the writer does not mark
    EARLY_SKIP = auto()
    OVERRUN = auto()  # a record crosses the ring's end: the file is filtered, or a stale run was counted
    HEADER = auto()
    OPEN = auto()  # the input ends


class _Stale(NamedTuple):
    offset: int  # in the ring
    size: int


_NONE = _Stale(0, 0)


class _Lap(NamedTuple):
    start: int
    stale: _Stale
    boundaries: array[int]  # the ring offset of each record and gap, and of where they stop
    ending: _Ending

    def position(self, offset: int) -> int:
        """Where in the file this lap's own byte for a ring offset is."""
        return self.start + offset + self.stale.size * (offset >= self.stale.offset)

    @property
    def stop(self) -> int:
        return self.position(self.boundaries[-1])


class Laps:
    def __init__(self, span: Span, block: Block, ring_size: int, *, keep_resent: bool, stale_possible: bool) -> None:
        self._span = span
        self._block = block
        self._ring_size = ring_size
        self._keep_resent = keep_resent
        self._stale_possible = stale_possible
        self._host_leaves_stale: bool | None = None  # a host that does, does so at every wrap

    def frames(self) -> Generator[Event, None, int]:
        """Yields the frames, and returns the position of the next header or of the end."""
        source = self._span.source
        previous: _Lap | None = None
        start = done = self._span.start
        first_lap_end = start + self._ring_size  # later ends are inferred, so they prove nothing about a SKIP
        while source.growing or previous or source.reaches(start + self._ring_size - WORD):
            lap = self._lap(start, previous)
            yield from checking_skips(self._frames(lap, done), self._block, first_lap_end)
            done = max(done, lap.stop)
            if lap.ending is _Ending.OPEN and source.growing:
                size = source.size()
                yield IDLE
                while source.growing and source.size() == size:
                    yield IDLE
            elif lap.ending in (_Ending.OPEN, _Ending.HEADER):
                break
            else:
                if previous and previous.ending is lap.ending is _Ending.SKIP:
                    self._host_leaves_stale = self._host_leaves_stale or lap.stale.size > 0
                whole = lap.ending in (_Ending.SKIP, _Ending.FULL)
                previous = lap if whole and self._stale_possible else None
                start = done = lap.position(self._ring_size) if whole else lap.stop
                source.release(lap.start if previous else start)
        rest = Walk(Span(source, done), self._block)
        yield from checking_skips(rest, self._block, first_lap_end)
        return rest.position

    def _frames(self, lap: _Lap, done: int) -> Iterator[Event]:
        source, stale_start = self._span.source, lap.start + lap.stale.offset
        if lap.stale.size and stale_start >= done:
            yield from Walk(Span(source, done, stale_start), self._block)
            done = stale_start + lap.stale.size
            yield from resent(Span(source, stale_start, done), self._block, keep=self._keep_resent)
        yield from Walk(Span(source, done, lap.stop), self._block)

    def _lap(self, start: int, previous: _Lap | None) -> _Lap:
        lap = self._trace(start, _NONE)
        if not previous or lap.ending is _Ending.SKIP or not (found := self._longest_match(lap, previous)):
            return lap
        without = self._trace(start, found)
        if without.ending is _Ending.EARLY_SKIP:  # the match ran on into records that were really written twice
            size = found.size - (self._ring_size - without.boundaries[-1])
            without = self._trace(start, found._replace(size=size)) if size > 0 else lap
        proven = (
            without.ending is _Ending.SKIP
            or not _holds(previous.boundaries, found.offset)
            or (lap.ending is _Ending.OVERRUN and previous.ending is _Ending.SKIP)
        )
        return without if proven or self._is_likely_stale(found, lap, previous) else lap

    def _trace(self, start: int, stale: _Stale) -> _Lap:
        """Follow the records of one lap, on the assumption that its stale run is `stale`."""
        span, lap, offset = self._span, _Lap(start, stale, array("q"), _Ending.OPEN), 0
        while True:
            limit = stale.offset if offset < stale.offset else self._ring_size - WORD
            offset = self._plain_records(lap, offset, limit)
            lap.boundaries.append(offset)
            position, left = lap.position(offset), self._ring_size - offset
            extent = framing.measure(span, position, SIMD)
            if left <= WORD and (not extent or framing.measure(span, position + left, SIMD)):
                return lap._replace(ending=_Ending.FULL if span.reaches(position + left) else _Ending.OPEN)
            if extent and extent.type == codes.SKIP and extent.size <= left:
                lap.boundaries.append(offset + extent.size)
                return lap._replace(ending=_Ending.SKIP if extent.size == left else _Ending.EARLY_SKIP)
            if framing.ring_header(span, position):
                return lap._replace(ending=_Ending.HEADER)
            if not extent and len(lap.boundaries) > 1:
                record = lap.position(lap.boundaries[-2])
                if (header := framing.next_ring_header(span, record + 1, position)) is not None:
                    lap.boundaries[-1] = lap.boundaries[-2] + header - record  # that record was cut short
                    return lap._replace(ending=_Ending.HEADER)
            following = position + extent.size if extent else framing.resumption(span, position, SIMD)
            if following is None:
                return lap
            if following - position > left and (extent and offset):
                return lap._replace(ending=_Ending.OVERRUN)
            offset += following - position
            if offset > self._ring_size:
                lap.boundaries.append(offset)
                return lap._replace(ending=_Ending.OVERRUN)

    def _plain_records(self, lap: _Lap, offset: int, limit: int) -> int:
        """The quick part of a trace: step over records by their heads alone, up to the last one before `limit`."""
        append, size = lap.boundaries.append, 256
        while True:
            data = self._span.read(lap.position(offset), min(size, limit - offset))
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

    def _longest_match(self, lap: _Lap, previous: _Lap) -> _Stale | None:
        """A run that equals the previous lap, from a boundary of this lap to one of that lap's."""
        best, matched_until = None, 0
        for offset in lap.boundaries:
            if not matched_until <= offset < min(previous.boundaries[-1], self._ring_size - WORD):
                continue
            matched_until = offset + self._matching_bytes(lap.start, previous, offset)
            size = previous.boundaries[bisect_right(previous.boundaries, matched_until) - 1] - offset
            if size >= WORD and not _holds(previous.boundaries, offset):
                return _Stale(offset, size)  # it starts inside an old record, so it cannot be a new one
            if size >= WORD and (best is None or size > best.size):
                best = _Stale(offset, size)
        return best

    def _matching_bytes(self, start: int, previous: _Lap, offset: int) -> int:
        at, step = offset, 64
        while at < self._ring_size:
            stop = previous.stale.offset if at < previous.stale.offset else self._ring_size
            size = min(step, stop - at)
            old, new = self._span.read(previous.position(at), size), self._span.read(start + at, size)
            if old != new or not new:
                differences = (at for at, pair in enumerate(zip(old, new)) if pair[0] != pair[1])
                return at - offset + next(differences, len(new))
            at, step = at + size, min(2 * step, CHUNK)
        return at - offset

    def _is_likely_stale(self, run: _Stale, lap: _Lap, previous: _Lap) -> bool:
        """For a lap whose length settles nothing. A kernel that is launched again also repeats its records."""
        if self._host_leaves_stale is False:
            return False
        first, stop = bisect_left(lap.boundaries, run.offset), bisect_left(lap.boundaries, run.offset + run.size)
        if run.offset == 0:  # the host polled while the writer waited for room, so the next record must be a large one
            following = framing.measure(self._span, lap.start + run.size, SIMD)
            if not following or following.size < run.size:
                return False
        old, new = self._fingerprints(previous), self._fingerprints(lap)
        counts = Counter(old + new)
        return any(counts[fingerprint] == 2 for fingerprint in new[first:stop])

    def _fingerprints(self, lap: _Lap) -> list[int]:
        return [hash(self._span.read(lap.position(start), stop - start)) for start, stop in pairwise(lap.boundaries)]


def _holds(boundaries: array[int], offset: int) -> bool:
    row = bisect_left(boundaries, offset)
    return row < len(boundaries) and boundaries[row] == offset
