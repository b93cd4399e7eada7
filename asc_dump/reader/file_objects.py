"""A binary file object of the caller's, such as `gzip.open(…)` or a member of a tar file, as an input."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from typing import Protocol

from asc_dump.errors import InputError
from asc_dump.reader.events import Event
from asc_dump.reader.inputs import read_file
from asc_dump.reader.source import PipeSource


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def read_file_object(file: Readable, *, keep_resent: bool) -> Iterator[Event]:
    """It is read once, forwards, from where it stands: a compressed file would be unpacked anew for each step back."""
    if isinstance(file, io.TextIOBase) or not hasattr(file, "read"):
        raise TypeError(f"expected a path, or a file that is open in binary mode ('rb'), not {type(file).__name__}")
    name = getattr(file, "name", None)
    name = os.fsdecode(name) if name and isinstance(name, str | bytes | os.PathLike) else "<file>"
    borrowed = _Borrowed(file)
    for event in read_file(name, lambda _: PipeSource(name, borrowed), keep_resent=keep_resent, in_folder=False):
        if not (borrowed.failure and isinstance(event, InputError)):
            yield event
    if borrowed.failure:
        error = InputError(name, str(borrowed.failure) or type(borrowed.failure).__name__)
        error.__cause__ = borrowed.failure
        yield error


class _Borrowed:
    """It leaves the file open. A failure ends the data, so that the records before it are still read."""

    def __init__(self, file: Readable) -> None:
        self.failure: Exception | None = None
        self._read = getattr(file, "read1", file.read)

    def read1(self, size: int, /) -> bytes:
        try:
            return self._read(size)
        except Exception as error:  # each decompressor has errors of its own: EOFError, zlib.error, LZMAError
            self.failure = error
            return b""

    def close(self) -> None:
        pass
