"""Frames to records. Runs of ordinary messages stay together, as tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from asc_dump.errors import InputError
from asc_dump.printf import asserts
from asc_dump.reader.events import Buffer, Event, Examined, Frame, Idle, Note, Run
from asc_dump.reader.message_frames import decode_message, writer_of
from asc_dump.reader.messages import Messages
from asc_dump.reader.tensors import TensorAssembler
from asc_dump.reader.windows import WindowDecoder
from asc_dump.records import Assert, Record, Timestamp
from asc_dump.wire import codes

Item = Record | Messages | Buffer | Note | Examined | Idle | InputError


def decode(events: Iterable[Event]) -> Iterator[Item]:
    windows = WindowDecoder()
    decoder: BufferDecoder | None = None
    for event in events:
        if isinstance(event, Frame | Run):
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
        self._tensors = TensorAssembler(buffer)
        self._assert_parts: list[Assert] = []

    def decode(self, event: Frame | Run) -> Iterator[Record | Messages]:
        return self._frame(event) if isinstance(event, Frame) else self._run(event)

    def finish(self) -> Iterator[Record]:
        yield from self._loose_parts()
        yield from self._tensors.finish()

    def _run(self, run: Run) -> Iterator[Record | Messages]:
        messages, unusual = self._windows.decode(run.window, self._buffer)
        first = run.first
        for row in [*unusual[unusual.searchsorted(run.first) : unusual.searchsorted(run.stop)].tolist(), run.stop]:
            if row > first and self._assert_parts:  # which this message may complete
                yield from self._frame(run.window.frame(first))
                first += 1
            if row > first:
                yield from self._tensors.finish_split()
                yield messages.take(slice(first, row))
            if row < run.stop:
                yield from self._frame(run.window.frame(row))
            first = row + 1

    def _frame(self, frame: Frame) -> Iterator[Record]:
        buffer, code = self._buffer, frame.type
        if code in (codes.SKIP, codes.META):
            return
        if self._assert_parts and code != codes.ASSERT:
            yield from self._loose_parts()
        if code in buffer.dialect.message_types:
            yield from self._tensors.finish_split()
            yield from self._message(frame)
        elif code == codes.WAIT:
            message = "a thread stopped inside its printf, so its message is lost"
            yield buffer.problem("unfinished", message, frame.offset, **writer_of(buffer, frame.data))
        elif code == codes.TIME_STAMP:
            yield from self._tensors.finish_split()
            yield self._timestamp(frame)
        elif code == codes.SHAPE:
            yield from self._tensors.shape(frame)
        else:
            yield from self._tensors.tensor(frame) if code == codes.TENSOR else self._tensors.piece(frame)

    def _message(self, frame: Frame) -> Iterator[Record]:
        """CANN 9.1.0 writes one assert as up to three records: the user's message, the core's prefix, and the place."""
        message, problem = decode_message(self._buffer, frame)
        parts = self._assert_parts
        if not isinstance(message, Assert) or frame.type != codes.ASSERT:
            yield message
        elif message.file is None:
            if len(parts) == 2:
                yield parts.pop(0)
            parts.append(message)
        elif parts and asserts.CORE_PREFIX.fullmatch(parts[-1].data):
            whole, self._assert_parts = [*parts, message], []
            yield replace(
                message,
                offset=whole[0].offset,
                data=b"".join(part.data for part in whole),
                format="".join(part.format or "" for part in whole),
                args=tuple(value for part in whole for value in part.args or ()),
            )
        else:
            yield from self._loose_parts()
            yield message
        if problem:
            yield problem

    def _loose_parts(self) -> list[Assert]:
        parts, self._assert_parts = self._assert_parts, []
        return parts

    def _timestamp(self, frame: Frame) -> Timestamp:
        buffer = self._buffer
        fields = buffer.dialect.layouts[codes.TIME_STAMP].parse(frame.data)
        return Timestamp(
            source=buffer.source,
            offset=frame.offset,
            core=buffer.core,
            core_type=buffer.core_type,
            block=(fields.blockIdx, 0, 0) if hasattr(fields, "blockIdx") else None,
            desc=fields.descId,
            cycle=fields.cycle,
            pc=fields.pc,
            entry=getattr(fields, "entry", None),
            name=codes.STAMP_NAMES.get(fields.descId),
        )
