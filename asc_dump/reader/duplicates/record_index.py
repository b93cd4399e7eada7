"""Where the records of a SIMT stream are, and which of them look alike. It is built only around gaps."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns import strings
from asc_dump.columns.cells import Ints
from asc_dump.reader.binary import framing, scan
from asc_dump.reader.source import CHUNK, Source
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, SIMT, WORD

_KEYED = 256  # bytes of a record that its key covers; a WAIT's key covers only its head


class _Segment(NamedTuple):
    """The records that start in one stretch of the file, which ends at `stop`."""

    stop: int
    starts: Ints
    keys: NDArray[np.uint32]
    finished: Ints
    sorted_keys: NDArray[np.uint32]
    sorted_starts: Ints


class RecordIndex:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._floor = 0
        # Lost bytes can move records off the grid of words, so each of the eight alignments has its own segments.
        self._segments: list[list[_Segment]] = [[] for _ in range(WORD)]

    def forget_before(self, position: int) -> None:
        self._floor = position
        for segments in self._segments:
            while segments and segments[0].stop <= position:
                del segments[0]

    def next_finished(self, position: int, last: int) -> int | None:
        """The first finished record after `position`, up to `last`."""
        for segment in self._segments_over(position, last, wait=True):
            if (row := int(segment.finished.searchsorted(position, "right"))) < len(segment.finished):
                return found if (found := segment.finished.item(row)) <= last else None
        return None

    def look_alikes(self, position: int, last: int, *, wait: bool = True) -> Iterator[int]:
        """The later records, up to `last`, that have the key of the one at `position`.

        Without `wait`, a followed file is searched only as far as it has grown.
        """
        key = None
        for segment in self._segments_over(position, last, wait=wait):
            if key is None:
                row = int(segment.starts.searchsorted(position))
                if row == len(segment.starts) or segment.starts.item(row) != position:
                    return
                key = segment.keys[row]
            first = int(segment.sorted_keys.searchsorted(key))
            if first < len(segment.keys) and segment.sorted_keys[first] == key:
                same = segment.sorted_starts[first : segment.sorted_keys.searchsorted(key, "right")]
                yield from map(int, same[same.searchsorted(position, "right") : same.searchsorted(last, "right")])

    def _segments_over(self, first: int, last: int, *, wait: bool) -> Iterator[_Segment]:
        segments, row = self._segments[first % WORD], 0
        start = self._floor + (first - self._floor) % WORD
        while start <= last:
            if row == len(segments):
                if not (segment := self._next_segment(start, wait=wait)):
                    return
                segments.append(segment)
            if (start := segments[row].stop) > first:
                yield segments[row]
            row += 1

    def _next_segment(self, start: int, *, wait: bool) -> _Segment | None:
        needed = 1
        while (self._source.reaches if wait else self._source.has)(start + needed):
            data = self._source.read_window(start, CHUNK)
            if size := _keyable(data):
                return _index(data, size, start)
            needed = len(data) + 1
        return None


def _keyable(data: bytes) -> int:
    """How far `data` can be indexed: up to the first record of which it lacks the keyed part."""
    whole_words = len(data) // WORD * WORD
    for at in range(max(whole_words - _KEYED, 0), whole_words, WORD):
        if (claim := framing.claimed(data[at : at + HEAD.size], SIMT)) and at + min(claim[1], _KEYED) > len(data):
            return at
    return whole_words


def _index(data: bytes, size: int, base: int) -> _Segment:
    window = strings.with_slack(data)
    starts, _, ends = scan.message_heads(window, size, SIMT, SIMT.layouts)
    waiting = scan.field(window, HEAD.dtype, "type")[starts // WORD] == codes.WAIT
    ends = np.minimum(ends, starts + np.where(waiting, SIMT.message.size, _KEYED))
    mixed = window[: len(window) // WORD * WORD].view("<u8") * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(29)
    keys = np.add.reduceat(mixed, np.column_stack([starts, ends]).ravel() // WORD)[::2].astype(np.uint32)
    by_key = np.sort(keys.astype(np.uint64) << np.uint64(32) | starts.astype(np.uint64))
    sorted_keys, sorted_starts = (by_key >> np.uint64(32)).astype(np.uint32), by_key.astype(np.uint32).astype(np.intp)
    return _Segment(base + size, base + starts, keys, base + starts[~waiting], sorted_keys, base + sorted_starts)
