"""The table of fault lines, and the search of a window for them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

import numpy as np

from asc_dump.columns.cells import Ints
from asc_dump.reader.logs import plog
from asc_dump.reader.logs.faults import (
    cores,
    debugger,
    device_log,
    exception_texts,
    sanitizer,
    status,
    tasks,
    unwrapping,
)
from asc_dump.reader.logs.faults.clues import Clue, Fields
from asc_dump.reader.logs.faults.drafts import Drafts
from asc_dump.reader.logs.faults.forms import RuntimeForm
from asc_dump.reader.logs.scanning.keywords import Hits, Keywords
from asc_dump.reader.logs.scanning.text import Text
from asc_dump.records import as_text

FORMS = (*cores.FORMS, *tasks.FORMS, *status.FORMS, *device_log.FORMS, *debugger.FORMS, *sanitizer.FORMS)
_OF_RUNTIME = [keyword for form in FORMS if isinstance(form, RuntimeForm) for keyword in form.keywords]
_OF_OTHERS = [keyword for form in FORMS if not isinstance(form, RuntimeForm) for keyword in form.keywords]
KEYWORDS = (*_OF_RUNTIME, *_OF_OTHERS, *exception_texts.KEYWORDS, *unwrapping.SIGNS)

_LONGEST_FORM = 4096  # no pattern sees more, so none can be slow on a long line


class FaultReader:
    """Adds what one log tells to the drafts of its run."""

    def __init__(self, drafts: Drafts, source: str) -> None:
        self.unwrapper = unwrapping.Unwrapper(_OF_RUNTIME)
        self._drafts = drafts
        self._source = source
        self._exceptions = exception_texts.ExceptionTexts()

    def read(self, text: Text, hits: Hits, first_line: int) -> Ints:
        """Adds a window's fault lines to the drafts. Returns their numbers within the window, from 0."""
        first_lines = None
        if unwrapped := self.unwrapper.unwrap(text, hits):
            text, first_lines = unwrapped
            hits = _find_in_unwrapped(text)
        self._exceptions.read(text, hits)
        understood: list[int] = []
        for start, stop, line, index in sorted(_candidates(text, hits)):
            pieces = range(line, line + 1) if first_lines is None else range(*first_lines[line : line + 2].tolist())
            if self._read_form(index, text.data, text.edges.item(line), slice(start, stop), first_line + pieces[0]):
                understood += pieces
        return np.array(understood, np.intp)

    def _read_form(self, index: int, data: bytes, line_start: int, place: slice, line_number: int) -> bool:
        form, rest = FORMS[index], Fields(as_text(data[place]).rstrip())
        if not (match := form.match(rest)):
            return False
        lead = Fields(as_text(data[max(line_start, place.start - plog.LONGEST_LEAD) : place.start]))
        process, time = plog.process_of(data, line_start, place.start), lead.time()
        process_time = time
        if isinstance(form, RuntimeForm) and (stamp := self._exceptions.stamp_at(place.start, process)):
            process, process_time = self._drafts.pids.with_pid(process, stamp.pid), time or stamp.time
            if "[FUNC:" in rest.squeezed:  # one of the exception's own messages, and no later line of the log
                time = process_time
        process = self._drafts.pids.tell_apart(process, self._source, process_time)
        return form.read(self._drafts, Clue(match, lead, rest, self._source, line_number, process, time))


def _squeezed(keyword: bytes) -> bytes:
    return keyword.replace(b" ", b"")


@cache
def _finders() -> tuple[Keywords, Keywords]:
    return Keywords(map(_squeezed, _OF_RUNTIME)), Keywords([*_OF_OTHERS, *exception_texts.KEYWORDS])


def _find_in_unwrapped(text: Text) -> Hits:
    """Finds the keywords in unwrapped text.

    A line break may have lost or added a space, so the runtime's are sought without.
    """
    of_runtime, of_others = _finders()
    places = np.flatnonzero(text.array != ord(" "))
    squeezed, hits = of_runtime.find(Text(_squeezed(text.data))), of_others.find(text)
    hits.update({keyword: places[squeezed[_squeezed(keyword)]] for keyword in _OF_RUNTIME})
    return hits


def _candidates(text: Text, hits: Hits) -> Iterator[tuple[int, int, int, int]]:
    """The stretches to match, each with its line and pattern.

    A stretch ends with its line, or where its keyword comes again, since an exception's text may be logged as a single
    line.
    """
    for index, form in enumerate(FORMS):
        if any(keyword in hits for keyword in form.keywords):
            starts = np.unique(hits.of(form.keywords))
            lines = text.lines_at(starts)
            longest = max(map(len, form.keywords))  # one keyword may end with another
            stops = np.minimum(text.edges[lines + 1], starts + _LONGEST_FORM)
            stops[:-1] = np.minimum(stops[:-1], np.maximum(starts[1:], starts[:-1] + longest))
            yield from ((*place, index) for place in zip(starts.tolist(), stops.tolist(), lines.tolist()))
