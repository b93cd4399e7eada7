"""A progress bar on a terminal's standard error. It is drawn between results, and wiped before the next ones."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from asc_dump.cli.streams import Stream, Terminal
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.events import Chain, Event, Frame
from asc_dump.reader.inputs.paths import files_under
from asc_dump.records import Record

if TYPE_CHECKING:
    from rich.progress import Progress

_DELAY, _INTERVAL = 0.5, 0.1
_WIPE = b"\r\x1b[K"


class ProgressBar:
    def __init__(self, terminal: Terminal) -> None:
        self._out = terminal.out
        self._line = Stream(sys.stderr)
        self._enabled = terminal.err.is_terminal and os.environ.get("TERM") != "dumb"
        self._due = time.monotonic() + _DELAY
        self._drawn = False
        self._view: Progress | None = None
        terminal.err.before_write = self.wipe
        if terminal.out.is_terminal:
            terminal.out.before_write = self.wipe

    def update(self, label: str, done: int, total: int | None) -> None:
        if not self._enabled or time.monotonic() < self._due or (self._out.is_terminal and not self._out.at_line_start):
            return
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

        if not self._view:
            self._view = Progress(
                TextColumn("{task.description}"), BarColumn(24), TaskProgressColumn(), TimeRemainingColumn()
            )
            self._view.add_task(label, total=None)
        self._view.update(self._view.task_ids[0], description=label, completed=done, total=total)
        self._line.write(_WIPE + self._line.rendered([self._view.get_renderable()]).partition(b"\n")[0])
        self._line.flush()
        self._drawn, self._due = True, time.monotonic() + _INTERVAL

    def wipe(self) -> None:
        if self._drawn:
            self._drawn = False
            self._line.write(_WIPE)
            self._line.flush()

    def reading(self, events: Iterable[Event], paths: Sequence[str]) -> Iterable[Event]:
        return self._reading(events, paths) if self._enabled else events

    def _reading(self, events: Iterable[Event], paths: Sequence[str]) -> Iterator[Event]:
        files = [file for path in paths for file in (files_under(path) if os.path.isdir(path) else [path])]
        sizes = {file: os.path.getsize(file) for file in files if isinstance(file, str) and os.path.isfile(file)}
        total, before, source = sum(sizes.values()), 0, ""
        try:
            for event in events:
                if isinstance(event, Buffer) and event.source != source:
                    before, source = before + sizes.get(source, 0), event.source
                elif isinstance(event, Frame | Chain):
                    offset = event.offset if isinstance(event, Frame) else event.window.offsets.item(event.stop)
                    self.update("reading", before + offset, total or None)
                elif isinstance(event, Record) and event.source_line and source in sizes:
                    self.update("reading", 0, None)
                yield event
        finally:
            self.wipe()
