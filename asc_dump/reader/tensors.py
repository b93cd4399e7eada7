"""Tensor frames to records. A SHAPE waits for its tensor, and the pieces of a split tensor for each other."""

from __future__ import annotations

import math
from collections.abc import Iterator
from types import SimpleNamespace

from asc_dump import wording
from asc_dump.reader import framing
from asc_dump.reader.events import Buffer, Frame
from asc_dump.records import Problem, Record, Tensor
from asc_dump.wire import codes, dialects, elements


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
    def __init__(self, buffer: Buffer) -> None:
        self._buffer = buffer
        self._shape: tuple[int, tuple[int, ...]] | None = None  # with its offset
        self._split: tuple[int, SimpleNamespace] | None = None
        self._pieces = bytearray()

    def shape(self, frame: Frame) -> Iterator[Record]:
        yield from self.finish_split()
        fields = dialects.SHAPE.parse(frame.data)
        yield from self._drop_shape()
        self._shape = frame.offset, fields.shape[: fields.dim]

    def tensor(self, frame: Frame) -> Iterator[Record]:
        yield from self.finish_split()
        layout = self._buffer.dialect.layouts[codes.TENSOR]
        fields = layout.parse(frame.data)
        data = frame.data[layout.size : layout.size + framing.tensor_bytes(fields, self._buffer.dialect)]
        element = elements.by_code(fields.dataType)
        counted = self._buffer.dialect is dialects.LEGACY and element is not elements.UNKNOWN and fields.dumpSize
        yield from self._record(frame.offset, fields, data, counted or element.count(len(data)))

    def piece(self, frame: Frame) -> Iterator[Record]:
        piece = framing.next_piece(frame.data, len(frame.data))
        place = (self._split[1].tensorLength, len(self._pieces)) if self._split else None
        if not piece or (piece.tensorLength, piece.tensorOffset) != place:
            yield from self.finish_split()
            if not (piece := framing.first_piece(frame.data, len(frame.data))):
                message = "a piece of a split tensor has lost the pieces before it, and with them its type"
                yield self._buffer.problem("partial", message, frame.offset)
                return
            self._split = frame.offset, piece
        self._pieces += frame.data[piece.start : piece.start + piece.dumpSize]
        if len(self._pieces) == piece.tensorLength:
            yield from self.finish_split()

    def finish_split(self) -> Iterator[Record]:
        if self._split:
            (offset, head), data = self._split, bytes(self._pieces)
            self._split, self._pieces = None, bytearray()
            yield from self._record(offset, head, data, elements.by_code(head.dataType).count(head.tensorLength))

    def finish(self) -> Iterator[Record]:
        yield from self.finish_split()
        yield from self._drop_shape()

    def _drop_shape(self) -> Iterator[Record]:
        if self._shape:
            offset, shape = self._shape
            yield self._buffer.problem("partial", f"no tensor follows the shape {list(shape)}", offset)
        self._shape = None

    def _record(self, offset: int, fields: SimpleNamespace, data: bytes, size: int) -> Iterator[Record]:
        element, buffer = elements.by_code(fields.dataType), self._buffer
        inline = fields.shape[: fields.dim] if hasattr(fields, "dim") else ()
        tensor = Tensor(
            source=buffer.source,
            offset=offset,
            core=buffer.core,
            core_type=buffer.core_type,
            block=(fields.blockIdx, 0, 0) if hasattr(fields, "blockIdx") else None,
            desc=fields.desc,
            dtype=element.name,
            position=codes.position_name(fields.position),
            address=fields.tensorAddr,
            shape=inline or (self._shape[1] if self._shape else None) or None,
            values=element.values(data)[:size],
            size=size,
            inline_shape=bool(inline),
            data=data,
        )
        self._shape = None
        yield tensor
        yield from shortfall(tensor)
