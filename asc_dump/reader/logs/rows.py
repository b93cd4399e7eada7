"""A window of a log as a table of messages: where each starts, who wrote it, and whether it is an assert.

A row is usually a line. But a record starts in mid-line after a printf with no newline, or after another program's
prefix, and a wrapped assert takes several lines.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from asc_dump.columns.cells import Cells, Ints, Mask
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.logs import asserts, plog, writers
from asc_dump.reader.logs.copies import Copies
from asc_dump.reader.logs.scanning.keywords import Hits
from asc_dump.reader.logs.scanning.text import Text, rows_at
from asc_dump.reader.logs.writers import BLOCK, CORE, CORE_TYPE, ROLE, START, STOP, THREAD, Role
from asc_dump.reader.messages import FEW, NONE, Messages, core_type_code
from asc_dump.records import Assert, Message, Printf
from asc_dump.wire.codes import CORE_TYPES

KEYWORDS = (*asserts.KEYWORDS, *plog.KEYWORDS, *writers.KEYWORDS)

# Marks that every window has, ahead of its own. The last two are what each stream ended on in the window before.
_NOBODY, _AICPU, _CONSOLE_BEFORE, _PLOG_BEFORE = range(4)


def first_marks() -> Ints:
    marks = np.stack([writers.NOBODY] * 4, axis=1)
    marks[CORE_TYPE, _AICPU] = core_type_code("aicpu")
    return marks


class Rows:
    def __init__(self, text: Text, hits: Hits, first_line: int, marks_before: Ints, forms: Ints) -> None:
        """`forms` are where the tensors and timestamps start."""
        self.text = text
        self._first_line = first_line
        marks = writers.find_marks(text, hits)
        is_prefix = marks[ROLE] == Role.PREFIX
        prefixes, prefix_stops = marks[START][is_prefix], marks[STOP][is_prefix]
        printed = hits[plog.PRINTED] + len(plog.PRINTED)
        printed = printed[printed < len(text.data)]
        printed = printed[plog.is_inside(text, hits, printed)]

        unprefixed = _without(np.append(hits[asserts.MARK], forms), prefix_stops)
        starts = np.sort(np.concatenate([prefixes, printed, unprefixed]), kind="stable")
        self.edges = _edges(text, np.append(starts, plog.starts_after(text, hits, starts)))
        assertions, self._assertion_numbers = self._find_asserts(hits, starts)

        self.in_plog = plog.is_inside(text, hits, self.edges[1:] - 1)
        self.assertions: list[Mapping[str, Any]] = [assertion.fields for assertion in assertions]
        mark_rows = self.at(marks[START])
        self._is_form, self._is_prefixed = self._mask(self.at(forms)), self._mask(mark_rows[is_prefix])
        self.is_kernels = self._is_prefixed | self._is_form | self._mask(self.at(printed))
        self.is_kernels |= self._assertion_numbers != NONE
        self.has_kernel_output = bool(self.is_kernels.any() or (marks[ROLE] == Role.HEAD).any())

        self._marks = np.concatenate([marks_before, marks], axis=1)
        self.marks_after = marks_before.copy()
        self._writers = self._follow_marks(mark_rows)
        self._drop_unlikely_writers(assertions)

    def __len__(self) -> int:
        return len(self.edges) - 1

    def at(self, positions: Ints) -> Ints:
        """The row that holds each position."""
        return rows_at(self.edges, positions)

    def data(self, first: int, stop: int) -> bytes:
        return self.text.data[self.edges.item(first) : self.edges.item(stop)]

    def line_number(self, row: int) -> int:
        return self._first_line + self._line(row)

    def first_in_line(self, row: int) -> int:
        return row if self.edges is self.text.edges else int(self.edges.searchsorted(self.text.edges[self._line(row)]))

    def origin(self, row: int) -> dict[str, Any]:
        """The fields of a record that say where it stands and who wrote it."""
        core_type, block, core, thread = self._marks[CORE_TYPE:, self._writers.item(row)].tolist()
        return {
            "source_line": self.line_number(row),
            "core_type": None if core_type == NONE else CORE_TYPES[core_type],
            "core": None if core == NONE else core,
            "block": None if block == NONE else (block, 0, 0),
            "thread": None if thread == NONE else (thread, 0, 0),
        }

    def assert_lines(self) -> Ints:
        return self.text.lines_at(self.edges[:-1][self._assertion_numbers != NONE])

    def pair_copies(self, copies: Mapping[str, Copies]) -> None:
        """Disowns each message that the console and the plog both show, the second time that it comes."""
        texts, is_assert = Cells.cut(self.text.array, self.edges), self._assertion_numbers != NONE
        is_text = ~(is_assert | self._is_form) & (self.is_kernels | ~self.in_plog)
        for kind, wanted in ((Assert.kind, is_assert), (Printf.kind, is_text)):
            if len(rows := np.flatnonzero(wanted)):
                self.disown(rows[copies[kind].find(texts if wanted.all() else texts[rows], self.in_plog[rows])])

    def disown(self, rows: Ints | int) -> None:
        self._writers[rows], self._assertion_numbers[rows], self.is_kernels[rows] = _NOBODY, NONE, False

    def disown_unmarked(self, lines: Ints) -> None:
        """Notes that these lines are the host's own, and so do not belong to the block that printed last."""
        rows = self.at(self.text.edges[lines + 1] - 1)
        self._writers[rows[~self.is_kernels[rows]]] = _NOBODY

    def messages(self, buffer: Buffer, first: int, stop: int) -> Iterator[Message | Messages]:
        if stop - first < FEW:
            yield from (self._message(buffer, row) for row in range(first, stop))
            return
        edges, marks = self.edges[first : stop + 1], self._writers[first:stop]
        yield Messages(
            buffer,
            stop - first,
            {
                "text": Cells.cut(self.text.array, edges),
                "place": lambda: self._first_line + self.text.lines_at(edges[:-1]),
                "core_type": partial(self._marks[CORE_TYPE].take, marks),
                "core": partial(self._marks[CORE].take, marks),
                "block": lambda: _along_x(self._marks[BLOCK]).take(marks, axis=0),
                "thread": lambda: _along_x(self._marks[THREAD]).take(marks, axis=0),
                "assertion": self._assertion_numbers[first:stop],
                "maybe_foreign": ~self.is_kernels[first:stop],
            },
            self.assertions,
        )

    def _message(self, buffer: Buffer, row: int) -> Message:
        data, number = self.data(row, row + 1), self._assertion_numbers.item(row)
        if number != NONE:
            return Assert(source=buffer.source, data=data, **self.origin(row), **self.assertions[number])
        return Printf(source=buffer.source, data=data, maybe_foreign=not self.is_kernels[row], **self.origin(row))

    def _line(self, row: int) -> int:
        return row if self.edges is self.text.edges else int(self.text.edges.searchsorted(self.edges[row], "right")) - 1

    def _mask(self, rows: Ints) -> Mask:
        mask = np.zeros(len(self), bool)
        mask[rows] = True
        return mask

    def _find_asserts(self, hits: Hits, record_starts: Ints) -> tuple[list[asserts.Assertion], Ints]:
        """The distinct asserts, and which of them each row is. The lines of a wrapped one become a single row."""
        numbers = np.full(len(self), NONE, np.intp)
        if not any(keyword in hits for keyword in asserts.KEYWORDS):
            return [], numbers
        record_starts = np.sort(np.append(record_starts, hits[plog.CLOCK]), kind="stable")
        found = asserts.find(self.text, hits, self.edges, record_starts)
        numbers[found.rows] = found.numbers
        if found.wrapped:
            inner = np.concatenate([np.arange(row + 1, self.edges.searchsorted(end)) for row, end in found.wrapped])
            self.edges, numbers = np.delete(self.edges, inner), np.delete(numbers, inner)
        return found.assertions, numbers

    def _follow_marks(self, mark_rows: Ints) -> Ints:
        """The mark that names each row's writer: the last one above it in its own stream, console or plog."""
        latest = []
        for in_plog, before in ((False, _CONSOLE_BEFORE), (True, _PLOG_BEFORE)):
            own = np.flatnonzero(self.in_plog[mark_rows] == in_plog)
            numbers = np.append(before, own + self.marks_after.shape[1])
            self.marks_after[:, before] = self._marks[:, numbers[-1]]
            latest.append(numbers.repeat(np.diff(mark_rows[own], prepend=0, append=len(self))))
        return np.where(self.in_plog, latest[1], latest[0])

    def _drop_unlikely_writers(self, assertions: list[asserts.Assertion]) -> None:
        """Takes the writer away from unprefixed rows that hardly go on from the last prefix.

        Whole lines of text keep it, since a vector function prints with no prefix.
        """
        unlikely = self._is_form.copy()
        if self.edges is not self.text.edges:
            unlikely[:-1] |= self.text.array[self.edges[1:-1] - 1] != ord("\n")
        numbers = self._assertion_numbers  # NONE takes the last of a list
        unlikely |= np.array([not assertion.in_vector_function for assertion in assertions] + [False]).take(numbers)
        unlikely &= ~self._is_prefixed & (self._marks[ROLE] == Role.PREFIX).take(self._writers)
        self._writers[unlikely | (self.in_plog & ~self.is_kernels)] = _NOBODY
        if any(on_aicpu := [assertion.on_aicpu for assertion in assertions]):
            self._writers[np.array([*on_aicpu, False]).take(numbers)] = _AICPU


def _without(positions: Ints, unwanted: Ints) -> Ints:
    """The positions that are not among `unwanted`, which must be sorted."""
    kept: Ints = positions[np.append(unwanted, NONE)[unwanted.searchsorted(positions)] != positions]
    return kept


def _edges(text: Text, starts: Ints) -> Ints:
    """Where each row starts: at each line, and at each record that starts in mid-line."""
    in_mid_line = starts[(starts > 0) & (text.array[starts - 1] != ord("\n"))]
    if not len(in_mid_line):
        return text.edges
    edges = np.sort(np.append(text.edges, in_mid_line), kind="stable")
    return edges[np.diff(edges, prepend=NONE) > 0]


def _along_x(numbers: Ints) -> Ints:
    rows = np.zeros((len(numbers), 3), np.intp)
    rows[:, 0] = numbers
    rows[numbers == NONE] = NONE
    return rows
