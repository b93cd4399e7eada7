"""The output options of `decode` and `simulate`, applied to a stream of items."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Protocol

import click

from asc_dump import wording
from asc_dump.analysis.slicing import sliced
from asc_dump.analysis.verdict import DEFAULT_FAIL_ON
from asc_dump.cli import options as shared
from asc_dump.cli.session import Session
from asc_dump.codes.exits import Exit
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.decoding.decoder import Item, records_of
from asc_dump.reader.events import Idle
from asc_dump.reader.inputs.paths import run_of
from asc_dump.reader.messages import FEW, Messages
from asc_dump.records import Record, Tensor
from asc_dump.render import problems
from asc_dump.render.text import TextRenderer

if TYPE_CHECKING:
    from asc_dump.analysis.arrangement import Repeated
    from asc_dump.columns.cells import Cells
    from asc_dump.render import ci


class _Renderer(Protocol):
    def render(self, item: Record | Messages) -> Iterable[bytes]: ...
    def column(self, messages: Messages) -> Cells: ...
    def repeated(self, message: Repeated) -> Iterable[bytes]: ...


class Printer:
    def __init__(self, options: dict[str, Any], *, announce_runs: bool = False) -> None:
        self._options = options
        self._fail_on = frozenset().union(*options["fail_on"]) or DEFAULT_FAIL_ON
        if "none" in self._fail_on and len(self._fail_on) > 1:
            raise click.UsageError("--fail-on none cannot be combined with other values")
        if "warning" in self._fail_on:  # whoever minds a warning minds all that is graver
            self._fail_on |= DEFAULT_FAIL_ON
        self.session = Session(shared.selection(options), in_ci=bool(options["annotate"]))
        self.terminal = self.session.terminal
        self.as_json = options["output_format"] == "jsonl"
        out = self.terminal.out
        self._renderer: _Renderer = TextRenderer(options["origin"], options["tensors"], out.is_terminal, out.has_colour)
        if self.as_json:
            from asc_dump.render import jsonl

            self._renderer = jsonl
        self._arrangement = None
        if options["sort"] == "thread" or options["fold"]:
            from asc_dump.analysis.arrangement import Arrangement

            self._arrangement = Arrangement(by_thread=options["sort"] == "thread", fold=options["fold"])
        self._announce_runs = announce_runs
        self._run: str | None = None
        self._unsliced: set[str] = set()
        self._differences: list[ci.Item] = []

    def print(self, item: Item) -> None:
        if isinstance(item, Idle):
            self.terminal.out.flush()
            self.session.tell_problems(final=False)
        taken = self.session.take(item)
        if isinstance(taken, Buffer):
            self._enter(taken)
        elif taken:
            taken = self._sliced(taken) if isinstance(taken, Tensor) and self._options["tensor_slice"] else taken
            self._show(taken)

    def add_difference(self, difference: ci.Item) -> None:
        """Notes that an operator's output differs from its golden data.

        That fails the run, though no record tells of it.
        """
        self._differences.append(difference)

    def finish(self, *remarks: str) -> Exit:
        verdict, terminal = self.session.verdict, self.terminal
        self._write_held()
        terminal.out.flush(everything=True)
        self.session.tell_problems()
        for remark in remarks:
            terminal.say(remark)
        if self._options["annotate"] or self._options["junit"]:
            self._report_to_ci()
        if verdict.last_buffer or not verdict.errors:
            differences = f"; {wording.count(len(self._differences), 'difference')}" * bool(self._differences)
            terminal.say(problems.summary(verdict) + differences)
        status = verdict.exit_code(self._fail_on)
        return Exit.FAILED if self._differences and "none" not in self._fail_on else status

    def _enter(self, buffer: Buffer) -> None:
        if self._announce_runs and (run := run_of(buffer)) != self._run:
            self._write_held()
            if self._run is not None:
                self.terminal.say(f"next run: {run or '.'}")
            self._run = run

    def _sliced(self, tensor: Tensor) -> Tensor:
        try:
            return sliced(tensor, self._options["tensor_slice"])
        except IndexError as error:
            shape = list(tensor.shape or [len(tensor.values)])
            if (
                text := f"--slice does not fit the shape {shape}, so such tensors are whole: {error}"
            ) not in self._unsliced:
                self._unsliced.add(text)
                self.terminal.say(text)
            return tensor

    def _show(self, item: Record | Messages) -> None:
        if not self._arrangement:
            self._write(self._renderer.render(item))
        elif isinstance(item, Messages) and len(item) >= FEW:
            self._arrangement.add_table(item, self._renderer.column(item))
        else:
            for record in records_of(item):
                output = b"".join(self._renderer.render(record))
                self._arrangement.add_record(record, self.session.buffer.logical_block(record), output)

    def _write(self, output: Iterable[bytes]) -> None:
        for data in output:
            self.terminal.out.write(data)

    def _write_held(self) -> None:
        for held in self._arrangement.drain() if self._arrangement else ():
            self._write([held] if isinstance(held, bytes) else self._renderer.repeated(held))

    def _report_to_ci(self) -> None:
        from pathlib import Path

        from asc_dump.render import ci
        from asc_dump.storage import files

        if self._options["annotate"]:
            stream = self.terminal.err if self.as_json else self.terminal.out
            for line in ci.github(self.session.verdict, self._differences):
                stream.write_command(line)
        if self._options["junit"]:
            report = ci.junit(self.session.verdict, self._fail_on, self._differences)
            files.write_file(Path(self._options["junit"]), [report])
