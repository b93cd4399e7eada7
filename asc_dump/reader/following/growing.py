"""A file that is still being written, read as if it were already whole.

A read past its present end waits for the bytes, and comes back short only once the file is declared ended. So no
reader can tell it from the finished file, and following gives what decoding gives, however the file grows.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator
from typing import IO

from greenlet import getcurrent, greenlet

from asc_dump.reader.events import IDLE, Event
from asc_dump.reader.source import CHUNK, Source

_TAIL = 256  # bytes at the known end that must stay as they were


class Rewritten(Exception):
    """Bytes that were already there have changed."""


class GrowingSource(Source):
    """A file whose reads wait for bytes that have not come yet. It must be read inside `pausing`."""

    is_pipe = True

    def __init__(self, name: str, file: IO[bytes]) -> None:
        super().__init__(name, file)
        self.growing = True
        self.is_waiting = False
        self._is_ending = False
        self._tail = b""
        self._look()

    @property
    def size_so_far(self) -> int:
        return self._known_size

    def so_far(self) -> Source:
        """The file as it is now. It shares the open file, so it is not to be closed."""
        return Source(self.name, self._file)

    def end(self) -> None:
        """Wait no more: the file ends where the next look finds its end."""
        self._is_ending = True

    def read(self, offset: int, size: int) -> bytes:
        self.reaches(offset + size)
        return super().read(offset, size)

    def read_window(self, offset: int, size: int) -> bytes:
        self.reaches(offset + 1)
        return super().read(offset, max(0, min(size, self._known_size - offset)))

    def read_available(self, offset: int) -> bytes:
        return self.read_window(offset, CHUNK)

    def has(self, end: int) -> bool:
        return end <= self._known_size

    def reaches(self, end: int) -> bool:
        while end > self._known_size and self.growing:
            self._wait()
        return end <= self._known_size

    def size(self) -> int:
        while self.growing:
            self._wait()
        return self._known_size

    def _wait(self) -> None:
        if not self._is_ending:
            parent = getcurrent().parent
            assert parent is not None
            self.is_waiting = True
            parent.switch(IDLE)
            self.is_waiting = False
        self._look()
        self.growing = not self._is_ending

    def _look(self) -> None:
        if self._fetch(self._known_size - len(self._tail), _TAIL) != self._tail:
            raise Rewritten
        self._known_size = super().size()
        self._tail = self._fetch(max(self._known_size - _TAIL, 0), _TAIL)

    def _fetch(self, offset: int, size: int) -> bytes:
        return super()._fetch(offset, min(size, self._known_size - offset)) if offset < self._known_size else b""


def pausing(events: Iterator[Event]) -> Generator[Event, None, None]:
    """The events of a reader, and `IDLE` wherever it waits for a growing source.

    The reader runs in a greenlet, so it can be left in the middle of a read while other files have their turn.
    """

    def run() -> None:
        for event in events:
            caller.switch(event)

    caller, reader = getcurrent(), greenlet(run)
    try:
        while (event := reader.switch()) is not None:
            yield event
    finally:
        reader.throw()
