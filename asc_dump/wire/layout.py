"""Fast forms of a construct schema. construct itself needs tens of microseconds a record."""

from __future__ import annotations

import struct
from functools import cached_property
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from construct import Array, Default, Enum, FormatField, Padded, Pass, Struct

Data = bytes | bytearray

WORD = 8  # records start on, and span, a multiple of this; an argument slot is one word
_UNSIGNED_LITTLE_ENDIAN = ("<B", "<H", "<L", "<Q")


class Field(NamedTuple):
    name: str
    offset: int
    size: int
    letter: str  # struct's code for one element
    elements: int | None  # None for a scalar
    default: int


def _field(subcon: Any, offset: int) -> Field:
    """Describes a schema's field.

    Raises `TypeError` for one that `struct` and numpy would not read as construct does.
    """
    inner, elements, default = subcon.subcon, None, 0
    while type(inner) in (Array, Default, Enum):
        if isinstance(inner, Array):
            elements = inner.count * (elements or 1)
        elif isinstance(inner, Default):
            default = int(inner.value)
        inner = inner.subcon
    if not isinstance(inner, FormatField) or inner.fmtstr not in _UNSIGNED_LITTLE_ENDIAN:
        raise TypeError(f"the field {subcon.name} is no plain little-endian unsigned integer")
    return Field(subcon.name, offset, subcon.sizeof(), inner.fmtstr[1:], elements, default)


class Layout:
    """The offsets, `struct` format and numpy dtype of a schema of unsigned integers."""

    def __init__(self, schema: Struct) -> None:
        self.fields: dict[str, Field] = {}
        self.size = 0
        for subcon in schema.subcons:
            if subcon.name:
                self.fields[subcon.name] = _field(subcon, self.size)
            elif not (isinstance(subcon, Padded) and subcon.subcon is Pass):
                raise TypeError(f"the part at offset {self.size} has no name, and is no padding")
            self.size += subcon.sizeof()

    def offset(self, name: str) -> int:
        return self.fields[name].offset

    def only(self, *names: str) -> struct.Struct:
        """A struct over these fields, given in schema order, that skips the others."""
        text, end = "<", 0
        for field in map(self.fields.__getitem__, names):
            text += f"{field.offset - end}x{field.elements or 1}{field.letter}"
            end = field.offset + field.size
        return struct.Struct(f"{text}{self.size - end}x")

    @cached_property
    def _struct(self) -> struct.Struct:
        return self.only(*self.fields)

    @cached_property
    def _places(self) -> dict[str, int | slice]:
        places: dict[str, int | slice] = {}
        at = 0
        for field in self.fields.values():
            places[field.name] = slice(at, at + field.elements) if field.elements else at
            at += field.elements or 1
        return places

    @cached_property
    def _defaults(self) -> list[Any]:
        return [field.default for field in self.fields.values() for _ in range(field.elements or 1)]

    @cached_property
    def dtype(self) -> np.dtype[np.void]:
        fields = self.fields.values()
        # By size, because numpy and struct disagree on the width of `L`.
        formats = [(f"<u{f.size // (f.elements or 1)}", (f.elements,) if f.elements else ()) for f in fields]
        offsets = [field.offset for field in fields]
        return np.dtype({"names": list(self.fields), "formats": formats, "offsets": offsets, "itemsize": self.size})

    def parse(self, data: Data, offset: int = 0) -> SimpleNamespace:
        values = self._struct.unpack_from(data, offset)
        return SimpleNamespace(**{name: values[place] for name, place in self._places.items()})

    def build(self, **fields: Any) -> bytes:
        """Pack the given fields; the others take the schema's default, or zero."""
        values = self._defaults.copy()
        for name, value in fields.items():
            values[self._places[name]] = value
        return self._struct.pack(*values)

    def matches(self, data: Data, offset: int = 0) -> bool:
        """Whether the structure is all there, and holds the constants that its schema declares."""
        if len(data) < offset + self.size:
            return False
        found = vars(self.parse(data, offset))
        return all(found[field.name] == field.default for field in self.fields.values() if field.default)
