"""The order in which a kernel makes its calls, learnt from the previous lap. It decides where a stale run is cut out.

A constant message next to a stale run equals the previous lap too. If the kernel's loop goes `"in", tensor, "done"`,
a cut that joins `"done"` to `"in"` is preferred to one that joins `"done"` to a tensor.
"""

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


class CallOrder:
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
        """The singular records in this stretch of the ring, as numbers for `offset_of`.

        A singular record occurs once in the previous lap and at most once in this one, as `tile 17` would.
        """
        return range(bisect_left(self._singular, start), bisect_left(self._singular, stop))

    def offset_of(self, number: int) -> int:
        return self._singular[number]

    def forget_singular(self) -> None:
        self._singular = []

    def familiarity(self, before: int, after: int) -> int:
        """How usual the order of calls is, if the lap is cut at `before` and resumed at `after`.

        0: the previous lap never had the two calls that now meet in a row. 1: it had. 2: also those around them.
        """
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
            call = SIMD.message.body(content).format
        elif extent.type == codes.TENSOR:
            call = extent.type, SIMD.layouts[codes.TENSOR].parse(content).desc
        letter = self._calls.setdefault(call, chr(len(self._calls) % sys.maxunicode))
        return _Record(extent.size, letter, hash(content))
