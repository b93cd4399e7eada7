"""A vector or cube core's stream file, lap by lap. That finds stale parts, and the wraps that have no SKIP record."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from typing import TypeAlias

from asc_dump.reader.binary import framing
from asc_dump.reader.binary.skips import doubts_about_skip
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.duplicates.lap import Lap, OldRing
from asc_dump.reader.duplicates.lap_walk import LapWalk
from asc_dump.reader.duplicates.resent import possible_copies
from asc_dump.reader.duplicates.stale import LapSearch, StaleParts
from asc_dump.reader.events import Event, Frame
from asc_dump.reader.source import Span
from asc_dump.wire import codes
from asc_dump.wire.dialects import SIMD, WORD

_LapEvents: TypeAlias = Generator[Event, None, Lap | None]  # returns the lap, unless the stream ends within it


def walk_core_ring(span: Span, buffer: Buffer, *, keep: bool, stale_possible: bool) -> Generator[Event, None, int]:
    """Yields a stream's frames, and returns the position of the next header or of the file's end."""
    reader = _LapReader(span, buffer, stale_possible=stale_possible)
    walk = LapWalk(span, span.start, buffer, keep=keep)
    lap = yield from reader.plain_lap(walk)
    while lap:
        walk = LapWalk(span, lap.stop, buffer, keep=keep)
        span.source.release(lap.stop - 2 * reader.ring_size)
        lap = yield from reader.lap_after(lap, walk)
    return walk.position


class _LapReader:
    """Reads one lap after another, and remembers whether they have shown that this host saves stale bytes."""

    def __init__(self, span: Span, buffer: Buffer, *, stale_possible: bool) -> None:
        assert buffer.ring_size
        self.ring_size = buffer.ring_size
        self._span = span
        self._buffer = buffer
        # A host leaves a stale part in every lap, or in none. None means that it is not known yet.
        self._leaves_stale_parts = None if stale_possible else False
        self._is_unfiltered = False  # a file that was filtered by record type has lost its wraps

    def plain_lap(self, walk: LapWalk) -> _LapEvents:
        """A lap that has no stale part."""
        return self._to_ring_end(walk, walk.start + self.ring_size, part_starts=range(1))

    def lap_after(self, previous: Lap, walk: LapWalk) -> _LapEvents:
        length = previous.stop - previous.start
        if self._leaves_stale_parts is False or (length < self.ring_size and not self._leaves_stale_parts):
            return (yield from self.plain_lap(walk))
        if not self.ring_size <= length <= 2 * self.ring_size:
            return (yield from self._lap_after_unknown_one(walk))
        old = OldRing(self._span, self.ring_size, previous)
        yield from self._until_a_part_may_start(walk, old)
        search = LapSearch(self._span, walk.start, old)
        if parts := search.possible_parts(
            is_due=bool(self._leaves_stale_parts), may_be_filtered=not self._is_unfiltered
        ):
            return (yield from self._lap_with_part(walk, parts))
        return (yield from self.plain_lap(walk))

    def _until_a_part_may_start(self, walk: LapWalk, old: OldRing) -> Iterator[Event]:
        """Yields a followed file's records up to the first that may be stale.

        The search for stale bytes would hold them back.
        """
        source, ring_end = self._span.source, walk.start + self.ring_size
        while source.growing and not source.has(ring_end + self.ring_size):
            position = walk.position
            extent = framing.measure(self._span, position, SIMD)
            if not extent or extent.type == codes.SKIP or position + extent.size > ring_end:
                return
            if old.may_be_stale(position - walk.start, self._span.read(position, extent.size)):
                return
            yield from walk.until(position + 1)
            if walk.position != position + extent.size:  # its length was damaged
                return

    def _lap_with_part(self, walk: LapWalk, parts: StaleParts) -> _LapEvents:
        start, proven, possible = walk.start, parts.stale_in_all, parts.stale_in_any
        sizes = parts.sizes
        if 0 not in sizes:
            self._leaves_stale_parts = self._is_unfiltered = True
        yield from walk.until(start + possible.start)
        if proven != possible:
            walk.keeps_stale_parts = True
            yield possible_copies(self._buffer, start + possible.start, start + possible.stop)
        if proven:
            yield from walk.until(start + proven.start)
            if walk.position == start + proven.start:  # unless damage has led the walk past it
                yield from walk.skip_to(start + proven.stop, is_assumed=parts.is_assumed)
        ring_end = start + self.ring_size + min(sizes)
        if len(sizes) > 1:
            return (yield from self._to_next_skip(walk, unsearched=ring_end))
        return (yield from self._to_ring_end(walk, ring_end, part_starts=range(possible.start, proven.start + 1)))

    def _lap_after_unknown_one(self, walk: LapWalk) -> _LapEvents:
        """Reads a lap after one of impossible length.

        The ring's old bytes are unknown, so none can be shown to be stale.
        """
        walk.keeps_stale_parts = True
        return self._to_next_skip(walk, unsearched=walk.start)

    def _to_ring_end(self, walk: LapWalk, ring_end: int, part_starts: range) -> _LapEvents:
        """The rest of a lap that should end at file position `ring_end`."""
        is_marked = yield from self._until_skip(walk, walk.until(ring_end - WORD), ring_end)
        if not is_marked:
            if walk.position < ring_end - WORD:  # the stream has ended
                return None
            if not self._wraps_unmarked(walk.position, ring_end):
                overruns = walk.position > ring_end  # the file is filtered, or damage has hidden a stale part
                return (yield from self._to_next_skip(walk, unsearched=walk.start if overruns else ring_end))
            is_marked, walk.position = walk.position < ring_end, ring_end  # a spare word shows the wrap too
        return self._ended(walk, part_starts, is_marked=is_marked)

    def _to_next_skip(self, walk: LapWalk, unsearched: int) -> _LapEvents:
        """The rest of a lap whose end is unknown. From position `unsearched` on, stale parts would go unnoticed."""
        found = yield from self._until_skip(walk, walk, None)
        is_on_time = found and (walk.position - walk.start) % self.ring_size == 0
        if (self._leaves_stale_parts or walk.keeps_stale_parts) and walk.position > unsearched and not is_on_time:
            yield possible_copies(self._buffer, unsearched, walk.position)
        return self._ended(walk, range(self.ring_size + 1), is_marked=True) if found else None

    def _until_skip(self, walk: LapWalk, events: Iterable[Event], ring_end: int | None) -> Generator[Event, None, bool]:
        for event in events:
            yield event
            if isinstance(event, Frame) and event.type == codes.SKIP:
                if ring_end or not walk.keeps_stale_parts:  # else the old record in a real SKIP would raise a doubt
                    yield from doubts_about_skip(event.offset, event.data, self._buffer, ring_end)
                walk.position = event.offset + len(event.data)
                return True
        return False

    def _wraps_unmarked(self, position: int, ring_end: int) -> bool:
        """Whether the lap ends here with no SKIP. The writer leaves none if 8 bytes or fewer remain."""
        span = self._span
        if not (0 <= ring_end - position <= WORD and span.reaches(ring_end)):
            return False
        if framing.measure(span, ring_end, SIMD):
            return True
        return not (framing.measure(span, position, SIMD) or framing.ring_header(span, position))

    def _ended(self, walk: LapWalk, part_starts: range, *, is_marked: bool) -> Lap:
        is_first = walk.start == self._span.start
        if is_marked and not is_first and walk.position - walk.start == self.ring_size:
            self._leaves_stale_parts = False
        self._is_unfiltered |= is_marked
        return Lap(walk.start, walk.position, part_starts, walk.after_last_gap)
