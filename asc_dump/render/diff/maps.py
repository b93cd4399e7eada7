"""The maps of `diff`: one of an array's elements, and one of a desc's tensors by block."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

import numpy as np
from rich.text import Text

from asc_dump import wording
from asc_dump.analysis.diff.coverage import Picture
from asc_dump.analysis.diff.differences import Outcome

Row = tuple[str, str]  # a label and its marks

_GAP: Row = ("~", "")
_ALIKE_ROWS = 6
_STYLES = {"X": "bold red", "x": "bold red", ".": "green", ":": "green", "-": "dim", " ": ""}
_BLOCK_ROWS = 16
_TENSOR_MARKS = {Outcome.FILTERED: " ", Outcome.AGREES: ".", Outcome.DIFFERS: "X", Outcome.MISSING: "-"}


def element_map(picture: Picture, title: str, width: int, uncompared: str) -> Iterator[Text]:
    """The map of an array's elements. `uncompared` is the legend's word for those that were not compared."""
    grid = picture.grid
    is_flat = len(grid.shape) < 2
    labels = [str(row * (grid.columns if is_flat else 1)) for row in range(0, grid.rows, grid.row_step)]
    cells = picture.bad.shape[1]
    joined = -(-cells // max(8, width - len(labels[-1]) - 3))  # cells to a character, on a narrow terminal
    bad, compared, totals = (
        np.add.reduceat(counts, np.arange(0, cells, joined), axis=1)
        for counts in (picture.bad, picture.compared, grid.totals())
    )
    marks = np.select(
        [totals == 0, bad >= totals, bad > 0, compared == totals, compared > 0], [" ", "X", "x", ".", ":"], "-"
    )
    parts = [f"{title} {list(grid.shape)}"]
    if len(grid.shape) > 2:
        parts.append(f"as {wording.count(grid.rows, 'row')} of {grid.columns:,}")
    if grid.row_step * (step := grid.column_step * joined) > 1:
        parts.append(f"{step if is_flat else f'{grid.row_step} x {step}'} elements a character")
    legend = {".": "all agree", "x": "some bad", "X": "all bad", ":": f"some {uncompared}", "-": uncompared}
    yield from _drawn(", ".join(parts) + ":", _folded(zip(labels, map("".join, marks.tolist()))), legend)


def _folded(rows: Iterable[Row]) -> Iterator[Row]:
    """Of many rows that are alike, the first and the last stand for all."""
    for _, run in groupby(rows, lambda row: row[1]):
        alike = list(run)
        yield from [alike[0], _GAP, alike[-1]] if len(alike) > _ALIKE_ROWS else alike


def tensor_map(outcomes: Mapping[int, bytearray], width: int) -> Iterator[Text]:
    """A row for each block, and a character for each occurrence. Neighbouring blocks that are alike share a row."""
    turns = max(map(len, outcomes.values()))
    first = min(len(row) - len(row.lstrip(b"\0")) for row in outcomes.values())
    step = -(-(turns - first) // max(8, width - 2 * len(str(max(outcomes))) - 4))
    marks = {block: _marks(row.ljust(turns, bytes([Outcome.MISSING]))[first:], step) for block, row in outcomes.items()}
    rows = []
    for (_, line), run in groupby(enumerate(sorted(marks)), lambda item: (item[1] - item[0], marks[item[1]])):
        rows.append((wording.ranges((block, 0, 0) for _, block in run), line))
    if len(rows) > _BLOCK_ROWS:
        rows = [row for row in rows if row[1].strip(". ")]
        rows[_BLOCK_ROWS:] = [("...", "")] * (len(rows) > _BLOCK_ROWS)
    title = "Tensors by block and occurrence" + f" from {first}" * bool(first) + f", {step} a character" * (step > 1)
    yield from _drawn(title + ":", rows, {".": "agrees", "x": "some differ", "X": "differs", "-": "not dumped"})


def _marks(outcomes: bytearray, step: int) -> str:
    cells = (set(outcomes[start : start + step]) for start in range(0, len(outcomes), step))
    return "".join(
        "x" if Outcome.DIFFERS in cell and len(cell) > 1 else _TENSOR_MARKS[Outcome(max(cell))] for cell in cells
    )


def _drawn(title: str, rows: Iterable[Row], legend: Mapping[str, str]) -> Iterator[Text]:
    rows = list(rows)
    label_width, used = max(len(label) for label, _ in rows), {mark for _, marks in rows for mark in marks}
    yield Text(f"  {title}", "dim")
    for label, marks in rows:
        runs = (("".join(run), _STYLES[mark]) for mark, run in groupby(marks.rstrip()))
        yield Text.assemble((f"  {label:>{label_width}} ", "cyan"), *runs)
    yield Text("  " + "   ".join(f"{mark} {meaning}" for mark, meaning in legend.items() if mark in used), "dim")
