"""Which bytes of a lap are stale.

After a wrap, some hosts save the whole ring from the read offset on. That adds what the previous lap left between the
write and read offsets. If the ring held `a b c d` and the kernel has since written e over a, the file can go
`a b c d | e b c | f g h`, where `b c` is stale. A stale run equals the previous lap at the same offset, but so does
the output of a kernel that repeats itself. These signs tell them apart, the surest first:

1. A run that starts inside an old record is stale, since the kernel writes only whole ones.
2. The SKIP at the lap's end comes too late by the size of the run.
3. A host leaves a run at every wrap, or at none.
4. A run with a record that occurs nowhere else is taken as stale, unless the lap looks like a second launch and the
   lap before it had no run.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from asc_dump.reader import framing
from asc_dump.reader.duplicates.call_order import CONTEXT, CallOrder
from asc_dump.reader.duplicates.lap import Ending, Lap, Stale, trace
from asc_dump.reader.duplicates.matching import Matcher
from asc_dump.reader.source import Span
from asc_dump.wire.dialects import SIMD, WORD

# A lap looks like another launch if, outside the run, `_FEW` records repeat for each that changed. It also does if
# at most `_FEW` records lie outside the run, with over `_MANY` inside for each.
_FEW, _MANY = 3, 16


class StaleRuns:
    def __init__(self, span: Span, ring_size: int) -> None:
        self._span = span
        self._ring_size = ring_size
        self._host_leaves_them: bool | None = None
        self._is_unfiltered = False  # only then do the file's laps have the ring's length

    def may_start_at(self, offset: int, known_until: int, matcher: Matcher) -> bool:
        """False only where none of the methods below would start a run, whatever bytes follow."""
        if self._host_leaves_them is False and matcher.previous.has_boundary(offset):
            return False
        return matcher.may_start_at(offset, known_until)

    def evident_run(self, lap: Lap, matcher: Matcher) -> Stale | None:
        """A run at the gap that a trace has come to, if both of its ends are clear before the lap's end is."""
        previous, offset = matcher.previous, lap.boundaries[-1]
        if previous.has_boundary(offset) or (offset and matcher.may_start_at(lap.boundaries[-2], offset)):
            return None
        if not (run := matcher.at(offset)):
            return None
        old = previous.between(run.offset, run.end)
        if len(old) > 1 and self._is_repeated(old[-2], lap, previous):
            return None  # its last record may as well be the first new one after the run
        self._host_leaves_them = True
        return run

    def retrace(self, lap: Lap, matcher: Matcher) -> Lap:
        """A lap that was traced as if it had no stale run, with the one that it has."""
        previous = matcher.previous
        self._is_unfiltered |= previous.shows_the_wrap(self._ring_size)
        if lap.shows_the_wrap(self._ring_size):
            if previous.shows_the_wrap(self._ring_size) and not self._host_leaves_them:
                self._host_leaves_them = False
            return lap
        matches = matcher.all(lap)
        if self._host_leaves_them is False:
            matches = [match for match in matches if not previous.has_boundary(match.offset)]
        if not matches:
            return lap
        shortest = trace(self._span, self._ring_size, lap.start, max(matches, key=lambda match: match.size))
        if not (run := self._measured(lap, previous, matches, shortest)):
            order = CallOrder(self._span, lap, previous)
            if sum(bool(order.singular(match.offset, match.end)) for match in matches) > 1:
                order.forget_singular()  # only one match can be stale, so the kernel repeats even such records
            if not (run := self._likeliest(lap, matcher, matches, shortest, order)):
                return lap
            is_due = self._host_leaves_them or previous.stale.size or self._is_proven(lap, previous, matches)
            if not is_due and _could_be_another_launch(lap, matches, run):
                return lap._replace(doubted=run)
        if (run.offset, run.size) == (shortest.stale.offset, shortest.stale.size):
            return shortest._replace(stale=run)
        return trace(self._span, self._ring_size, lap.start, run)

    def _measured(self, lap: Lap, previous: Lap, matches: list[Stale], shortest: Lap) -> Stale | None:
        """A SKIP says where in the ring it is, and so how many bytes too many came before it."""
        size = shortest.stale.size - (self._ring_size - shortest.boundaries[-1])
        if shortest.ending not in (Ending.SKIP, Ending.EARLY_SKIP) or not 0 < size < self._ring_size:
            return None
        runs = [
            Stale(start, size)
            for match in matches
            for start in _starts(match, lap, previous)
            if start + size <= match.end and previous.has_boundary(start + size)
        ]
        if not runs:
            return None
        self._host_leaves_them = True
        if len(runs) == 1:
            return runs[0]
        # Cutting a little earlier or later leaves the same records if those before and after the run are the same.
        first, stretch = lap.start + runs[0].offset, runs[-1].offset - runs[0].offset
        matters = self._span.read(first, stretch) != self._span.read(first + size, stretch)
        return _most_plausible(runs, CallOrder(self._span, lap, previous))._replace(is_guess=matters)

    def _likeliest(
        self, lap: Lap, matcher: Matcher, matches: list[Stale], shortest: Lap, order: CallOrder
    ) -> Stale | None:
        """For a lap that has no SKIP to measure by: the file's last one, or one that fills the ring."""
        previous = matcher.previous
        is_proven = self._is_proven(lap, previous, matches)
        telling = [match for match in matches if self._is_telling(match, matcher, order)]
        if not (is_proven or telling or self._host_leaves_them):
            return None
        runs = [run for match in telling or matches for run in _parts(match, lap, previous, order)]
        runs = _best(runs, lambda run: self._fit(run, shortest))
        run = _most_plausible(runs, order)
        if not (is_proven or telling or _mends_the_order(run, order)):
            return None
        may_be_none = not self._host_leaves_them and previous.has_boundary(run.offset)
        return run._replace(is_guess=len(runs) > 1 or may_be_none)

    def _is_proven(self, lap: Lap, previous: Lap, matches: list[Stale]) -> bool:
        """Whether the lap makes no sense without a stale run."""
        return (
            not previous.has_boundary(matches[0].offset)
            or (lap.ending is Ending.OVERRUN and self._is_unfiltered)
            or (lap.ending is Ending.FULL and bool(self._host_leaves_them))
        )

    def _is_telling(self, match: Stale, matcher: Matcher, order: CallOrder) -> bool:
        """Whether a match has a record that the kernel does not repeat, in a place where a stale run can be."""
        if not (singular := order.singular(match.offset, match.end)):
            return False
        if order.offset_of(singular[0]) or self._host_leaves_them:
            return True
        # A run at offset 0 means that the host polled while the writer waited for room. So the next record must be
        # too large to have fitted in the run's place.
        return matcher.record_size(match.size) >= match.size

    def _fit(self, run: Stale, shortest: Lap) -> int:
        """How well the lap ends without this run. 0: inside a record. 1: between two. 2: after a spare word."""
        end = self._ring_size + run.size - shortest.stale.size
        if shortest.ending in (Ending.OPEN, Ending.HEADER) and end > shortest.boundaries[-1]:
            return 1
        after_spare_word = shortest.has_boundary(end - WORD)
        if end == self._ring_size and shortest.ending is Ending.FULL:
            return 1 + after_spare_word
        return shortest.has_boundary(end) * (1 + after_spare_word)

    def _is_repeated(self, offset: int, lap: Lap, previous: Lap) -> bool:
        """Whether the previous lap's record at `offset` occurs again, there or in this lap so far. A gap may, too."""
        position = previous.position(offset)
        if not (extent := framing.measure(self._span, position, SIMD)):
            return True
        content = self._span.read(position, extent.used)
        stale = previous.start + previous.stale.offset
        stretches = [(previous.start, stale), (stale + previous.stale.size, previous.stop), (lap.start, lap.stop)]
        return sum(self._span.read(start, stop - start).count(content) for start, stop in stretches) > 1


