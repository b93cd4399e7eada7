"""The distances at which the bytes from a gap in a SIMT stream occur again.

With W for an unfinished b, the bytes `W c b c d` recur at a distance of two records: `W c` comes again as `b c`.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from asc_dump.limits import KIB, MAX_RING, MIB
from asc_dump.reader.binary import framing
from asc_dump.reader.duplicates.record_index import RecordIndex
from asc_dump.reader.source import Source, Span
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, SIMT, WORD, read_head

_TYPE_SIZE = HEAD.fields["type"].size
_TRIES_FOR_ANOTHER = 16
_CACHED_TRIES = 4096
_FINISHED_TYPES = SIMT.layouts.keys() - {codes.WAIT}
_FEW_BYTES, _AT_ONCE = 512, 8 * KIB  # to compare: too few to be worth it, and the most at a time


class _Budget:
    """Limits the bytes compared for each byte read, so that look-alike records cannot make the search quadratic."""

    _AT_START, _PER_BYTE_READ, PER_TRY = 16 * MIB, 16, 1 * KIB

    def __init__(self) -> None:
        self.spent = 0

    def is_used_up(self, progress: int) -> bool:
        return self.spent > self._AT_START + self._PER_BYTE_READ * progress


class CopyFinder:
    def __init__(self, source: Source) -> None:
        self.ring_size = MAX_RING  # no poll saves more, so no distance is longer
        self._source = source
        self._index = RecordIndex(source)
        self._progress = 0
        self._search_budget, self._doubt_budget = _Budget(), _Budget()
        # Each later gap asks again whether it lies inside the copy of an earlier one.
        self._fits = lru_cache(_CACHED_TRIES)(partial(self._recurs, budget=self._search_budget))

    def advance(self, gap: int, needed_from: int) -> None:
        """The walk has come to `gap`, and will ask about nothing before `needed_from`."""
        self._progress = gap
        self._index.forget_before(needed_from)

    def distances(self, gap: int, more_than: int = 0, at_most: int = MAX_RING) -> Iterator[int]:
        """The distances at which the bytes from a gap recur, shortest first.

        Each is yielded as soon as a followed file has its bytes.
        """
        for distance in self._candidates(gap, min(at_most, self.ring_size)):
            if distance <= more_than:
                continue
            if not self._source.reaches(gap + 2 * distance):
                return
            if self._fits(gap, distance):
                yield distance
            if self._search_budget.is_used_up(self._progress):
                return

    def has_finished_record(self, start: int, stop: int) -> bool:
        return self._index.next_finished(start - WORD, stop - 1) is not None

    def later_copy(self, gap: int, copy: int) -> int | None:
        """A start after `copy` that fits too, in what the file holds by now, or that takes too long to rule out."""
        if (anchor := self._index.next_finished(gap, copy)) is None:
            return None
        others = (other - anchor for other in self._index.look_alikes(anchor, anchor + self.ring_size, wait=False))
        for tries, longer in enumerate(other for other in others if other > copy - gap):
            if not self._source.has(gap + 2 * longer):
                break
            gives_up = tries == _TRIES_FOR_ANOTHER or self._doubt_budget.is_used_up(self._progress)
            if gives_up or self._recurs(gap, longer, self._doubt_budget):
                return gap + longer
        return None

    def _candidates(self, gap: int, at_most: int) -> Iterator[int]:
        """The distances worth testing.

        A copy starts at the first finished record after the gap, before it, or holds it again.
        """
        anchor = self._index.next_finished(gap, gap + at_most)
        yield from (copy - gap for copy in self._index.look_alikes(gap, anchor or gap + at_most))
        if anchor is None:
            return
        if framing.zeros_at(Span(self._source, gap, anchor), gap) < anchor - gap:  # zeros alone would fit anything
            yield anchor - gap
        copies = self._index.look_alikes(anchor, anchor + at_most)
        yield from (copy - anchor for copy in copies if copy - anchor > anchor - gap)

    def _recurs(self, gap: int, distance: int, budget: _Budget) -> bool:
        """Whether the bytes from a gap recur at this distance.

        Records must be equal, a WAIT only in its head, and zeros match anything.
        """
        span, position, end = Span(self._source, gap, gap + 2 * distance), gap, gap + distance
        budget.spent += budget.PER_TRY
        if not framing.claimed(span.read(end, HEAD.size), SIMT):
            return False
        while position < end:
            extent = framing.measure(span, position, SIMT)
            skipped = 0
            if extent and extent.type == codes.WAIT:
                size, skipped = min(extent.size, end - position), _TYPE_SIZE
                compared = min(size, SIMT.message.offset("resv"))
            elif extent:
                size = compared = min(extent.size, end - position)
            elif size := framing.zeros_at(span, position):
                compared = 0
            else:
                size = compared = WORD
            budget.spent += max(size, SIMT.message.size)
            start, length = position + skipped, compared - skipped
            if span.read(start, length) != span.read(start + distance, length):
                return False
            position += size
            if extent and not skipped and end - position > _FEW_BYTES:
                size = _equal_records(span, position, min(end - position, _AT_ONCE), distance)
                budget.spent += size
                position += size
        return True


def _equal_records(span: Span, position: int, size: int, distance: int) -> int:
    """The size of the finished records from `position` on that recur unchanged. Most do, and need no closer look."""
    size -= size % WORD
    data, copy = span.read(position, size), span.read(position + distance, size)
    if data != copy:
        size = WORD * int((np.frombuffer(data, "<u8") != np.frombuffer(copy, "<u8")).argmax())
    at = 0
    while at < size:
        code, length = read_head(data, at)
        if code not in _FINISHED_TYPES or length % WORD or at + HEAD.size + length > size:
            break
        at += HEAD.size + length
    return at
