"""One tensor, as TileLang's PTO back end prints it: a heading, and then rows of values with spaces between them."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.reader.logs.tensors import values
from asc_dump.reader.logs.tensors.on_console import launchers_prefix
from asc_dump.records import Tensor
from asc_dump.wire import elements

HEADING = re.compile(
    rb"=== DumpTensor \[desc=(?P<desc>\d{1,10})\] (?P<position>\w{1,8}) (?:tile|tensor), "
    rb"(?:dtype=(?P<dtype>\w{1,32}), )?dumpSize=(?P<size>\d{1,10})(?:, dim=(?P<dims>\d{1,3}))? ===",
    re.IGNORECASE,
)
# A tile has two more lines above its values. All of it is printed, whatever `dumpSize` says.
_TILE_TYPE = re.compile(rb"\s*=== \[TPRINT Tile\] Data Type: (\w{1,32}),", re.IGNORECASE)
_TILE_SHAPE = re.compile(rb"\s*(?:Source )?Shape: \[(\d{1,10}), (\d{1,10})\]", re.IGNORECASE)
_RULE = re.compile(rb"\s*--[-| ]*\s*")  # it and a bar in each row fence off a tile's valid part
_FRACTION = re.compile(rb"\.(\d+)")


class PtoTensor:
    def __init__(self, heading: re.Match[bytes], origin: dict[str, Any], title: bytes, lead: bytes) -> None:
        """`title` is the heading with its block's prefix, and `lead` what stands before that in the line."""
        self.text = [title + b"\n"]
        self._heading = heading
        self._origin = origin
        self._lead = launchers_prefix(lead)
        self._element = _element(heading["dtype"] or b"")
        self._awaits_shape = heading["dtype"] is None
        self._size = int(heading["size"])
        self._columns: int | None = None
        self._decimals: int | None = None  # 2, 4 or 6, by the version of PTO and the format that the kernel chose
        self._rows: list[NDArray[Any]] = []
        self._count = 0

    @property
    def closed(self) -> bool:
        return not self._awaits_shape and self._count >= self._size

    def identity(self) -> bytes:
        return b"".join(self.text[:4])

    def take(self, line: bytes, *, last: bool = False) -> bool:
        """Add a line if it belongs to this tensor. The `last` line of a file may have lost its end."""
        lead = self._lead.match(line) if self._lead else None
        line = line[lead.end() :] if lead else line
        is_ours = self._take_tile_line(line) if self._awaits_shape else self._take_row(line, last)
        self.text += [line] * is_ours
        return is_ours

    def record(self) -> Tensor:
        numbers = np.concatenate([np.empty(0, self._element.dtype), *self._rows])
        numbers.flags.writeable = False
        return Tensor(
            desc=int(self._heading["desc"]),
            dtype=self._element.name,
            position=self._heading["position"].decode().upper(),
            address=0,
            shape=self._shape(),
            values=numbers,
            size=self._size,
            console=b"".join(self.text),
            decimals=self._decimals,
            **self._origin,
        )

    def _shape(self) -> tuple[int, ...] | None:
        """The tensor's shape, if it is known.

        A global tensor's rows show only its last axis, and have eight values if it has none.
        """
        dims = int(self._heading["dims"] or 2)
        if not (dims and self._columns) or self._size % self._columns:
            return None
        return (self._size,) if dims == 1 else (self._size // self._columns, self._columns)

    def _take_tile_line(self, line: bytes) -> bool:
        if name := _TILE_TYPE.match(line):
            self._element = _element(name[1])
        elif shape := _TILE_SHAPE.match(line):
            rows, self._columns = map(int, shape.groups())
            self._size, self._awaits_shape = rows * self._columns, False
        return bool(name or shape)

    def _take_row(self, line: bytes, last: bool) -> bool:
        """Adds a row of values.

        All but the last are as long as the first, so a line of another length is another program's.
        """
        if self._rows and _RULE.fullmatch(line):
            return True
        words, missing = line.replace(b"|", b" ").split(), self._size - self._count
        wanted = min(self._columns or len(words), missing)
        if last and (len(words) < min(self._columns or missing, missing) or self._ends_inside_a_float(line)):
            words, wanted = words[:-1], len(words) - 1
        if len(words) != wanted or not words or b"," in line or b"[" in line:
            return False
        try:
            row = values.parse(b" ".join(words), self._element)
        except ValueError:
            return False
        self._rows.append(row)
        self._decimals = self._decimals or _decimals_in(line)
        self._count += len(row)
        self._columns = self._columns or (None if last and self._count < self._size else len(row))
        return True

    def _ends_inside_a_float(self, line: bytes) -> bool:
        """Whether a line was cut inside a float, which then has fewer decimals than the tensor's others."""
        decimals, last_word = self._decimals or _decimals_in(line), line.split()[-1]
        return bool(decimals) and _decimals_in(last_word) != decimals and not last_word.endswith((b"inf", b"nan"))


def _decimals_in(text: bytes) -> int | None:
    """How many decimals the text's first float has."""
    return len(fraction[1]) if (fraction := _FRACTION.search(text)) else None


def _element(name: bytes) -> elements.ElementType:
    return elements.BY_NAME.get(name.decode().lower(), elements.UNKNOWN)
