"""A vector or cube core's stream file, lap by lap. That finds stale runs, and the wraps that have no SKIP record."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from itertools import chain

from asc_dump import wording
from asc_dump.reader.duplicates.lap import Ending, Lap, Stale, header_in_last_record, trace, tracing
from asc_dump.reader.duplicates.matching import Matcher
from asc_dump.reader.duplicates.report import resent
from asc_dump.reader.duplicates.stale import StaleRuns
from asc_dump.reader.events import Buffer, Event
from asc_dump.reader.skips import checking_skips, doubts_about_skip
from asc_dump.reader.source import Span, UnfoldingSpan
from asc_dump.reader.walk import Walk
from asc_dump.wire.dialects import WORD


def walk_core_ring(span: Span, buffer: Buffer, *, keep: bool, stale_possible: bool) -> Generator[Event, None, int]:
    """Yields a stream's frames, each once, and returns the position of the next header or of the file's end."""
    size, start = buffer.ring_size, span.start
    assert size
    # The first lap has no stale run, and most files end within it, so it is traced only if another one follows.
    first = Walk(span, buffer)
    yield from checking_skips(first.until(start + size - WORD), buffer, start + size)
    if first.position < start + size - WORD:
        return first.position

    done, stale_runs = first.position, StaleRuns(span, size)
    previous: Lap | None = None
    models: list[Lap] = []  # what the ring may hold
    while True:
        reader = _LapReader(span, buffer, start, stale_runs, models)
        yield from reader.frames(done, keep=keep)
        lap = reader.lap
        if lap.ending is Ending.EARLY_SKIP and lap.stop > done:
            skip = lap.position(lap.boundaries[-2])
            ring_end = lap.position(size) if previous and previous.is_whole else None
            yield from doubts_about_skip(skip, span.read(skip, lap.stop - skip), buffer, ring_end)
        done = max(done, lap.stop)
        if lap.ending in (Ending.OPEN, Ending.HEADER):
            break
        models = _models(span, size, lap, previous) if stale_possible else []
        previous, start = lap, lap.position(size) if lap.is_whole else lap.stop
        done = max(done, start)
        span.source.release(min(model.start for model in [lap, *models]))
    rest = Walk(Span(span.source, done), buffer)
    yield from rest
    return rest.position


def _models(span: Span, ring_size: int, lap: Lap, previous: Lap | None) -> list[Lap]:
    """What the next lap is compared with.

    A stale run that was missed splits its lap in two, of which the second seems to end early. The ring then holds the
    start of the first and the end of the second, so both are tried.
    """
    if lap.ending is Ending.EARLY_SKIP and previous and lap.stop - ring_size >= previous.start:
        return [previous, trace(span, ring_size, lap.stop - ring_size)]
    return [lap] if lap.is_whole else []


class _LapReader:
    """Walks a lap while it is traced. In a followed file, what cannot be stale is shown before the lap has ended."""

    def __init__(self, span: Span, buffer: Buffer, start: int, stale_runs: StaleRuns, models: list[Lap]) -> None:
        assert buffer.ring_size
        self._span = span
        self._buffer = buffer
        self._ring_size = buffer.ring_size
        self._stale_runs = stale_runs
        self._matchers = [Matcher(span, self._ring_size, start, model) for model in models]
        self._cleared = 0  # how many of the lap's boundaries are known not to start a stale run
        self._progress = self._trace(start)
        self.lap: Lap

    def frames(self, done: int, *, keep: bool) -> Iterator[Event]:
        source, buffer = self._span.source, self._buffer
        yield from self._walk(done, self._until_stale_run())
        if (run := self.lap.stale).size:
            stale = Span(source, self.lap.start + run.offset, self.lap.position(run.offset))
            if stale.start >= done:
                yield from resent(stale, buffer, keep=keep, is_guess=run.is_guess)
            yield from self._walk(max(done, self.lap.position(run.offset)), self._progress)
        if size := self.lap.doubted.size:
            message = (
                f"kept {wording.count(size, 'byte')} that equal the ring's previous lap; this is a guess: "
                "the kernel may have run again, or the runtime saved them twice (--keep-resent always keeps them)"
            )
            yield buffer.problem("resent", message, self.lap.start + self.lap.doubted.offset, size=size)

    def _walk(self, start: int, ends: Iterator[int]) -> Walk:
        source = self._span.source
        span = UnfoldingSpan(source, start, ends) if source.growing else Span(source, start, max(start, *ends))
        return Walk(span, self._buffer)

    def _until_stale_run(self) -> Iterator[int]:
        for position in self._progress:
            if self.lap.stale.size:
                self._progress = chain([position], self._progress)
                yield self.lap.start + self.lap.stale.offset
                return
            yield position

    def _trace(self, start: int) -> Iterator[int]:
        """Yields how far in the file the lap is settled. Only a followed file has use for any but the last answer."""
        for lap in tracing(self._span, self._ring_size, start, run_at_gap=self._evident_run):
            self.lap = lap
            if self._span.source.growing and lap.ending is Ending.OPEN:
                yield lap.position(self._settled(lap))
        if not self.lap.stale.size:
            versions = [self._stale_runs.retrace(self.lap, matcher) for matcher in self._matchers]
            self.lap = max(versions, key=lambda lap: (lap.ending is Ending.SKIP, lap.stale.size), default=self.lap)
        yield self.lap.stop

    def _evident_run(self, lap: Lap) -> Stale | None:
        return next(filter(None, (self._stale_runs.evident_run(lap, matcher) for matcher in self._matchers)), None)

    def _settled(self, lap: Lap) -> int:
        """The ring offset before which no later byte can change how the lap is read."""
        last = len(lap.boundaries) - 1 - (header_in_last_record(self._span, lap) is not None)
        if lap.stale.size:
            return lap.boundaries[last]
        while self._cleared < last:
            offset = lap.boundaries[self._cleared]
            if any(self._stale_runs.may_start_at(offset, lap.boundaries[-1], matcher) for matcher in self._matchers):
                break
            self._cleared += 1
        return lap.boundaries[self._cleared]
