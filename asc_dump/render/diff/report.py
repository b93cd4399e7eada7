"""The report of `diff`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.text import Text

from asc_dump import wording
from asc_dump.analysis.diff.differences import Comparison, Difference
from asc_dump.render import jsonl
from asc_dump.render.escape import one_line

_LISTED = 20
_MAP_ROWS = 24
_FLAT_ROW = 64
_LEGEND = "  . all agree   x some bad   X all bad"


def as_object(difference: Difference) -> dict[str, Any]:
    names = ("desc", "block", "occurrence", "thread", "count", "first", "message")
    fields = {"kind": "difference"} | {name: getattr(difference, name) for name in names}
    if mismatch := difference.mismatch:
        details = ("coordinates", "actual", "expected", "max_abs_error", "max_rel_error")
        fields |= {name: jsonl.number(getattr(mismatch, name)) for name in details}
    return jsonl.known(fields)


def _subject(difference: Difference) -> str:
    parts = {
        "desc": difference.desc,
        "block": difference.block and wording.index(difference.block),
        "thread": difference.thread and wording.index(difference.thread),
        "occurrence": difference.occurrence,
    }
    return ", ".join(f"{name} {value}" for name, value in jsonl.known(parts).items()) or "messages"


def report(result: Comparison, map_width: int | None) -> Iterator[Text]:
    """With a `map_width`, the earliest difference is drawn as well."""
    differences = result.in_order()
    if differences:
        first = differences[0]
        yield Text.assemble(("First difference: ", "bold red"), (_subject(first), "bold"))
        parts = first.message.split("; ") if first.mismatch else [first.message]
        yield from (Text("  " + one_line(part)) for part in parts)
        if map_width and first.mismatch:
            yield Text()
            yield from mismatch_map(first.mismatch.picture, map_width)
        yield Text()
    if later := differences[1:]:
        yield Text(f"Later differences ({len(later):,}):", "bold")
        for difference in later[:_LISTED]:
            brief = difference.message.partition("; ")[0] if difference.mismatch else difference.message
            yield Text(one_line(f"  {_subject(difference)}: {brief}"))
        if len(later) > _LISTED:
            yield Text(f"  and {len(later) - _LISTED:,} more; --format jsonl lists them all")
        yield Text()
    for desc, blocks in sorted(result.blocks.items()):
        line = Text(f"desc {desc}:")
        for agrees, verb, style in ((True, "agrees", "green"), (False, "differs", "red")):
            if members := [block for block, outcome in blocks.items() if outcome == agrees]:
                line.append(f" {verb} in {wording.named_ranges('block', members)};", style)
        yield line[:-1]
    for dtype, tolerance in result.tolerances.items():
        yield Text(f"Tolerance for {dtype}: {tolerance}", "dim")
    if result.excused:
        yield Text(f"{wording.count(result.excused, 'bad element')} passed under --max-bad", "yellow")


def summary(result: Comparison) -> str:
    compared = f"{wording.count(result.tensors, 'tensor')} ({wording.count(result.elements, 'element')})"
    outcome = wording.count(len(result.differences), "difference") if result.differences else "no difference"
    return f"compared {compared} and {wording.count(result.messages, 'message')}: {outcome}"


def mismatch_map(bad: NDArray[np.bool_], width: int) -> Iterator[Text]:
    """Rows are all axes but the last. Flat data is folded, and each row is then led by its first index."""
    is_flat = bad.ndim < 2
    columns = min(bad.size, _FLAT_ROW) if is_flat else bad.shape[-1]
    present = np.pad(np.ones(bad.size, bool), (0, -bad.size % columns)).reshape(-1, columns)
    grid = np.pad(bad.ravel(), (0, -bad.size % columns)).reshape(-1, columns)
    label_width = len(str(bad.size if is_flat else len(grid)))
    row_step, column_step = -(-len(grid) // _MAP_ROWS), -(-columns // max(8, width - label_width - 4))

    def pooled(cells: NDArray[np.bool_]) -> NDArray[Any]:
        by_rows = np.add.reduceat(cells, np.arange(0, len(grid), row_step), dtype=np.intp)
        return np.add.reduceat(by_rows, np.arange(0, columns, column_step), axis=1)

    scale = f", {row_step} x {column_step} elements a character" if row_step * column_step > 1 else ""
    yield Text(f"  Bad elements over {list(bad.shape)}{scale}:", "dim")
    for number, (counts, totals) in enumerate(zip(pooled(grid).tolist(), pooled(present).tolist())):
        label = number * row_step * (columns if is_flat else 1)
        marks = [
            ("X" if n == total else "x", "bold red") if n else (".", "dim") for n, total in zip(counts, totals) if total
        ]
        yield Text.assemble((f"  {label:>{label_width}} ", "cyan"), *marks)
    yield Text(_LEGEND, "dim")
