"""The facts of each block, and the list of its records, for `inspect`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from asc_dump.analysis.verdict import Verdict
from asc_dump.columns import hashing
from asc_dump.columns.cells import Cells
from asc_dump.reader.decode import Item, decode
from asc_dump.reader.events import Buffer, Event, Frame, Run
from asc_dump.reader.messages import Messages
from asc_dump.records import Index, Problem, Record
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, SIMD


@dataclass
class BufferFacts:
    buffer: Buffer
    kinds: Counter[str] = field(default_factory=Counter)
    frames: int = 0  # what packIdx counts: finished records, and SKIPs
    size: int = 0
    gaps: list[tuple[int, int, str]] = field(default_factory=list)  # file offset, size, problem code
    problems: Counter[str] = field(default_factory=Counter)

    @property
    def records(self) -> int:
        return self.kinds.total()

    @property
    def pending(self) -> int | None:
        """Bytes between the read and write offsets. More than the ring holds if writers are waiting."""
        buffer = self.buffer
        if buffer.write_offset is None or not buffer.ring_size:
            return None
        distance = buffer.write_offset - (buffer.read_offset or 0)
        return max(0, distance + buffer.ring_size * (distance < 0 and buffer.dialect is SIMD))

    @property
    def laps(self) -> int | None:
        """Times that the writer has wrapped, where the input tells."""
        buffer = self.buffer
        if buffer.container == "stream" and buffer.ring_size:
            return self.size // buffer.ring_size
        if buffer.container == "image" and buffer.dialect is not SIMD and buffer.ring_size:
            return None if buffer.write_offset is None else buffer.write_offset // buffer.ring_size
        return None

    @property
    def state(self) -> str:
        if self.records or self.problems or self.frames:
            return "used"
        return "drained" if self.buffer.container == "image" and self.buffer.write_offset else "idle"


class Survey:
    def __init__(self, verdict: Verdict, on_entry: Callable[[int, Entry], None] | None = None) -> None:
        self.buffers: list[BufferFacts] = []
        self.verdict = verdict
        self.entries = 0  # counted only for `on_entry`
        self._on_entry = on_entry
        self.format_counts: Counter[bytes] = Counter()
        self.format_bytes: Counter[bytes] = Counter()
        self._reading: BufferFacts | None = None

    def take(self, events: Iterable[Event]) -> Iterator[Item]:
        """Decode the events and note their facts. The items are passed on."""
        for item in decode(self._tap(events)):
            if isinstance(item, Buffer) and self._reading:
                if (
                    self.buffers
                    and self.buffers[-1].buffer == Buffer(item.source, "log")
                    and not self.buffers[-1].records
                ):
                    self.buffers.pop()  # the log opens with a core's head
                self.buffers.append(self._reading)
            elif isinstance(item, Problem):
                self.buffers[-1].problems[item.code] += 1
            elif isinstance(item, Messages):
                self.buffers[-1].kinds.update(item.kinds())
            elif isinstance(item, Record):
                self.buffers[-1].kinds[item.kind] += 1
            yield item

    def _tap(self, events: Iterable[Event]) -> Iterator[Event]:
        for event in events:
            facts = self._reading
            if isinstance(event, Buffer):
                self._reading = BufferFacts(event)
            elif facts and isinstance(event, Problem) and event.size and facts.buffer.container == "image":
                facts.gaps.append((event.offset or 0, event.size, event.code))
            elif facts and isinstance(event, Frame):
                self._count_frame(facts, event)
            elif facts and isinstance(event, Run):
                self._count_run(facts, event)
            if facts and self._on_entry:
                for entry in _entries(facts.buffer, event):
                    self._on_entry(self.entries, entry)
                    self.entries += 1
            yield event

    def _count_frame(self, facts: BufferFacts, frame: Frame) -> None:
        facts.size += len(frame.data)
        if frame.type == codes.WAIT:
            facts.gaps.append((frame.offset, len(frame.data), "unfinished"))
            return
        facts.frames += frame.type != codes.META
        if frame.type in facts.buffer.dialect.message_types:
            form = facts.buffer.dialect.message.body(frame.data).format
            self.format_counts[form] += 1
            self.format_bytes[form] += len(frame.data)

    def _count_run(self, facts: BufferFacts, run: Run) -> None:
        table, rows = run.window.bodies, slice(run.first, run.stop)
        sizes = table.ends[rows] - run.window.starts[rows]
        facts.frames += len(sizes)
        facts.size += int(sizes.sum())
        cells = Cells(table.window, table.formats[rows], table.format_lengths[rows])
        firsts, groups = hashing.distinct(cells)
        forms = cells[firsts].tolist()
        for form, count, size in zip(forms, np.bincount(groups).tolist(), np.bincount(groups, sizes).tolist()):
            self.format_counts[form] += count
            self.format_bytes[form] += int(size)


class Entry(NamedTuple):
    """One line of the record list. A log's entries have a line number, and no frame."""

    container: Buffer
    frame: Frame | None
    type: str
    line: int | None = None
    block: Index | None = None
    thread: Index | None = None

    @property
    def length(self) -> int | None:
        return len(self.frame.data) - HEAD.size if self.frame else None


def _entries(buffer: Buffer, event: Event) -> Iterator[Entry]:
    """Every stored record counts, SKIP, SHAPE and WAIT included."""
    if isinstance(event, Run):
        yield from (_entry(buffer, event.window.frame(row)) for row in range(event.first, event.stop))
    elif isinstance(event, Frame):
        yield _entry(buffer, event)
    elif isinstance(event, Record) and not isinstance(event, Problem):
        core = buffer._replace(core=event.core, core_type=event.core_type)
        yield Entry(core, None, event.kind, event.source_line, event.block)


def _entry(buffer: Buffer, frame: Frame) -> Entry:
    layout, name = buffer.dialect.layouts[frame.type], buffer.dialect.kinds[frame.type].name
    if layout is buffer.dialect.message:
        return Entry(buffer, frame, name, **{"thread": buffer.thread, **buffer.dialect.message.writer(frame.data)})
    index = getattr(layout.parse(frame.data), "blockIdx", None)
    return Entry(buffer, frame, name, block=None if index is None else (index, 0, 0))
