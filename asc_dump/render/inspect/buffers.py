"""The state of each ring or buffer, and the formats that fill them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from rich.text import Text

from asc_dump import wording
from asc_dump.analysis.inspect.survey import BufferFacts, Survey
from asc_dump.reader.inputs.paths import run_of
from asc_dump.render import jsonl
from asc_dump.render.escape import one_line
from asc_dump.render.inspect.ring_map import legend, ring_map
from asc_dump.render.inspect.typesetting import INDENT, table

_MANY = 4  # from this many alike cores on, they share an entry; likewise logs
_CONTAINERS = {
    "image": "memory image",
    "stream": "stream file",
    "legacy": "legacy workspace",
    "log": "console log",
    "exception": "exception dump",
}


def buffer_lines(survey: Survey, width: int) -> Iterator[Text]:
    logs = [facts for facts in survey.buffers if facts.buffer.container == "log"]
    log_count = len({facts.buffer.source for facts in logs})
    buffers, mapped = survey.buffers, False
    if log_count >= _MANY:
        buffers = [facts for facts in buffers if facts.buffer.container != "log"]
        yield Text.assemble((f"{log_count:,} logs", "bold"), f": {_kinds(logs) or 'no records'}")
    for run, members in groupby(buffers, lambda facts: run_of(facts.buffer)):
        cores = list(members)
        name = cores[0].buffer.source if len({facts.buffer.source for facts in cores}) == 1 else run or "."
        container = cores[0].buffer.container
        title = Text.assemble((one_line(name), "bold"), f"  {_CONTAINERS[container]}")
        if container in ("log", "exception") and all(facts.buffer.core is None for facts in cores):
            yield title.append(f": {_kinds(cores) or 'no records'}")
            continue
        yield title
        for group in _alike(cores):
            bars = ring_map(group[0], width - len(INDENT)) if len(group) == 1 and group[0].state != "idle" else []
            mapped |= bool(bars)
            yield from (Text.assemble(INDENT, line) for line in [*_facts_lines(group), *bars])
    if mapped:
        yield Text.assemble(INDENT, legend())


def formats_table(survey: Survey, width: int) -> list[Text]:
    total = sum(facts.size for facts in survey.buffers)
    rows = [[f"{count:,}", f"{size:,}", f"{size / total:.0%}", form] for form, count, size in survey.formats.busiest()]
    return table(["count", "bytes", "share", "format"], rows, width, numbers=range(3))


def _kinds(group: list[BufferFacts]) -> str:
    return wording.kinds(sum((member.kinds for member in group), Counter()))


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
    kinds = _kinds(group) or facts.state.replace("used", "no records")
    if len(group) > 1:
        cores = wording.named_numbers("core", (member.buffer.core or 0 for member in group))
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
