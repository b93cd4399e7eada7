"""Bytes that may be too many to hold: a mapped file, or a mapped spool."""

from __future__ import annotations

import mmap
import os
import shutil
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.limits import KIB, MIB
from asc_dump.storage.spool import new_spool

_HELD = 4 * MIB  # a smaller spool is read back, and so never needs the temporary folder
_RESIDENT = 16 * MIB
_READ_AROUND = 64 * KIB  # what Linux maps in besides the page that is asked for


class Memory:
    """Bytes, held or mapped.

    Mapped pages count as the process's memory once read, so they are given back on the way.
    """

    def __init__(self, data: bytes | mmap.mmap) -> None:
        self.data = data
        self._used = 0

    @classmethod
    def of(cls, file: IO[bytes]) -> Memory:
        """All of a file that can seek. The file may then be closed."""
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        return cls(file.read() if size <= _HELD else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))

    @classmethod
    def of_stream(cls, stream: IO[bytes]) -> Memory:
        """The rest of a pipe, or of a member of an archive."""
        with new_spool() as spool:
            shutil.copyfileobj(stream, spool, MIB)
            return cls.of(spool)

    def gather(self, cells: NDArray[Any], positions: NDArray[np.int64]) -> NDArray[Any]:
        """`cells[positions]` for a view of these bytes. Positions that lie far apart are read a band at a time."""
        if not isinstance(self.data, mmap.mmap) or not len(positions):
            return cells[positions]
        span = int(positions.max() - positions.min()) * cells.itemsize
        if span <= _RESIDENT:
            self.used(span)
            return cells[positions]
        values, bands = np.empty(len(positions), cells.dtype), positions // (_RESIDENT // cells.itemsize)
        for band in np.flatnonzero(np.bincount(bands)):
            self.used(_RESIDENT)
            inside = np.flatnonzero(bands == band)
            values[inside] = cells[positions[inside]]
        return values

    def used(self, span: int) -> None:
        """Count a read that reached across `span` bytes."""
        self._used += span + _READ_AROUND
        if self._used > _RESIDENT and isinstance(self.data, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
            self.data.madvise(mmap.MADV_DONTNEED)
            self._used = 0
