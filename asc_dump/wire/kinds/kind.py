"""What every kind of record must answer."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any

from asc_dump.records import Index
from asc_dump.wire.layout import Layout
from asc_dump.wire.schemas import DumpType

OriginFields = Mapping[str, Any]  # those of a `Record` that the container knows: source, offset, core and so on
Read = Callable[[int, int], bytes]  # an offset in the record and a size, to those bytes


class Kind:
    """A kind of record.

    The base class is one of fixed size that decodes to nothing. `head` always covers the `layout`.
    """

    holds_data = False  # raw values, which can look like records

    def __init__(self, code: int, layout: Layout, name: str | None = None) -> None:
        self.code = code
        self.layout = layout
        self.name = name or str(DumpType.decmapping[code]).removeprefix("DUMP_")

    def used(self, head: bytes, size: int, read: Read) -> int | None:
        """The validity rule: how many bytes the content takes at least, or None if the fields make no sense."""
        return size if size == self.layout.size else None  # one flipped bit makes an assert a timestamp, but too long

    def is_convincing(self, head: bytes, size: int) -> bool:
        """A stricter rule, for a valid record found in the middle of damage."""
        return size == self.layout.size

    def padding(self, head: bytes) -> int | None:
        """The alignment of its data, if that is more than a word."""
        return None

    def layout_of(self, record: bytes) -> Layout:
        return self.layout

    def decode(self, record: bytes, origin: OriginFields) -> object:
        """A `Record`, a part that the reader makes into one, or None."""
        return None


class Skip(Kind):
    """Marks the rest of a ring as unused. Its body is whatever lay there."""

    def used(self, head: bytes, size: int, read: Read) -> int:
        return size

    def is_convincing(self, head: bytes, size: int) -> bool:
        return False


def block_of(fields: SimpleNamespace) -> Index | None:
    """The block in a record of a vector or cube core. Legacy records have none."""
    return (fields.blockIdx, 0, 0) if hasattr(fields, "blockIdx") else None
