"""Every place where a lap's stale part can be.

At its first poll after a wrap, some hosts save the whole ring from the read offset on. That adds what the previous lap
left between the write and read offsets. If the ring held `a b c d`, the host had read up to d, and the kernel has since
written e over a, the file goes `a b c | d e b c | f g h`, where `b c` is stale. So a stale part

1. starts where a record of this lap ends, and ends where one of the previous lap did;
2. equals the previous lap at the same ring offsets; and
3. makes its lap longer than the ring by its own size. A SKIP marks the ring's end, and so measures the part.

Offsets count from the lap's start in the file. Up to the part's end, they are also offsets in the ring.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from asc_dump.columns.cells import Ints, Mask
from asc_dump.reader.binary import framing
from asc_dump.reader.duplicates.freshness import fresh_records
from asc_dump.reader.duplicates.lap import OldRing, boundaries, ends_the_stream, opens_a_lap, wrap_size
from asc_dump.reader.source import Span
from asc_dump.wire.dialects import HEAD, SIMD, WORD

# Limits for one lap. Past either, none of it is skipped.
_MOST_PARTS = 1 << 20
_MOST_CHAINS = 8

_LONG_MATCH = 6  # records


class StaleParts(NamedTuple):
    """The start and end of each possible stale part. One of size 0 stands for a lap that may have none."""

    starts: Ints
    ends: Ints
    is_assumed: bool = False  # the file allows more stale parts, which hold fewer fresh records

    @classmethod
    def anywhere(cls, start: int, stop: int) -> StaleParts:
        """All of this stretch, or none of it."""
        return cls(np.array([start, start]), np.array([start, stop]))

    @property
    def sizes(self) -> set[int]:
        return set((self.ends - self.starts).tolist())

    @property
    def stale_in_all(self) -> range:
        return range(self.starts.max(), self.ends.min())

    @property
    def stale_in_any(self) -> range:
        return range(self.starts.min(), self.ends.max())


class _Chain(NamedTuple):
    """Records that follow one another, and what their end says of the size of a stale part before them."""

    boundaries: Ints
    sizes: Ints  # with which the lap ends where the ring does
    open_from: int | None  # if the stream ends: with this size or more, it ends before the lap does
    may_be_filtered: bool  # it has no gap and no SKIP, which filtering by record type removes


class LapSearch:
    """Looks for the stale part of the lap that starts at file position `start`.

    A match is a stretch that equals the previous lap. `_starts` has the boundaries in matches, and `_reach` their ends.
    """

    def __init__(self, span: Span, start: int, old: OldRing) -> None:
        self._span = span
        self._start = start
        self._old = old
        own = boundaries(span, start, start + old.size, old.size) - start
        self._starts, self._reach = self._matches(own)

    def possible_parts(self, *, is_due: bool, may_be_filtered: bool) -> StaleParts | None:
        """Where the lap's stale part may be, or None if it has none.

        With `is_due`, the host leaves one in every lap.
        """
        if not len(self._starts):
            return None
        chains = self._chains()
        if not (parts := self._parts(chains, self._starts, self._old.boundaries)):
            return None
        if self._may_have_none(chains[0], is_due=is_due, may_be_filtered=may_be_filtered):
            return StaleParts.anywhere(parts.stale_in_any.start, parts.stale_in_any.stop)
        if self._leave_the_same_bytes(parts):
            latest = [parts.starts.argmax()]
            return StaleParts(parts.starts[latest], parts.ends[latest])
        likely = self._covering_fresh_records(chains, max(parts.sizes))
        return likely._replace(is_assumed=True) if likely else parts

    def _matches(self, own: Ints) -> tuple[Ints, Ints]:
        """The boundaries from which the lap equals the previous one up to an old boundary, and how far it does."""
        old = self._old
        equal = np.append(old.equal_words(0, self._span.read(self._start, old.size)), False)
        starts = own[own < min(WORD * len(equal), old.boundaries.max(initial=0))]
        starts = starts[equal[starts // WORD]]
        match_ends = WORD * (1 + np.flatnonzero(equal[:-1] & ~equal[1:]))
        reach = match_ends[match_ends.searchsorted(starts, "right")]
        is_match = old.boundaries[old.boundaries.searchsorted(starts, "right")] <= reach
        return starts[is_match], reach[is_match]

    def _is_matched(self, first: Ints, stop: Ints) -> Mask:
        """Whether each stretch lies inside a match."""
        row = self._starts.searchsorted(first, "right") - 1
        return (row >= 0) & (stop <= self._reach[row])

    def _chains(self) -> list[_Chain]:
        """The lap's own chain, and those from old boundaries, which follow a stale part that starts in mid-record."""
        chains = [self._chain(0)]
        ends = self._old.boundaries[self._is_matched(self._old.boundaries - 1, self._old.boundaries)]
        ends = np.setdiff1d(ends, chains[0].boundaries)
        while len(ends) and len(chains) <= _MOST_CHAINS:
            chain, ends = self._chain(ends.item(0)), ends[1:]
            if len(chain.boundaries) > 1 or len(chain.sizes) or chain.open_from is not None:
                chains.append(chain)
                ends = np.setdiff1d(ends, chain.boundaries)
        return chains

    def _chain(self, offset: int) -> _Chain:
        span, ring_size = self._span, self._old.size
        on_time = self._start + ring_size  # where the lap ends if it has no stale part
        found = boundaries(span, self._start + offset, on_time + ring_size, ring_size)
        last = found.item(-1)
        lap_ends = found  # a record that fills the ring exactly leaves no mark, so any of them may be the lap's last
        open_from, is_unbroken = None, last >= on_time + ring_size
        if skip := wrap_size(span, last, ring_size):  # it ends this lap, or a whole later one
            lap_ends = np.append(found[found + ring_size <= last + skip], last + skip)
        elif ends_the_stream(span, last) or self._is_cut(last):
            open_from, is_unbroken = last - on_time, True
        elif opens_a_lap(span, after_spare_word := last + (ring_size % WORD or WORD)):
            lap_ends = np.append(found, after_spare_word)  # a wrap with a word or less left has no SKIP
        return _Chain(found - self._start, lap_ends[lap_ends >= on_time] - on_time, open_from, is_unbroken)

    def _is_cut(self, position: int) -> bool:
        """Whether the file ends inside a record that starts here."""
        if position - self._start in self._starts:  # old tensor data can pass for a head
            return False
        _, size = framing.claimed(self._span.read(position, HEAD.size), SIMD) or (None, 0)
        return size <= self._old.size and not self._span.reaches(position + size)

    def _parts(self, chains: list[_Chain], starts: Ints, old_boundaries: Ints) -> StaleParts | None:
        """The stale parts from one of `starts` to one of `old_boundaries` that meet all three conditions."""
        reach = self._reach[self._starts.searchsorted(starts)]
        found = []
        for chain in chains:
            ends = np.intersect1d(old_boundaries, chain.boundaries)
            tries = len(starts) * len(chain.sizes if chain.open_from is None else ends)
            if tries > _MOST_PARTS or len(chains) > _MOST_CHAINS:
                return StaleParts.anywhere(starts[0], reach[-1])
            if chain.open_from is None:
                stops = starts[:, None] + chain.sizes[chain.sizes > 0]
                fits = np.isin(stops, ends)
            else:
                stops = np.broadcast_to(ends, (len(starts), len(ends)))
                sizes = stops - starts[:, None]
                fits = (sizes > 0) & ((sizes >= chain.open_from) | np.isin(sizes, chain.sizes))
            fits &= stops <= reach[:, None]
            found.append(StaleParts(starts[np.nonzero(fits)[0]], stops[fits]))
        parts = StaleParts(
            np.concatenate([some.starts for some in found]), np.concatenate([some.ends for some in found])
        )
        return parts if len(parts.starts) else None

    def _may_have_none(self, own: _Chain, *, is_due: bool, may_be_filtered: bool) -> bool:
        if is_due:  # but the end of a file that was cut short may have held it
            return self._is_cut(self._start + own.boundaries.item(-1))
        ends_in_this_lap = own.open_from is not None and own.open_from <= 0
        return 0 in own.sizes or ends_in_this_lap or (may_be_filtered and own.may_be_filtered)

    def _leave_the_same_bytes(self, parts: StaleParts) -> bool:
        """Whether all of these leave the same: cutting `a b` or `b a` from `a b a b a` leaves `a b a`."""
        size, *other_sizes = parts.sizes
        first, stretch = self._start + int(parts.starts.min()), int(np.ptp(parts.starts))
        return not other_sizes and self._span.read(first, stretch) == self._span.read(first + size, stretch)

    def _covering_fresh_records(self, chains: list[_Chain], longest: int) -> StaleParts | None:
        """The stale parts that hold every matched record which the kernel would not write twice.

        A second launch on partly the same input would write them twice. So this applies only to a lap that opens with
        new records, and then has a single, long match.
        """
        if self._reach[0] != self._reach[-1]:
            return None
        starts, rows = np.unique(np.concatenate([chain.boundaries[:-1] for chain in chains]), return_index=True)
        is_matched = self._is_matched(starts, np.concatenate([chain.boundaries[1:] for chain in chains])[rows])
        suspects = self._start + starts[is_matched]
        newer = self._start + starts[~is_matched & (starts < self._old.size + longest)]
        fresh = fresh_records(self._span, SIMD, suspects.tolist(), self._old.records.tolist(), newer.tolist())
        if len(fresh) < _LONG_MATCH or fresh[0] < newer[0]:
            return None
        first, last, old_boundaries = fresh[0] - self._start, fresh[-1] - self._start, self._old.boundaries
        return self._parts(chains, self._starts[self._starts <= first], old_boundaries[old_boundaries > last])
