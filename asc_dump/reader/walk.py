"""From record to record through a span, reporting each gap and going on after it."""

from __future__ import annotations

import time
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Protocol

from asc_dump import wording
from asc_dump.limits import KIB
from asc_dump.reader import framing, scan
from asc_dump.reader.events import IDLE, Buffer, Event, Frame, Note, Run
from asc_dump.reader.source import CHUNK, Span
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD

_FIRST_WINDOW = 64 * KIB  # a file may hold many short streams
_SCAN_FROM = 8 * KIB  # shorter windows are quicker record by record
_PATIENCE = 2.0  # seconds that a growing file gets to resolve a gap: ten of the host's polls


class Resends(Protocol):
    keep: bool

    def size_at(self, gap: int) -> int: ...

    def cut_size(self, position: int, record: bytes) -> int: ...


def resent(span: Span, buffer: Buffer, *, keep: bool, is_guess: bool = False) -> Iterator[Event]:
    """Report bytes that the file holds twice. Gaps in them are no damage, since the other copy is whole."""
    assert span.end is not None
    size = span.end - span.start
    message = f"{'kept' if keep else 'skipped'} {wording.count(size, 'byte')} that the runtime saved twice"
    if is_guess:
        message += "; the kernel repeats the records next to them, so their extent is a guess"
    yield buffer.problem("resent", message, span.start, size=size)
    if keep:
        for event in Walk(span, buffer):
            if isinstance(event, Run) or (isinstance(event, Frame) and event.type != codes.WAIT):
                yield event


def checking_skips(events: Iterable[Event], buffer: Buffer, ring_end: int) -> Iterator[Event]:
    """One flipped bit turns a tensor into a SKIP, but a real one reaches the ring's end."""
    for event in events:
        yield event
        if isinstance(event, Frame) and event.type == codes.SKIP and event.offset + len(event.data) < ring_end:
            message = f"skipped {wording.count(len(event.data), 'byte')} marked as a wrap, short of the ring's end"
            if buffer.container == "image":
                yield buffer.problem("corrupt", message, event.offset, size=len(event.data))
            else:  # a stream file may also have begun in mid-lap
                yield Note(f"{buffer.source}, offset {event.offset}: {message}, so records may be missing")


