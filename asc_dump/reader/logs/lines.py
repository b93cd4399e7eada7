"""The lines of a console log, without what terminals and CI systems add to them."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator

from asc_dump.limits import MAX_LOG_LINE
from asc_dump.reader.events import IDLE, Idle
from asc_dump.reader.source import Source

_COLOUR = re.compile("\x1b\\[[0-9;:?]{0,64}[A-Za-z]|\ufeff")
_CLOCK = r"(?:\d{4}-\d\d-\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?"
_CI_STAMP = re.compile(rf"(?:\[{_CLOCK}\]|{_CLOCK}(?: \d\d[OE]\+?(?= |$))?)(?:[ \t]|$)", re.IGNORECASE)


def encode(text: str) -> bytes:
    """A line's own bytes, UTF-8 or not."""
    return text.encode(errors="surrogateescape")


def clean(line: str) -> str:
    line = _COLOUR.sub("", line)
    stamp = _CI_STAMP.match(line)
    return line[stamp.end() :] if stamp else line


def read_lines(source: Source, *, live: bool = True) -> Iterator[str | Idle]:
    """Each line as it arrives, ending in `\\n` however the file ends it. A line past the limit comes in pieces."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8")("surrogateescape"), translate=True)
    pending: list[str] = []
    position = pending_size = 0
    while True:
        data = source.read_available(position)
        if not data and live and source.growing:
            yield IDLE
            continue
        position += len(data)
        source.release(position)
        *ended, rest = decoder.decode(data, final=not data).split("\n")
        if ended:
            ended[0] = "".join([*pending, ended[0]])
            pending, pending_size = [], 0
            yield from (clean(line + "\n") for line in ended)
        pending.append(rest)
        pending_size += len(rest)
        if pending_size > MAX_LOG_LINE or (pending_size and not data):
            yield clean("".join(pending))
            pending, pending_size = [], 0
        if not data:
            return
        if source.is_pipe:
            yield IDLE
