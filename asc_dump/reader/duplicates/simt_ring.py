"""Bytes that the runtime saved twice in a SIMT stream file.

Some hosts save the whole reserved part of the ring at each poll, but consume it only up to its first gap: a WAIT
record, zeros, or a record that the poll cut. The next poll starts with the finished form of that gap, and repeats what
followed it. With W for an unfinished b, the file `a W c | b c d` is read as `a b c d`.

If the kernel repeats itself, the poll can have ended in several places. Only the bytes up to the first are skipped.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from itertools import chain, pairwise, starmap

from asc_dump.columns import strings
from asc_dump.limits import KIB, MAX_RING
from asc_dump.reader.binary import framing, scan
from asc_dump.reader.binary.walk import Walk
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.duplicates.freshness import fresh_records
from asc_dump.reader.duplicates.recurrence import CopyFinder
from asc_dump.reader.duplicates.resent import possible_copies, resent
from asc_dump.reader.events import Event
from asc_dump.reader.source import Span
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, SIMT, WORD

_CONTEXT = 2 * KIB  # to each side of a gap, in which the kernel may be seen to repeat itself
_FIRST_REACH = 4 * KIB
_REMEMBERED = 16  # skips that a later gap may prove too short


def walk_simt_ring(span: Span, buffer: Buffer, copies: CopyFinder, *, keep: bool) -> Generator[Event, None, int]:
    """Yields a stream's frames, and returns the position of the next header or of the file's end."""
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
        return max(self._span.start, min([self.position - _CONTEXT, *(skip.start for skip in self._recent_skips())]))

    def _recent_skips(self) -> list[range]:
        return [skip for skip in self._skipped if self.position - skip.start < self._copies.ring_size]

    def _record(self, extent: framing.Extent, data: bytes) -> Iterator[Event]:
        """Yields a record, unless it holds its own head: then a poll ended inside it, and the next saved it whole."""
        size = data.find(data[: HEAD.size], HEAD.size)
        again = self.position + size
        if size > 0 and size % WORD == 0 and self._span.read(again, size) == data[:size] and self._is_finished(again):
            return self._skip_to(again)
        return super()._record(extent, data)

    def _unfinished(self, wait: framing.Extent | None) -> Iterator[Event]:
        gap = self.position
        self._copies.advance(gap, self._needed_from())
        zeros = framing.zeros_at(self._span, gap)
        polls = self._polls_until_finished(gap, MAX_RING) if zeros else []
        end, polls = (polls[-1], polls) if polls else self._nearest_end(gap)
        if not end:
            yield from super()._unfinished(wait)
            return
        stop = proven_end = min(end, gap + zeros) if zeros else end
        if zeros and polls and self._has_fresh_record(gap, zeros, polls[1]):
            stop = min([end, *self._ends_of_earlier_copies(gap, end)])
        yield from self._skip_to(stop, polls[1:], is_assumed=stop > proven_end)
        possible_end = max([end, *filter(None, starmap(self._copies.later_copy, pairwise(polls)))])
        if possible_end > stop and self._copies.has_finished_record(stop, possible_end):
            yield possible_copies(self._buffer, stop, possible_end)

    def _skip_to(self, stop: int, polls: Iterable[int] = (), *, is_assumed: bool = False) -> Iterator[Event]:
        """Skips a copy.

        Each of the `polls` that starts within it is remembered, since it may have saved more than is skipped.
        """
        start, self.position = self.position, stop
        self._skipped.extend(starmap(range, pairwise([start, *(poll for poll in polls if poll < stop), stop])))
        return resent(Span(self._span.source, start, stop), self._buffer, keep=self._keep, is_assumed=is_assumed)

    def _is_finished(self, position: int) -> bool:
        extent = framing.measure(self._span, position, SIMT)
        return extent is not None and extent.type != codes.WAIT

    def _nearest_end(self, gap: int) -> tuple[int | None, list[int]]:
        """The first place where the copy that holds this gap can end, and the polls of the gap's own copy, if found.

        The search widens by steps. Where a kernel repeats itself, one that finds nothing has many places to try.
        """
        reach = _FIRST_REACH
        while True:
            polls = self._polls_until_finished(gap, reach)
            ends = [*polls[-1:], *self._ends_of_earlier_copies(gap, polls[-1] if polls else gap + reach)]
            if polls or reach >= self._copies.ring_size or (ends and min(ends) <= gap + reach):
                return min(ends, default=None), polls
            reach *= 4

    def _polls_until_finished(self, gap: int, reach: int) -> list[int]:
        """The gap, and where each later poll saved its place, the last time finished. Empty if none did."""
        for distance in chain(self._copies.distances(gap, at_most=reach), self._bare_zeros(gap)):
            if later := self._until_finished(gap + distance):
                return min(self._shortcuts([gap, *later]), key=lambda polls: polls[-1])
        return []

    def _shortcuts(self, polls: list[int]) -> Iterator[list[int]]:
        """The ways to read these polls.

        What looks like `W | W c d | e c d` can also be `W W c | d e c`, which ends sooner.
        """
        yield polls
        for count, (start, following) in enumerate(pairwise(polls[:-1][:_REMEMBERED]), 1):
            ends = (start + size for size in self._copies.distances(start, following - start, polls[-1] - start))
            if end := next(filter(self._is_finished, ends), None):
                yield [*polls[:count], end]

    def _until_finished(self, copy: int) -> list[int]:
        """From a copy of a gap, on to the first one that is finished.

        One host saves the window at every poll until then: `W c | W c | b c`. A thread that stops in every launch
        leaves `W c | W c` too, so copies that never get finished are no copies.
        """
        polls = [copy]
        while not self._is_finished(position := polls[-1]):
            if position < self._never_finished_until:
                return []
            if not (distance := next(chain(self._copies.distances(position), self._bare_zeros(position)), 0)):
                self._never_finished_until = position + 1
                return []
            polls.append(position + distance)
        return polls

    def _bare_zeros(self, gap: int) -> Iterator[int]:
        """The size of zeros with which a poll may have ended, as in `a 0 | b c`, if the file has room for their record.

        A thread that died before it wrote its head leaves the same.
        """
        zeros = framing.zeros_at(self._span, gap)
        fits = 0 < zeros <= self._copies.ring_size and self._span.reaches(gap + 2 * zeros)
        if fits and framing.measure(self._span, gap + zeros, SIMT):
            yield zeros

    def _has_fresh_record(self, gap: int, zeros: int, copy: int) -> bool:
        """Whether a record after the zeros is one that the kernel would not write twice.

        If not, the poll may have ended with the zeros: in a loop, `a b 0 | c a b c a` looks like `a b 0 c a | b c a`.
        """
        if not (suspects := self._records_in(gap + zeros, min(gap + zeros + _CONTEXT, copy))):
            return False
        after_copy = 2 * copy - gap
        near_copy = self._records_in(max(copy, copy + zeros - _CONTEXT), min(copy + zeros + _CONTEXT, after_copy))
        before = self._records_in(max(self._span.start, gap - _CONTEXT), gap)
        newer = [position for position in before if not any(position in skip for skip in self._skipped)]
        originals = {copy, *near_copy}
        # In such a loop, the b that seems to take the zeros' place has been written before, so it must be fresh too.
        in_place = {position for position in originals if position < copy + zeros}
        fresh = set(fresh_records(self._span, SIMT, [*suspects, *in_place], originals, [*newer, after_copy]))
        return fresh > in_place

    def _records_in(self, start: int, stop: int) -> list[int]:
        data = self._span.read(start, stop - start)
        starts, _, _ = scan.message_heads(strings.with_slack(data), len(data), SIMT, SIMT.message_types)
        return [start + offset for offset in starts.tolist()]

    def _ends_of_earlier_copies(self, gap: int, last: int) -> Iterator[int]:
        """Where to go on if this gap lies in an earlier copy that ends by `last`, and of which too little was skipped.

        What was shown since then equals the start of the later poll, so reading can go on at the same place in that.
        """
        skips = [*self._recent_skips(), range(gap, gap)]
        for first, origin in enumerate(skip.start for skip in skips[:-1]):
            copies = (origin + distance for distance in self._copies.distances(origin, gap - origin, last - origin))
            if polls := next(filter(None, map(self._until_finished, copies)), None):
                shown = b"".join(self._span.read(a.stop, b.start - a.stop) for a, b in pairwise(skips[first:]))
                yield polls[-1] + len(shown) if self._span.read(polls[-1], len(shown)) == shown else polls[0]
