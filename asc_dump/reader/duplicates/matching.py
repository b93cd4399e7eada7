"""Stretches of a lap that equal the previous lap at the same ring offset. A stale run lies inside one of them."""

from __future__ import annotations

from bisect import bisect_right

from asc_dump.reader import framing
from asc_dump.reader.duplicates.lap import Lap, Stale
from asc_dump.reader.source import CHUNK, Span
from asc_dump.wire.dialects import SIMD, WORD


class Matcher:
    """Compares the lap that starts at file position `start`, taken as having no stale run, with the previous one."""

    def __init__(self, span: Span, ring_size: int, start: int, previous: Lap) -> None:
        self._span = span
        self._ring_size = ring_size
        self._start = start
        self.previous = previous
        self._last_start = min(previous.boundaries[-1], ring_size - WORD)

    def all(self, lap: Lap) -> list[Stale]:
        """Each match, from a boundary of this lap to one of the previous lap's."""
        matches, matched_until = [], 0
        for offset in lap.boundaries:
            if matched_until <= offset < self._last_start:
                matched_until = self._equal_until(offset, self._ring_size)
                if not (match := self._up_to_boundary(offset, matched_until)):
                    continue
                if self.previous.has_boundary(offset):
                    matches.append(match)
                elif self.record_size(offset) <= match.size:  # else old padding holds a head like the new one
                    return [match]  # it starts inside an old record, so it cannot be a new one
        return matches

    def at(self, offset: int) -> Stale | None:
        if offset >= self._last_start:
            return None
        return self._up_to_boundary(offset, self._equal_until(offset, self._ring_size))

    def may_start_at(self, offset: int, known_until: int) -> bool:
        """Whether a match could start here, judged by the bytes before ring offset `known_until` alone."""
        if offset >= self._last_start:
            return False
        stop = min(self.previous.boundaries[bisect_right(self.previous.boundaries, offset)], known_until)
        return self._equal_until(offset, stop) == stop

    def record_size(self, offset: int) -> int:
        extent = framing.measure(self._span, self._start + offset, SIMD)
        return extent.size if extent else 0

    def _up_to_boundary(self, offset: int, equal_until: int) -> Stale | None:
        size = self.previous.boundaries[bisect_right(self.previous.boundaries, equal_until) - 1] - offset
        return Stale(offset, size) if size >= WORD else None

    def _equal_until(self, offset: int, stop: int) -> int:
        previous, step = self.previous, 64
        while offset < stop:
            contiguous = previous.stale.offset if offset < previous.stale.offset else stop
            new = self._span.read_window(self._start + offset, min(step, min(stop, contiguous) - offset))
            old = self._span.read(previous.position(offset), len(new))
            if old != new or not new:
                return offset + next((at for at, pair in enumerate(zip(old, new)) if pair[0] != pair[1]), len(old))
            offset, step = offset + len(new), min(2 * step, CHUNK)
        return offset
