"""The list of stored records, for `inspect --records` and `--hex`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from asc_dump.reader.buffer import Buffer
from asc_dump.reader.events import Chain, Event, Frame
from asc_dump.reader.messages import Messages
from asc_dump.records import Index, Problem, Record
from asc_dump.wire.dialects import HEAD


class Entry(NamedTuple):
    """One line of the record list. A log's entries have a line number, and no frame."""

    buffer: Buffer
    frame: Frame | None
    type: str
    line: int | None = None
    block: Index | None = None
    thread: Index | None = None
    offset: int | None = None  # of an exception dump's tensor, which has no frame either

    @property
    def length(self) -> int | None:
        return len(self.frame.data) - HEAD.size if self.frame else None


def entries(buffer: Buffer, event: Event) -> Iterator[Entry]:
    """The list's entries for one event. SKIP, SHAPE and WAIT records are listed too."""
    if isinstance(event, Chain):
        yield from (_entry(buffer, event.window.frame(row)) for row in range(event.first, event.stop))
    elif isinstance(event, Frame):
        yield _entry(buffer, event)
    elif isinstance(event, Messages):
        yield from (entry for record in event.records() for entry in entries(buffer, record))
    elif isinstance(event, Record) and not isinstance(event, Problem):
        core = buffer._replace(core=event.core, core_type=event.core_type)
        yield Entry(core, None, event.kind, event.source_line, event.block, offset=event.offset)


def _entry(buffer: Buffer, frame: Frame) -> Entry:
    layout, name = buffer.dialect.layouts[frame.type], buffer.dialect.kinds[frame.type].name
    if layout is buffer.dialect.message:
        return Entry(buffer, frame, name, **{"thread": buffer.thread, **buffer.dialect.message.writer(frame.data)})
    index = getattr(layout.parse(frame.data), "blockIdx", None)
    return Entry(buffer, frame, name, block=None if index is None else (index, 0, 0))
