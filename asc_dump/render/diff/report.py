"""The report of `diff`, as text and as JSON."""

from __future__ import annotations

import dataclasses
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from rich.text import Text

from asc_dump import wording
from asc_dump.analysis.diff.differences import Comparison, Coverage, Difference, Outcome
from asc_dump.analysis.diff.patterns import CAUSES
from asc_dump.render import jsonl
from asc_dump.render.diff.maps import element_map, tensor_map
from asc_dump.render.diff.wrapping import wrapped
from asc_dump.render.escape import one_line, unicode

WIDTH = 80  # unless a terminal says otherwise
_LISTED = 20
_LONGEST_LIST = 40  # characters of block numbers that are kept on one line
_FIRST_FIELDS = ("desc", "block", "occurrence", "thread", "count", "first", "message")
_FIELDS = [*dict.fromkeys([*_FIRST_FIELDS, *(field.name for field in dataclasses.fields(Difference) if field.repr)])]


def as_object(difference: Difference) -> dict[str, Any]:
    fields = {name: jsonl.number(getattr(difference, name)) for name in _FIELDS}
    return jsonl.known({"kind": "difference"} | fields | {"message": unicode(difference.message)})


def subject(difference: Difference, result: Comparison) -> str:
    parts = {
        "desc": difference.desc,
        "block": difference.block and wording.index(difference.block),
        "thread": difference.thread and wording.index(difference.thread),
        "occurrence": difference.occurrence,
    }
    named = ", ".join(f"{name} {value}" for name, value in jsonl.known(parts).items())
    return named or ("the arrays" if result.is_of_arrays else "messages")


def report(result: Comparison, width: int = WIDTH, *, in_detail: bool = False) -> Iterator[Text]:
    """The report's lines. With `in_detail`, the elements of the first bad tensor are drawn as well."""
    for line in _lines(result, width, in_detail):
        yield from wrapped(line, width)


def as_text(result: Comparison, remarks: Iterable[str]) -> str:
    """The report in detail, and then what the command would say on standard error."""
    lines = [line.plain.rstrip() for line in report(result, in_detail=True)]
    return "\n".join([*lines, *(line for remark in remarks for line in remark_lines(remark, WIDTH))])


def remark_lines(remark: str, width: int) -> list[str]:
    return [line.plain for line in wrapped(Text(one_line(remark)), width)]


def _lines(result: Comparison, width: int, in_detail: bool) -> Iterator[Text]:
    differences = list(islice(result.differences, 1 + _LISTED))
    if differences:
        yield from _in_full(differences[0], result)
        picture = result.picture_of(differences[0])
        if in_detail and picture and (picture.bad < picture.compared).any():
            yield Text()
            yield from element_map(picture, "Bad elements over", width, "padding")
        yield Text()
    if (later := len(result.differences) - 1) > 0:
        yield Text(f"Later differences ({later:,}):", "bold")
        yield from (Text("  " + _in_brief(difference, result)) for difference in differences[1:])
        if later > _LISTED:
            yield Text(f"  and {later - _LISTED:,} more; --format jsonl lists them all")
        yield from _patterns(result.differences.patterns, differences[0])
        yield Text()
    for desc in sorted(result.outcomes):
        yield from _blocks(desc, result.outcomes[desc], width)
        for coverage in result.coverages:
            yield from _coverage(coverage, width, "  ") if coverage.desc == desc else ()
    for coverage in result.coverages:
        yield from _coverage(coverage, width, "") if coverage.desc is None else ()
    yield from _tolerances(result)


def _tolerances(result: Comparison) -> Iterator[Text]:
    rule = "--max-bad"
    for dtype, tolerances in result.tolerances.items():
        for tolerance, descs in tolerances.items():
            where = wording.named_numbers("desc", (desc or 0 for desc in descs))
            yield Text(f"Tolerance for {dtype}{f' in {where}' * (len(tolerances) > 1)}: {tolerance}", "dim")
            rule = "the vendor's rule" if tolerance.cap else rule
    if result.excused:
        yield Text(f"{wording.count(result.excused, 'bad element')} passed under {rule}", "yellow")


