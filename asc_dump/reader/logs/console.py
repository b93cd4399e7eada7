"""Console logs and plogs. The runtime's tensors, asserts and timestamps become records, its reports become faults,
and every other line stays text.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from asc_dump.columns.cells import Ints
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.events import Event, Examined, Idle, Note
from asc_dump.reader.logs import asserts, error_lines, plog, records, rows
from asc_dump.reader.logs.faults import exception_texts
from asc_dump.reader.logs.faults import search as faults
from asc_dump.reader.logs.run import LogRun
from asc_dump.reader.logs.scanning import lines
from asc_dump.reader.logs.scanning.keywords import Keywords
from asc_dump.reader.logs.scanning.text import NO_BREAK_SPACE, Text
from asc_dump.reader.source import Source
from asc_dump.records import as_text

_KEYWORDS = Keywords([*rows.KEYWORDS, *records.KEYWORDS, *faults.KEYWORDS, *error_lines.KEYWORDS])
_REPORTS = (b"<?xml", b'{"kind"', b'{\n  "blocks"')  # ours quote the runtime's lines
_LONGEST_QUOTE = 1024


def has_runtime_line(source: Source, run: LogRun | None = None) -> bool:
    """Whether a text has kernel output, a fault or an error of the runtime's. A plog with none is noted in `run`."""
    if source.read(0, 16).startswith(_REPORTS):
        return False
    log = _Log(source.name, LogRun())
    for window in lines.read_windows(source):
        if isinstance(window, Text):
            log.look_at(window)
        if log.has_findings:
            return True
    if run and log.has_plog_line:
        run.quiet_plogs.add(source.name)
    return False


def read_console(source: Source, run: LogRun) -> Iterator[Event]:
    """The events of one log. Its faults are left in `run`, since later logs may add to them."""
    log, held = _Log(source.name, run), b""
    yield log.buffer
    for window in lines.read_windows(source):
        if isinstance(window, Idle):
            yield window
            continue
        text = Text(held + window.data) if held else window
        end = log.unfinished_tail(text, may_wait=not source.is_pipe)
        held = text.data[end:]
        yield from log.read(Text(text.data[:end]) if held else text)
    yield from log.read(Text(held))
    yield from log.finish()


class _Log:
    def __init__(self, name: str, run: LogRun) -> None:
        self.buffer = Buffer(name, "log")
        self.has_plog_line = False
        self._faults = faults.FaultReader(run.drafts, name)
        self._run = run
        self._recorder = records.Recorder(self.buffer, run.copies)
        self._examined = Examined(name)
        self._next_line = 1
        self._marks = rows.first_marks()

    @property
    def has_findings(self) -> bool:
        return self._examined.tells_of_kernel or self._examined.unread_errors > 0

    def unfinished_tail(self, text: Text, *, may_wait: bool) -> int:
        """Where the lines start that should be read with the next window, since they may go on in it."""
        end = min(asserts.unfinished_tail(text), self._faults.unwrapper.unfinished_tail(text, may_wait=may_wait))
        return exception_texts.unfinished_tail(text, end) if may_wait else end

    def read(self, text: Text) -> Iterator[Event]:
        if text.data:
            table, matches, has_clues = self.look_at(text)
            table.pair_copies(self._run.copies)
            yield from self._recorder.read(table, matches)
            yield from self._run.after_clues() if has_clues else ()

    def look_at(self, text: Text) -> tuple[rows.Rows, list[records.FormMatch], bool]:
        """A window's rows, the forms in them that become records, and whether it added to a fault."""
        text = _with_plain_spaces(text)
        hits = _KEYWORDS.find(text)
        matches = records.find_forms(text, hits)
        starts = np.array([position for position, form, _ in matches if form.starts_row], np.intp)
        table = rows.Rows(text, hits, self._next_line, self._marks, starts)
        clues = self._faults.read(text, hits, self._next_line)
        table.disown_unmarked(clues)
        if (is_error := error_lines.find(text, hits)) is not None:
            is_error[clues] = is_error[table.assert_lines()] = False
            self._note_unread(text, table, np.flatnonzero(is_error))
        if table.has_kernel_output or any(form.proves_kernel for _, form, _ in matches):
            self._examined = self._examined._replace(has_kernel_output=True)
        if len(clues):
            self._examined = self._examined._replace(has_fault_line=True)
        self.has_plog_line |= plog.CLOCK in hits
        self._marks = table.marks_after
        self._next_line += len(text.edges) - 1
        return table, matches, len(clues) > 0

    def finish(self) -> Iterator[Event]:
        yield from self._recorder.finish(self._next_line - 1)
        yield self._examined
        if not (self.has_findings or self.has_plog_line):
            name = self.buffer.source
            yield Note(f"{name}: no line of the CANN runtime's was found, so it passed through as plain text")

    def _note_unread(self, text: Text, table: rows.Rows, errors: Ints) -> None:
        if not len(errors):
            return
        table.disown_unmarked(errors)
        examined = self._examined
        if not examined.unread_errors:
            start, stop = text.edges[errors[0] : errors[0] + 2].tolist()
            quote = as_text(text.data[start : min(stop, start + _LONGEST_QUOTE)]).strip()
            examined = examined._replace(first_error=quote, first_error_line=self._next_line + errors.item(0))
        self._examined = examined._replace(unread_errors=examined.unread_errors + len(errors))


def _with_plain_spaces(text: Text) -> Text:
    """Turns no-break spaces into plain ones, but only in the runtime's lines, since a kernel may really print one."""
    if text.data.isascii() or NO_BREAK_SPACE not in text.data:
        return text
    plain = Text(text.data.replace(NO_BREAK_SPACE, b" "))
    hits = _KEYWORDS.find(plain)
    known = set(plain.lines_at(hits.of(hits)).tolist())
    pairs = enumerate(zip(text.data.split(b"\n"), plain.data.split(b"\n")))
    return Text(b"\n".join(pair[number in known] for number, pair in pairs))
