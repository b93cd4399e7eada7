"""One pass over the input, which notes the facts of each buffer and each run."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from asc_dump.analysis.inspect.durations import Durations
from asc_dump.analysis.inspect.entries import Entry, entries
from asc_dump.analysis.inspect.formats import FormatTally
from asc_dump.analysis.inspect.last_seen import LastSeen
from asc_dump.analysis.inspect.steps import Steps
from asc_dump.analysis.verdict import Verdict
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.decoding.decoder import Item, decode
from asc_dump.reader.decoding.windows import WindowDecoder
from asc_dump.reader.events import Chain, Event, Frame, Note
from asc_dump.reader.inputs.paths import run_of
from asc_dump.reader.messages import Messages
from asc_dump.records import Fault, Problem, Record, Timestamp
from asc_dump.wire import codes
from asc_dump.wire.dialects import SIMD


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


@dataclass
class RunFacts:
    last_seen: LastSeen
    durations: Durations = field(default_factory=Durations)


class Survey:
    """The facts that `inspect` reports, gathered while the input is decoded."""

    def __init__(self, verdict: Verdict, on_entry: Callable[[int, Entry], None] | None = None) -> None:
        steps = Steps()
        self.verdict = verdict
        self.buffers: list[BufferFacts] = []
        self.runs: dict[str, RunFacts] = defaultdict(lambda: RunFacts(LastSeen(steps)))
        self.formats = FormatTally()
        self.skipped_files = 0
        self.entries = 0  # counted only for `on_entry`
        self._on_entry = on_entry
        self._windows = WindowDecoder()
        self._tapped = BufferFacts(Buffer("", ""))
        self._log_cores: dict[Buffer, BufferFacts] = {}

    @property
    def has_kernel_output(self) -> bool:
        """Whether any input has a kernel's records. A log's line counts only if something marks it as a kernel's."""
        in_dumps = any(facts.records for facts in self.buffers if facts.buffer.container != "log")
        return in_dumps or any(log.has_kernel_output for log in self.verdict.logs)

    def take(self, events: Iterable[Event]) -> Iterator[Item]:
        """Decode the events and note their facts. The items are passed on."""
        # `_tap` runs ahead of the decoder, and may be at the next buffer already. So this loop tracks its own.
        facts, run = self._tapped, ""
        for item in decode(self._tap(events), self._windows):
            if isinstance(item, Buffer):
                facts, run = self._tapped, run_of(item)
            elif isinstance(item, Note):
                self.skipped_files += item.is_skip
            elif isinstance(item, Fault):
                pass  # it comes at the end of its run, and is no part of the buffer before it
            elif isinstance(item, Problem):
                facts.problems[item.code] += 1
            elif isinstance(item, Messages):
                facts.kinds.update(item.kinds())
                self.runs[run].last_seen.add_all(item)
            elif isinstance(item, Record):
                facts.kinds[item.kind] += 1
                self.runs[run].last_seen.add(item, facts.buffer)
                if isinstance(item, Timestamp):
                    self.runs[run].durations.add(item, facts.buffer)
            yield item
        self._drop_empty_openings()

    def _drop_empty_openings(self) -> None:
        """Drops the empty entry for the lines above a log's first DumpHead."""
        with_cores = {buffer.source for buffer in self._log_cores if buffer.core is not None}
        empty = {Buffer(source, "log") for source in with_cores}
        self.buffers = [facts for facts in self.buffers if facts.records or facts.buffer not in empty]

    def _tap(self, events: Iterable[Event]) -> Iterator[Event]:
        facts: BufferFacts | None = None
        for event in events:
            if isinstance(event, Buffer):
                facts = self._tapped = self._facts_of(event)
            elif facts and isinstance(event, Problem) and event.size and facts.buffer.container == "image":
                facts.gaps.append((event.offset or 0, event.size, event.code))
            elif facts and isinstance(event, Frame):
                self._count_frame(facts, event)
            elif facts and isinstance(event, Chain):
                self._count_chain(facts, event)
            if facts and self._on_entry:
                for entry in entries(facts.buffer, event):
                    self._on_entry(self.entries, entry)
                    self.entries += 1
            yield event

    def _facts_of(self, buffer: Buffer) -> BufferFacts:
        """The facts of a buffer. A log names its cores again at each launch, and those share one entry."""
        if not (facts := self._log_cores.get(buffer)):
            self.buffers.append(facts := BufferFacts(buffer))
            if buffer.container == "log":
                self._log_cores[buffer] = facts
        return facts

    def _count_frame(self, facts: BufferFacts, frame: Frame) -> None:
        facts.size += len(frame.data)
        if frame.type == codes.WAIT:
            facts.gaps.append((frame.offset, len(frame.data), "unfinished"))
            return
        facts.frames += frame.type != codes.META
        if frame.type in facts.buffer.dialect.message_types:
            self.formats.add(facts.buffer.dialect.message.body(frame.data).format, len(frame.data))

    def _count_chain(self, facts: BufferFacts, chain: Chain) -> None:
        messages, _ = self._windows.decode(chain.window, facts.buffer)
        assert messages.stored
        numbers, sizes = messages.formats[chain.first : chain.stop], messages.sizes[chain.first : chain.stop]
        facts.frames += len(sizes)
        facts.size += int(sizes.sum())
        self.formats.add_all(messages.stored.catalog, numbers, sizes)
