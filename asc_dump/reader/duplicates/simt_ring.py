"""Bytes that the runtime saved twice in a SIMT stream file.

Some hosts save the whole reserved part of the ring at each poll, but consume it only up to its first gap: a WAIT
record, zeros, or a record that the poll cut. The next poll starts with the finished form of that gap, and repeats what
followed it. With W for an unfinished b, the file `a W c | b c d` is read as `a b c d`.

If the kernel repeats itself, several extents can fit. The shortest is skipped: a duplicate does less harm than a loss.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterator
from itertools import pairwise

from asc_dump.limits import MAX_RING
from asc_dump.reader import framing
from asc_dump.reader.duplicates.recurrence import CopyFinder
from asc_dump.reader.duplicates.report import resent
from asc_dump.reader.events import Buffer, Event
from asc_dump.reader.source import Span
from asc_dump.reader.walk import Walk
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, SIMT, WORD

_LOOK_BACK = 256  # bytes before a gap that may be compared
_REMEMBERED = 4  # skips that a later gap may prove too short


def walk_simt_ring(span: Span, buffer: Buffer, copies: CopyFinder, *, keep: bool) -> Generator[Event, None, int]:
    """Yields a stream's frames, each once, and returns the position of the next header or of the file's end."""
    copies.ring_size = min(buffer.ring_size or MAX_RING, MAX_RING)
    walk = _SkippingWalk(span, buffer, copies, keep=keep)
    yield from walk
    return walk.position


class _SkippingWalk(Walk):
    def __init__(self, span: Span, buffer: Buffer, copies: CopyFinder, *, keep: bool) -> None:
        super().__init__(span, buffer)
        self._copies = copies
        self._keep = keep
        self._skipped: deque[range] = deque(maxlen=_REMEMBERED)
        self._never_finished_until = 0

    def _needed_from(self) -> int:
        return max(self._span.start, min([self.position - _LOOK_BACK, *(skip.start for skip in self._recent_skips())]))

    def _recent_skips(self) -> list[range]:
        return [skip for skip in self._skipped if self.position - skip.start < self._copies.ring_size]

    def _record(self, extent: framing.Extent, data: bytes) -> Iterator[Event]:
        """A poll can end inside a record. The next one starts it over, so the record seems to hold its own head."""
        size = data.find(data[: HEAD.size], HEAD.size)
        again = self.position + size
        if size > 0 and size % WORD == 0 and self._span.read(again, size) == data[:size] and self._is_finished(again):
            return self._skip(size, is_guess=False)
        return super()._record(extent, data)

    def _unfinished(self, wait: framing.Extent | None) -> Iterator[Event]:
        gap = self.position
        self._copies.advance(gap, self._needed_from())
        if size := self._shortest_copy(gap):
            if self._only_zeros_were_saved(gap, size):
                return self._skip(self._bare_zeros(gap), is_guess=True)
            return self._skip(size, is_guess=self._copies.has_longer(gap, size))
        if size := self._rest_of_earlier_copy(gap) or self._zeros_finished_later(gap):
            return self._skip(size, is_guess=True)
        return super()._unfinished(wait)

    def _skip(self, size: int, *, is_guess: bool) -> Iterator[Event]:
        start, self.position = self.position, self.position + size
        self._skipped.append(range(start, self.position))
        return resent(Span(self._span.source, start, self.position), self._buffer, keep=self._keep, is_guess=is_guess)

    def _is_finished(self, position: int) -> bool:
        extent = framing.measure(self._span, position, SIMT)
        return extent is not None and extent.type != codes.WAIT

    def _shortest_copy(self, gap: int) -> int:
        for distance in self._copies.distances(gap):
            if (start := self._finished_copy(gap + distance)) is not None:
                return start - gap
        return 0

    def _finished_copy(self, position: int) -> int | None:
        """From a copy of a gap, on to the first one that is finished.

        One host saves the window at every poll until then: `W c | W c | b c`. A thread that stops in every launch
        leaves `W c | W c` too, so copies that never get finished are no copies.
        """
        while not self._is_finished(position):
            if position < self._never_finished_until:
                return None
            if not (distance := next(self._copies.distances(position), 0) or self._bare_zeros(position)):
                self._never_finished_until = position + 1
                return None
            position += distance
        return position

    def _bare_zeros(self, gap: int) -> int:
        """The size of a run of zeros before a record, if the file has room for what was written there later."""
        zeros = framing.zero_run(self._span, gap)
        fits = 0 < zeros <= self._copies.ring_size and self._span.reaches(gap + 2 * zeros)
        return zeros if fits and framing.measure(self._span, gap + zeros, SIMT) else 0

    def _zeros_finished_later(self, gap: int) -> int:
        """A poll that ended in unwritten space: `a 0 | b c`. A thread that died before its head leaves the same."""
        start = self._finished_copy(gap + zeros) if (zeros := self._bare_zeros(gap)) else None
        return 0 if start is None else start - gap

    def _only_zeros_were_saved(self, gap: int, distance: int) -> bool:
        """In a loop, `a b 0 | c a b c a` also fits as `a b 0 c a | b c a`, which would make b follow itself."""
        zeros = self._bare_zeros(gap)
        size = min(zeros, _LOOK_BACK, gap - self._span.start)
        if not size or not self._is_finished(gap + zeros):
            return False
        return self._span.read(gap - size, size) == self._span.read(gap + distance + zeros - size, size)

    def _rest_of_earlier_copy(self, gap: int) -> int:
        """A gap with no copy of its own can show that an earlier skip was too short, and that we are still inside.

        What was shown since then equals the start of the real copy, so reading goes on at the same place in that.
        """
        skips = [*self._recent_skips(), range(gap, gap)]
        for first in reversed(range(len(skips) - 1)):
            origin = skips[first].start
            for start in (origin + distance for distance in self._copies.distances(origin)):
                if start > gap and self._is_finished(start):
                    shown = b"".join(self._span.read(a.stop, b.start - a.stop) for a, b in pairwise(skips[first:]))
                    if self._span.read(start, len(shown)) == shown:
                        return start + len(shown) - gap
        return 0
