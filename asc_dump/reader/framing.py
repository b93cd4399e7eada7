"""Whether a record starts at a position, and where the next one does. This defines a valid record."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from types import SimpleNamespace
from typing import NamedTuple

from asc_dump.limits import KIB, MAX_FORMAT, MAX_RING
from asc_dump.reader.source import CHUNK, Span
from asc_dump.wire import codes, dialects, elements
from asc_dump.wire.dialects import HEAD, RING_HEADER, RING_OVERHEAD, WORD, Dialect, read_head
from asc_dump.wire.schemas import MAX_DIMS, RING_MAGIC

_PADDING, _L0C_PADDING = 32, 1024  # data is padded this far, with old bytes that may look like records
_PEEK = 256  # covers every fixed part, and most formats
_MAGIC = RING_MAGIC.to_bytes(RING_HEADER.fields["magic"].size, "little")
_MAGIC_OFFSET = RING_HEADER.offset("magic")
_NONZERO = re.compile(rb"[^\0]")


class Extent(NamedTuple):
    type: int
    size: int
    used: int  # the record's content takes at least this much; the rest may be padding


def claimed(head: bytes, dialect: Dialect) -> tuple[int, int] | None:
    """The type and size that a record's head states, if both are possible."""
    if len(head) < HEAD.size:
        return None
    code, length = read_head(head)
    layout = dialect.layouts.get(code)
    # A SKIP reaches the end of its ring, which need not be a multiple of a word.
    if layout is None or (length % WORD and code != codes.SKIP) or not layout.size <= HEAD.size + length <= MAX_RING:
        return None
    return code, HEAD.size + length


def measure(span: Span, position: int, dialect: Dialect) -> Extent | None:
    """The extent of the record at `position`, or None if no valid record is there."""
    # Nothing past the record is read, since a followed file would wait for it.
    if not (claim := claimed(span.read(position, HEAD.size), dialect)):
        return None
    code, size = claim
    head = span.read(position, min(size, _PEEK))
    if size > len(head) and not span.reaches(position + size):
        return None
    if code in dialect.message_types:
        used = _format_end(span, position, head, size, dialect)
    else:
        used = _content_end(code, head, size, dialect)
    return Extent(code, size, used) if used is not None and used <= size else None


def _format_end(span: Span, position: int, head: bytes, size: int, dialect: Dialect) -> int | None:
    offset: int = dialect.read_format_offset(head)[0]
    start = dialect.format_field + offset
    if not offset or offset % WORD or start >= size:
        return None
    if (end := head.find(0, start)) >= 0:
        return end + 1
    for reach in (4 * KIB, MAX_FORMAT + 1):
        if (length := span.read(position + start, min(reach, size - start)).find(0)) >= 0:
            return start + length + 1
    return None


def _content_end(code: int, head: bytes, size: int, dialect: Dialect) -> int | None:
    layout = dialect.layouts[code]
    if code == codes.SKIP:
        return size
    if code in codes.PIECES:
        pieces = filter(None, (first_piece(head, size), next_piece(head, size)))
        return max((piece.start + piece.dumpSize for piece in pieces), default=None)
    if code not in (codes.TENSOR, codes.SHAPE):
        return layout.size
    fields = layout.parse(head)
    if getattr(fields, "dim", 0) > MAX_DIMS:
        return None
    return layout.size + (tensor_bytes(fields, dialect) if code == codes.TENSOR else 0)


def tensor_bytes(fields: SimpleNamespace, dialect: Dialect) -> int:
    """How many bytes of a TENSOR record's payload are data."""
    payload: int = HEAD.size + fields.length - dialect.layouts[codes.TENSOR].size
    element = elements.by_code(fields.dataType)
    if dialect is not dialects.LEGACY:
        return fields.dumpSize or payload
    return payload if element is elements.UNKNOWN else element.size(fields.dumpSize) or payload


def first_piece(record: bytes, size: int) -> SimpleNamespace | None:
    """The record read as the head of a split tensor, in either writer's layout; `start` is where its data begins."""
    for layout in (dialects.FIRST_PIECE, dialects.PACKED_FIRST_PIECE):
        if size >= layout.size:
            piece = layout.parse(record)
            piece.start = layout.size
            fits = 0 < piece.dumpSize <= min(size - layout.size, piece.tensorLength)
            if fits and piece.dim <= MAX_DIMS and not piece.tensorOffset and piece.type != codes.SUPER_TENSOR_BODY:
                return piece
    return None


def next_piece(record: bytes, size: int) -> SimpleNamespace | None:
    """The record read as a later piece of a split tensor."""
    piece = dialects.NEXT_PIECE.parse(record)
    piece.start = dialects.NEXT_PIECE.size
    fits = 0 < piece.dumpSize <= min(size - piece.start, piece.tensorLength - piece.tensorOffset)
    return piece if fits and piece.type != codes.AICPU else None


