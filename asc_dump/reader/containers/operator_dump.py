"""An operator dump: a protobuf wrapper around an operator's tensors and workspaces, one of them a legacy dump."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NoReturn

from asc_dump.errors import NotADump
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.containers import legacy, wrapper
from asc_dump.reader.containers.legacy_blocks import has_block
from asc_dump.reader.containers.probe import Probe
from asc_dump.reader.events import Event
from asc_dump.reader.source import Source, Span


def holds_workspace(probe: Probe) -> bool:
    spaces, _ = _contents(probe.source)
    return any(map(has_block, spaces))


def read(probe: Probe) -> Iterator[Event]:
    spaces, size = _contents(probe.source)
    for space in filter(has_block, spaces):
        yield from legacy.read_legacy(space)
    if not probe.source.reaches(size):
        yield Buffer(probe.source.name, "legacy").problem("truncated", f"the operator dump should have {size:,} bytes")


def is_whole(probe: Probe) -> bool:
    contents = wrapper.contents(probe.source)
    return contents is not None and contents.fills(probe.source)


def refuse(probe: Probe) -> NoReturn:
    raise NotADump(probe.source.name, "an operator dump whose workspace holds no debug output")


def _contents(source: Source) -> tuple[list[Span], int]:
    contents = wrapper.contents(source)
    return (contents.spaces, contents.size) if contents else ([], 0)
