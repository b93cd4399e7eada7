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
from asc_dump.columns.cells import Ints
from asc_dump.columns.sort import Sorter, by_hash
from asc_dump.columns.table import Table
from asc_dump.reader.messages import indices
from asc_dump.records import Index

_ACTUAL, _EXPECTED = 0, 1
_WITNESS = -1  # a row that only tells how early its writer printed a text
_SIDE_BIT = 48  # above any message's number


class _Odd(NamedTuple):
    """A message that the other side's writer did not print at the same turn."""

    writer: tuple[int, Index | None, Index | None]  # core type, block and thread
    side: int
    turn: int
    text: bytes
    surplus: int  # how many more of this text its side has; only the earliest of them says
    opening: int  # writers are reported in the order that they began to print; `_WITNESS` if the message is not odd


def diff_messages(result: Comparison, actual: Transcript, expected: Transcript) -> None:
    if actual.has_log or expected.has_log:
        diff_lines(result, actual, expected)
        return
    odd = Sorter(lambda table: [*writer_keys(table), *by_hash("text")(table)])
    opening, fingerprints = 0, []
    for table in _side_by_side(_with_turns(actual, _ACTUAL), _with_turns(expected, _EXPECTED)):
        rows = keys.order(_turn_keys(table))
        openings = _openings(table, rows, opening)
        table, opening = table.select(*table, opening=openings), int(openings[rows[-1]])
        seconds = np.flatnonzero(~keys.changes([key[rows] for key in _turn_keys(table)]))
        result.messages += len(seconds)
        agreeing = seconds[hashing.equal(table["text"][rows[seconds - 1]], table["text"][rows[seconds]])]
        for part in in_parts([table.take(np.delete(rows, np.concatenate([agreeing - 1, agreeing])))]):
            odd.add(part)
            fingerprints.append(_fingerprints(part)[part["turn"] > 0])
    if any(map(len, fingerprints)):
        _add_witnesses(odd, np.concatenate(fingerprints), actual, expected)
    for (_, block, thread), messages in groupby(_one_by_one(map(_with_surplus, odd)), lambda message: message.writer):
        if found := _difference(block, thread, messages):
            result.differences.append(*found)


def _fingerprints(table: Table) -> hashing.Words:
    """A hash of each row's writer and text."""
    columns = [*writer_keys(table), table.hash("text").view(np.int64)]
    return hashing.hash_words(np.column_stack(columns).view(np.uint64))


def _add_witnesses(odd: Sorter, fingerprints: hashing.Words, *sides: Transcript) -> None:
    """Of several missing texts the earliest is quoted, and a text may first have come before the sides parted."""
    fingerprints.sort()
    for side, transcript in enumerate(sides):
        for table in in_parts(_with_turns(transcript, side)):
            own = _fingerprints(table)
            is_known = fingerprints.take(fingerprints.searchsorted(own), mode="clip") == own
            odd.add(table.select(*table, opening=np.full(len(table), _WITNESS)).filter(is_known))


def _openings(table: Table, rows: Ints, carried: int) -> Ints:
    """`_Odd.opening` for each row. `rows` are by turn, and the first writer may go on from the table before."""
    is_first = keys.changes([key[rows] for key in writer_keys(table)])
    firsts = table.take(rows[is_first])
    own = np.where(firsts["turn"] > 0, carried, firsts["side"].astype(np.intp) << _SIDE_BIT | firsts["number"])
    openings = np.empty(len(rows), np.intp)
    openings[rows] = own.take(is_first.cumsum() - 1)
    return openings


def _difference(block: Index | None, thread: Index | None, messages: Iterable[_Odd]) -> tuple[Difference, int] | None:
    """Where the two sides of one writer part, or which of its messages one side lacks. With its `opening`."""
    firsts: dict[int, _Odd] = {}  # by side
    surplus, quoted = [0, 0], None
    for odd in messages:
        if odd.opening != _WITNESS:
            firsts[odd.side] = min(firsts.get(odd.side, odd), odd)
        if odd.surplus:
            surplus[odd.side] += odd.surplus
            quoted = min(quoted or odd, odd)
    if not firsts:
        return None
    turn, opening = min((odd.turn, odd.opening) for odd in firsts.values())
    if quoted and not all(surplus):
        message = f"a message is {'extra' if surplus[_ACTUAL] else 'missing'}: {wording.quoted(quoted.text)}"
    else:
        got, wanted = (wording.quoted(firsts[side].text) for side in (_ACTUAL, _EXPECTED))
        message = f"message {turn} is {got}, expected {wanted}"
    count = max(*surplus, 1)
    message += f" ({wording.count(count, 'message')} in all)" * (count > 1)
    return Difference(message, count, None, block, None, thread, turn), opening


def _with_surplus(table: Table) -> Table:
    """The table must have all of a writer's rows with one text, if it has any."""
    _, groups = keys.distinct_keys([*writer_keys(table), hashing.leaders(table["text"])])
    signs = np.where(table["side"] == _ACTUAL, 1, -1)
    balances = np.bincount(groups, signs * (table["opening"] != _WITNESS)).astype(np.int64)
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
        yield table.select(
            "number", "text", "core_type", "block", "thread", turn=turns, side=np.full(len(table), side, np.int8)
        )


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
