"""A log's rows to records. Tensors, timestamps and a core's head break the flow, and all other rows stay a table."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from asc_dump.reader.buffer import Buffer
from asc_dump.reader.events import Event
from asc_dump.reader.logs.copies import Copies
from asc_dump.reader.logs.rows import Rows
from asc_dump.reader.logs.scanning.keywords import Hits
from asc_dump.reader.logs.scanning.text import Text
from asc_dump.reader.logs.tensors.in_plog import VALUES
from asc_dump.reader.logs.tensors.on_console import HEADER
from asc_dump.reader.logs.tensors.pto import HEADING
from asc_dump.reader.logs.tensors.unfinished import OpenTensors
from asc_dump.records import Printf, Problem, Timestamp
from asc_dump.wire import codes

_STAMP = re.compile(
    rb"descId is (\d{1,10}), rsv is \d+, timeStamp is (\d{1,20}), pcPtr is (\d{1,20})(?:, entry is (\d{1,20}))?\.",
    re.IGNORECASE,
)
_HEAD = re.compile(rb"DumpHead: (?:(?:AI[CV]|MIX)-|block_id=)\d{1,10},(?P<rest>.{0,512})", re.IGNORECASE)
_OVERFLOWED = re.compile(rb"\brsv=7\b", re.IGNORECASE)
_NO_SPACE = re.compile(rb"Remain block space is not enough", re.IGNORECASE)
_DROPPED = "the buffer filled up, and the core dropped at least one record"


class RecordForm(NamedTuple):
    keyword: bytes
    pattern: re.Pattern[bytes]  # it is tried where the keyword starts
    read: Callable[[Recorder, int, re.Match[bytes]], Iterator[Event]]
    starts_row: bool = False
    proves_kernel: bool = True  # no other program is likely to print it


FormMatch = tuple[int, RecordForm, "re.Match[bytes]"]


def find_forms(text: Text, hits: Hits) -> list[FormMatch]:
    found = [
        (position, form, match)
        for form in FORMS
        for position in hits[form.keyword].tolist()
        if (match := form.pattern.match(text.data, position))
    ]
    return sorted(found, key=lambda match: match[0])


class Recorder:
    """Turns each window's rows into records. It keeps the tensors that go on into the next window."""

    def __init__(self, buffer: Buffer, copies: Mapping[str, Copies]) -> None:
        self._file = self._buffer = buffer
        self._copies = copies
        self._tensors = OpenTensors(buffer, copies)
        self._overflows: dict[bool, Problem] = {}  # of each stream: held back, since a head may follow to name the core
        self._rows: Rows
        self._told = 0  # rows before this one have been yielded, or taken by a tensor

    def read(self, rows: Rows, matches: list[FormMatch]) -> Iterator[Event]:
        self._rows, self._told, offered = rows, 0, 0
        found_in = rows.at(np.array([position for position, _, _ in matches], np.intp)).tolist()
        for row, (_, form, match) in zip(found_in, matches):
            yield from self._offer_to_tensors(offered, self._prefix_row(row))
            offered = row + 1
            if row >= self._told:
                yield from form.read(self, row, match)
        yield from self._offer_to_tensors(offered, len(rows))
        yield from self._text_before(len(rows))

    def finish(self, last_line: int) -> Iterator[Event]:
        yield from self._tensors.finish(last_line)
        yield from self._overflows.values()

    def _text_before(self, row: int, *, then_skip: int = 0) -> Iterator[Event]:
        if self._told < row:
            yield from self._rows.messages(self._buffer, self._told, row)
        self._told = max(self._told, row + then_skip)

    def _prefix_row(self, row: int) -> int:
        """The row of a plog message's prefix. Any other row is its own start."""
        rows = self._rows
        while row > self._told and rows.in_plog[row - 1] and not rows.text.data.endswith(b"\n", 0, rows.edges[row]):
            row -= 1
        return row

    def _offer_to_tensors(self, first: int, stop: int) -> Iterator[Event]:
        for row, taken, finished in self._tensors.offer(self._rows, first, stop):
            yield from self._text_before(row, then_skip=taken)
            yield from finished

    def _tensor(self, row: int, header: re.Match[bytes]) -> Iterator[Event]:
        rows = self._rows
        if rows.in_plog[row]:
            start = self._prefix_row(row)
            yield from self._text_before(start, then_skip=row + 1 - start)
            yield from self._tensors.open_in_plog(rows, start, row, header)
        else:
            yield from self._console_tensor(row, header)

    def _console_tensor(self, row: int, header: re.Match[bytes]) -> Iterator[Event]:
        if not self._rows.in_plog[row]:
            yield from self._close_tensor(row)
            yield from self._text_before(row, then_skip=1)
            self._tensors.open_on_console(self._rows, row, header)

    def _plog_values(self, row: int, match: re.Match[bytes]) -> Iterator[Event]:
        if self._rows.in_plog[row] and (finished := self._tensors.add_in_plog(self._rows, row, match)) is not None:
            yield from self._text_before(row, then_skip=1)
            yield from finished

    def _close_tensor(self, row: int) -> Iterator[Event]:
        """Ends the tensor that is open on the console, since this row starts another record."""
        if not self._rows.in_plog[row] and self._tensors.is_open_on_console:
            yield from self._text_before(self._rows.first_in_line(row))
            yield from self._tensors.close_on_console()

    def _timestamp(self, row: int, stamp: re.Match[bytes]) -> Iterator[Event]:
        rows = self._rows
        yield from self._close_tensor(row)
        desc, cycle, pc = map(int, stamp.groups()[:3])
        if self._copies[Timestamp.kind].is_copy(b"%d %d %d" % (desc, cycle, pc), rows.in_plog.item(row)):
            rows.disown(row)
            return
        yield from self._text_before(row, then_skip=1)
        entry, origin = int(stamp[4]) if stamp[4] else None, {"source": self._file.source, **rows.origin(row)}
        yield Timestamp(desc=desc, cycle=cycle, pc=pc, entry=entry, name=codes.STAMP_NAMES.get(desc), **origin)
        if (rest := rows.text.data[stamp.end() : rows.edges[row + 1]]).strip():
            yield Printf(data=rest, maybe_foreign=True, **origin)

    def _head(self, row: int, head: re.Match[bytes]) -> Iterator[Event]:
        """Reads a DumpHead line, under which CANN 8 prints one core's records."""
        rows, in_plog = self._rows, self._rows.in_plog.item(row)
        yield from self._close_tensor(row)
        yield from self._text_before(self._prefix_row(row))
        held, overflowed = self._overflows.pop(in_plog, None), _OVERFLOWED.search(head["rest"])
        if held and not overflowed:
            yield held
        if self._copies["head"].is_copy(head[0], in_plog):
            return
        origin = rows.origin(row)
        self._buffer = self._file._replace(core=origin["core"], core_type=origin["core_type"])
        yield self._buffer
        if overflowed:
            yield from self._text_before(row + 1)
            yield self._file.problem("overflow", _DROPPED, **origin)

    def _no_space(self, row: int, match: re.Match[bytes]) -> Iterator[Event]:
        """Reads the line that says a buffer overflowed. It stands under a thread's head, but above a core's."""
        rows, in_plog = self._rows, self._rows.in_plog.item(row)
        if held := self._overflows.pop(in_plog, None):
            yield from self._text_before(self._prefix_row(row))
            yield held
        if not self._copies["overflow"].is_copy(match[0], in_plog):
            origin = rows.origin(row)
            origin = origin if origin["thread"] else {"source_line": origin["source_line"]}
            self._overflows[in_plog] = self._file.problem("overflow", _DROPPED, **origin)


FORMS = (
    RecordForm(b"DumpTensor", HEADER, Recorder._tensor, starts_row=True),
    RecordForm(b"DumpTensor", VALUES, Recorder._plog_values, proves_kernel=False),
    RecordForm(b"=== DumpTensor [", HEADING, Recorder._console_tensor, starts_row=True),
    RecordForm(b"descId is ", _STAMP, Recorder._timestamp, starts_row=True),
    RecordForm(b"DumpHead: ", _HEAD, Recorder._head),
    RecordForm(b"Remain block space", _NO_SPACE, Recorder._no_space),
)
KEYWORDS = tuple(form.keyword for form in FORMS)
