"""A walk through a lap of a vector or cube core's ring, which may meet bytes that an earlier lap left."""

from __future__ import annotations

from collections.abc import Iterator

from asc_dump.reader.binary import framing
from asc_dump.reader.binary.walk import Walk
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.duplicates.lap import stray_skip, wrap_size
from asc_dump.reader.duplicates.resent import resent
from asc_dump.reader.events import Event
from asc_dump.reader.source import Span
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, SIMD, WORD
from asc_dump.wire.kinds.tensor import PADDING

_SKIP_TYPE = HEAD.build(type=codes.SKIP)[: HEAD.fields["type"].size]


class LapWalk(Walk):
    """Walks one lap.

    Stale bytes can start in the middle of an old record; if they are being kept, that is no damage.
    """

    def __init__(self, stream: Span, start: int, buffer: Buffer, *, keep: bool) -> None:
        assert buffer.ring_size
        super().__init__(stream, buffer)
        self.start = self.position = start
        self.after_last_gap = start
        self.keeps_stale_parts = False
        self._ring_size = buffer.ring_size
        self._keep = keep

    def skip_to(self, stop: int, *, is_assumed: bool = False) -> Iterator[Event]:
        copy = Span(self._span.source, self.position, stop)
        self.position = self.after_last_gap = stop
        return resent(copy, self._buffer, keep=self._keep, is_assumed=is_assumed)

    def _needed_from(self) -> int:
        """The first position that may be read again.

        A lap is at most two rings long, so the ring's old bytes lie no further back.
        """
        return max(self._span.start, self.position - 2 * self._ring_size)

    def _record(self, extent: framing.Extent, data: bytes) -> Iterator[Event]:
        return self._gap() if self.keeps_stale_parts and self._is_false(extent) else super()._record(extent, data)

    def _is_false(self, extent: framing.Extent) -> bool:
        """Whether this is the end of an old record that passes for a whole one, by its data or its padding."""
        span, position = self._span, self.position
        if extent.type == codes.SKIP:
            return not wrap_size(span, position, self._ring_size)
        after_padding = range(position + WORD, position + PADDING, WORD)
        holds_a_record = any(framing.is_convincing(span, start, SIMD) for start in after_padding)
        return holds_a_record and not self._is_head(position + extent.size)

    def _swallowed(self, extent: framing.Extent) -> int | None:
        """As in `Walk`, but an old record that reaches from this one's padding into a stale part is no damage."""
        inner, end = super()._swallowed(extent), self.position + extent.size
        if inner is None or self._is_head(end) or not (record := framing.measure(self._span, inner, SIMD)):
            return inner
        is_old = inner + record.size > end and self._is_old(self._span.read(inner, record.size))
        return None if is_old else inner

    def _gap(self) -> Iterator[Event]:
        if not (self.keeps_stale_parts and (size := self._old_bytes())):
            yield from super()._gap()
        elif size > WORD:
            yield from self.skip_to(self.position + size)
        else:  # it may as well be the spare word at the ring's end
            self.position = self.after_last_gap = self.position + size

    def _old_bytes(self) -> int:
        """The size of the gap here, if the ring held those bytes before."""
        span, gap = self._span, self.position
        stop = framing.next_start(span, gap + 1, SIMD, stop=gap + self._ring_size + 1)
        for skip in framing.find(span, _SKIP_TYPE, gap + 1, stop or gap + self._ring_size):
            size = wrap_size(span, skip, self._ring_size)
            if size and self._is_old(span.read(skip + HEAD.size, size - HEAD.size)):
                stop = skip
                break
        data = span.read(gap, stop - gap if stop else self._ring_size)
        content = data.removeprefix(stray_skip(self._ring_size))
        is_cut_record = stop is None and (len(data) % WORD or framing.claimed(content, SIMD))
        return len(data) if not is_cut_record and self._is_old(content) else 0

    def _is_old(self, data: bytes) -> bool:
        first = self._needed_from()
        return data in self._span.read(first, self.position - first)
