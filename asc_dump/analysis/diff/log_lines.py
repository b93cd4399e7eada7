"""Messages of two runs, of which one or both are logs.

A log names no thread and holds other programs' lines, so each side's kernel lines are sought among all of the other's.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from itertools import chain

import numpy as np

from asc_dump import wording
from asc_dump.analysis.diff.differences import Comparison, Difference
from asc_dump.analysis.diff.transcript import Transcript, in_parts
from asc_dump.columns import hashing, keys
from asc_dump.columns.cells import Cells, Ints
from asc_dump.columns.sort import Sorter, by_hash
from asc_dump.columns.table import Table
from asc_dump.reader.logs.scanning.lines import clean
from asc_dump.reader.messages import NONE

_NUMBER = re.compile(rb"-?(?:\b(?:0x)?[0-9a-f]+\b|\d+)(?:\.\d+)?(?:e[-+]\d+)?|-?\b(?:nan|inf)\b")
_FOREIGN = re.compile(rb"DumpHead: |^CANN Version: |\b(?:DEBUG|INFO|WARN|WARNING|ERROR|EVENT)\b")

# Each distinct line is counted in four tallies.
_TALLIES = _OUR_KERNEL, _THEIR_KERNEL, _ALL_OURS, _ALL_THEIRS = range(4)
_WORDS_FOR_SURPLUS = ("extra", "missing", "extra", "missing")


class _Lines:
    """Cuts text into lines as it comes, cleaned as a log's are."""

    def __init__(self) -> None:
        self._unended: list[bytes] = []

    def of(self, text: bytes, *, last: bool = False) -> Counter[bytes]:
        end = len(text) if last else text.rfind(b"\n") + 1
        if not end and not last:
            self._unended.append(text)
            return Counter()
        text, self._unended = b"".join([*self._unended, text[:end]]), [text[end:]]
        # A message without a newline runs on into another writer's, so lines are also cut at each core's prefix.
        text = text.replace(b"[AIV Block ", b"\n[AIV Block ").replace(b"[AIC Block ", b"\n[AIC Block ")
        return Counter(filter(None, map(bytes.strip, clean(text).data.splitlines())))


def diff_lines(result: Comparison, actual: Transcript, expected: Transcript) -> None:
    lines = Sorter(by_hash("line"))
    patterns = _tally(actual, lines, _OUR_KERNEL, _ALL_OURS) | _tally(expected, lines, _THEIR_KERNEL, _ALL_THEIRS)
    both_logs = actual.has_log and expected.has_log
    unmatched = Sorter(lambda table: [table["tally"], table["place"]])
    matched, common = np.zeros(2, np.intp), 0
    for table in lines:
        owners, counts = hashing.leaders(table["line"]), np.zeros((len(_TALLIES), len(table)), np.intp)
        np.add.at(counts, (table["tally"], owners), table["times"].astype(np.intp))
        kernels, alls = counts[:2], counts[2:]
        surplus = np.zeros_like(counts)
        surplus[:2] = np.maximum(kernels - alls[::-1], 0)
        matched += (kernels - surplus[:2]).sum(axis=1)
        if both_logs:  # the lines that no block is known to have printed are compared too
            others = np.maximum(alls - kernels, 0)
            surplus[2:] = np.maximum(others - others[::-1], 0)
            common += _count_alike(table["line"], others.min(axis=0), patterns)
        unmatched.add(_first_occurrences(table, owners, surplus))
    result.messages = max(result.messages, int(matched.max())) + common
    rows = (zip(*(part[name].tolist() for name in ("tally", "line", "times"))) for part in in_parts(unmatched))
    for tally, line, times in chain.from_iterable(rows):
        if tally in (_OUR_KERNEL, _THEIR_KERNEL) or _pattern(line) in patterns:
            result.differences.append(
                Difference(f"a line is {_WORDS_FOR_SURPLUS[tally]}: {wording.quoted(line)}", times)
            )
        else:
            result.doubtful_lines += 1
            result.first_doubtful_line = result.first_doubtful_line or line


def _tally(side: Transcript, lines: Sorter, kernel_tally: int, whole_tally: int) -> set[bytes]:
    """Add a side's lines. Returns the patterns of those that every core printed."""
    cutters, cores, place = {kernel_tally: _Lines(), whole_tally: _Lines()}, _CoreLines(), 0

    def add(tally: int, text: bytes, *, last: bool = False) -> None:
        nonlocal place
        counts = cutters[tally].of(text, last=last)
        size, place = len(counts), place + len(counts)
        columns = {"tally": np.full(size, tally), "place": np.arange(place - size, place)}
        lines.add(Table(size, {"line": Cells.of(list(counts)), "times": np.fromiter(counts.values(), int), **columns}))

    for part in in_parts(side.as_written()):
        add(whole_tally, part["text"].tobytes())
        add(kernel_tally, part["text"].where(~part["maybe_foreign"]).tobytes())
        cores.add(part.filter(part["maybe_foreign"] & (part["core"] != NONE)))
    for tally in cutters:
        add(tally, b"", last=True)
    return cores.printed_by_all()


class _CoreLines:
    """Finds the kernel's lines in a CANN 8 log, which has no core prefix: they are those that every core printed."""

    def __init__(self) -> None:
        self._cutters: dict[tuple[int, int], _Lines] = defaultdict(_Lines)
        self._patterns: dict[tuple[int, int], set[bytes]] = defaultdict(set)

    def add(self, table: Table) -> None:
        table = table.take(keys.order([table["core_type"], table["core"]]))
        for rows in keys.stretches([table["core_type"], table["core"]]):
            core = table["core_type"].item(rows.start), table["core"].item(rows.start)
            self._note(core, self._cutters[core].of(table["text"][rows].tobytes()))

    def printed_by_all(self) -> set[bytes]:
        by_type: dict[int, list[set[bytes]]] = defaultdict(list)
        for core, cutter in self._cutters.items():
            self._note(core, cutter.of(b"", last=True))
            by_type[core[0]].append(self._patterns[core])
        return {pattern for cores in by_type.values() if len(cores) > 1 for pattern in set.intersection(*cores)}

    def _note(self, core: tuple[int, int], lines: Counter[bytes]) -> None:
        self._patterns[core].update(_pattern(line) for line in lines if not _FOREIGN.search(line))


def _pattern(line: bytes) -> bytes:
    return _NUMBER.sub(b"#", line)


def _count_alike(lines: Cells, counts: Ints, patterns: set[bytes]) -> int:
    if not patterns:
        return 0
    rows = np.flatnonzero(counts)
    return sum(count for line, count in zip(lines[rows].tolist(), counts[rows].tolist()) if _pattern(line) in patterns)


def _first_occurrences(table: Table, owners: Ints, surplus: Ints) -> Table:
    times = surplus[table["tally"], owners]
    rows = np.flatnonzero(times)
    rows = rows[keys.order([table["place"][rows]])]
    rows = rows[keys.distinct_keys([table["tally"][rows], owners[rows]])[0]]
    return table.take(rows).select("tally", "place", "line", times=times[rows])
