"""Whether a record starts at a position, and where the next one does. Each kind brings its own validity rule."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from types import SimpleNamespace
from typing import NamedTuple

from asc_dump.limits import MAX_RING
from asc_dump.reader.source import CHUNK, Span
from asc_dump.wire import codes, dialects
from asc_dump.wire.dialects import HEAD, RING_HEADER, RING_OVERHEAD, WORD, Dialect, read_head
from asc_dump.wire.kinds.tensor import L0C_PADDING
from asc_dump.wire.schemas import RING_MAGIC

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
    head = span.read_window(position, _PEEK)  # a followed file must not wait for bytes past the record
    if not (claim := claimed(head if len(head) >= HEAD.size else span.read(position, HEAD.size), dialect)):
        return None
    code, size = claim
    if len(head) < _PEEK:
        head = span.read(position, min(size, _PEEK))
    if size > len(head) and not span.reaches(position + size):
        return None
    used = dialect.kinds[code].used(head, size, lambda offset, count: span.read(position + offset, count))
    return Extent(code, size, used) if used is not None and used <= size else None


def is_convincing(span: Span, position: int, dialect: Dialect) -> bool:
    """Whether a record starts where none was expected. Small integers in tensor data can pass for a valid one."""
    if not (extent := measure(span, position, dialect)):
        return False
    kind = dialect.kinds[extent.type]
    return kind.is_convincing(span.read(position, kind.layout.size), extent.size)


def ring_header(span: Span, position: int) -> SimpleNamespace | None:
    data = span.read(position, RING_HEADER.size)
    if len(data) < RING_HEADER.size or not data.startswith(_MAGIC, _MAGIC_OFFSET):
        return None
    header = RING_HEADER.parse(data)
    return header if header.ringBufLen and header.length == header.ringBufLen + RING_OVERHEAD else None


def _search(span: Span, pattern: re.Pattern[bytes], start: int, stop: int | None, byte: bytes = b"") -> Iterator[int]:
    """Where a short pattern matches. Reads start small, so the cost follows the distance to the match.

    A stretch that lacks `byte`, which every match has, is passed over many times faster. So it is with a log.
    """
    step = _PEEK if stop is None else min(_PEEK, stop - start)
    while (stop is None or start < stop) and (data := span.read(start, step + WORD * 4)):
        for match in pattern.finditer(data) if byte in data else ():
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
    return _search(span, re.compile(re.escape(marker)), start, stop, marker[:1])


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
    if code and dialect.kinds[code].holds_data and whole_head and not span.reaches(gap + size):
        used = dialect.kinds[code].used(head, size, lambda offset, count: span.read(gap + offset, count))
        if used is not None and 0 <= size - used < L0C_PADDING:  # two fields agree, so the length is right
            return next_ring_header(span, gap + 1) if span.end is None else None
    return next_start(span, gap + 1, dialect)


def padding_limit(span: Span, position: int, code: int, dialect: Dialect) -> int:
    """How many unused bytes at a record's end would show that its length is damaged."""
    kind = dialect.kinds[code]
    return kind.padding(span.read(position, kind.layout.size)) or dialect.message.size + WORD


def zeros_at(span: Span, start: int) -> int:
    """How many bytes of whole zero words lie at `start`; zeros that reach the end count to the last byte."""
    position, step = start, _PEEK
    while data := span.read_window(position, step):
        if data != bytes(len(data)) and (match := _NONZERO.search(data)):
            return (position + match.start() - start) // WORD * WORD
        position, step = position + len(data), min(2 * step, CHUNK)
    return position - start
