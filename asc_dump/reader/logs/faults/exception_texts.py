"""Which process raised an exception, and when. The runtime's text says so once, in its first message:

    RuntimeError: … error code is 507035
    EZ9999: Inner Error!
    EZ9999[PID: 712] 2026-05-26-10:16:30.838.838 (EZ9999):  The error from device…[FUNC:…]
           The extend info: …[FUNC:…]

That stamp stands for the lines around it. Without it, the crashes of several runs in one log would pass for one.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from datetime import datetime
from typing import NamedTuple

from asc_dump.reader.logs import plog
from asc_dump.reader.logs.faults.clues import Fields
from asc_dump.reader.logs.plog import Process
from asc_dump.reader.logs.scanning.keywords import Hits
from asc_dump.reader.logs.scanning.text import Text, shape_of
from asc_dump.records import as_text

_STAMPS = (b"0000[PID: 0", b"0000: [PID: 0")
_OPENINGS = (b"error code is 000000", b"error code:000000", b"0000: Inner Error")
KEYWORDS = (*_STAMPS, *_OPENINGS, plog.CLOCK)

_STAMP = re.compile(rb"\d{4}(?:: )?\[PID: (?P<pid>\d{1,10})\](?P<time>[-\d: ]{0,20})", re.IGNORECASE)
_MOST_LINES_ABOVE = 12  # from an exception's opening to its stamp


class Stamp(NamedTuple):
    pid: bytes
    time: datetime | None


class _Reach(NamedTuple):
    """From this position in the window on, lines have this stamp, or none."""

    start: int
    stamp: Stamp | None


class ExceptionTexts:
    """The exceptions of one log. Ranks interleave, so a stamp applies only to lines with the same prefix as its own."""

    def __init__(self) -> None:
        self._reaches: dict[Process, list[_Reach]] = {}

    def read(self, text: Text, hits: Hits) -> None:
        """Move on to the next window. The last stamps of this one reach into it."""
        self._reaches = {prefix: [_Reach(0, reaches[-1].stamp)] for prefix, reaches in self._reaches.items()}
        previous: dict[Process, int] = {}
        openings = hits.of(_OPENINGS)
        for position in hits.of(_STAMPS).tolist():
            if not (match := _STAMP.match(text.data, position)):
                continue
            prefix, line = _prefix_at(text, position), _line_at(text, position)
            earliest = max(text.edges.item(max(line - _MOST_LINES_ABOVE, 0)), previous.get(prefix, 0))
            above = openings[openings.searchsorted(earliest) : openings.searchsorted(position)].tolist()
            start = next((opening for opening in above if _prefix_at(text, opening) == prefix), position)
            stamp = Stamp(match["pid"], Fields(as_text(match["time"])).time())
            self._reaches.setdefault(prefix, []).append(_Reach(start, stamp))
            previous[prefix] = position
        self._end_at_plog_lines(hits)

    def stamp_at(self, position: int, prefix: Process) -> Stamp | None:
        reaches = self._reaches.get(prefix, [])
        count = bisect_right(reaches, position, key=lambda reach: reach.start)
        return reaches[count - 1].stamp if count else None

    def _end_at_plog_lines(self, hits: Hits) -> None:
        """Ends every stamp at a plog's line.

        Its message may go on in lines with no prefix, which may be another process's.
        """
        clocks, reaches = hits[plog.CLOCK], self._reaches.get(None, [])
        following = {int(clocks.searchsorted(reach.start)) for reach in reaches} - {len(clocks)}
        reaches += [_Reach(clocks.item(number), None) for number in following]
        reaches.sort(key=lambda reach: reach.start)


def unfinished_tail(text: Text, end: int) -> int:
    """A window that would end between an exception's opening and its stamp ends above the opening instead."""
    start = text.edges.item(max(_line_at(text, end) - _MOST_LINES_ABOVE, 0))
    shape = shape_of(text.data[start:end])
    after_stamps = max(shape.rfind(shape_of(stamp)) for stamp in _STAMPS) + 1
    openings = [found for opening in _OPENINGS if (found := shape.find(shape_of(opening), after_stamps)) >= 0]
    return text.edges.item(_line_at(text, start + min(openings))) if openings else end


def _line_at(text: Text, position: int) -> int:
    return int(text.edges.searchsorted(position, "right")) - 1


def _prefix_at(text: Text, position: int) -> Process:
    return plog.process_of(text.data, text.edges.item(_line_at(text, position)), position)
