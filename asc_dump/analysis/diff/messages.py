"""Messages of two runs. How the threads interleaved is no difference; what each one printed is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from asc_dump import wording
from asc_dump.analysis.diff.differences import Comparison, Difference
from asc_dump.analysis.diff.log_lines import diff_lines
from asc_dump.analysis.diff.transcript import Transcript, in_parts, writer_keys
from asc_dump.columns import hashing, keys
from asc_dump.columns.sort import Sorter, by_hash
from asc_dump.columns.table import Table
from asc_dump.reader.messages import indices
from asc_dump.records import Index

_ACTUAL, _EXPECTED = 0, 1


class _Odd(NamedTuple):
    """A message that the same writer did not print at the same turn in the other run."""

    writer: tuple[int, Index | None, Index | None]  # core type, block and thread
    side: int
    turn: int  # how many messages its writer had printed before it
    text: bytes
    surplus: int  # how many more times its side has this text; set only on the earliest of them


def diff_messages(result: Comparison, actual: Transcript, expected: Transcript) -> None:
    """Adds one difference for each writer whose messages differ."""
    if actual.has_log or expected.has_log:
        diff_lines(result, actual, expected)
        return
    odd = Sorter(lambda table: [*writer_keys(table), *by_hash("text")(table)])
    for table in _side_by_side(_with_turns(actual, _ACTUAL), _with_turns(expected, _EXPECTED)):
        # In this order, a turn that both sides have is two rows, the actual one and then the expected one.
        rows = keys.order(_turn_keys(table))
        seconds = np.flatnonzero(~keys.changes([key[rows] for key in _turn_keys(table)]))
        result.messages += len(seconds)
        agreeing = seconds[hashing.equal(table["text"][rows[seconds - 1]], table["text"][rows[seconds]])]
        for part in in_parts([table.take(np.delete(rows, np.concatenate([agreeing - 1, agreeing])))]):
            odd.add(part)
    for (_, block, thread), messages in groupby(_one_by_one(map(_with_surplus, odd)), lambda message: message.writer):
        result.differences.append(_difference(block, thread, messages))


def _difference(block: Index | None, thread: Index | None, messages: Iterable[_Odd]) -> Difference:
    """One writer's difference. It quotes the first message that one side lacks, or else both sides where they part."""
    firsts: dict[int, _Odd] = {}  # by side
    surplus, quoted = [0, 0], None
    for odd in messages:
        firsts[odd.side] = min(firsts.get(odd.side, odd), odd)
        if odd.surplus:
            surplus[odd.side] += odd.surplus
            quoted = min(quoted or odd, odd)
    turn = min(odd.turn for odd in firsts.values())
    if quoted and not all(surplus):
        message = f"a message is {'extra' if surplus[_ACTUAL] else 'missing'}: {wording.quoted(quoted.text)}"
    else:
        got, wanted = (wording.quoted(firsts[side].text) for side in (_ACTUAL, _EXPECTED))
        message = f"message {turn} is {got}, expected {wanted}"
    count = max(*surplus, 1)
    message += f" ({wording.count(count, 'message')} in all)" * (count > 1)
    return Difference(message, count, block=block, thread=thread, first=turn)


def _with_surplus(table: Table) -> Table:
    """Adds the column of `_Odd.surplus`. A writer's rows with one text must not be split between tables."""
    _, groups = keys.distinct_keys([*writer_keys(table), hashing.leaders(table["text"])])
    signs = np.where(table["side"] == _ACTUAL, 1, -1)
    balances = np.bincount(groups, signs).astype(np.int64)
    rows = keys.order([groups, table["side"], table["turn"]])
    earliest = rows[keys.changes([groups[rows], table["side"][rows]])]
    surplus = np.zeros(len(table), np.int64)
    surplus[earliest] = np.maximum(balances[groups[earliest]] * signs[earliest], 0)
    return table.select(*table, surplus=surplus)


def _one_by_one(tables: Iterable[Table]) -> Iterator[_Odd]:
    for part in in_parts(tables):
        writers = zip(part["core_type"].tolist(), indices(part["block"]), indices(part["thread"]))
        yield from map(_Odd, writers, *(part[name].tolist() for name in _Odd._fields[1:]))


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
