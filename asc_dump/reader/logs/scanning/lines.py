"""A log as windows of whole lines, without what terminals and CI systems add to them."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator

import numpy as np

from asc_dump.columns.cells import Ints
from asc_dump.limits import MAX_LOG_LINE
from asc_dump.reader.events import IDLE, Idle
from asc_dump.reader.logs.scanning.text import NEWLINE, Text
from asc_dump.reader.source import Source

_ESCAPE, _RETURN = 0x1B, 0x0D

# These are matched against a text's shape, where letters are small and every digit is a 0.
_COLOUR = re.compile(rb"\x1b\[[0;:?]{0,64}[a-z]")
_FIRST_COLONS = sum(1 << offset for offset in (2, 3, 9, 10, 13, 14))  # after a bracket, a date, both or neither
_CLOCK = rb"(?:0000-00-00[t ]|[a-z]{3} [ 0]0 )?00:00:00(?:\.0{1,32})?(?:z|[+-]00:?00)?"
_STAMP = re.compile(
    rb"(?P<stamp>\[%b\]|%b)(?:(?P<gap>[ \t])|[\n\0])" % (_CLOCK, _CLOCK)
    + rb"|.{0,12}00:00:00,"  # Python's logging: no stamp, but matching it settles all such lines at once
)
_GITLAB_STREAMS = (b"00o", b"00e", b"00o+", b"00e+")  # after its stamp


def clean(data: bytes) -> Text:
    """The text with `\\n` for line ends, and without byte order marks, colours and each line's leading timestamp."""
    if b"\r" in data:
        data = _with_newlines(data)
    if not data.isascii():
        data = data.replace(codecs.BOM_UTF8, b"")
    return _without_stamps(_without_colours(Text(data)) if _ESCAPE in data else Text(data))


def read_windows(source: Source) -> Iterator[Text | Idle]:
    """The lines that have arrived, clean. A line past the limit comes in pieces."""
    pending: list[bytes] = []
    position = pending_size = 0
    while True:
        data = source.read_available(position)
        position += len(data)
        source.release(position)
        # A return at the very end may be half of a CRLF.
        end = data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1
        if not end and (not data or pending_size + len(data) > MAX_LOG_LINE):
            end = len(data)
        if end or (pending_size and not data):
            window, pending, pending_size = b"".join([*pending, memoryview(data)[:end]]), [], 0
            yield clean(window)
        if not data:
            return
        pending.append(data[end:])
        pending_size += len(data) - end
        if source.is_pipe:
            yield IDLE


def _with_newlines(data: bytes) -> bytes:
    array = np.frombuffer(data, np.uint8)
    if (array.take(np.flatnonzero(array == _RETURN) + 1, mode="clip") == NEWLINE).all():
        return data.replace(b"\r", b"")  # several times quicker than replacing pairs
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _without_colours(text: Text) -> Text:
    starts = np.flatnonzero(text.array == _ESCAPE)
    lengths = np.zeros(len(starts), np.intp)
    for match, alike in text.matches(_COLOUR, starts):
        lengths[alike] = len(match[0])
    return text.without(starts, lengths)


def _without_stamps(text: Text) -> Text:
    starts = text.edges[:-1]
    colons = np.packbits(text.chunks_at(starts, 32) == ord(":"), bitorder="little").view("<u4")
    starts = starts[(colons & colons >> 3 & _FIRST_COLONS) != 0]  # the two of hh:mm:ss
    lengths = np.zeros(len(starts), np.intp)
    for match, alike in text.matches(_STAMP, starts):
        if match["stamp"]:
            lengths[alike] = length = len(match["stamp"]) + bool(match["gap"])
            if match["gap"] and not match["stamp"].startswith(b"["):
                lengths[alike] += _gitlab_lengths(text, starts[alike] + length)
    return text.without(starts, lengths)


def _gitlab_lengths(text: Text, starts: Ints) -> Ints:
    lengths = np.zeros(len(starts), np.intp)
    if len(rows := np.flatnonzero(text.has(b"00", starts))):
        for stream in _GITLAB_STREAMS:
            lengths[rows[text.has(stream + b" ", starts[rows])]] = len(stream) + 1
            lengths[rows[text.has(stream + b"\n", starts[rows])]] = len(stream)
    return lengths
