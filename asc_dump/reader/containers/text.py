"""Telling a log from binary data. The `logs` package reads it, and is imported only then."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator

from asc_dump.errors import NotADump
from asc_dump.reader.containers.probe import START, Probe
from asc_dump.reader.events import Event
from asc_dump.reader.source import Source
from asc_dump.wire.dialects import RING_HEADER

_BINARY_BYTES = re.compile(rb"[\x01-\x06\x0e-\x1a\x1c-\x1f]")


def is_log(probe: Probe) -> bool:
    return _is_text(probe.start)


def is_live_log(probe: Probe) -> bool:
    """A pipe or followed file that opens with a line of text. It must not wait for what the other tests read."""
    if not probe.source.is_pipe:
        return False
    start = b""
    while len(start) < START and _is_text(start):
        if b"\n" in start and len(start) > RING_HEADER.fields["length"].size:
            return True
        if not (more := probe.source.read_available(len(start))):
            break
        start = (start + more)[:START]
    return b"\n" in start and (_is_text(start) or _is_text_with_nul(start))


def is_log_with_nul(probe: Probe) -> bool:
    return _is_text_with_nul(probe.start)


def read_log(probe: Probe) -> Iterator[Event]:
    from asc_dump.reader.logs import console

    if probe.in_folder and not console.has_runtime_line(probe.source, probe.logs):
        raise NotADump(probe.source.name, "text with no kernel output, and no error of the CANN runtime's")
    return console.read_console(probe.source, probe.logs)


def _is_text(start: bytes) -> bool:
    return b"\0" not in start and len(_BINARY_BYTES.findall(start)) <= 2 + len(start) // 25


def _is_text_with_nul(start: bytes) -> bool:
    """Whether it is a log in which a kernel printed a NUL with %c. It must then also have a line of the runtime's."""
    if not _is_text(start.replace(b"\0", b"\1")):
        return False
    from asc_dump.reader.logs import console

    return console.has_runtime_line(Source("", io.BytesIO(start)))
