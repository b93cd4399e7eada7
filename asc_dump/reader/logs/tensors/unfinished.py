"""The tensors whose values are still to come: one on the console, and one in the plog for each process."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from asc_dump.reader.buffer import Buffer
from asc_dump.reader.decoding.tensors import shortfall
from asc_dump.reader.logs import plog
from asc_dump.reader.logs.copies import Copies
from asc_dump.reader.logs.rows import Rows
from asc_dump.reader.logs.scanning.text import NO_BREAK_SPACE
from asc_dump.reader.logs.tensors.in_plog import PlogTensor
from asc_dump.reader.logs.tensors.listings import Listings
from asc_dump.reader.logs.tensors.on_console import ConsoleTensor
from asc_dump.reader.logs.tensors.pto import HEADING, PtoTensor
from asc_dump.records import Printf, Record, Tensor

_FEW_LINES = 4  # fewer are quicker one by one
_MOST_STRANGERS = 64  # after so many lines of other programs, the rest of a PTO tensor is taken for lost


class TakenRows(NamedTuple):
    """`taken` rows from `row` on went into a tensor, and these records came of it."""

    row: int
    taken: int
    finished: list[Record]


class OpenTensors:
    def __init__(self, file: Buffer, copies: Mapping[str, Copies]) -> None:
        self._file = file
        self._copies = copies
        self._on_console: ConsoleTensor | PtoTensor | None = None
        self._in_plog: dict[plog.Process, PlogTensor] = {}
        self._going_on: list[plog.Process] = []  # whose message the last row was part of, if any
        self._listings: Listings | None = None
        self._strangers = 0  # lines in a row that the open PTO tensor has not taken

    @property
    def is_open_on_console(self) -> bool:
        return self._on_console is not None

    def open_on_console(self, rows: Rows, row: int, header: re.Match[bytes]) -> None:
        data, start = rows.text.data, rows.edges.item(row)
        origin = {"source": self._file.source, **rows.origin(row)}
        lead = rows.data(rows.first_in_line(row), row)
        kind = PtoTensor if header.re is HEADING else ConsoleTensor
        self._on_console, self._going_on = kind(header, origin, data[start : header.end()], lead), []
        self._strangers = 0

    def close_on_console(self) -> list[Record]:
        tensor, self._on_console = self._on_console, None
        return self._records(tensor, in_plog=False) if tensor else []

    def open_in_plog(self, rows: Rows, start: int, row: int, header: re.Match[bytes]) -> list[Record]:
        """Opens a tensor at its header in a plog. `start` is the row of that line's prefix."""
        process = plog.process_of(rows.text.data, rows.edges.item(start), header.start())
        finished, self._going_on = self._close_in_plog(process), []
        origin = {"source": self._file.source, **rows.origin(row)}
        self._in_plog[process] = PlogTensor(header, origin, rows.data(start, row + 1))
        return finished

    def add_in_plog(self, rows: Rows, row: int, opening: re.Match[bytes]) -> list[Record] | None:
        """Adds a plog's message to its open tensor.

        Returns the records that this completes, or None if no tensor takes it.
        """
        start = rows.edges.item(row)
        process = plog.process_of(rows.text.data, start, opening.start())
        return self._take_in_plog(process, rows.data(row, row + 1), opening.end() - start)

    def offer(self, rows: Rows, first: int, stop: int) -> Iterator[TakenRows]:
        """Let the open tensors take what is theirs of these rows."""
        row = first
        while row < stop and self._going_on:
            process = self._going_on.pop()
            if rows.in_plog[row] or (finished := self._take_in_plog(process, rows.data(row, row + 1))) is None:
                break
            yield TakenRows(row, 1, finished)
            row += 1
        if isinstance(self._on_console, PtoTensor):
            yield from self._offer_to_pto(self._on_console, rows, row, stop)
        elif row < stop and self._on_console:
            if not self._listings or self._listings.rows is not rows:
                self._listings = Listings(rows)
            yield from self._offer_to_console(self._listings, row, stop)

    def finish(self, last_line: int) -> Iterator[Record]:
        was_cut = self._on_console is not None and not self._on_console.closed
        yield from self.close_on_console()
        for process in list(self._in_plog):
            records = self._close_in_plog(process)
            was_cut |= isinstance(records[0], Tensor)
            yield from records
        if was_cut:
            yield self._file.problem("truncated", "the log ends inside a tensor", source_line=last_line)

    def _offer_to_pto(self, tensor: PtoTensor, rows: Rows, first: int, stop: int) -> Iterator[TakenRows]:
        for row in (row for row in range(first, stop) if not rows.in_plog[row]):
            if tensor.closed or rows.is_kernels[row] or self._strangers > _MOST_STRANGERS:
                yield TakenRows(rows.first_in_line(row), 0, self.close_on_console())
                return
            line = rows.data(row, row + 1).replace(NO_BREAK_SPACE, b" ")
            if not (tensor.take(line, last=not line.endswith(b"\n")) or line.isspace()):
                self._strangers += 1
                continue
            self._strangers = 0
            yield TakenRows(row, 1, self.close_on_console() if tensor.closed else [])
            if tensor.closed:
                return

    def _offer_to_console(self, listings: Listings, row: int, stop: int) -> Iterator[TakenRows]:
        rows, one_by_one_until = listings.rows, 0
        while isinstance(tensor := self._on_console, ConsoleTensor) and (row := listings.next_candidate(row)) < stop:
            if rows.is_kernels[row]:  # another program's line can fall between values, but the kernel's own ends them
                yield TakenRows(rows.first_in_line(row), 0, self.close_on_console())
                return
            end = min(listings.listing_end(row), stop)
            if end - row >= _FEW_LINES and row >= one_by_one_until:
                if tensor.take_all(rows.data(row, end), partial(listings.values, row, end)):
                    yield TakenRows(row, end - row, self.close_on_console() if tensor.closed else [])
                    row = end
                    continue
                one_by_one_until = end
            line = rows.data(row, row + 1).replace(NO_BREAK_SPACE, b" ")
            is_last = not line.endswith(b"\n")
            if (not is_last or row == len(rows) - 1) and (tensor.take(line, last=is_last) or line.isspace()):
                yield TakenRows(row, 1, self.close_on_console() if tensor.closed else [])
            row += 1

    def _take_in_plog(self, process: plog.Process, line: bytes, start: int = 0) -> list[Record] | None:
        tensor = self._in_plog.get(process)
        if not tensor or not tensor.take(line, start):
            return None
        self._going_on = [process] if tensor.is_nested and not tensor.closed else []
        return self._close_in_plog(process) if tensor.closed else []

    def _close_in_plog(self, process: plog.Process) -> list[Record]:
        tensor = self._in_plog.pop(process, None)
        return self._records(tensor.finish(), in_plog=True) if tensor else []

    def _records(self, collected: ConsoleTensor | PtoTensor, *, in_plog: bool) -> list[Record]:
        """The records of a finished tensor. If the console and the plog both show it, the second copy stays text."""
        tensor = collected.record()
        if not self._copies[Tensor.kind].is_copy(collected.identity(), in_plog):
            return [tensor, *shortfall(tensor)]
        text = b"".join(collected.text)
        return [Printf(source=tensor.source, source_line=tensor.source_line, data=text, maybe_foreign=True)]
