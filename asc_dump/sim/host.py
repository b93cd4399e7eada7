"""The simulated host. It drains rings, keeps all they held, and shows it by decoding those bytes."""

from __future__ import annotations

import os
import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from asc_dump.limits import KIB
from asc_dump.reader.binary.walk import Walk
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.decoding.decoder import BufferDecoder, Item
from asc_dump.reader.decoding.windows import WindowDecoder
from asc_dump.reader.events import Chain, Frame
from asc_dump.reader.source import CHUNK, Position, Source, Span
from asc_dump.records import Problem
from asc_dump.sim.chips import ASCEND_950
from asc_dump.sim.rings import Ring, SimtRing, VectorRing
from asc_dump.storage.spool import new_spool
from asc_dump.wire.dialects import BY_CORE_TYPE, RING_HEADER, RING_START

VECTOR_CORES = ASCEND_950.vector_cores  # blocks take them in turn


class Destination(NamedTuple):
    """Where the dump will be saved, so that records can name their file and offset."""

    path: str = "<simulated>"
    as_files: bool = False


def stream_name(core_type: str, core: int) -> str:
    return f"asc_kernel_data_{core_type}_{core}.bin"


class _History:
    """All that one ring has held, in order."""

    def __init__(self, ring: Ring, destination: Destination, image_offset: int, windows: WindowDecoder) -> None:
        self.ring = ring
        self.size = 0
        self.as_files = destination.as_files
        self.image_offset = image_offset
        self.file_name = stream_name(ring.core_type, ring.core)
        name = os.path.join(destination.path, self.file_name) if destination.as_files else destination.path
        container = "stream" if destination.as_files else "image"
        self.buffer = Buffer(name, container, ring.core, ring.core_type, BY_CORE_TYPE[ring.core_type])
        self.decoder = BufferDecoder(self.buffer, windows)
        self._spool = new_spool(128 * KIB)  # small, since every core has one
        self.source = Source(name, self._spool)
        weakref.finalize(self, self._spool.close)

    def collect(self) -> Iterator[_Stretch]:
        """Copy what is new in the ring."""
        ring, start = self.ring, self.size
        self._spool.seek(start)
        self.size += self._spool.write(ring.get(start, ring.finished))
        unmarked, ring.unmarked = ring.unmarked, []
        for stop, resume in [*unmarked, (self.size, self.size)]:
            if stop > start:
                yield _Stretch(self, start, stop)
            start = resume

    def chunks(self) -> Iterator[bytes]:
        """All the collected bytes. They are read past `source`, whose cache would keep megabytes for each core."""
        self._spool.seek(0)
        while chunk := self._spool.read(CHUNK):
            yield chunk


class _Stretch(Span):
    def __init__(self, history: _History, start: int, stop: int) -> None:
        super().__init__(history.source, start, stop)
        self.history = history

    def locate(self, position: Position) -> Position:
        history = self.history
        if history.as_files:
            return position + RING_HEADER.size
        return position % history.ring.size + history.image_offset + RING_START

    def decode(self, decoder: BufferDecoder) -> Iterator[Item]:
        yield self.history.buffer
        for event in Walk(self, self.history.buffer):
            assert isinstance(event, Frame | Chain), event
            # The simulator has reported a format's faults already, with the kernel's line.
            yield from (item for item in decoder.decode(event) if not _is_format_warning(item))


def _is_format_warning(item: Item) -> bool:
    return isinstance(item, Problem) and item.code == "format"


class Host:
    def __init__(
        self,
        ring_size: int,
        core_ring_size: int,
        destination: Destination,
        listener: Callable[[Item], None],
        *,
        drain: bool,
    ) -> None:
        self.shown: list[_Stretch] = []
        self.destination = destination
        self._sizes = ring_size, core_ring_size
        self.listener = listener
        self._drain = drain
        self._windows = WindowDecoder()
        self.simt = SimtRing(ring_size, 0, self._make_room)
        self._vectors: list[VectorRing] = []
        self._histories = [_History(self.simt, destination, 0, self._windows)]

    def vector(self, block_number: int) -> VectorRing:
        ring_size, core_ring_size = self._sizes
        while len(self._vectors) <= block_number % VECTOR_CORES:
            ring = VectorRing(core_ring_size, len(self._vectors), self._make_room)
            self._vectors.append(ring)
            offset = ring_size + ring.core * core_ring_size
            self._histories.append(_History(ring, self.destination, offset, self._windows))
        return self._vectors[block_number % VECTOR_CORES]

    def show(self) -> None:
        """Pass on the records that are new. The rings keep them."""
        for history in self._histories:
            if history.ring.finished > history.size:
                for stretch in history.collect():
                    self.shown.append(stretch)
                    for item in stretch.decode(history.decoder):
                        self.listener(item)

    def replay(self, first: int, stop: int) -> Iterator[Item]:
        """Decode again what some entries of `shown` showed."""
        decoders: dict[_History, BufferDecoder] = {}
        for stretch in self.shown[first:stop]:
            if stretch.history not in decoders:
                decoders[stretch.history] = BufferDecoder(stretch.history.buffer, self._windows)
            yield from stretch.decode(decoders[stretch.history])

    @property
    def has_drained(self) -> bool:
        return any(history.ring.read_offset for history in self._histories)

    def image(self) -> Iterator[bytes]:
        yield from self.simt.image(0)
        for ring in self._vectors:
            yield from ring.image(len(self._vectors))

    def all_records(self) -> Iterator[bytes]:
        """One file: the image, or the stream files end to end if the image has lost records to a drain."""
        if not self.has_drained:
            return self.image()
        return (chunk for _, stream in self.stream_files() for chunk in stream)

    def stream_files(self) -> Iterator[tuple[str, Iterable[bytes]]]:
        for history in self._histories:
            if history.size or history.ring is self.simt:
                yield history.file_name, self._stream(history)

    def _stream(self, history: _History) -> Iterator[bytes]:
        yield history.ring.header(0 if history.ring is self.simt else len(self._vectors))
        yield from history.chunks()

    def _make_room(self, ring: Ring) -> None:
        if self._drain:
            self.show()
            ring.drain()
