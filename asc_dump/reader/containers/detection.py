"""Which container an input is, by its content alone: the first entry whose test passes reads it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from asc_dump.errors import NotADump
from asc_dump.reader.containers import rings, stream, text
from asc_dump.reader.containers.probe import Probe
from asc_dump.reader.events import Event
from asc_dump.reader.logs.run import LogRun
from asc_dump.reader.source import Source


class Container(NamedTuple):
    name: str
    test: Callable[[Probe], bool]
    read: Callable[[Probe], Iterator[Event]]  # may raise `NotADump`, before its first event


def containers() -> Iterator[Container]:
    """The containers in the order of testing: sure signs before weak ones, and short reads before long searches."""
    yield Container("live log", text.is_live_log, text.read_log)
    yield Container("memory image or stream file", rings.has_header, rings.read)
    yield Container("stream file with no header", stream.is_headerless, rings.read_headerless)

    # Most inputs are known by now, and start-up need not load the readers of the others.
    from asc_dump.reader.containers import exception_dump, foreign, legacy, operator_dump

    yield Container("tar archive", foreign.is_tar, foreign.refuse_tar)
    yield Container("legacy workspace", legacy.has_first_block, legacy.read)
    yield Container("exception dump", exception_dump.is_exception_dump, exception_dump.read)
    yield Container("legacy workspace in an operator dump", operator_dump.holds_workspace, operator_dump.read)
    yield Container("legacy workspace whose first block is unused", legacy.has_later_block, legacy.read)
    yield Container("operator dump with no debug output", operator_dump.is_whole, operator_dump.refuse)
    yield Container("log", text.is_log, text.read_log)
    yield Container("ring header that is cut short", rings.has_cut_header, rings.read)
    yield Container("compressed file or array", foreign.has_signature, foreign.refuse_by_signature)
    yield Container("log in which a kernel printed a NUL", text.is_log_with_nul, text.read_log)
    yield Container("early ring", foreign.is_early_ring, foreign.refuse_early_ring)
    yield Container("legacy workspace with no sound block", legacy.has_damaged_block, legacy.read)
    yield Container("rings whose start is damaged", rings.has_later_start, rings.read_from_later_start)
    yield Container("ring header of unknown form", foreign.has_ring_magic, foreign.refuse_early_ring)


def read_source(
    source: Source, *, keep_resent: bool = False, in_folder: bool = False, logs: LogRun | None = None
) -> Iterator[Event]:
    """The events of one input. Raises `NotADump` before the first of them."""
    if not source.reaches(1):
        raise NotADump(source.name, "the file is empty")
    probe = Probe(source, logs or LogRun(), keep_resent, in_folder)
    for container in containers():
        if container.test(probe):
            return container.read(probe)
    raise NotADump(source.name, "not a dump: it has no ring header, record or legacy block, and is not text")
