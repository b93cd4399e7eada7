"""`--sort thread` and `--fold`: a run's output, held back until its end.

Records are rendered before they are held, so the rows here need only their output and what orders them.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from asc_dump.analysis.folding import NOUNS, Writers, writer_columns, writers_of
from asc_dump.columns import hashing, keys
from asc_dump.columns.cells import Cells, Ints
from asc_dump.columns.copying import end_to_end
from asc_dump.columns.sort import Sorter, by_hash
from asc_dump.columns.table import Table
from asc_dump.printf.asserts import CORE_PREFIX
from asc_dump.reader.messages import NO_INDEX, NONE, Messages, core_type_code
from asc_dump.records import Assert, Index, Message, Problem, Record
from asc_dump.wire.codes import CORE_TYPES

_PRINTF, _ASSERT, _OTHER, _PROBLEM = range(4)  # the `kind` column
_BY_NAME = np.array([*map(sorted(CORE_TYPES).index, CORE_TYPES), NONE])  # a core type's rank; `NONE` indexes the last
_WRITER = np.dtype((np.int64, 4))  # in a `writers` cell: the place in `NOUNS`, then x, y and z


class Repeated(NamedTuple):
    """A message that came several times. `text` and `output` are those of the first."""

    text: bytes
    is_assert: bool
    output: bytes
    times: int
    writers: Writers


class Arrangement:
    """Takes rendered records, and gives them back sorted or folded."""

    def __init__(self, *, by_thread: bool, fold: bool) -> None:
        self._by_thread = by_thread
        self._fold = fold
        self._count = 0
        self._held = self._new_sorter()

    def add_table(self, messages: Messages, outputs: Cells) -> None:
        count, texts = len(messages), messages.texts
        columns: dict[str, Any] = {
            "number": np.arange(self._count, self._count + count),
            "output": outputs,
            "kind": messages.is_assert.astype(np.int8),
        }
        if self._by_thread:
            columns |= {"logical_block": messages.logical_blocks, "core_type": messages.core_types}
        if self._fold:
            columns |= {"text": texts, "identity": _without_prefixes(texts), "times": np.ones(count, np.int8)}
            columns |= {"writers": Cells.repeated(b"", count), **dict(zip(NOUNS, writer_columns(messages)))}
        self._held.add(Table(count, columns | {"thread": messages.threads}))
        self._count += count

    def add_record(self, record: Record, logical_block: Index | None, output: bytes) -> None:
        kind = _ASSERT if isinstance(record, Assert) else _PRINTF if isinstance(record, Message) else _OTHER
        row: dict[str, Any] = {
            "number": self._count,
            "output": output,
            "kind": kind,
            "thread": record.thread or NO_INDEX,
        }
        if self._by_thread:
            row |= {"logical_block": logical_block or NO_INDEX, "core_type": core_type_code(record.core_type)}
            row["kind"] = _PROBLEM if isinstance(record, Problem) else kind
        if self._fold:
            text = record.data if isinstance(record, Message) else b"%d" % self._count  # like no other record's
            row |= {"text": text, "identity": CORE_PREFIX.sub(b"", text), "times": 1, "writers": b""}
            row |= {noun: index or NO_INDEX for noun, index in zip(NOUNS, writers_of(record))}
        self._held.add_row(row)
        self._count += 1

    def drain(self) -> Iterator[bytes | Repeated]:
        held, self._held = self._held, self._new_sorter()
        if not self._fold:
            yield from (table["output"].tobytes() for table in held)
            return
        in_order = Sorter(self._order)
        placing = ("logical_block", "thread", "core_type") if self._by_thread else ()
        for table in held:
            texts = table["text"] if table["text"] is table["output"] else table["text"].where(table["times"] > 1)
            in_order.add(table.select("number", "output", "kind", "times", "writers", *placing, text=texts))
        for table in in_order:
            yield from _with_repeats(table)

    def _new_sorter(self) -> Sorter:
        return Sorter(by_hash("identity"), self._folded) if self._fold else Sorter(self._order)

    def _order(self, table: Table) -> keys.Keys:
        """The sort keys of the output.

        Threads are numbered x first, so z is the most significant. Problems come last.
        """
        if not self._by_thread:
            return [table["number"]]
        is_problem = (table["kind"] == _PROBLEM).view(np.int8)
        indices = (*table["logical_block"].T[::-1], *table["thread"].T[::-1])
        return [is_problem, *indices, _BY_NAME[table["core_type"]], table["number"]]

    def _folded(self, table: Table) -> Table:
        """Of each set of equal messages, the first row, with the count and the writers of them all."""
        leaders = hashing.leaders(table["identity"])
        rows = np.flatnonzero(np.bincount(leaders).take(leaders) > 1)
        if not len(rows):
            return table
        alike = table.take(rows)
        rows = rows[keys.order([leaders[rows], alike["kind"], *self._order(alike)])]
        is_first = keys.changes([leaders[rows], table["kind"][rows]])
        firsts, times = rows[is_first], table["times"].astype(np.intp)
        times[firsts] = np.add.reduceat(times[rows], np.flatnonzero(is_first))
        writers = table["writers"].replaced(firsts, _joint_writers(table.take(rows), is_first.cumsum() - 1))
        kept = np.ones(len(table), bool)
        kept[rows[~is_first]] = False
        return table.select(*table, times=times, writers=writers).filter(kept)


def _without_prefixes(texts: Cells) -> Cells:
    """The texts without `[AIV Block n/8] `, so that one message from several blocks counts as the same."""
    if b" Block " not in texts.tobytes():
        return texts
    return Cells.of([CORE_PREFIX.sub(b"", text) for text in texts.tolist()])


def _joint_writers(table: Table, groups: Ints) -> Cells:
    """For each group of rows, the distinct writers of the rows themselves and of those already folded into them."""
    cells: Cells = table["writers"]
    earlier, earlier_groups = np.frombuffer(cells.tobytes(), _WRITER), groups.repeat(cells.lengths // _WRITER.itemsize)
    found, owners = [], []
    for number, noun in enumerate(NOUNS):
        known, noted = table[noun][:, 0] != NONE, earlier[:, 0] == number
        indices = np.concatenate([table[noun][known], earlier[noted, 1:]])
        whose = np.concatenate([groups[known], earlier_groups[noted]])
        rows = keys.distinct_keys([whose, *indices.T])[0]
        found.append(np.column_stack([np.full(len(rows), number), indices[rows]]))
        owners.append(whose[rows])
    whose = np.concatenate(owners)
    writers = np.concatenate(found).astype(np.int64).take(keys.order([whose]), axis=0)
    return Cells.cut(writers.tobytes(), end_to_end(np.bincount(whose, minlength=groups[-1] + 1) * _WRITER.itemsize))


def _with_repeats(table: Table) -> Iterator[bytes | Repeated]:
    outputs: Cells = table["output"]
    data, edges, done = outputs.tobytes(), end_to_end(outputs.lengths), 0
    for row in np.flatnonzero(table["times"] > 1).tolist():
        start, stop = edges[row : row + 2].tolist()
        writers: Writers = {}
        for number, x, y, z in np.frombuffer(table["writers"].item(row), _WRITER).tolist():
            writers.setdefault(NOUNS[number], set()).add((x, y, z))
        yield data[done:start]
        yield Repeated(
            table["text"].item(row), table["kind"][row] == _ASSERT, data[start:stop], table["times"].item(row), writers
        )
        done = stop
    yield data[done:]
