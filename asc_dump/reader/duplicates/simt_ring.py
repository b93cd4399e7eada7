"""Bytes that the runtime saved twice in a SIMT stream file.

Some hosts save the whole reserved part of the ring at each poll, but consume it only up to its first gap. The next
poll then starts with the finished form of that gap, and repeats what followed it.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator
from heapq import merge
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns import strings
from asc_dump.columns.cells import Ints
from asc_dump.limits import KIB, MAX_RING, MIB
from asc_dump.reader import framing, scan
from asc_dump.reader.events import Buffer, Event
from asc_dump.reader.source import CHUNK, Source, Span
from asc_dump.reader.walk import Walk
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, SIMT, WORD

_KEYED = 256  # bytes of a record that its key covers
_TYPE_SIZE = HEAD.fields["type"].size

# Comparing is paid for by progress, so that a file of look-alikes cannot make the search quadratic.
_START_CREDIT, _CREDIT_PER_BYTE, _COST_PER_TRY = 16 * MIB, 8, 1 * KIB
_TRIES_AFTER_MATCH = 16


class _Segment(NamedTuple):
    """An index of the records in one chunk of the file."""

    starts: Ints
    keys: NDArray[np.uint32]
    finished: Ints
    sorted_keys: NDArray[np.uint32]
    sorted_starts: Ints


def _index(data: bytes, base: int) -> _Segment:
    window = strings.with_slack(data)
    starts, _, ends = scan.message_heads(window, min(len(data), CHUNK), SIMT, SIMT.layouts)
    waiting = scan.field(window, HEAD.dtype, "type")[starts // WORD] == codes.WAIT
    ends = np.minimum(ends, starts + np.where(waiting, SIMT.message.size, _KEYED))
    mixed = window[: len(window) // WORD * WORD].view("<u8") * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(29)
    sums = np.add.reduceat(mixed, np.column_stack([starts, ends]).ravel() // WORD)[::2]
    keys = sums.astype(np.uint32)
    by_key = np.sort(keys.astype(np.uint64) << np.uint64(32) | starts.astype(np.uint64))
    sorted_keys, sorted_starts = (by_key >> np.uint64(32)).astype(np.uint32), by_key.astype(np.uint32).astype(np.intp)
    return _Segment(base + starts, keys, base + starts[~waiting], sorted_keys, base + sorted_starts)


def walk_simt_ring(span: Span, buffer: Buffer, copies: CopyFinder, *, keep: bool) -> Generator[Event, None, int]:
    """Yields a stream's frames, each once, and returns the position of the next header or of the file's end."""
    copies.ring_size, copies.keep = min(buffer.ring_size or MAX_RING, MAX_RING), keep
    walk = Walk(span, buffer, copies)
    yield from walk
    return walk.position


class CopyFinder:
    def __init__(self, source: Source) -> None:
        self.keep = False  # the user wants to see the records in re-sent bytes too
        self._span = span = Span(source, 0)
        self.ring_size = MAX_RING
        self._segments: dict[int, _Segment] = {}
        self._floor = span.start
        self._spent = 0
        self._never_finished_until = 0

    def size_at(self, gap: int) -> int:
        """How many bytes, from a gap on, the file holds again in a more finished form; 0 for real damage."""
        self._forget(gap)
        finished, unfinished = self._distances(gap, gap)
        if unfinished <= finished or gap < self._never_finished_until:
            return finished
        # One host saves the window at every poll while its first record is unfinished. A kernel that repeats itself
        # looks the same, so this counts only if that record is finished in the end.
        position, step = gap, 0
        while unfinished > step:
            position += unfinished
            step, unfinished = self._distances(position, gap)
        if step:
            return position + step - gap
        if not self._span.source.growing:
            self._never_finished_until = position
        return finished

    def cut_size(self, position: int, record: bytes) -> int:
        """The size of a record's first part, if a poll ended there and the next one starts it over; else 0."""
        size = record.find(record[: HEAD.size], HEAD.size)
        again = size > 0 and size % WORD == 0 and self._span.read(position + size, size) == record[:size]
        return size if again and self._is_finished(position + size) else 0

    def _is_finished(self, position: int) -> bool:
        extent = framing.measure(self._span, position, SIMT)
        return extent is not None and extent.type != codes.WAIT

    def _distances(self, gap: int, progress: int) -> tuple[int, int]:
        """Where the bytes from a gap on recur: the furthest finished record, and the nearest WAIT."""
        zeros = framing.zero_run(self._span, gap)
        room_for_copy = zeros <= self.ring_size and self._span.reaches(gap + 2 * zeros)
        bare = zeros if room_for_copy and framing.measure(self._span, gap + zeros, SIMT) else 0
        finished = bare if bare and self._is_finished(gap + bare) else 0
        unfinished = misses = 0
        for distance in self._candidates(gap):
            if not self._span.reaches(gap + 2 * distance):
                break
            self._spent += _COST_PER_TRY
            extent = framing.measure(self._span, gap + distance, SIMT)
            if extent and extent.type != codes.WAIT:
                if distance > finished and self._recurs(gap, distance):
                    finished, misses = distance, 0
            elif extent and not unfinished and self._recurs(gap, distance):
                unfinished = distance
            misses += finished > bare or unfinished > 0
            if misses > _TRIES_AFTER_MATCH or self._spent > _START_CREDIT + _CREDIT_PER_BYTE * progress:
                break
        return finished, 0 if finished > bare else unfinished or bare

    def _candidates(self, gap: int) -> Iterator[int]:
        """In rising order: the distance to the next finished record, and those at which it or a WAIT here recurs."""
        streams = [self._copies(gap, gap + self.ring_size)]
        for segment in self._segments_over(gap, gap + self.ring_size):
            if (row := int(segment.finished.searchsorted(gap, "right"))) < len(segment.finished):
                anchor = segment.finished.item(row)
                if anchor - gap <= self.ring_size:
                    streams += [iter([anchor - gap]), self._copies(anchor, anchor + self.ring_size)]
                break
        return merge(*streams)

    def _copies(self, position: int, last: int) -> Iterator[int]:
        """The distances to later records that have the key of the one at `position`."""
        key = None
        for segment in self._segments_over(position, last):
            if key is None:
                row = int(segment.starts.searchsorted(position))
                if row == len(segment.starts) or segment.starts.item(row) != position:
                    return
                key = segment.keys[row]
            first = int(segment.sorted_keys.searchsorted(key))
            if first < len(segment.keys) and segment.sorted_keys[first] == key:
                same = segment.sorted_starts[first : segment.sorted_keys.searchsorted(key, "right")]
                for start in same[same.searchsorted(position, "right") : same.searchsorted(last, "right")]:
                    yield int(start) - position

    def _segments_over(self, first: int, last: int) -> Iterator[_Segment]:
        phase = first % WORD
        for base in range(first - (first - phase) % CHUNK, last + 1, CHUNK):
            if base not in self._segments:
                # Bytes before the walk's position may be gone from a pipe, and no later gap needs them.
                start = max(base, self._floor + (phase - self._floor) % WORD)
                if not (data := self._span.read(start, base + CHUNK + _KEYED - start)):
                    return
                segment = _index(bytes(start - base) + data, base)
                if self._span.source.growing and start + len(data) < base + CHUNK + _KEYED:
                    yield segment
                    return
                self._segments[base] = segment
            yield self._segments[base]

    def _forget(self, gap: int) -> None:
        if gap // CHUNK != self._floor // CHUNK:
            self._segments = {base: segment for base, segment in self._segments.items() if base + CHUNK > gap}
        self._floor = gap

    def _recurs(self, gap: int, distance: int) -> bool:
        """Finished records recur byte for byte, a WAIT by its length and indices, and any other word unless zero."""
        span, position, end = self._span, gap, gap + distance
        while position < end:
            extent = framing.measure(span, position, SIMT)
            skipped = 0
            if extent and extent.type == codes.WAIT:
                size, skipped = min(extent.size, end - position), _TYPE_SIZE
                compared = min(size, SIMT.message.offset("resv"))
            elif extent:
                size = compared = min(extent.size, end - position)
            elif size := framing.zero_run(span, position):
                compared = 0
            else:
                size = compared = WORD
            self._spent += max(size, SIMT.message.size)
            start, length = position + skipped, compared - skipped
            if span.read(start, length) != span.read(start + distance, length):
                return False
            position += size
        return True
