"""Frames to records. Chains of ordinary messages stay together, as tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from asc_dump.errors import InputError
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.decoding.formatting import MessageAssembler
from asc_dump.reader.decoding.tensors import TensorAssembler
from asc_dump.reader.decoding.windows import WindowDecoder
from asc_dump.reader.events import Chain, Event, Examined, Frame, Idle, Note
from asc_dump.reader.messages import Messages
from asc_dump.records import Record, Tensor
from asc_dump.wire import codes
from asc_dump.wire.kinds.message import Unformatted
from asc_dump.wire.kinds.tensor import Piece, Shape

Item = Record | Messages | Buffer | Note | Examined | Idle | InputError


def decode(events: Iterable[Event], windows: WindowDecoder | None = None) -> Iterator[Item]:
    windows = windows or WindowDecoder()
    decoder: BufferDecoder | None = None
    for event in events:
        if isinstance(event, Frame | Chain):
            assert decoder
            yield from decoder.decode(event)
            continue
        if decoder and isinstance(event, Buffer | InputError):
            yield from decoder.finish()
        if isinstance(event, Buffer):
            decoder = BufferDecoder(event, windows)
        yield event
    if decoder:
        yield from decoder.finish()


def records_of(item: Item) -> Iterable[Record]:
    return item.records() if isinstance(item, Messages) else [item] if isinstance(item, Record) else []


class BufferDecoder:
    def __init__(self, buffer: Buffer, windows: WindowDecoder) -> None:
        self._buffer = buffer
        self._windows = windows
        self._tensors = TensorAssembler()
        self._messages = MessageAssembler()
        self._origin = {
            "source": buffer.source,
            "core": buffer.core,
            "core_type": buffer.core_type,
            "thread": buffer.thread,
        }

    def decode(self, event: Frame | Chain) -> Iterator[Record | Messages]:
        return self._frame(event) if isinstance(event, Frame) else self._chain(event)

    def finish(self) -> Iterator[Record]:
        yield from self._messages.finish()
        yield from self._tensors.finish()

    def _chain(self, chain: Chain) -> Iterator[Record | Messages]:
        messages, unusual = self._windows.decode(chain.window, self._buffer)
        first = chain.first
        for row in [
            *unusual[unusual.searchsorted(chain.first) : unusual.searchsorted(chain.stop)].tolist(),
            chain.stop,
        ]:
            if row > first and self._messages.parts:  # of an assert, which this message may complete
                yield from self._frame(chain.window.frame(first))
                first += 1
            if row > first:
                yield from self._tensors.finish_split()
                yield messages.take(slice(first, row))
            if row < chain.stop:
                yield from self._frame(chain.window.frame(row))
            first = row + 1

    def _frame(self, frame: Frame) -> Iterator[Record]:
        part = self._buffer.dialect.kinds[frame.type].decode(frame.data, {**self._origin, "offset": frame.offset})
        if part is None:
            return
        if frame.type != codes.ASSERT:
            yield from self._messages.finish()
        if isinstance(part, Tensor | Shape | Piece):
            yield from self._tensors.add(part)
            return
        yield from self._tensors.finish_split()
        if isinstance(part, Unformatted):
            yield from self._messages.add(part)
        else:
            assert isinstance(part, Record), part
            yield part
