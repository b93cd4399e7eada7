"""The report of `inspect`, for a person and as JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from asc_dump import wording
from asc_dump.analysis.inspect.diagnosis import diagnose
from asc_dump.analysis.inspect.survey import BufferFacts, Survey
from asc_dump.reader.inputs import run_of
from asc_dump.records import Problem, as_text
from asc_dump.render import jsonl, problems
from asc_dump.render.escape import one_line, unicode
from asc_dump.render.inspect.ring_map import legend, ring_map

_INDENT = 2
_BUSIEST = 5
_MANY = 4  # from this many alike cores on, they share an entry
_CONTAINERS = {
    "image": "memory image",
    "stream": "stream file",
    "legacy": "legacy workspace",
    "log": "console log",
    "exception": "exception dump",
}


def as_json(survey: Survey, found: list[Problem]) -> dict[str, Any]:
    return {
        "blocks": [_buffer_object(facts) for facts in survey.buffers],
        "problems": [jsonl.as_object(problem) for problem in found],
        "formats": [{"format": form, "count": count, "bytes": size} for form, count, size in _busiest(survey)],
        "diagnosis": [diagnosis._asdict() for diagnosis in diagnose(survey.verdict)],
    }


def _buffer_object(facts: BufferFacts) -> dict[str, Any]:
    buffer = facts.buffer
    stored = ("container", "core", "core_type", "thread", "ring_size", "read_offset", "write_offset", "pack_index")
    fields = {"source": unicode(buffer.source)} | {name: getattr(buffer, name) for name in stored}
    derived = {"records": facts.records, "kinds": facts.kinds, "laps": facts.laps, "pending": facts.pending}
    return jsonl.known(fields | derived)


def _busiest(survey: Survey) -> list[tuple[str, int, int]]:
    """The formats that lead by bytes, and those that lead by count."""
    leaders = {form for tally in (survey.format_bytes, survey.format_counts) for form, _ in tally.most_common(_BUSIEST)}
    rows = [(as_text(form), survey.format_counts[form], survey.format_bytes[form]) for form in leaders]
    return sorted(rows, key=lambda row: (-row[2], row[0]))


def report(survey: Survey, width: int) -> Iterator[RenderableType]:
    mapped = False
    for run, members in groupby(survey.buffers, lambda facts: run_of(facts.buffer)):
        blocks = list(members)
        name = blocks[0].buffer.source if len(blocks) == 1 else run or "."
        yield Text.assemble((one_line(name), "bold"), f"  {_CONTAINERS[blocks[0].buffer.container]}")
        for group in _alike(blocks):
            bars = ring_map(group[0], width - _INDENT) if len(group) == 1 and group[0].state != "idle" else []
            mapped |= bool(bars)
            yield from map(_indented, [*_facts_lines(group), *bars])
    if mapped:
        yield _indented(legend())
    if survey.format_counts:
        yield from _section("Busiest formats", _formats_table(survey, width))
    if folds := survey.verdict.problems.values():
        lines = (problems.describe(fold) for fold in folds)
        yield from _section("Problems", *(Text(one_line(line)) for line in lines))
    advice = []
    for diagnosis in diagnose(survey.verdict):
        advice += [Text(one_line(diagnosis.what), "bold"), Text.assemble(("Next: ", "cyan"), diagnosis.next_step)]
    yield from _section("Diagnosis", *advice) if advice else []


def _indented(line: RenderableType) -> RenderableType:
    return Padding(line, (0, 0, 0, _INDENT), expand=False)


def _section(title: str, *lines: RenderableType) -> list[RenderableType]:
    return [Text(), Text(title, "bold underline"), *map(_indented, lines)]


def _alike(blocks: list[BufferFacts]) -> list[list[BufferFacts]]:
    groups: dict[Any, list[BufferFacts]] = {}
    for facts in blocks:
        core_type = None if facts.state == "idle" else facts.buffer.core_type
        groups.setdefault((facts.state, core_type, frozenset(facts.kinds), frozenset(facts.problems)), []).append(facts)
    entries: list[list[BufferFacts]] = []
    for group in groups.values():
        entries += [group] if len(group) >= _MANY or group[0].state == "idle" else [[facts] for facts in group]
    return entries


def _facts_lines(group: list[BufferFacts]) -> list[Text]:
    facts, buffer = group[0], group[0].buffer
    kinds = problems.kinds(sum((member.kinds for member in group), Counter())) or facts.state.replace(
        "used", "no records"
    )
    if len(group) > 1:
        cores = wording.named_ranges("core", [(member.buffer.core or 0, 0, 0) for member in group])
        fills = [_fill(member) for member in group if member.pending]
        fill = f", up to {max(fills):.0%} full" if fills else ""
        trouble = "".join(f", {code}" for code in facts.problems)
        label = cores if facts.state == "idle" else f"{buffer.core_type or ''} {cores}".strip()
        return [Text.assemble((label, "bold"), f": {kinds}{fill}{trouble}")]

    label = "simt" if buffer.core_type == "simt" and not buffer.thread else wording.core(buffer.core_type, buffer.core)
    label += f" thread {buffer.thread[0]}" if buffer.thread else ""
    details = {
        "buffer" if buffer.container == "legacy" else "ring": buffer.ring_size and wording.size(buffer.ring_size),
        "read": buffer.read_offset,
        "write": buffer.write_offset,
        "laps": facts.laps,
        "fill": None if facts.pending is None else f"{_fill(facts):.0%}",
        "packIdx": None if buffer.pack_index is None else f"{buffer.pack_index} ({facts.frames} found)",
    }
    line = ", ".join(f"{name} {value}" for name, value in jsonl.known(details).items())
    return [Text.assemble((label or "no core named", "bold"), f": {kinds}"), *([Text(line)] if line else [])]


def _fill(facts: BufferFacts) -> float:
    return min(1.0, (facts.pending or 0) / (facts.buffer.ring_size or 1))


def _formats_table(survey: Survey, width: int) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    for title in ("count", "bytes", "share"):
        table.add_column(title, justify="right", no_wrap=True)
    table.add_column("format", no_wrap=True, overflow="ellipsis", max_width=max(10, width - 36))
    total = sum(facts.size for facts in survey.buffers)
    for form, count, size in _busiest(survey):
        table.add_row(f"{count:,}", f"{size:,}", f"{size / total:.0%}", Text(one_line(form[:width])))
    return table
