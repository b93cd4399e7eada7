"""From record to record through a span, reporting each gap and going on after it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator

from asc_dump import wording
from asc_dump.limits import KIB
from asc_dump.reader.binary import framing, scan
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.events import Chain, Event, Frame
from asc_dump.reader.source import CHUNK, Span
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD

_FIRST_WINDOW = 64 * KIB  # a file may hold many short streams
_SCAN_FROM = 8 * KIB  # shorter windows are quicker record by record


class Walk:
    """The frames and gaps of a span. An open-ended span also ends at a ring header; `position` then points to it.

    `loose_end` is for a span whose last bytes are known to be missing or unwritten, which the caller reports.
    `sparse` is for one whose extent is a guess, so that zeros in it mean nothing.

    A whole record is yielded before any later byte is asked for, so that a followed file shows it at once.
    """

    def __init__(self, span: Span, buffer: Buffer, *, loose_end: bool = False, sparse: bool = False) -> None:
        self.position = span.start
        self._span = span
        self._buffer = buffer
        self._dialect = buffer.dialect
        self._loose_end = loose_end
        self._sparse = sparse
        self._at_header = False

    def __iter__(self) -> Iterator[Event]:
        span, size = self._span, min(_FIRST_WINDOW, CHUNK)
        while not self._at_header and (data := span.read_window(self.position, size)):
            size = min(4 * size, self._largest_window)
            yield from self._window(data)
            if span.end is None:
                span.source.release(self._needed_from())

    def until(self, stop: int) -> Iterator[Event]:
        """The events that start before `stop`.

        Unlike iteration, it does not let the source drop the bytes behind it.
        """
        size = _FIRST_WINDOW
        while not self._at_header and (data := self._span.read_window(self.position, min(size, stop - self.position))):
            size = min(4 * size, self._largest_window)
            yield from self._window(data)

    @property
    def _largest_window(self) -> int:
        """How much to scan at once. More spreads numpy's cost per call, but a pipe would have to fill up first."""
        return CHUNK if self._span.source.is_pipe else 4 * CHUNK

    def _needed_from(self) -> int:
        return self.position

    def _window(self, data: bytes) -> Iterator[Event]:
        """The events in one window.

        Chains of messages go on in bulk. The last message of each, and all else, is checked alone.
        """
        base = self.position
        window = scan.scan(self._span, base, data, self._dialect) if len(data) >= _SCAN_FROM else None
        chain_ends = scan.chain_ends(window, self._dialect) if window else []
        while self.position < base + len(data) and not self._at_header:
            if window:
                first = int(window.starts.searchsorted(self.position - base))
                if first < len(window.starts) and window.starts.item(first) == self.position - base:
                    last = chain_ends[bisect_left(chain_ends, first)]
                    if last > first:
                        yield Chain(window, first, last)
                        self.position = base + window.starts.item(last)
            yield from self._step()

    def _step(self) -> Iterator[Event]:
        span, position = self._span, self.position
        extent = framing.measure(span, position, self._dialect)
        if extent and extent.type != codes.WAIT:
            return self._record(extent, span.read(position, extent.size))
        if span.end is None and framing.ring_header(span, position):
            self._at_header = True
            return iter(())
        return self._unfinished(extent)

    def _unfinished(self, wait: framing.Extent | None) -> Iterator[Event]:
        """A WAIT record, or bytes that are no record."""
        return self._record(wait, self._span.read(self.position, wait.size)) if wait else self._gap()

    def _record(self, extent: framing.Extent, data: bytes) -> Iterator[Event]:
        span, position = self._span, self.position
        end = position + extent.size
        if span.end is None and framing.header_within(span, position, data) and not self._is_head(end):
            yield from self._gap()  # the record was cut short, and another stream follows
            return
        yield Frame(span.locate(position), extent.type, data)
        swallowed = self._swallowed(extent)
        self.position = swallowed or end
        if swallowed:
            message = f"a record's length of {extent.size - HEAD.size:,} runs over the next record"
            yield self._buffer.problem("corrupt", message, span.locate(position))

    def _is_head(self, position: int) -> bool:
        return framing.claimed(self._span.read(position, HEAD.size), self._dialect) is not None

    def _swallowed(self, extent: framing.Extent) -> int | None:
        """Where a record starts inside this one's padding, which shows that this one's length is damaged."""
        span, dialect, end = self._span, self._dialect, self.position + extent.size
        slack = extent.size - extent.used
        if slack < HEAD.size:
            return None
        lands = self._is_head(end) or not span.reaches(end + 1)
        if lands and slack < framing.padding_limit(span, self.position, extent.type, dialect):
            return None
        inner = framing.next_start(span, self.position + extent.used, dialect, stop=end)
        if inner is None or not (found := framing.measure(span, inner, dialect)):
            return None
        return inner if not lands or inner + found.size <= end else None

    def _gap(self) -> Iterator[Event]:
        span, position = self._span, self.position
        head = span.read(position, HEAD.size)
        zeros = framing.zeros_at(span, position) if len(head) == HEAD.size else 0
        successor = position + zeros if zeros else framing.resumption(span, position, self._dialect)
        self.position = self._end() if successor is None else successor
        size = self.position - position
        at_end = not span.reaches(self.position + 1)
        claim = framing.claimed(head, self._dialect)
        cut = at_end and (claim[1] > size if claim else len(head) < HEAD.size)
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