def _could_be_another_launch(lap: Lap, matches: list[Stale], run: Stale) -> bool:
    """Whether the lap is well explained as the previous one written again, with a few values changed."""
    records = len(lap.boundaries) - 1
    repeated = sum(len(lap.between(match.offset, match.end - 1)) for match in matches)
    in_run, changed = len(lap.between(run.offset, run.end - 1)), records - repeated
    repeats_elsewhere = repeated - in_run > max(in_run, _FEW * changed)
    return repeats_elsewhere or (0 < records - in_run <= _FEW and in_run > _MANY * (records - in_run))


def _starts(match: Stale, lap: Lap, previous: Lap) -> Sequence[int]:
    """Where in a match the stale run can start."""
    return lap.between(match.offset, match.end - 1 if previous.has_boundary(match.offset) else match.offset)


def _parts(match: Stale, lap: Lap, previous: Lap, order: CallOrder) -> Iterator[Stale]:
    """The runs in a match that leave out only records which the kernel repeats."""
    starts, ends = _starts(match, lap, previous), previous.between(match.offset + 1, match.end)
    if singular := order.singular(match.offset, match.end):
        first, last = order.offset_of(singular[0]), order.offset_of(singular[-1])
        starts, ends = starts[: bisect_right(starts, first)], ends[bisect_right(ends, last) :][:CONTEXT]
    for start in starts[-CONTEXT:]:
        yield from (Stale(start, end - start) for end in ends[-CONTEXT:] if end > start)


def _most_plausible(runs: list[Stale], order: CallOrder) -> Stale:
    """Each test narrows the choice, and the shortest of what is left is taken."""
    runs = _best(runs, lambda run: len(order.singular(run.offset, run.end)))
    runs = _best(runs, lambda run: _mends_the_order(run, order))
    runs = _best(runs, lambda run: order.familiarity(run.offset, run.end))
    runs = _best(runs, lambda run: -order.familiarity(run.end, run.end))
    return max(runs, key=lambda run: (-run.size, run.offset))  # the latest keeps the padding that the ring has


def _mends_the_order(run: Stale, order: CallOrder) -> bool:
    """Whether the call after the run is a surprise, and is none once the run is cut out."""
    return not order.familiarity(run.end, run.end) and order.familiarity(run.offset, run.end) > 0


def _best(runs: list[Stale], merit: Callable[[Stale], int]) -> list[Stale]:
    merits = list(map(merit, runs))
    highest = max(merits)
    return [run for run, value in zip(runs, merits) if value == highest]
