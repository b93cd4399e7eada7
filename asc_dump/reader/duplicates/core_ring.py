"""A vector or cube core's stream file, lap by lap. That finds stale runs, and the wraps that have no SKIP record."""

from __future__ import annotations

from collections.abc import Generator, Iterator

from asc_dump.reader.duplicates.lap import Ending, Lap, trace
from asc_dump.reader.duplicates.stale import StaleRuns
from asc_dump.reader.events import IDLE, Buffer, Event
from asc_dump.reader.source import Span
from asc_dump.reader.walk import Walk, checking_skips, resent
from asc_dump.wire.dialects import WORD


def walk_core_ring(span: Span, buffer: Buffer, *, keep: bool, stale_possible: bool) -> Generator[Event, None, int]:
    """Yields a stream's frames, each once, and returns the position of the next header or of the file's end."""
    assert buffer.ring_size
    return _Laps(span, buffer, buffer.ring_size, keep_resent=keep, stale_possible=stale_possible).frames()


class _Laps:
    def __init__(self, span: Span, buffer: Buffer, ring_size: int, *, keep_resent: bool, stale_possible: bool) -> None:
        self._span = span
        self._buffer = buffer
        self._ring_size = ring_size
        self._keep_resent = keep_resent
        self._stale_possible = stale_possible
        self._stale_runs = StaleRuns(span, ring_size)

    def frames(self) -> Generator[Event, None, int]:
        """Yields the frames, and returns the position of the next header or of the end."""
        source = self._span.source
        previous: Lap | None = None
        models: list[Lap] = []  # what the ring may hold
        start = done = self._span.start
        first_lap_end = start + self._ring_size  # later ends are inferred, so they prove nothing about a SKIP
        while source.growing or models or source.reaches(start + self._ring_size - WORD):
            lap = trace(self._span, self._ring_size, start)
            versions = [self._stale_runs.retrace(lap, model) for model in models]
            lap = max(versions, key=lambda lap: (lap.ending is Ending.SKIP, lap.stale.size), default=lap)
            yield from checking_skips(self._frames(lap, done), self._buffer, first_lap_end)
            done = max(done, lap.stop)
            if lap.ending is Ending.OPEN and source.growing:
                size = source.size()
                yield IDLE
                while source.growing and source.size() == size:
                    yield IDLE
            elif lap.ending in (Ending.OPEN, Ending.HEADER):
                break
            else:
                models = self._models(lap, previous) if self._stale_possible else []
                previous = lap
                start = done = lap.position(self._ring_size) if lap.is_whole else lap.stop
                source.release(min(model.start for model in [lap, *models]))
        rest = Walk(Span(source, done), self._buffer)
        yield from checking_skips(rest, self._buffer, first_lap_end)
        return rest.position

    def _models(self, lap: Lap, previous: Lap | None) -> list[Lap]:
        """A stale run that was missed splits its lap in two. The lap's start and its end still match the ring's."""
        if lap.ending is Ending.EARLY_SKIP and previous and lap.stop - self._ring_size >= previous.start:
            return [previous, trace(self._span, self._ring_size, lap.stop - self._ring_size)]
        return [lap] if lap.is_whole else []

    def _frames(self, lap: Lap, done: int) -> Iterator[Event]:
        source, stale_start = self._span.source, lap.start + lap.stale.offset
        if lap.stale.size and stale_start >= done:
            yield from Walk(Span(source, done, stale_start), self._buffer)
            done = stale_start + lap.stale.size
            stale = Span(source, stale_start, done)
            yield from resent(stale, self._buffer, keep=self._keep_resent, is_guess=lap.stale.is_guess)
        yield from Walk(Span(source, done, lap.stop), self._buffer)