def is_convincing(span: Span, position: int, dialect: Dialect) -> bool:
    """Whether a record starts where none was expected. Small integers in tensor data can pass for a valid one."""
    if not (extent := measure(span, position, dialect)) or extent.type == codes.SKIP:
        return False
    if extent.type == codes.TENSOR:
        fields = dialect.layouts[codes.TENSOR].parse(span.read(position, min(extent.size, _PEEK)))
        return bool(fields.position < len(codes.POSITIONS) and fields.dataType <= elements.UNKNOWN.code)
    fixed_size = extent.type in (codes.SHAPE, codes.TIME_STAMP, codes.META)
    return not fixed_size or extent.size == extent.used


def ring_header(span: Span, position: int) -> SimpleNamespace | None:
    data = span.read(position, RING_HEADER.size)
    if len(data) < RING_HEADER.size or not data.startswith(_MAGIC, _MAGIC_OFFSET):
        return None
    header = RING_HEADER.parse(data)
    return header if header.ringBufLen and header.length == header.ringBufLen + RING_OVERHEAD else None


def _search(span: Span, pattern: re.Pattern[bytes], start: int, stop: int | None) -> Iterator[int]:
    """Where a short pattern matches. Reads start small, so the cost follows the distance to the match."""
    step = _PEEK if stop is None else min(_PEEK, stop - start)
    while (stop is None or start < stop) and (data := span.read(start, step + WORD * 4)):
        for match in pattern.finditer(data):
            if match.start() >= step or (stop is not None and start + match.start() >= stop):
                break
            yield start + match.start()
        start, step = start + step, min(2 * step, CHUNK // 2)


@cache
def _type_pattern(dialect: Dialect, headers: bool) -> re.Pattern[bytes]:
    types = [re.escape(code.to_bytes(4, "little")) for code in dialect.layouts]
    header = [b".{%d}%s" % (_MAGIC_OFFSET, re.escape(_MAGIC))] * headers
    return re.compile(b"(?=%s)" % b"|".join(types + header), re.DOTALL)


def next_start(span: Span, start: int, dialect: Dialect, stop: int | None = None) -> int | None:
    """The next record, or in an open-ended span a ring header. Any alignment counts: bytes may have been lost."""
    headers = span.end is None
    for position in _search(span, _type_pattern(dialect, headers), start, stop):
        if is_convincing(span, position, dialect) or (headers and ring_header(span, position)):
            return position
    return None


def find(span: Span, marker: bytes, start: int, stop: int | None = None) -> Iterator[int]:
    return _search(span, re.compile(re.escape(marker)), start, stop)


def next_ring_header(span: Span, start: int, stop: int | None = None) -> int | None:
    magics = find(span, _MAGIC, start + _MAGIC_OFFSET, None if stop is None else stop + _MAGIC_OFFSET)
    return next((at - _MAGIC_OFFSET for at in magics if ring_header(span, at - _MAGIC_OFFSET)), None)


def header_within(span: Span, start: int, record: bytes) -> int | None:
    """A ring header that starts inside a record, and shows its magic there. It means that the record was cut short."""
    at = _MAGIC_OFFSET
    while (at := record.find(_MAGIC, at + 1)) >= 0:
        if ring_header(span, start + at - _MAGIC_OFFSET):
            return start + at - _MAGIC_OFFSET
    return None


def resumption(span: Span, gap: int, dialect: Dialect) -> int | None:
    """Where reading goes on after a gap. The data of a tensor that the end cuts short is not searched for records."""
    head = span.read(gap, _PEEK)
    code, size = claimed(head, dialect) or (0, 0)
    whole_head = len(head) >= min(size, dialects.FIRST_PIECE.size)
    if _holds_data(code, dialect) and whole_head and not span.reaches(gap + size):
        used = _content_end(code, head, size, dialect)
        if used is not None and 0 <= size - used < _L0C_PADDING:  # two fields agree, so the length is right
            return next_ring_header(span, gap + 1) if span.end is None else None
    return next_start(span, gap + 1, dialect)


def padding_limit(span: Span, position: int, code: int, dialect: Dialect) -> int:
    """Unused bytes in a record are no sign of damage while they are fewer than this."""
    if code == codes.TENSOR:
        fields = dialect.layouts[code].parse(span.read(position, dialect.layouts[code].size))
        return _L0C_PADDING if fields.position == codes.POSITIONS.index("L0C") else _PADDING
    return _L0C_PADDING if _holds_data(code, dialect) else dialect.message.size + WORD


def _holds_data(code: int, dialect: Dialect) -> bool:
    return code == codes.TENSOR or (dialect is dialects.SIMD and code in codes.PIECES)


def zero_run(span: Span, start: int) -> int:
    """How many bytes of whole zero words lie at `start`; a run that reaches the end counts to its last byte."""
    position, step = start, _PEEK
    while data := span.read_window(position, step):
        if data != bytes(len(data)) and (match := _NONZERO.search(data)):
            return (position + match.start() - start) // WORD * WORD
        position, step = position + len(data), min(2 * step, CHUNK)
    return position - start
