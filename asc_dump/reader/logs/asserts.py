"""The forms of a failed assertion in a log."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from asc_dump.columns import hashing
from asc_dump.columns.cells import Cells, Ints
from asc_dump.reader.logs.scanning.keywords import Hits
from asc_dump.reader.logs.scanning.text import Text, rows_at
from asc_dump.reader.messages import NONE
from asc_dump.records import as_text

MARK = b"[ASSERT]"
FAILED = b"' failed."
KEYWORDS = (MARK, FAILED)

_MOST_WRAPS = 3  # the further lines that an assert can take to close its condition
_WRAPS_AND_BLANKS = 2 * _MOST_WRAPS
_LONGEST = 16_384  # of an assert up to the end of its condition

_PLACE = r"(?P<file>.{1,4096}?):(?P<line>\d{1,10}): "
_MARKED = re.compile(rf"\[ASSERT\] (?:\[CANN_VERSION[^]]{{0,99}}\] ?\[TimeStamp[^]]{{0,99}}\] )?{_PLACE}", re.I)
_OPENING = re.compile(r"(?:^|: )Assertion (?P<quote>[`'])", re.I)
_FAILED = re.compile(r"' failed\.", re.I)
_QUOTE = re.compile(r"(?P<character>(?<![\w)\]'])'(?:\\\w{1,3}|\\?.)')|'")
_AICPU = re.compile(r"\[ASSERT\]` ?(?P<condition>.*?) ?' at (?P<file>[^']{1,4096}?):(?P<line>\d{1,10})\b", re.I)
_GLIBC = re.compile(r"\S: (?P<file>[^:\[\]]{1,1024}):(?P<line>\d{1,10}): ")
# What PyTorch, a worker of vLLM or Ray, and vLLM's logger put before each line of an exception.
_LINE_PREFIX = r"\[rank\d+\]:|\([\w ]{0,64}pid=[^)\n]{1,40}\)|ERROR \d\d-\d\d [\d:]{8} \[[\w./]{1,256}:\d+\]"
_WRAP = re.compile(rf"(/?)[ \t]{{0,256}}\n\s*(?:(?:{_LINE_PREFIX})\s*)*", re.I)
_UP_TO_MESSAGE = re.compile(rb"\[assert\] [^\n']{1,1024}[\w)\]]' ")  # against a shape


class Assertion(NamedTuple):
    fields: dict[str, Any]  # of `Assert`
    is_whole: bool = True  # its condition is closed
    on_aicpu: bool = False
    in_vector_function: bool = False  # only these are written with straight quotes


class Found(NamedTuple):
    """The asserts of a window."""

    assertions: list[Assertion]
    numbers: Ints  # places in `assertions`
    rows: Ints
    wrapped: list[tuple[int, int]]  # the first row and the end of each that takes several lines


@lru_cache(maxsize=1024)
def parse(data: bytes) -> Assertion | None:
    """What an assert's text says. The text starts at its mark, or with its line if it is glibc's."""
    text = _WRAP.sub(lambda wrap: wrap[1] or " ", as_text(data).rstrip())
    if match := _AICPU.match(text):
        return Assertion({**_place(match), "condition": match["condition"]}, on_aicpu=True)
    is_marked = text[: len(MARK)].upper() == MARK.decode()
    if not (place := _MARKED.match(text) if is_marked else _GLIBC.search(text)):
        return None
    rest = text[place.end() :]
    if not (opening := _OPENING.search(rest)) or not (is_marked or _FAILED.search(rest, opening.end())):
        return None
    closing = _closing(rest, opening.end())
    function = rest[: opening.start()] if opening[0].startswith(":") else None
    fields = {**_place(place), "function": function, "condition": rest[opening.end() : closing]}
    return Assertion(fields, closing is not None, in_vector_function=opening["quote"] == "'")


def _place(match: re.Match[str]) -> dict[str, Any]:
    return {"file": match["file"], "line": int(match["line"])}


def _closing(text: str, start: int) -> int | None:
    """Where the condition ends. Older forms have only a quote there, which is not one of those in `c != 'x'`."""
    if failed := _FAILED.search(text, start):
        return failed.start()
    return next((quote.start() for quote in _QUOTE.finditer(text, start) if not quote["character"]), None)


def find(text: Text, hits: Hits, edges: Ints, record_starts: Ints) -> Found:
    """The asserts among the rows that `edges` cut. Each distinct one is parsed once."""
    marked, failed = (rows_at(edges, hits[keyword]) for keyword in (MARK, FAILED))
    is_unmarked = np.zeros(len(edges), bool)
    is_unmarked[failed], is_unmarked[marked] = True, False
    rows = np.append(marked, np.flatnonzero(is_unmarked))
    starts, stops = np.append(hits[MARK], edges[rows[len(marked) :]]), edges[rows + 1]

    ends = edges[1:].copy()  # of what is the same in every assert of a flood: all but the user's own message
    is_first = np.diff(failed, prepend=NONE) > 0
    ends[failed[is_first]] = hits[FAILED][is_first] + len(FAILED)
    ends = ends[rows]
    older = np.flatnonzero(ends == stops)
    for match, alike in text.matches(_UP_TO_MESSAGE, starts[older]):
        ends[older[alike]] = starts[older[alike]] + len(match[0])
    cells = Cells(text.array, starts, np.clip(np.minimum(ends, stops) - starts, 0, _LONGEST))

    firsts, numbers = hashing.distinct(cells)
    parsed, wrapped = [parse(cells.item(first)) for first in firsts.tolist()], []
    is_open = np.array([not (assertion and assertion.is_whole) for assertion in parsed], bool)
    for index in np.flatnonzero(is_open[numbers[: len(marked)]]).tolist():
        if whole := _unwrapped(text, starts.item(index), stops.item(index), record_starts):
            numbers[index] = len(parsed)
            parsed.append(whole[0])
            wrapped.append((rows.item(index), whole[1]))
    is_assert = np.array([assertion is not None for assertion in parsed], bool)
    kept = is_assert[numbers]
    return Found(list(filter(None, parsed)), (is_assert.cumsum() - 1)[numbers[kept]], rows[kept], wrapped)


def _unwrapped(text: Text, start: int, stop: int, record_starts: Ints) -> tuple[Assertion, int] | None:
    """An assert that an exception or a terminal has wrapped, and where its last line ends."""
    later = record_starts[record_starts.searchsorted(stop) :]
    limit = min(start + _LONGEST, later.item(0) if len(later) else len(text.data))
    line, wraps = text.edges.searchsorted(stop, "right"), 0
    for end in text.edges[line : line + _WRAPS_AND_BLANKS].tolist():
        wraps += bool(text.data[stop:end].strip())
        if end > limit or wraps > _MOST_WRAPS:
            break
        if (assertion := parse(text.data[start:end])) and assertion.is_whole:
            return assertion, end
        stop = end
    return None


def unfinished_tail(text: Text) -> int:
    """Where the last lines start if they hold an assert that may go on in lines to come, else the text's end."""
    tail = text.edges.item(max(len(text.edges) - 1 - _WRAPS_AND_BLANKS, 0))
    mark = text.shape.rfind(MARK.lower(), max(tail, len(text.data) - _LONGEST))
    if mark < 0 or ((assertion := parse(text.data[mark:])) and assertion.is_whole):
        return len(text.data)
    return text.data.rfind(b"\n", 0, mark) + 1
