"""A run's tensors, as a table. Their values wait in a spool, so that a large run is never held in memory."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump.analysis.diff.arrays.array import Array, CellKind, Positions
from asc_dump.analysis.diff.arrays.memory import Memory
from asc_dump.analysis.diff.tolerance import rounded_to_type
from asc_dump.analysis.selection import IndexSet
from asc_dump.records import Tensor
from asc_dump.storage.spool import new_spool
from asc_dump.wire.elements import BY_NAME, ElementType

_MOST_ELEMENTS = 1 << 40  # a log can state any size
_ROWS_AT_ONCE = 4096
_ROW = np.dtype(
    [
        ("header", "<u4"),
        ("block", "<i8"),
        ("occurrence", "<u4"),
        ("n", "<u4"),
        ("step", "<u4"),
        ("chosen", "?"),
        ("address", "<u8"),
        ("start", "<u8"),  # of its values in the spool
    ]
)
_UNNUMBERED_ROW = struct.Struct("<Iq12x?QQ")


class TensorHeader(NamedTuple):
    """A tensor's desc, type, size and origin.

    Most tensors of a run repeat these, so each distinct set is stored once.
    """

    desc: int | None  # None for a plain array
    element: ElementType
    shape: tuple[int, ...] | None
    size: int  # elements that the kernel dumped
    present: int  # values that the input has
    stored_as: str = ""  # numpy's type for them
    position: str = ""
    core_type: str = ""
    from_log: bool = False
    decimals: int | None = None  # with which the log printed its floats

    @property
    def rounding(self) -> float:
        """How far a log can move a value: half of the last decimal to print it, and as much back to its type."""
        return 0.0 if self.decimals is None else 10.0**-self.decimals

    @property
    def hidden(self) -> int:
        """How many values a log left out because they lie beyond the tensor's shape. They do not count as lost."""
        is_whole_shape = self.from_log and self.shape and math.prod(self.shape) == self.present
        return self.size - self.present if is_whole_shape else 0

    @property
    def lost(self) -> int:
        return self.size - self.present - self.hidden

    @property
    def fitting_shape(self) -> tuple[int, ...] | None:
        return self.shape if self.shape and math.prod(self.shape) == self.present > 0 else None


class Tile(NamedTuple):
    """A tensor and its place in the run."""

    row: int  # in the table that gave it
    header: TensorHeader
    block: int
    occurrence: int  # among its block's tensors of this desc; a cube core's count before a vector core's
    n: int  # the same, within its core type
    step: int  # how many tensors its block had dumped before it; cores have no common clock
    chosen: bool  # it passes the filters
    start: int


