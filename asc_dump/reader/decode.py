"""Frames to records. Runs of ordinary messages stay together as batches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from asc_dump.columns.cells import Cells, Ints
from asc_dump.errors import InputError
from asc_dump.printf import asserts, columns
from asc_dump.printf.catalog import Catalog
from asc_dump.reader.events import Buffer, Event, Frame, Idle, Note, Run, Window
from asc_dump.reader.messages import Batch, decode_message, writer_of
from asc_dump.reader.tensors import TensorAssembler
from asc_dump.records import Assert, Record, Timestamp
from asc_dump.wire import codes, dialects

Item = Record | Batch | Buffer | Note | Idle | InputError

_MOST_FORMATS = 50_000  # the catalog then starts afresh, which keeps memory flat


def decode(events: Iterable[Event]) -> Iterator[Item]:
    renderer = WindowRenderer()
    decoder: BufferDecoder | None = None
    for event in events:
        if isinstance(event, Frame | Run):
            assert decoder
            yield from decoder.decode(event)
            continue
        if decoder and isinstance(event, Buffer | InputError):
            yield from decoder.finish()
        if isinstance(event, Buffer):
            decoder = BufferDecoder(event, renderer)
        yield event
    if decoder:
        yield from decoder.finish()


def records_of(item: Item) -> Iterable[Record]:
    return item.records() if isinstance(item, Batch) else [item] if isinstance(item, Record) else []


class WindowRenderer:
    """Renders a window once, for all the runs in it."""

    def __init__(self) -> None:
        self._catalog = Catalog(asserts.is_assert_format)
        self._last: tuple[Window, Cells, Ints] | None = None

    def render(self, window: Window, buffer: Buffer) -> tuple[Cells, Ints]:
        """The text of each row, and the rows that must be decoded one by one."""
        if not self._last or self._last[0] is not window:
            if len(self._catalog) > _MOST_FORMATS:
                self._catalog = Catalog(asserts.is_assert_format)
            table = window.table
            if buffer.dialect is dialects.AICPU:
                texts, unusual = (
                    Cells(table.window, table.formats, table.format_lengths),
                    np.zeros(len(table.ends), bool),
                )
            else:
                texts, unusual = columns.render(table, self._catalog)
            for code in codes.ASSERTS:
                unusual |= window.types == code
            self._last = window, texts, np.flatnonzero(unusual)
        return self._last[1:]


class BufferDecoder:
    def __init__(self, buffer: Buffer, renderer: WindowRenderer) -> None:
        self._buffer = buffer
        self._renderer = renderer
        self._tensors = TensorAssembler(buffer)
        self._assert_parts: list[Assert] = []

    def decode(self, event: Frame | Run) -> Iterator[Record | Batch]:
        return self._frame(event) if isinstance(event, Frame) else self._run(event)

    def finish(self) -> Iterator[Record]:
        yield from self._loose_parts()
        yield from self._tensors.finish()

    def _run(self, run: Run) -> Iterator[Record | Batch]:
        texts, unusual = self._renderer.render(run.window, self._buffer)
        first = run.first
        for row in [*unusual[unusual.searchsorted(run.first) : unusual.searchsorted(run.stop)].tolist(), run.stop]:
            if row > first:
                yield from self._loose_parts()
                yield from self._tensors.finish_split()
                yield Batch(self._buffer, run.window, texts, np.arange(first, row))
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
