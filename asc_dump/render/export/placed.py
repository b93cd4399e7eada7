"""What every form of export takes, and what those that write a tree of files give."""

from __future__ import annotations

from collections.abc import Iterable

from asc_dump.reader.buffer import Buffer
from asc_dump.records import Record

Placed = tuple[Buffer, Record | None]  # None announces a buffer
File = tuple[str, Iterable[bytes] | None]  # a relative path and what to add to that file; None makes a folder