def _in_full(difference: Difference, result: Comparison) -> Iterator[Text]:
    yield Text.assemble(("First difference: ", "bold red"), (subject(difference, result), "bold"))
    quotes_the_kernel = difference.desc is None and not result.is_of_arrays
    clauses = [difference.message] if quotes_the_kernel else difference.message.split("; ")
    finding = clauses.pop() if difference.pattern else ""
    for clause in clauses:
        count, comma, place = clause.partition(", the first at index ")
        index, _, values = place.partition(", ")
        yield from (Text("  " + one_line(part)) for part in (count + comma + index, values) if part)
    if difference.pattern:
        yield Text.assemble("  pattern ", (difference.pattern, "bold yellow"), f": {finding}")
        yield Text(f"  usual cause: {CAUSES[difference.pattern]}")


def _in_brief(difference: Difference, result: Comparison) -> str:
    message = difference.message
    if difference.coordinates is not None:
        message = f"{message.partition(' element')[0]} bad, the first at {list(difference.coordinates)}"
    return one_line(f"{subject(difference, result)}: {message}") + f" ({difference.pattern})" * bool(difference.pattern)


def _patterns(counts: Counter[str], first: Difference) -> Iterator[Text]:
    """How many tensors have each pattern, with its usual cause unless the first difference has given that."""
    for name, count in counts.most_common():
        cause = f"; usual cause: {CAUSES[name]}" * (name != first.pattern)
        if cause or count > 1:
            yield Text.assemble("  pattern ", (name, "bold yellow"), f" in {wording.count(count, 'tensor')}{cause}")


def _blocks(desc: int, outcomes: Mapping[int, bytearray], width: int) -> Iterator[Text]:
    line, differing = Text(f"desc {desc}:"), {block for block, row in outcomes.items() if max(row) > Outcome.AGREES}
    for blocks, verb, style in ((outcomes.keys() - differing, "agrees", "green"), (differing, "differs", "red")):
        if blocks:
            line.append(f" {verb} in {_block_list(blocks)};", style)
    yield line[:-1]
    if differing and sum(map(len, outcomes.values())) > 1:
        yield from tensor_map(outcomes, width)


def _block_list(blocks: Iterable[int]) -> str:
    text = wording.named_numbers("block", blocks)
    return text if len(text) <= _LONGEST_LIST else text.replace(",", ", ")


def _share(coverage: Coverage) -> str:
    """The covered share as a percentage. It is never rounded to 0% or 100%."""
    if coverage.covered in (0, coverage.size):
        return "100%" if coverage.covered else "0%"
    tenths = min(round(1000 * coverage.covered / coverage.size), 999)
    return f"{tenths / 10:g}%" if tenths else "less than 0.1%"


def _coverage(coverage: Coverage, width: int, indent: str) -> Iterator[Text]:
    name, elements = one_line(coverage.name), wording.count(coverage.size, "element")
    if coverage.at:
        yield Text.assemble(f"{indent}Placed by ", (f"--at '{coverage.at}'", "bold"))
    if coverage.covered == coverage.size:
        yield Text(f"{indent}Covered all {elements} of {name}")
    else:
        yield Text(f"{indent}Covered {coverage.covered:,} of the {elements} of {name} ({_share(coverage)})", "yellow")
    if coverage.padding:
        yield Text(f"{indent}Taken as padding: {wording.count(coverage.padding, 'dumped element')} with no place in it")
    if coverage.picture and math.prod(coverage.picture.grid.shape) > 1:
        yield from element_map(coverage.picture, name, width, "left out" if coverage.is_filtered else "not dumped")


def summary(result: Comparison) -> str:
    if result.is_empty:
        cause = "the arrays are empty" if result.is_of_arrays else "neither side has a tensor or a kernel's message"
        return f"nothing was compared: {cause}"
    compared = wording.count(result.elements, "element")
    if not result.is_of_arrays:
        compared = (
            f"{wording.count(result.tensors, 'tensor')} ({compared}) and {wording.count(result.messages, 'message')}"
        )
    outcome = wording.count(len(result.differences), "difference") if result.differences else "no difference"
    covered = ", ".join(f"{_share(coverage)} of {one_line(coverage.name)}" for coverage in result.coverages)
    return f"compared {compared}: {outcome}" + f"; covered {covered}" * bool(covered)
