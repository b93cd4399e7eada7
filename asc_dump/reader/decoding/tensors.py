"""Tensor frames to records. A SHAPE waits for its tensor, and the pieces of a split tensor for each other."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from asc_dump import wording
from asc_dump.records import Problem, Record, Tensor
from asc_dump.wire import elements
from asc_dump.wire.kinds.tensor import Piece, Shape, make_tensor


def shortfall(tensor: Tensor) -> Iterator[Problem]:
    """The `partial` warning of a tensor that lacks values, if it does."""
    present, promised = len(tensor.values), math.prod(tensor.shape or [0])
    if present < tensor.size:
        message = f"only {present:,} of its {wording.count(tensor.size, 'value')} are in the input"
    elif present < promised and tensor.dtype != elements.UNKNOWN.name:
        message = f"its shape {list(tensor.shape or ())} has {promised:,} elements, and {present:,} were dumped"
    else:
        return
    origin = {name: getattr(tensor, name) for name in Record.__dataclass_fields__ if name != "kind"}
    yield Problem(code="partial", message=f"tensor with desc {tensor.desc}: {message}", **origin)


class TensorAssembler:
    def __init__(self) -> None:
        self._shape: Shape | None = None
        self._first_piece: Piece | None = None
        self._data = bytearray()

    def add(self, part: Tensor | Shape | Piece) -> Iterator[Record]:
        if isinstance(part, Piece):
            yield from self._piece(part)
            return
        yield from self.finish_split()
        if isinstance(part, Shape):
            yield from self._drop_shape()
            self._shape = part
        else:
            yield from self._shaped(part)

    def finish_split(self) -> Iterator[Record]:
        """Yields the split tensor that is in hand, whole or not.

        Its pieces follow one another, so any other record ends it.
        """
        if (first := self._first_piece) and first.as_first:
            fields, data = first.as_first.fields, bytes(self._data)
            self._first_piece, self._data = None, bytearray()
            size = elements.by_code(fields.dataType).count(fields.tensorLength)
            yield from self._shaped(make_tensor(fields, data, size, first.origin))

    def finish(self) -> Iterator[Record]:
        yield from self.finish_split()
        yield from self._drop_shape()

    def _piece(self, piece: Piece) -> Iterator[Record]:
        reading, first = piece.as_later, self._first_piece and self._first_piece.as_first
        wanted = (first.fields.tensorLength, len(self._data)) if first else None
        if not reading or (reading.fields.tensorLength, reading.fields.tensorOffset) != wanted:
            yield from self.finish_split()
            if not (reading := piece.as_first):
                message = "a piece of a split tensor has lost the pieces before it, and with them its type"
                yield Problem(code="partial", message=message, **piece.origin)
                return
            self._first_piece = piece
        self._data += piece.record[reading.data]
        if len(self._data) == reading.fields.tensorLength:
            yield from self.finish_split()

    def _drop_shape(self) -> Iterator[Record]:
        if shape := self._shape:
            yield Problem(code="partial", message=f"no tensor follows the shape {list(shape.dims)}", **shape.origin)
        self._shape = None

    def _shaped(self, tensor: Tensor) -> Iterator[Record]:
        if self._shape and self._shape.dims and not tensor.shape:
            tensor = replace(tensor, shape=self._shape.dims)
        self._shape = None
        yield tensor
        yield from shortfall(tensor)
