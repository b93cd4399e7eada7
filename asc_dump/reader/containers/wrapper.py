"""The protobuf wrapper of an operator dump. Only the payloads' sizes are needed, so no protobuf library is."""

from __future__ import annotations

from collections.abc import Iterator

from asc_dump.limits import MAX_WRAPPER_HEAD
from asc_dump.reader.source import Source, Span
from asc_dump.wire.layout import Layout
from asc_dump.wire.schemas import OperatorDumpHead

_HEAD = Layout(OperatorDumpHead)
# DumpData's field for each kind of payload, in the order they are stored, and that sub-message's field for its size.
_INPUT, _OUTPUT, _BUFFER, _SPACE = 4, 3, 5, 8
_SIZE_FIELDS = {_INPUT: 5, _OUTPUT: 6, _BUFFER: 3, _SPACE: 3}
_VARINT, _DELIMITED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}


def spaces(source: Source) -> tuple[list[Span], int] | None:
    """The workspaces in an operator dump and the size that the file should have; None if it is no such file."""
    head = source.read(0, _HEAD.size)
    if len(head) < _HEAD.size or not 0 < (size := _HEAD.parse(head).size) <= MAX_WRAPPER_HEAD:
        return None
    try:
        fields = list(_fields(source.read(_HEAD.size, size)))
        position, found = _HEAD.size + size, []
        for kind, size_field in _SIZE_FIELDS.items():
            for part in (value for number, value in fields if number == kind and isinstance(value, bytes)):
                length = dict(_fields(part)).get(size_field, 0)
                if not isinstance(length, int) or length >> 48:
                    return None
                if kind == _SPACE:
                    found.append(Span(source, position, position + length))
                position += length
    except ValueError:
        return None
    return found, position


def _fields(data: bytes) -> Iterator[tuple[int, int | bytes]]:
    at = 0
    while at < len(data):
        tag, at = _varint(data, at)
        number, encoding = divmod(tag, 8)
        if encoding == _VARINT:
            value, at = _varint(data, at)
            yield number, value
            continue
        size, at = _varint(data, at) if encoding == _DELIMITED else (_FIXED_SIZES.get(encoding, len(data)), at)
        if not number or at + size > len(data):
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
