"""The stale run in a lap.

After a wrap, some hosts save the whole ring from the read offset on. That adds what the previous lap left between the
write and read offsets. It equals the previous lap, but so may the records next to it, if the kernel repeats them.
"""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator

from asc_dump.reader import framing
from asc_dump.reader.duplicates.call_order import CONTEXT, Habits
from asc_dump.reader.duplicates.lap import Ending, Lap, Stale, trace
from asc_dump.reader.source import CHUNK, Span
from asc_dump.wire.dialects import SIMD, WORD


class StaleRuns:
    def __init__(self, span: Span, ring_size: int) -> None:
        self._span = span
        self._ring_size = ring_size
        self._host_leaves_them: bool | None = None  # a host that does, does so at every wrap
        self._is_unfiltered = False  # only then do the file's laps have the ring's length

    def retrace(self, lap: Lap, previous: Lap) -> Lap:
        """A lap that was traced as if it had no stale run, with the one that it has."""
        has_spare_word = previous.ending is Ending.FULL and previous.boundaries[-1] < self._ring_size
        self._is_unfiltered |= previous.ending is Ending.SKIP or has_spare_word
        if lap.ending is Ending.SKIP:
            if previous.ending is Ending.SKIP and not self._host_leaves_them:
                self._host_leaves_them = False
            return lap
        if not (matches := self._matches(lap, previous)):
            return lap
        shortest = trace(self._span, self._ring_size, lap.start, max(matches, key=lambda match: match.size))
        run = self._measured(lap, previous, matches, shortest) or self._likeliest(lap, previous, matches, shortest)
        if not run:
            return lap
        return shortest if run == shortest.stale else trace(self._span, self._ring_size, lap.start, run)

    def _measured(self, lap: Lap, previous: Lap, matches: list[Stale], shortest: Lap) -> Stale | None:
        """A SKIP says where in the ring it is, and so how many bytes too many came before it."""
        size = shortest.stale.size - (self._ring_size - shortest.boundaries[-1])
        if shortest.ending not in (Ending.SKIP, Ending.EARLY_SKIP) or not 0 < size < self._ring_size:
            return None
        runs = [
            Stale(start, size)
            for match in matches
            for start in _starts(match, lap, previous)
            if start + size <= match.end and _holds(previous.boundaries, start + size)
        ]
        if not runs:
            return None
        self._host_leaves_them = True
        return _most_plausible(runs, Habits(self._span, lap, previous)) if runs[1:] else runs[0]

    def _likeliest(self, lap: Lap, previous: Lap, matches: list[Stale], shortest: Lap) -> Stale | None:
        """For a last lap, or one that fills the ring. A kernel that is launched again also repeats its records."""
        certain = (
            not _holds(previous.boundaries, matches[0].offset)
            or (lap.ending is Ending.OVERRUN and self._is_unfiltered)
            or (lap.ending is Ending.FULL and self._host_leaves_them)
        )
        if self._host_leaves_them is False and not certain:
            return None
        habits = Habits(self._span, lap, previous)
        telling = [match for match in matches if self._is_telling(match, lap, habits)]
        if not (certain or telling or self._host_leaves_them):
            return None
        runs = [run for match in telling or matches for run in _parts(match, lap, previous, habits)]
        runs = _best(runs, lambda run: self._fit(run, shortest))
        run = _most_plausible(runs, habits)._replace(is_guess=len(runs) > 1)
        return run if certain or telling or _mends_the_order(run, habits) else None

    def _is_telling(self, match: Stale, lap: Lap, habits: Habits) -> bool:
        """Whether a match has a record that the kernel does not repeat, in a place where a stale run can be."""
        if not (singular := habits.singular(match.offset, match.end)):
            return False
        if habits.offset_of(singular[0]) or self._host_leaves_them:
            return True
        # At offset 0, the host polled while the writer waited for room, so the next record must be a large one.
        return self._record_size(lap.start + match.size) >= match.size

    def _fit(self, run: Stale, shortest: Lap) -> int:
        """How well the lap ends without this run: between two records, or better still, after a spare word."""
        end = self._ring_size + run.size - shortest.stale.size
        if shortest.ending in (Ending.OPEN, Ending.HEADER) and end > shortest.boundaries[-1]:
            return 1
        after_spare_word = _holds(shortest.boundaries, end - WORD)
        if end == self._ring_size and shortest.ending is Ending.FULL:
            return 1 + after_spare_word
        return _holds(shortest.boundaries, end) * (1 + after_spare_word)

    def _matches(self, lap: Lap, previous: Lap) -> list[Stale]:
        """The runs that equal the previous lap, from a boundary of this lap to one of that lap's."""
        matches, matched_until = [], 0
        for offset in lap.boundaries:
            if matched_until <= offset < min(previous.boundaries[-1], self._ring_size - WORD):
                matched_until = offset + self._matching_bytes(lap.start, previous, offset)
                size = previous.boundaries[bisect_right(previous.boundaries, matched_until) - 1] - offset
                if size < WORD:
                    continue
                if _holds(previous.boundaries, offset):
                    matches.append(Stale(offset, size))
                elif self._record_size(lap.start + offset) <= size:  # else old padding holds a head like the new one
                    return [Stale(offset, size)]  # it starts inside an old record, so it cannot be a new one
        return matches

    def _record_size(self, position: int) -> int:
        extent = framing.measure(self._span, position, SIMD)
        return extent.size if extent else 0

    def _matching_bytes(self, start: int, previous: Lap, offset: int) -> int:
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


def _starts(match: Stale, lap: Lap, previous: Lap) -> array[int]:
    """Where in a match the stale run can start."""
    last = match.end - 1 if _holds(previous.boundaries, match.offset) else match.offset
    return _between(lap.boundaries, match.offset, last)


def _parts(match: Stale, lap: Lap, previous: Lap, habits: Habits) -> Iterator[Stale]:
    """The runs in a match that leave out only records which the kernel repeats."""
    starts, ends = _starts(match, lap, previous), _between(previous.boundaries, match.offset + 1, match.end)
    if singular := habits.singular(match.offset, match.end):
        starts = _between(starts, 0, habits.offset_of(singular[0]))
        ends = _between(ends, habits.offset_of(singular[-1]) + 1, match.end)[:CONTEXT]
    for start in starts[-CONTEXT:]:
        yield from (Stale(start, end - start) for end in ends[-CONTEXT:] if end > start)


def _most_plausible(runs: list[Stale], habits: Habits) -> Stale:
    runs = _best(runs, lambda run: len(habits.singular(run.offset, run.end)))
    runs = _best(runs, lambda run: _mends_the_order(run, habits))
    runs = _best(runs, lambda run: habits.familiarity(run.offset, run.end))
    runs = _best(runs, lambda run: -habits.familiarity(run.end, run.end))
    return max(runs, key=lambda run: (-run.size, run.offset))  # the latest keeps the padding that the ring has


def _mends_the_order(run: Stale, habits: Habits) -> bool:
    """Whether the call after the run is a surprise, and is none once the run is cut out."""
    return not habits.familiarity(run.end, run.end) and habits.familiarity(run.offset, run.end) > 0


def _best(runs: list[Stale], merit: Callable[[Stale], int]) -> list[Stale]:
    merits = list(map(merit, runs))
    highest = max(merits)
    return [run for run, value in zip(runs, merits) if value == highest]


def _between(boundaries: array[int], first: int, last: int) -> array[int]:
    return boundaries[bisect_left(boundaries, first) : bisect_right(boundaries, last)]


def _holds(boundaries: array[int], offset: int) -> bool:
    return bool(_between(boundaries, offset, offset))
