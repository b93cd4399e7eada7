"""Messages of two runs. How the threads interleaved is no difference; what each one printed is."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from asc_dump import wording
from asc_dump.analysis.diff.differences import Comparison, Difference
from asc_dump.analysis.diff.log_lines import diff_lines
from asc_dump.analysis.diff.transcript import Transcript, writer_keys
from asc_dump.columns import hashing, keys
from asc_dump.columns.table import Table
from asc_dump.reader.messages import NO_INDEX, indices
from asc_dump.records import Index

_ACTUAL, _EXPECTED = 0, 1
_SURPLUS = (1, -1)  # what a message of each side adds to the balance


class _Writer(NamedTuple):
    core_type: int
    block: Index | None
    thread: Index | None


class _Parting:
    """Where the two sides of one writer first differ, and which messages one side has more of."""

    __slots__ = ("balance", "quoted", "rank", "texts", "turn")

    def __init__(self, turn: int) -> None:
        self.turn = turn
        self.rank: tuple[int, int] | None = None  # the side and number of its first message
        self.texts = [b"", b""]  # of each side, at that turn
        self.balance: dict[bytes, int] = {}  # zeros are dropped, so one lost message does not keep all that follow
        self.quoted: bytes | None = None  # the earliest message that one side has more of

    def add(self, side: int, turn: int, text: bytes) -> None:
        if turn == self.turn:
            self.texts[side] = text
        if surplus := self.balance.pop(text, 0) + _SURPLUS[side]:
            self.balance[text] = surplus

    def count(self, side: int) -> int:
        return sum(max(0, surplus * _SURPLUS[side]) for surplus in self.balance.values())

    def difference(self, writer: _Writer) -> Difference:
        extra, missing = self.count(_ACTUAL), self.count(_EXPECTED)
        if bool(extra) != bool(missing):
            message = f"a message is {'extra' if extra else 'missing'}: {wording.quoted(self.quoted or b'')}"
        else:
            got, wanted = map(wording.quoted, self.texts)
            message = f"message {self.turn} is {got}, expected {wanted}"
        count = max(extra, missing, 1)
        message += f" ({wording.count(count, 'message')} in all)" * (count > 1)
        return Difference(message, count, None, writer.block, None, writer.thread, self.turn)


def diff_messages(result: Comparison, actual: Transcript, expected: Transcript) -> None:
    if actual.has_log or expected.has_log:
        diff_lines(result, actual, expected)
        return
    partings: dict[_Writer, _Parting] = {}
    for table in _side_by_side(_with_turns(actual, _ACTUAL), _with_turns(expected, _EXPECTED)):
        rows = keys.order(_turn_keys(table))
        seconds = np.flatnonzero(~keys.changes([key[rows] for key in _turn_keys(table)]))
        result.messages += len(seconds)
        agreeing = seconds[hashing.equal(table["text"][rows[seconds - 1]], table["text"][rows[seconds]])]
        odd = table.take(np.delete(rows, np.concatenate([agreeing - 1, agreeing])))
        columns = (odd[name].tolist() for name in ("side", "turn", "text"))
        for writer, side, turn, text in zip(_writers(odd), *columns):
            if writer not in partings:
                partings[writer] = _Parting(turn)
            partings[writer].add(side, turn, text)
    for side, transcript in enumerate((actual, expected)):
        _look_back(partings, side, transcript)
    in_order = sorted(partings, key=lambda writer: partings[writer].rank or ())
    result.differences += (partings.pop(writer).difference(writer) for writer in in_order)


def _writers(table: Table) -> Iterator[_Writer]:
    return map(_Writer, table["core_type"].tolist(), indices(table["block"]), indices(table["thread"]))


def _turn_keys(table: Table) -> keys.Keys:
    return [*writer_keys(table), table["turn"]]


def _with_turns(transcript: Transcript, side: int) -> Iterator[Table]:
    """Adds each row's `turn` among its writer's messages."""
    writer, turn = None, 0
    for table in transcript.by_writer():
        is_first = keys.changes(writer_keys(table))
        starts = np.flatnonzero(is_first)
        if writer == [key[0] for key in writer_keys(table)]:  # it goes on from the last table
            starts[0] = -turn
        turns = np.arange(len(table)) - starts.take(is_first.cumsum() - 1)
        writer, turn = [key[-1] for key in writer_keys(table)], turns[-1] + 1
        yield table.select("text", "core_type", "block", "thread", turn=turns, side=np.full(len(table), side, np.int8))


def _side_by_side(*sides: Iterator[Table]) -> Iterator[Table]:
    """Rows of both sides, cut so that one writer's turn is in one table. Actual rows come first."""
    tables = [next(side, None) for side in sides]
    while left := [table for table in tables if table]:
        *writer, turn = min([int(key[-1]) for key in _turn_keys(table)] for table in left)
        parts = []
        for number, table in enumerate(tables):
            if table:
                count = int(keys.below(_turn_keys(table), [*writer, turn + 1]).sum())
                parts += [table.take(slice(count)).owned()] if count else []
                tables[number] = table.take(slice(count, None)) if count < len(table) else next(sides[number], None)
        yield Table.stacked(parts)


def _look_back(partings: dict[_Writer, _Parting], side: int, transcript: Transcript) -> None:
    """Give each parting its `rank` and `quoted`, which may lie before the turn at which the sides part."""
    if not partings:
        return
    parted = [
        [core_type, *(block or NO_INDEX)[::-1], *(thread or NO_INDEX)[::-1]] for core_type, block, thread in partings
    ]
    wanted = hashing.hash_words(np.array(parted, np.int64).view(np.uint64))
    for table in transcript.by_writer():
        writers = np.column_stack(writer_keys(table)).astype(np.int64).view(np.uint64)
        likely = table.filter(np.isin(hashing.hash_words(writers), wanted))
        for writer, number, text in zip(_writers(likely), likely["number"].tolist(), likely["text"].tolist()):
            if parting := partings.get(writer):
                parting.rank = parting.rank or (side, number)
                if parting.quoted is None and parting.balance.get(text, 0) * _SURPLUS[side] > 0:
                    parting.quoted = text
