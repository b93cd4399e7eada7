"""The protobuf wrapper of an operator dump or an exception dump. Few fields are needed, so no protobuf library is."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from asc_dump.limits import MAX_WRAPPER_HEAD
from asc_dump.reader.source import Source, Span
from asc_dump.wire.layout import Layout
from asc_dump.wire.schemas import OperatorDumpHead

_HEAD = Layout(OperatorDumpHead)
_VARINT, _DELIMITED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}
_DFX_MESSAGE = 9  # of DumpData
_DIM = 1  # of Shape


class _Part(NamedTuple):
    """DumpData's field for one kind of payload, and the numbers of the fields inside it. No field has the number 0."""

    field: int
    size: int
    arg_index: int = 0
    data_type: int = 0
    shape: int = 0
    address: int = 0


_INPUT = _Part(4, size=5, arg_index=10, data_type=1, shape=3, address=8)
_OUTPUT = _Part(3, size=6, arg_index=12, data_type=1, shape=3, address=9)
_BUFFER = _Part(5, size=3)
_SPACE = _Part(8, size=3, arg_index=4)
_STORED_ORDER = (_INPUT, _OUTPUT, _BUFFER, _SPACE)


class Payload(NamedTuple):
    span: Span
    size: int
    is_space: bool
    arg_index: int | None  # protobuf leaves zeros out, so argument 0 has none
    type_code: int
    shape: tuple[int, ...]
    address: int


class Contents(NamedTuple):
    arguments: list[Payload]  # inputs, outputs and workspaces
    size: int  # that the file should have
    is_of_exception: bool  # it has a field that only the writer of exception dumps sets

    @property
    def spaces(self) -> list[Span]:
        return [payload.span for payload in self.arguments if payload.is_space]

    def fills(self, source: Source) -> bool:
        """Whether the sizes in the wrapper add up to the file's."""
        return source.reaches(self.size) and not source.reaches(self.size + 1)


def contents(source: Source) -> Contents | None:
    """What the wrapper lists, or None if the file has no wrapper."""
    head = source.read(0, _HEAD.size)
    if len(head) < _HEAD.size or not 0 < (size := _HEAD.parse(head).size) <= MAX_WRAPPER_HEAD:
        return None
    position, arguments = _HEAD.size + size, []
    try:
        fields = list(_fields(source.read(_HEAD.size, size)))
        for part in _STORED_ORDER:
            for message in (value for number, value in fields if number == part.field and isinstance(value, bytes)):
                payload = _payload(source, position, part, dict(_fields(message)))
                arguments += [payload] * (part is not _BUFFER)
                position += payload.size
    except ValueError:
        return None
    has_indices = any(payload.arg_index for payload in arguments)
    return Contents(arguments, position, has_indices or _DFX_MESSAGE in dict(fields))


def _payload(source: Source, position: int, part: _Part, fields: dict[int, int | bytes]) -> Payload:
    size, arg_index, type_code, address = (
        fields.get(number, 0) for number in (part.size, part.arg_index, part.data_type, part.address)
    )
    shape = fields.get(part.shape, b"")
    if not (isinstance(size, int) and isinstance(arg_index, int) and isinstance(type_code, int)) or size >> 48:
        raise ValueError("not a payload")
    return Payload(
        Span(source, position, position + size),
        size,
        part is _SPACE,
        arg_index % (1 << 32) or None,
        type_code,
        tuple(_dims(shape)) if isinstance(shape, bytes) else (),
        address % (1 << 64) if isinstance(address, int) else 0,
    )


def _dims(shape: bytes) -> Iterator[int]:
    """The lengths in a Shape message. Protobuf may pack them into one field, or give each its own."""
    for value in (value for number, value in _fields(shape) if number == _DIM):
        at = 0
        while isinstance(value, bytes) and at < len(value):
            dim, at = _varint(value, at)
            yield dim
        if isinstance(value, int):
            yield value


def _fields(data: bytes) -> Iterator[tuple[int, int | bytes]]:
    at = 0
    while at < len(data):
        tag, at = _varint(data, at)
        number, encoding = divmod(tag, 8)
        if not number:
            raise ValueError("not protobuf")
        if encoding == _VARINT:
            value, at = _varint(data, at)
            yield number, value
            continue
        size, at = _varint(data, at) if encoding == _DELIMITED else (_FIXED_SIZES.get(encoding, len(data)), at)
        if at + size > len(data):
            raise ValueError("not protobuf")
        yield number, data[at : at + size]
        at += size


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for count, byte in enumerate(data[at : at + 10]):
        value |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return value, at + count + 1
    raise ValueError("not a varint")
