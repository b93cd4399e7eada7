"""A binary file object of the caller's, such as `gzip.open(…)` or a member of a tar file, as an input."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from typing import IO, Protocol, cast

from asc_dump.errors import InputError, NotADump
from asc_dump.reader.events import Event
from asc_dump.reader.inputs.paths import read_file
from asc_dump.reader.source import PipeSource


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def read_file_object(file: Readable, *, keep_resent: bool) -> Iterator[Event]:
    """Reads a file object once, forwards, from where it stands. Seeking back would unpack a compressed file anew."""
    if isinstance(file, io.TextIOBase) or not hasattr(file, "read"):
        raise TypeError(f"expected a path, or a file that is open in binary mode ('rb'), not {type(file).__name__}")
    name = getattr(file, "name", None)
    name = os.fsdecode(name) if name and isinstance(name, str | bytes | os.PathLike) else "<file>"
    borrowed = _Borrowed(file)
    for event in read_file(name, lambda _: PipeSource(name, borrowed), keep_resent=keep_resent, in_folder=False):
        if isinstance(event, NotADump) and not borrowed.has_given and _position(file):
            event = NotADump(name, "the file stands at its end; call seek(0) first")
        if not (borrowed.failure and isinstance(event, InputError)):
            yield event
    if borrowed.failure:
        error = InputError(name, str(borrowed.failure) or type(borrowed.failure).__name__)
        error.__cause__ = borrowed.failure
        yield error


def _position(file: Readable) -> int:
    try:
        return cast("IO[bytes]", file).tell()
    except (AttributeError, OSError, ValueError):  # a bare reader, a pipe, or a closed file
        return 0


class _Borrowed:
    """The caller's file as a pipe, which is never closed.

    A read that fails ends the data, so earlier records are still read.
    """

    def __init__(self, file: Readable) -> None:
        self.failure: Exception | None = None
        self.has_given = False
        self._read = getattr(file, "read1", file.read)

    def read1(self, size: int, /) -> bytes:
        try:
            data = self._read(size)
        except Exception as error:  # each decompressor has errors of its own: EOFError, zlib.error, LZMAError
            self.failure = error
            return b""
        self.has_given |= bool(data)
        return data

    def close(self) -> None:
        pass
