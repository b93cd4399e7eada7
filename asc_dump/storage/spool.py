"""Temporary files. They start in memory, move to the temporary folder when they grow, and vanish when closed."""

from __future__ import annotations

import io
import os
from collections.abc import Callable
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Any, TypeVar, cast

from asc_dump.errors import OutputError
from asc_dump.limits import MIB

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

SCRATCH_PREFIX = ".asc-dump-"  # of the folders in which results are staged; a search for dumps passes them by

_Result = TypeVar("_Result")


def new_spool(memory: int = 8 * MIB) -> IO[bytes]:
    """An empty, seekable file that keeps up to `memory` bytes off the disk; with 0, none.

    It raises `OutputError`, never `OSError`, so a full temporary folder is not blamed on an input or an output.
    """
    return cast("IO[bytes]", _Spool(memory))


class _Spool(io.BufferedIOBase):
    def __init__(self, memory: int) -> None:
        import tempfile  # slow to import, and most runs need no spool

        self._file = tempfile.SpooledTemporaryFile(max(memory, 1))  # noqa: SIM115 (closed with the spool)

    def read(self, size: int | None = -1, /) -> bytes:
        return _naming_the_folder(self._file.read, size)

    def readline(self, size: int | None = -1, /) -> bytes:
        return _naming_the_folder(self._file.readline, size)

    def write(self, data: ReadableBuffer, /) -> int:
        return _naming_the_folder(self._file.write, data)

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        return _naming_the_folder(self._file.seek, offset, whence)

    def tell(self) -> int:
        return self._file.tell()

    def fileno(self) -> int:
        """Moves it to the disk."""
        descriptor = _naming_the_folder(self._file.fileno)
        _naming_the_folder(self._file.flush)
        return descriptor

    def close(self) -> None:
        with suppress(OSError):  # bytes that could not be flushed are no longer wanted
            self._file.close()
        super().close()

    def readable(self) -> bool:
        return True

    writable = seekable = readable


def _naming_the_folder(operation: Callable[..., _Result], *arguments: Any) -> _Result:
    try:
        return operation(*arguments)
    except OSError as error:
        import tempfile

        folder = tempfile.tempdir or os.environ.get("TMPDIR", "/tmp")
        raise OutputError(
            f"cannot use the temporary folder {folder}: {error.strerror or error}; make room, or set TMPDIR to another"
        ) from error
