"""The table of fault lines, and the search of a window for them."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from asc_dump.columns.cells import Ints
from asc_dump.reader.logs import plog
from asc_dump.reader.logs.faults import cores, debugger, sanitizer, status, tasks
from asc_dump.reader.logs.faults.forms import Clue, Form
from asc_dump.reader.logs.faults.reports import Reports
from asc_dump.reader.logs.scanning.keywords import Hits
from asc_dump.reader.logs.scanning.text import Text
from asc_dump.records import as_text

FORMS = (*cores.FORMS, *tasks.FORMS, *status.FORMS, *debugger.FORMS, *sanitizer.FORMS)
KEYWORDS = tuple(keyword for form in FORMS for keyword in form.keywords)

_LONGEST_FORM = 4096  # no pattern sees more, so none can be slow on a long line


def read_faults(reports: Reports, text: Text, hits: Hits, source: str, first_line: int) -> Ints:
    """Add what a window tells to the reports. Returns the lines that told something, from 0."""
    understood = []
    for start, stop, line, index in sorted(_candidates(text, hits)):
        form: Form = FORMS[index]
        if match := re.match(form.pattern, as_text(text.data[start:stop]).rstrip(), re.IGNORECASE):
            process = plog.process_of(text.data, text.edges.item(line), start)
            if form.read(
                reports, Clue(match, source, first_line + line, process, text.data[max(start - 1, 0) : start])
            ):
                understood.append(line)
    return np.array(understood, np.intp)


def _candidates(text: Text, hits: Hits) -> Iterator[tuple[int, int, int, int]]:
    """A form ends with its line, or where it starts again: an exception's text may be logged as a single line."""
    for index, form in enumerate(FORMS):
        if any(keyword in hits for keyword in form.keywords):
            starts = hits.of(form.keywords)
            lines = text.lines_at(starts)
            stops = np.minimum(text.edges[lines + 1], starts + _LONGEST_FORM)
            stops[:-1] = np.minimum(stops[:-1], starts[1:])
            yield from ((*place, index) for place in zip(starts.tolist(), stops.tolist(), lines.tolist()))