class Tiles:
    """A table of tensors, ordered by desc, block and occurrence."""

    def __init__(self, headers: list[TensorHeader], rows: NDArray[np.void], read: Callable[[Tile], Array]) -> None:
        self.rows = rows
        self.values = read
        self._headers = headers

    @classmethod
    def of_array(cls, array: Array) -> Tiles:
        rows = np.zeros(1, _ROW)
        rows["chosen"] = True
        return cls([TensorHeader(None, array.element, array.shape, array.size, array.size)], rows, lambda tile: array)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, row: int) -> Tile:
        return self._tile(row, self.rows.item(row))

    def __iter__(self) -> Iterator[Tile]:
        for start in range(0, len(self), _ROWS_AT_ONCE):
            for row, fields in enumerate(self.rows[start : start + _ROWS_AT_ONCE].tolist(), start):
                yield self._tile(row, fields)

    def _tile(self, row: int, fields: Any) -> Tile:
        header, block, occurrence, n, step, chosen, _, start = fields
        return Tile(row, self._headers[header], block, occurrence, n, step, chosen, start)

    def where(self, mask: NDArray[np.bool_]) -> Tiles:
        return self if mask.all() else Tiles(self._headers, self.rows[mask], self.values)

    def chosen(self) -> Tiles:
        return self.where(self.rows["chosen"])

    def occurring(self, occurrences: IndexSet | None) -> NDArray[np.bool_]:
        return occurrences.mask(self.rows["occurrence"][:, None]) if occurrences else np.ones(len(self), bool)

    def by_desc(self) -> dict[int | None, Tiles]:
        groups = np.split(self.rows, np.flatnonzero(np.diff(self.column(lambda header: header.desc or 0))) + 1)
        return {
            self._headers[rows["header"][0]].desc: Tiles(self._headers, rows, self.values)
            for rows in groups
            if len(rows)
        }

    def column(self, field: Callable[[TensorHeader], int]) -> Positions:
        used, which = self._used_headers
        return np.array([field(header) for header in used], np.int64)[which]

    @property
    def headers(self) -> list[TensorHeader]:
        return self._used_headers[0]

    @cached_property
    def _used_headers(self) -> tuple[list[TensorHeader], NDArray[np.uint32]]:
        numbers = np.unique(self.rows["header"])
        return [self._headers[number] for number in numbers], numbers.searchsorted(self.rows["header"]).astype(
            np.uint32
        )

    @cached_property
    def sizes(self) -> Positions:
        return self.column(lambda header: header.size)

    @property
    def elements(self) -> int:
        return int(self.sizes.sum())

    @cached_property
    def joined_starts(self) -> Positions:
        return np.cumsum(self.sizes, dtype=np.int64) - self.sizes

    @cached_property
    def offsets(self) -> Positions:
        """The value of `offset` in `--at` for each tensor: how many elements it lies above the lowest address."""
        addresses = self.rows["address"]
        distances: Positions = (addresses - addresses.min()).astype(np.int64)
        if addresses.max() < 1 << 32 and distances.max() > 1 << 31:
            # A record keeps the low 32 bits, so a buffer that crosses a multiple of 4 GiB wraps to zero.
            distances = addresses.astype(np.uint32).view(np.int32).astype(np.int64)
            distances -= distances.min()
        return distances * 8 // self.column(lambda header: header.element.bits)


class TileCollector:
    def __init__(self) -> None:
        self._headers: dict[TensorHeader, int] = {}
        self._rows = bytearray()
        self._spool = new_spool()

    def add(self, tensor: Tensor, block: int, *, chosen: bool) -> None:
        element, from_log = BY_NAME[tensor.dtype], tensor.data is None
        values = np.ascontiguousarray(rounded_to_type(tensor.values, element) if from_log else tensor.values)
        size, origin = (
            min(tensor.size, _MOST_ELEMENTS),
            (tensor.position, tensor.core_type or "", from_log, tensor.decimals),
        )
        header = TensorHeader(tensor.desc, element, tensor.shape, size, len(values), values.dtype.str, *origin)
        number = self._headers.setdefault(header, len(self._headers))
        self._rows += _UNNUMBERED_ROW.pack(number, block, chosen, tensor.address, self._spool.tell())
        self._spool.write(values.data)

    def finish(self) -> Tiles:
        with self._spool:
            headers, memory = list(self._headers), Memory.of(self._spool)
        rows = np.frombuffer(self._rows, _ROW)
        self._rows = bytearray()
        desc = np.array([header.desc for header in headers], np.uint32)[rows["header"]]
        core_type = np.unique([header.core_type for header in headers], return_inverse=True)[1].astype("u1")[
            rows["header"]
        ]
        rows["step"] = _counted([rows["block"]], core_type)
        rows["occurrence"] = _counted([desc, rows["block"]], core_type)
        rows["n"] = _counted([desc, rows["block"], core_type], core_type)
        dtype_of = cache(np.dtype)

        def read(tile: Tile) -> Array:
            header = tile.header
            cells = np.frombuffer(memory.data, dtype_of(header.stored_as), header.present, tile.start)
            return Array("", cells, CellKind.VALUES, header.element, header.fitting_shape or (header.present,), memory)

        return Tiles(headers, rows[np.lexsort([rows["occurrence"], rows["block"], desc])], read)


def _counted(keys: list[NDArray[Any]], core_type: NDArray[np.uint8]) -> Positions:
    """For each row, how many with the same keys come before it: by core type, and then in the order written."""
    order = np.lexsort([core_type, *reversed(keys)])
    opens = np.zeros(len(order), bool)
    for key in keys:
        opens[1:] |= np.diff(key[order]) != 0
    places = np.arange(len(order))
    counts = np.empty_like(places)
    counts[order] = places - np.maximum.accumulate(places * opens)
    return counts
