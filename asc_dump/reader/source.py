"""Reading by offset, from a file or a pipe, without holding the input in memory."""

from __future__ import annotations

import os
import stat
import sys
from collections import deque
from contextlib import suppress
from typing import IO, Protocol, TypeVar

from asc_dump.columns.cells import Ints
from asc_dump.limits import KIB, MIB
from asc_dump.storage.spool import new_spool

Position = TypeVar("Position", int, Ints)

CHUNK = 1 * MIB
_PAGE = 16 * KIB


class Source:
    """A seekable file."""

    is_pipe = False  # a read may have to wait for its bytes
    growing = False  # a followed file whose end is not known yet

    def __init__(self, name: str, file: IO[bytes]) -> None:
        self.name = name
        self._file = file
        self._known_size = 0
        self._recent: deque[tuple[int, bytes]] = deque(maxlen=4)

    def read(self, offset: int, size: int) -> bytes:
        """`size` bytes, or fewer where the input ends."""
        for start, data in self._recent:
            if start <= offset and offset + size <= start + len(data):
                return data[offset - start : offset - start + size]
        data = self._fetch(offset, max(size, _PAGE))
        if data and size <= CHUNK:
            self._recent.appendleft((offset, data))
        return data[:size]

    def read_available(self, offset: int) -> bytes:
        """Some bytes, without waiting for a pipe to fill. Empty at the end."""
        return self._fetch(offset, CHUNK)

    # As `read`, but a followed file gives what it has. It is for work whose result does not depend on how much.
    read_window = read

    def has(self, end: int) -> bool:
        """As `reaches`, but a followed file answers for what it holds now."""
        return self.reaches(end)

    def reaches(self, end: int) -> bool:
        if end > self._known_size:
            self._known_size = self.size()
        return end <= self._known_size

    def release(self, offset: int) -> None:
        """Promise to read nothing before `offset` again."""

    def size(self) -> int:
        return self._file.seek(0, os.SEEK_END)

    def close(self) -> None:
        self._file.close()

    def _fetch(self, offset: int, size: int) -> bytes:
        self._file.seek(offset)
        return self._file.read(size)


class Pipe(Protocol):
    def read1(self, size: int, /) -> bytes: ...

    def close(self) -> None: ...


class PipeSource(Source):
    """A pipe. Bytes that the reader may ask for again are kept in a spool, which moves to disk when it is large."""

    is_pipe = True

    def __init__(self, name: str, pipe: Pipe) -> None:
        super().__init__(name, new_spool())
        self._pipe = pipe
        self._start = self._end = 0
        self._ended = False

    def read_available(self, offset: int) -> bytes:
        self._pull(offset + 1)
        return super()._fetch(offset - self._start, CHUNK)

    def reaches(self, end: int) -> bool:
        self._pull(end)
        return end <= self._end

    def release(self, offset: int) -> None:
        # Moving the rest only once it is the smaller part keeps the copying linear.
        if offset <= self._end and offset - self._start > max(2 * CHUNK, self._end - offset):
            with self._file as old:
                old.seek(offset - self._start)
                self._file, self._start = new_spool(), offset
                while data := old.read(CHUNK):
                    self._file.write(data)

    def size(self) -> int:
        while not self._ended:
            self._pull(self._end + CHUNK)
        return self._end

    def close(self) -> None:
        super().close()
        self._pipe.close()

    def _fetch(self, offset: int, size: int) -> bytes:
        self._pull(offset + size)
        return super()._fetch(offset - self._start, size)

    def _pull(self, end: int) -> None:
        while self._end < end and not self._ended:
            data = self._pipe.read1(CHUNK)
            self._file.seek(0, os.SEEK_END)
            self._end += self._file.write(data)
            self._ended = not data


def open_source(path: str, regular: type[Source] = Source) -> Source:
    """Opens a path, or standard input for `-`. A regular file becomes a `regular`, and anything else a `PipeSource`."""
    file = open(0, "rb", closefd=False) if path == "-" else open(path, "rb")  # noqa: SIM115 (the source owns it)
    name = "<stdin>" if path == "-" else path
    if stat.S_ISREG(os.fstat(file.fileno()).st_mode) and file.tell() == 0:
        return regular(name, file)
    if sys.platform == "linux":
        import fcntl

        # A pipe holds 64 KiB, and a log that comes in such small windows takes several times as long.
        with suppress(OSError):
            fcntl.fcntl(file, fcntl.F_SETPIPE_SZ, CHUNK)
    return PipeSource(name, file)


class Span:
    """A stretch of a source that holds records end to end. With no `end`, it runs to the end of the input."""

    def __init__(self, source: Source, start: int, end: int | None = None) -> None:
        self.source = source
        self.start = start
        self.end = end

    def read(self, position: int, size: int) -> bytes:
        if self.end is not None:
            size = min(size, self.end - position)
        return self._read(position, size) if size > 0 else b""

    def read_window(self, position: int, size: int) -> bytes:
        """Up to `size` bytes, and none only at the end. See `Source.read_window`."""
        if self.end is not None:
            size = min(size, self.end - position)
        return self._read_window(position, size) if size > 0 else b""

    def read_padded(self, position: int, size: int) -> bytes:
        """Zeros stand in for what lies past the end, so that a cut header still parses."""
        return self.read(position, size).ljust(size, b"\0")

    def reaches(self, end: int) -> bool:
        return (self.end is None or end <= self.end) and self.source.reaches(end)

    def locate(self, position: Position) -> Position:
        """The file offset of a position."""
        return position

    def _read(self, position: int, size: int) -> bytes:
        return self.source.read(position, size)

    def _read_window(self, position: int, size: int) -> bytes:
        return self.source.read_window(position, size)


class RingSpan(Span):
    """At most one lap of a ring at file offset `base`. Positions count on past the ring's end, as the device's do."""

    def __init__(self, source: Source, base: int, ring_size: int, start: int, size: int) -> None:
        super().__init__(source, start % ring_size, start % ring_size + size)
        self._base = base
        self._ring_size = ring_size

    def locate(self, position: Position) -> Position:
        return self._base + position % self._ring_size

    def reaches(self, end: int) -> bool:
        return bool(self.read(end - 1, 1))

    def _read(self, position: int, size: int) -> bytes:
        before_wrap = min(size, self._ring_size - position % self._ring_size)
        data = self.source.read(self.locate(position), before_wrap)
        return data + self.source.read(self._base, size - before_wrap) if size > before_wrap else data

    _read_window = _read
