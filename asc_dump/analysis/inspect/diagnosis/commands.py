"""The commands that `inspect` suggests. Each is built from what was read, so it matches something in that input."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from asc_dump.records import Index, Record

if TYPE_CHECKING:
    from asc_dump.analysis.inspect.survey import Survey

_SAVED_FILES = "extra-info/"  # the folder in which the runtime saves a failed kernel's object and arguments


def command_line(command: str, options: Sequence[str], paths: Sequence[str]) -> str:
    operands = (f"./{path}" if path.startswith("-") and path != "-" else path for path in paths)
    return shlex.join(["asc-dump", command, *options, *operands])


def _index(position: Index) -> str:
    return "%d:%d:%d" % position if position[1] or position[2] else str(position[0])


class Commands:
    def __init__(self, paths: Sequence[str], survey: Survey) -> None:
        self._paths = paths
        self._kinds = survey.verdict.kinds
        self._buffers = {(facts.buffer.source, facts.buffer.core): facts.buffer for facts in survey.buffers}
        self._writers = {writer.block for run in survey.runs.values() for writer in run.last_seen.writers()}

    def decode(self, *options: str) -> str | None:
        return command_line("decode", options, self._paths) if self._kinds else None

    def with_object(self, logged: str | None) -> str | None:
        """`inspect` with an object that the runtime saved, if it is there or was copied along with the logs."""
        if not logged:
            return None
        places = [logged]
        if _SAVED_FILES in logged:
            folders = (path if os.path.isdir(path) else os.path.dirname(path) for path in self._paths)
            places += [os.path.join(folder, logged[logged.rindex(_SAVED_FILES) :]) for folder in folders]
        found = next(filter(os.path.isfile, places), None)
        return found and command_line("inspect", ["--kernel-object", found], self._paths)

    def tensors(self) -> str | None:
        return self.decode("--kind", "tensor", "--tensors", "summary") if self._kinds["tensor"] else None

    def records_of(self, blocks: Iterable[Index]) -> str | None:
        """The command that shows the records of the first of these blocks that wrote any."""
        block = min(self._writers.intersection(blocks), key=lambda block: block[::-1], default=None)
        return self.decode("--origin", "--block", _index(block)) if block else None

    def records_beside(self, record: Record) -> str | None:
        """The command that shows all records of the thread that wrote this one, or else of its block."""
        buffer = self._buffers.get((record.source, record.core))
        if not (block := buffer.logical_block(record) if buffer else record.block):
            return None
        thread = ["--thread", _index(record.thread)] if record.thread else []
        return self.decode("--origin", "--block", _index(block), *thread)
