"""How far each block got, and how long its steps took."""

from __future__ import annotations

from rich.text import Text

from asc_dump import wording
from asc_dump.analysis.inspect.durations import Duration
from asc_dump.analysis.inspect.last_seen import Sighting, grouped
from asc_dump.printf.asserts import CORE_PREFIX
from asc_dump.records import as_text
from asc_dump.render.inspect.typesetting import INDENT, table
from asc_dump.wire.codes import STAMP_NAMES

_MOST_GROUPS = 8
_MOST_DURATIONS = 24
_MOST_RANGES = 4


def last_seen_table(sightings: list[Sighting], width: int) -> list[Text]:
    """The table of last messages. Blocks that ended alike share a row, and those that are behind come first."""
    groups = [
        group
        for behind in (True, False)
        for group in sorted(grouped(seen for seen in sightings if seen.behind == behind), key=len, reverse=True)
    ]
    rows = [_last_seen_row(group) for group in groups[:_MOST_GROUPS]]
    lines = table(["blocks", "records", "last message"], rows, width, numbers=range(1, 2))
    for line, group in zip(lines[1:], groups):
        line.stylize("yellow" if group[0].behind else "")
    return lines + _more(sum(map(len, groups[_MOST_GROUPS:])), "more block")


def _last_seen_row(group: list[Sighting]) -> list[str]:
    first, counts = group[0], [sighting.records for sighting in group]
    blocks = wording.ranges((sighting.block for sighting in group), _MOST_RANGES)
    records = f"{min(counts):,}" + f"-{max(counts):,}" * (min(counts) < max(counts))
    text = as_text(CORE_PREFIX.sub(b"", first.text.encode())).strip()
    return [f"{first.core_type or ''} {blocks}".strip() + " (behind)" * first.behind, records, text]


def durations_table(durations: list[Duration], width: int) -> list[Text]:
    rows = [
        [
            f"{duration.core_type or ''} {_stamp(duration.start)} > {_stamp(duration.end)}".strip(),
            *(f"{figure:,}" for figure in (duration.cycles.total(), duration.least, duration.median, duration.most)),
            f"block {wording.index(duration.slowest)}" if duration.slowest and len(duration.blocks) > 1 else "",
        ]
        for duration in durations[:_MOST_DURATIONS]
    ]
    titles = ["stamps", "count", "least", "median", "most", "most in" * any(row[-1] for row in rows)]
    return table(titles, rows, width, numbers=range(1, 5)) + _more(len(durations[_MOST_DURATIONS:]), "more pair")


def _stamp(desc: int) -> str:
    return STAMP_NAMES.get(desc, str(desc)).removeprefix("TIME_STAMP_")


def _more(count: int, noun: str) -> list[Text]:
    return [Text(f"{INDENT}and {wording.count(count, noun)}; --format json lists them all", "dim")] * bool(count)
