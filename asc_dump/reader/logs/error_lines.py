"""The lines in which the runtime says that something failed, whether or not a form of ours reads them."""

from __future__ import annotations

from asc_dump.columns.cells import Mask
from asc_dump.reader.logs import asserts, plog
from asc_dump.reader.logs.scanning.keywords import Hits
from asc_dump.reader.logs.scanning.text import Text

# An exception's text has no levels. These mark its lines, and the reports that were cut, wrapped or reworded.
KEYWORDS = (
    b"][LINE:0",  # of [FUNC:…][FILE:…][LINE:…]
    b"The error from device(",
    b"An error occurs on the device(",
    b"The extend info: ",
    b"RAS occurs in the system",
    asserts.MARK,
)


def find(text: Text, hits: Hits) -> Mask | None:
    """A mask of the window's error lines. None is the quick answer for most windows that have none."""
    marked = hits.of(KEYWORDS)
    if plog.ERROR not in hits and not len(marked):
        return None
    is_error = plog.error_lines(text, hits)
    is_error[text.lines_at(marked[~plog.is_inside(text, hits, marked)])] = True
    return is_error
