"""Records as the device's writers lay them out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from asc_dump.records import Index
from asc_dump.wire import codes, dialects
from asc_dump.wire.dialects import HEAD, WORD
from asc_dump.wire.layout import Layout
from asc_dump.wire.schemas import MAX_DIMS

DATA_ALIGNMENT = 32

Slot = int | bytes  # a slot's 64 bits, or a string argument


def _record(layout: Layout, code: int, body: bytes = b"", alignment: int = WORD, **fields: Any) -> bytes:
    body += bytes(-len(body) % alignment)
    return layout.build(type=code, length=layout.size - HEAD.size + len(body), **fields) + body


def simt_message(code: int, block: Index, thread: Index, form: bytes, arguments: Sequence[Slot]) -> bytes:
    layout = dialects.SIMT.message
    body, offset = _message_body(form + b"\0", arguments), layout.format_offset(len(arguments))
    return _record(layout, code, body, blockIdx=block, threadIdx=thread, fmtOffset=offset)


def scalar_message(code: int, block: int, form: bytes, arguments: Sequence[Slot]) -> bytes:
    """A vector core's message. Its writer leaves a gap of one word after the format."""
    layout = dialects.SIMD.message
    body, offset = _message_body(form + b"\0" + bytes(WORD), arguments), layout.format_offset(len(arguments))
    return _record(layout, code, body, blockIdx=block, fmtOffset=offset)


def _message_body(text: bytes, arguments: Sequence[Slot]) -> bytes:
    slots = []
    for number, argument in enumerate(arguments):
        if isinstance(argument, bytes):
            distance = WORD * (len(arguments) - number) + len(text)
            text += argument + b"\0"
            argument = distance
        slots.append(argument.to_bytes(WORD, "little"))
    return b"".join(slots) + text


def tensor(data: bytes, shape: Sequence[int], room: int, **fields: int) -> Iterator[bytes]:
    """A TENSOR record, or the pieces of a split tensor if that would take more than `room` bytes."""
    head: dict[str, Any] = {**fields, "dim": len(shape), "shape": [*shape, *[0] * (MAX_DIMS - len(shape))]}
    if dialects.TENSOR.size + len(data) + -len(data) % DATA_ALIGNMENT <= room:
        yield _record(dialects.TENSOR, codes.TENSOR, data, DATA_ALIGNMENT, dumpSize=len(data), **head)
        return
    layout, code = dialects.FIRST_PIECE, codes.SUPER_TENSOR
    step = (room - layout.size) // DATA_ALIGNMENT * DATA_ALIGNMENT
    for offset in range(0, len(data), step):
        piece = data[offset : offset + step]
        sizes = {"tensorLength": len(data), "tensorOffset": offset, "dumpSize": len(piece)}
        yield _record(layout, code, piece, DATA_ALIGNMENT, **sizes, **head)
        layout, code, head = dialects.NEXT_PIECE, codes.SUPER_TENSOR_BODY, {}


def timestamp(**fields: int) -> bytes:
    return _record(dialects.TIME_STAMP, codes.TIME_STAMP, b"", WORD, **fields)
