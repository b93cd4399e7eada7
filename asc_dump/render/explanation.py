"""An explanation as a report for a person, and as the one line that JSON has.

```
race.py:15: race: two threads use shared tile[32] in no fixed order
  block 0 thread 32 writes shared tile[32]
    at race.py:15 in reverse
    15 | tile[threadIdx.x] = x[threadIdx.x]
  ...
  fix: put a barrier, asc_syncthreads(), between the two accesses
```
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import zip_longest

from asc_dump import wording
from asc_dump.analysis.explanation import ExplainedProblem, Explanation, NoteTable, Place, Step
from asc_dump.render import escape

_PAGE_WIDTH = 80  # where no terminal gives one
_MOST_CALLERS = 3
_MOST_SOURCE_ROWS = 4  # for one line of source, which a generator may have made very long


def short_path(file: str) -> str:
    """Relative to the current folder, unless that is longer."""
    try:
        return min(os.path.relpath(file), file, key=len) if os.path.isabs(file) else file
    except FileNotFoundError:  # the current folder has been removed
        return file


def location(place: Place) -> str:
    return f"{short_path(place.file)}:{place.line}"


def one_line(explanation: Explanation) -> str:
    steps = "; ".join(map(_step_in_line, explanation.steps))
    notes = [note if isinstance(note, str) else _table_in_line(note) for note in explanation.notes]
    fix = [f"fix: {explanation.fix}"] if explanation.fix else []
    opening = f"{explanation.heading}: {steps}" if steps else explanation.heading
    return " ".join("; ".join([opening, *notes, *fix]).splitlines())


def _step_in_line(step: Step) -> str:
    callers = ", ".join(map(location, step.origin.callers))
    return f"{step.label} at {location(step.origin.place)}" + (f" (through {callers})" if callers else "")


def _table_in_line(table: NoteTable) -> str:
    return f"{table.title}: {', '.join(map(' '.join, table.rows))}"


def report(problem: ExplainedProblem, launches: int = 1, *, columns: int | None = None, colour: bool = False) -> str:
    """The report of a finding. `launches` is how many had it, and `columns` the terminal's width, if it is for one.

    Outside a terminal the first line is never broken, so that `grep` and editors get all of it.
    """
    explanation, width = problem.explanation, columns or _PAGE_WIDTH
    notes = list(explanation.notes)
    if launches > 1:
        notes.append(f"this is the first of {launches:,} launches that have it")

    lines = _first_lines(problem, columns, colour)
    for step in explanation.steps:
        lines += _step(step, problem.source_lines, width)
    for note in notes:
        lines += _wrapped("  note: ", note, width) if isinstance(note, str) else _table(note, width)
    if problem.traceback and any(len(step.origin.callers) > _MOST_CALLERS for step in explanation.steps):
        lines += [f"  {escape.visible(line)}" for line in problem.traceback.splitlines()]
    if explanation.fix:
        first, *rest = _wrapped("  fix: ", explanation.fix, width)
        lines += [first.replace("fix:", _painted("fix:", escape.BOLD), 1) if colour else first, *rest]
    return "\n".join(lines)


def _first_lines(problem: ExplainedProblem, columns: int | None, colour: bool) -> list[str]:
    is_warning = problem.severity == "warning"
    where = escape.one_line(f"{short_path(problem.file or problem.source)}:{problem.line}:")
    mark = " [allowed]" if problem.allowed else " [warning]" if is_warning else ""
    code = f"{problem.code}:"
    line = f"{where} {code} {problem.explanation.heading}{mark}"
    text = "\n".join(_wrapped("", line, columns, hanging="    ")) if columns else escape.one_line(line)
    if colour:
        painted = _painted(code, escape.YELLOW if is_warning else escape.RED)
        text = text[: len(where)] + text[len(where) :].replace(code, painted, 1)
    return text.split("\n")


def _step(step: Step, source_lines: dict[Place, str], width: int) -> Iterator[str]:
    place, callers = step.origin.place, step.origin.callers
    yield from _wrapped("  ", step.label, width)
    yield from _wrapped("    at ", _named(place), width)
    if source := source_lines.get(place, "").strip():
        number = str(place.line)
        rows = _wrapped(f"    {number} | ", source, width, hanging=f"    {' ' * len(number)} |   ")
        yield from rows[:_MOST_SOURCE_ROWS]
        if len(rows) > _MOST_SOURCE_ROWS:
            yield f"    {' ' * len(number)} |   ..."
    for caller in callers[:_MOST_CALLERS]:
        yield from _wrapped("    from ", _named(caller), width)
    if len(callers) > _MOST_CALLERS:
        yield f"    and {wording.count(len(callers) - _MOST_CALLERS, 'more caller')}"


def _named(place: Place) -> str:
    return f"{location(place)} in {place.function}" if place.function else location(place)


def _table(table: NoteTable, width: int) -> Iterator[str]:
    yield from _wrapped("  note: ", f"{table.title}:", width)
    rows = [list(map(escape.one_line, row)) for row in table.rows]
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    for row in rows:
        yield from _wrapped(" " * 10, "  ".join(map(str.ljust, row, widths)), width, hanging=" " * 12)


def _wrapped(lead: str, text: str, width: int, hanging: str | None = None) -> list[str]:
    """The text escaped, and broken into lines at spaces.

    Later lines start with `hanging`, or else line up under the text.
    """
    from rich.cells import cell_len  # slow to import, and most runs have no report. textwrap miscounts Chinese

    first, *words = re.findall(r" *[^ ]+", escape.one_line(text).expandtabs(4)) or [""]
    lines = [(lead + first).rstrip()]
    for word in words:
        if cell_len(lines[-1] + word) <= width:
            lines[-1] += word
        else:
            lines.append((hanging or " " * len(lead)) + word.lstrip(" "))
    return lines


def _painted(text: str, colour: bytes) -> str:
    return escape.painted(text.encode(), colour).decode()
