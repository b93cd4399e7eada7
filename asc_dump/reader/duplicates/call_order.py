"""What a kernel writes again and again, learnt from the previous lap. It settles what the bytes alone leave open."""

from __future__ import annotations

import sys
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable
from functools import cache
from typing import NamedTuple

from asc_dump.reader import framing
from asc_dump.reader.duplicates.lap import Lap
from asc_dump.reader.source import Span
from asc_dump.wire import codes
from asc_dump.wire.dialects import SIMD

CONTEXT = 16  # records to each side of a joint
_REMEMBERED = 2048  # records whose order is kept


class _Record(NamedTuple):
    size: int
    call: str  # one character for the call that wrote it, so that an order of calls is a string
    content: int


class Habits:
    def __init__(self, span: Span, lap: Lap, previous: Lap) -> None:
        self._span = span
        self._lap = lap
        self._calls: dict[Hashable, str] = {}
        self._record = cache(self._read)
        old = {at: record for at in previous.boundaries[:-1] if (record := self._read(previous.position(at)))}
        new = filter(None, (self._record(lap.start + offset) for offset in lap.boundaries[:-1]))
        counts = Counter(record.content for record in old.values())
        new_counts = Counter(record.content for record in new)
        self._singular = [at for at, record in old.items() if counts[record.content] == 1 >= new_counts[record.content]]
        self._order = "".join(record.call for record in old.values())[-_REMEMBERED:]

    def singular(self, start: int, stop: int) -> range:
        """Of the previous lap's records that the kernel does not repeat, the numbers of those in this stretch."""
        return range(bisect_left(self._singular, start), bisect_left(self._singular, stop))

    def offset_of(self, number: int) -> int:
        return self._singular[number]

    def familiarity(self, before: int, after: int) -> int:
        """Cut at `before` and resumed at `after`, are the calls in a known order? 1: at the joint; 2: all around."""
        row = bisect_left(self._lap.boundaries, before)
        earlier = (self._record(self._lap.start + at) for at in self._lap.boundaries[max(row - CONTEXT, 0) : row])
        left, right = "".join(record.call for record in earlier if record), ""
        while len(right) < CONTEXT and (record := self._record(self._lap.start + after)):
            right, after = right + record.call, after + record.size
        return (left[-1:] + right[:1] in self._order) + (left + right in self._order)

    def _read(self, position: int) -> _Record | None:
        extent = framing.measure(self._span, position, SIMD)
        if not extent or extent.type == codes.SKIP:
            return None
        content = self._span.read(position, extent.used)  # padding holds old bytes
        call: Hashable = extent.type
        if extent.type in SIMD.message_types:
            call = content[SIMD.format_field + SIMD.read_format_offset(content)[0] :]
        elif extent.type == codes.TENSOR:
            call = extent.type, SIMD.layouts[codes.TENSOR].parse(content).desc
        letter = self._calls.setdefault(call, chr(len(self._calls) % sys.maxunicode))
        return _Record(extent.size, letter, hash(content))
