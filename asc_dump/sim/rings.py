"""Ring buffers, written by the device's protocols. Offsets count from the start of time, and wrap only when used."""

from __future__ import annotations

from collections.abc import Callable

from asc_dump.errors import LaunchError
from asc_dump.wire import codes
from asc_dump.wire.dialects import HEAD, READ_INFO, RING_HEADER, RING_OVERHEAD, SIMT, WORD, WRITE_INFO

_TYPE_SIZE = HEAD.fields["type"].size
_WAIT = HEAD.build(type=codes.WAIT)[:_TYPE_SIZE]


class Ring:
    """One ring in device memory. A writer that needs room calls `ask_host`, which may `drain` it or leave it full."""

    core_type: str

    def __init__(self, length: int, core: int, ask_host: Callable[[Ring], None]) -> None:
        self.core = core
        self.size = length - RING_OVERHEAD
        self.read_offset = 0
        self.finished = 0  # all bytes before this offset are written
        self.unmarked: list[tuple[int, int]] = []  # bytes that a wrap passed over with no SKIP
        self._reserved = 0
        self._packs = 0
        self._memory = bytearray(self.size)
        self._ask_host = ask_host

    def get(self, start: int, stop: int) -> bytes:
        first = start % self.size
        last = first + stop - start
        return bytes(self._memory[first:last] + self._memory[: max(0, last - self.size)])

    def drain(self) -> None:
        self.read_offset = self.finished

    def header(self, cores: int) -> bytes:
        return RING_HEADER.build(
            length=self.size + RING_OVERHEAD,
            coreId=self.core,
            blockNum=cores,
            ringBufLen=self.size,
            flag=codes.CORE_TYPES.index(self.core_type),
            ringBufAddr=codes.SIMULATED_ADDRESS,
        )

    def image(self, cores: int) -> list[bytes]:
        read_info = READ_INFO.build(bufOffset=self._stored(self.read_offset))
        write_info = WRITE_INFO.build(bufOffset=self._stored(self._reserved), packIdx=self._packs)
        return [self.header(cores), read_info, bytes(self._memory), write_info]

    def _stored(self, offset: int) -> int:
        return offset

    def _put(self, offset: int, data: bytes) -> None:
        first = offset % self.size
        fits = self.size - first
        if len(data) <= fits:
            self._memory[first : first + len(data)] = data
        else:
            self._memory[first:], self._memory[: len(data) - fits] = data[:fits], data[fits:]


class SimtRing(Ring):
    core_type = "simt"

    def write(self, record: bytes) -> bool:
        """Writes a record. False if the writer has reserved its space and would wait for room for ever."""
        if len(record) > self.size:
            raise LaunchError(
                f"a message of {len(record):,} bytes is larger than the ring of {self.size:,} bytes, which would hang "
                "the device; raise --ring-size"
            )
        start = self._reserved
        self._reserved = end = start + len(record)
        if end > self.read_offset + self.size:
            self._ask_host(self)
            if end > self.read_offset + self.size:
                return False
        head = SIMT.message.size
        self._put(start, _WAIT + record[_TYPE_SIZE:head])
        self._put(start + head, record[head:])
        self._put(start, record[:_TYPE_SIZE])
        self._packs += 1
        self.finished = end
        return True

    def drain(self) -> None:
        self._put(self.read_offset, bytes(self.finished - self.read_offset))
        super().drain()


class VectorRing(Ring):
    core_type = "aiv"

    @property
    def room(self) -> int:
        """The largest record. Equal offsets mean empty, so the ring is never quite full."""
        return self.size - WORD

    def write(self, record: bytes) -> bool:
        """Writes a record, which never wraps. False if the host left no room, and the record was dropped."""
        left = self.size - self.finished % self.size
        if len(record) > left:
            if not self._make_room(left + len(record)) and self.read_offset < self.finished:
                return False
            if left > WORD:
                self._put(self.finished, HEAD.build(type=codes.SKIP, length=left - HEAD.size))
                self._packs += 1
            else:
                self.unmarked.append((self.finished, self.finished + left))
            self._reserved = self.finished = self.finished + left
        if not self._make_room(len(record)):
            return False
        self._put(self.finished, record)
        self._packs += 1
        self._reserved = self.finished = self.finished + len(record)
        return True

    def _make_room(self, size: int) -> bool:
        if self.finished + size > self.read_offset + self.room:
            self._ask_host(self)
        return self.finished + size <= self.read_offset + self.room

    def _stored(self, offset: int) -> int:
        return (offset - 1) % self.size + 1 if offset else 0
