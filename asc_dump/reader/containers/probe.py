"""An input whose container is still to be found, as the tests in `detection.py` get it."""

from __future__ import annotations

from functools import cached_property

from asc_dump.limits import KIB
from asc_dump.reader.logs.run import LogRun
from asc_dump.reader.source import Source, Span
from asc_dump.wire.layout import Layout

START = 4 * KIB


class Probe:
    def __init__(self, source: Source, logs: LogRun, keep_resent: bool = False, in_folder: bool = False) -> None:
        self.source = source
        self.logs = logs  # what it shares with the other logs of its run, if it is one
        self.keep_resent = keep_resent
        self.in_folder = in_folder  # it was found by a search, not named by the user

    @property
    def whole(self) -> Span:
        return Span(self.source, 0)

    @cached_property
    def start(self) -> bytes:
        """The first 4 KiB. They are read only if a test asks, since a live input may take long to supply them."""
        return self.source.read(0, START)

    def has_magic(self, header: Layout, magic: int) -> bool:
        """Whether the input opens with a header of this layout, judged by its magic alone."""
        field = header.fields["magic"]
        return self.source.read(field.offset, field.size) == magic.to_bytes(field.size, "little")