class Walk:
    """The frames and gaps of a span. An open-ended span also ends at a ring header; `position` then points to it.

    `loose_end` is for a span whose last bytes are known to be missing or unwritten, which the caller reports.
    `sparse` is for one whose extent is a guess, so that zeros in it mean nothing.
    """

    def __init__(
        self,
        span: Span,
        buffer: Buffer,
        resends: Resends | None = None,
        *,
        loose_end: bool = False,
        sparse: bool = False,
    ) -> None:
        self.position = span.start
        self._span = span
        self._buffer = buffer
        self._dialect = buffer.dialect
        self._resends = resends
        self._loose_end = loose_end
        self._sparse = sparse
        self._at_header = False
        self._settled = 0

    def __iter__(self) -> Iterator[Event]:
        span, size = self._span, _FIRST_WINDOW
        while not self._at_header:
            if data := span.read(self.position, min(size, CHUNK)):
                size = CHUNK
                yield from self._window(data)
                if span.end is None:
                    span.source.release(self.position)
            elif self._growing:
                yield IDLE
            else:
                return

    @property
    def _growing(self) -> bool:
        return self._span.end is None and self._span.source.growing

    def _window(self, data: bytes) -> Iterator[Event]:
        """Runs of linked messages go as they are. The last of each run, and all else, is examined by itself."""
        base = self.position
        window = scan.scan(self._span, base, data, self._dialect) if len(data) >= _SCAN_FROM else None
        run_ends = scan.run_ends(window) if window else []
        while self.position < base + len(data) and not self._at_header:
            if window:
                first = int(window.starts.searchsorted(self.position - base))
                if first < len(window.starts) and window.starts.item(first) == self.position - base:
                    last = run_ends[bisect_left(run_ends, first)]
                    if last > first:
                        yield Run(window, first, last)
                        self.position = base + window.starts.item(last)
            yield from self._step()

    def _step(self) -> Iterator[Event]:
        span, position = self._span, self.position
        extent = framing.measure(span, position, self._dialect)
        if extent and extent.type != codes.WAIT:
            yield from self._record(extent)
        elif span.end is None and framing.ring_header(span, position):
            self._at_header = True
        elif self._resends and (size := self._resends.size_at(position)):
            yield from self._resent(size)
        elif self._growing and position >= self._settled and (extent or self._has_successor()):
            yield from self._wait_for_host()
        elif extent:
            yield from self._record(extent)
        elif self._growing and not self._has_successor():
            yield IDLE
        else:
            yield from self._gap()

    def _resent(self, size: int) -> Iterator[Event]:
        assert self._resends
        again = Span(self._span.source, self.position, self.position + size)
        self.position += size
        return resent(again, self._buffer, keep=self._resends.keep)

    def _has_successor(self) -> bool:
        return framing.resumption(self._span, self.position, self._dialect) is not None

    def _wait_for_host(self) -> Iterator[Event]:
        known, deadline = self._span.source.size(), time.monotonic() + _PATIENCE
        while self._growing and time.monotonic() < deadline:
            yield IDLE
            if self._resends and self._resends.size_at(self.position):
                return
        self._settled = known

    def _record(self, extent: framing.Extent) -> Iterator[Event]:
        span, position = self._span, self.position
        data = span.read(position, extent.size)
        if self._resends and (size := self._resends.cut_size(position, data)):
            yield from self._resent(size)
            return
        if self._runs_into_header(extent):
            yield from self._gap()
            return
        swallowed = self._swallowed(extent)
        self.position = swallowed or position + extent.size
        yield Frame(span.locate(position), extent.type, data[: self.position - position])
        if swallowed:
            message = f"a record's length of {extent.size - HEAD.size:,} runs over the next record"
            yield self._buffer.problem("corrupt", message, span.locate(position))

    def _runs_into_header(self, extent: framing.Extent) -> bool:
        """Whether the record was cut short, and another stream follows."""
        span, end = self._span, self.position + extent.size
        if span.end is not None or framing.claimed(span.read(end, HEAD.size), self._dialect):
            return False
        return framing.next_ring_header(span, self.position + 1, end) is not None

    def _swallowed(self, extent: framing.Extent) -> int | None:
        """Where a record starts inside this one's padding, which shows that this one's length is damaged."""
        span, dialect, end = self._span, self._dialect, self.position + extent.size
        slack = extent.size - extent.used
        if slack < HEAD.size:
            return None
        lands = not span.reaches(end + 1) or framing.claimed(span.read(end, HEAD.size), dialect)
        if lands and slack < framing.padding_limit(span, self.position, extent.type, dialect):
            return None
        inner = framing.next_start(span, self.position + extent.used, dialect, stop=end)
        if inner is None or not (found := framing.measure(span, inner, dialect)):
            return None
        return inner if not lands or inner + found.size <= end else None

    def _gap(self) -> Iterator[Event]:
        span, position = self._span, self.position
        head = span.read(position, HEAD.size)
        zeros = framing.zero_run(span, position) if len(head) == HEAD.size else 0
        successor = position + zeros if zeros else framing.resumption(span, position, self._dialect)
        self.position = self._end() if successor is None else successor
        size = self.position - position
        at_end = not span.reaches(self.position + 1)
        cut = at_end and (len(head) < HEAD.size or framing.claimed(head, self._dialect))
        if (self._sparse and zeros) or (self._loose_end and at_end and (zeros or cut)):
            return

        amount = wording.count(size, "byte")
        if zeros and codes.WAIT in self._dialect.layouts:
            code, message = "unwritten", f"{amount} were reserved and never written: a thread stopped before its printf"
        elif cut and span.end is None:
            code, message = "truncated", f"the file ends {amount} into a record"
        elif head == HEAD.build(type=codes.WAIT):
            code, message = "unfinished", "a thread stopped while it wrote the head of a message"
        else:
            code, message = "corrupt", f"skipped {amount} that hold no valid record"
        yield self._buffer.problem(code, message, span.locate(position), size=size)

    def _end(self) -> int:
        position = self.position
        while data := self._span.read(position, CHUNK):
            position += len(data)
        return position
