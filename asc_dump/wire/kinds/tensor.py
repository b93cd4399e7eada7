"""Tensors, the SHAPE that may come before one, and the pieces of one that is larger than its ring."""

from __future__ import annotations

from types import SimpleNamespace
from typing import NamedTuple

from asc_dump.records import Tensor
from asc_dump.wire import codes, elements
from asc_dump.wire.kinds.kind import Kind, OriginFields, Read, block_of
from asc_dump.wire.layout import Layout
from asc_dump.wire.schemas import MAX_DIMS

PADDING, L0C_PADDING = 32, 1024  # data is padded this far, with old bytes


def make_tensor(fields: SimpleNamespace, data: bytes, size: int, origin: OriginFields) -> Tensor:
    element = elements.by_code(fields.dataType)
    shape = fields.shape[: fields.dim] if hasattr(fields, "dim") else ()
    return Tensor(
        block=block_of(fields),
        desc=fields.desc,
        dtype=element.name,
        position=codes.position_name(fields.position),
        address=fields.tensorAddr,
        shape=shape or None,
        values=element.values(data)[:size],
        size=size,
        inline_shape=bool(shape),
        data=data,
        **origin,
    )


class TensorKind(Kind):
    holds_data = True

    def used(self, head: bytes, size: int, read: Read) -> int | None:
        fields = self.layout.parse(head)
        if getattr(fields, "dim", 0) > MAX_DIMS:
            return None
        return self.layout.size + (self._stated_bytes(fields) or size - self.layout.size)

    def is_convincing(self, head: bytes, size: int) -> bool:
        fields = self.layout.parse(head)
        return bool(fields.position < len(codes.POSITIONS) and fields.dataType <= elements.UNKNOWN.code)

    def padding(self, head: bytes) -> int:
        return L0C_PADDING if codes.position_name(self.layout.parse(head).position) == "L0C" else PADDING

    def decode(self, record: bytes, origin: OriginFields) -> Tensor:
        fields, start = self.layout.parse(record), self.layout.size
        data = record[start : start + (self._stated_bytes(fields) or len(record))]
        return make_tensor(fields, data, self._count(fields, data), origin)

    def _stated_bytes(self, fields: SimpleNamespace) -> int:
        """The size of the data, as the record states it. 0 means all that follows the head."""
        return int(fields.dumpSize)

    def _count(self, fields: SimpleNamespace, data: bytes) -> int:
        return elements.by_code(fields.dataType).count(len(data))


class LegacyTensorKind(TensorKind):
    """A legacy tensor. Its `dumpSize` counts elements, so it gives no size in bytes if the type is unknown."""

    def _stated_bytes(self, fields: SimpleNamespace) -> int:
        element = elements.by_code(fields.dataType)
        return 0 if element is elements.UNKNOWN else element.size(fields.dumpSize)

    def _count(self, fields: SimpleNamespace, data: bytes) -> int:
        return int(fields.dumpSize) if self._stated_bytes(fields) else super()._count(fields, data)


class Shape(NamedTuple):
    dims: tuple[int, ...]
    origin: OriginFields


class ShapeKind(Kind):
    def used(self, head: bytes, size: int, read: Read) -> int | None:
        return super().used(head, size, read) if self.layout.parse(head).dim <= MAX_DIMS else None

    def decode(self, record: bytes, origin: OriginFields) -> Shape:
        fields = self.layout.parse(record)
        return Shape(fields.shape[: fields.dim], origin)


class Reading(NamedTuple):
    """A piece of a split tensor, read in one layout."""

    layout: Layout
    fields: SimpleNamespace

    @property
    def data(self) -> slice:
        return slice(self.layout.size, self.layout.size + self.fields.dumpSize)


class Piece(NamedTuple):
    """A piece of a split tensor, read both as a first and as a later one. Its type code cannot tell which it is."""

    record: bytes
    as_first: Reading | None
    as_later: Reading | None
    origin: OriginFields


class PieceKind(Kind):
    holds_data = True

    def __init__(self, code: int, later: Layout, firsts: tuple[Layout, ...]) -> None:
        super().__init__(code, later, "SUPER_TENSOR")
        self._firsts = firsts if code != codes.SUPER_TENSOR_BODY else ()

    def used(self, head: bytes, size: int, read: Read) -> int | None:
        readings = filter(None, (self._as_first(head, size), self._as_later(head, size)))
        return max((reading.data.stop for reading in readings), default=None)

    def is_convincing(self, head: bytes, size: int) -> bool:
        return True

    def padding(self, head: bytes) -> int:
        return L0C_PADDING  # a later piece does not name its position

    def layout_of(self, record: bytes) -> Layout:
        reading = self._as_later(record, len(record)) or self._as_first(record, len(record))
        return reading.layout if reading else self.layout

    def decode(self, record: bytes, origin: OriginFields) -> Piece:
        return Piece(record, self._as_first(record, len(record)), self._as_later(record, len(record)), origin)

    def _as_first(self, head: bytes, size: int) -> Reading | None:
        for layout in self._firsts:
            if size >= layout.size:
                fields = layout.parse(head)
                fits = 0 < fields.dumpSize <= min(size - layout.size, fields.tensorLength)
                if fits and fields.dim <= MAX_DIMS and not fields.tensorOffset:
                    return Reading(layout, fields)
        return None

    def _as_later(self, head: bytes, size: int) -> Reading | None:
        fields = self.layout.parse(head)
        fits = 0 < fields.dumpSize <= min(size - self.layout.size, fields.tensorLength - fields.tensorOffset)
        return Reading(self.layout, fields) if fits and self.code != codes.AICPU else None
