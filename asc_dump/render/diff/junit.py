"""A comparison as JUnit XML."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from asc_dump import wording
from asc_dump.analysis.diff.differences import Comparison, Difference
from asc_dump.analysis.diff.patterns import CAUSES
from asc_dump.analysis.verdict import DEFAULT_FAIL_ON, Verdict
from asc_dump.render import ci
from asc_dump.render.diff import report

_LISTED = 100


def junit(result: Comparison, inputs: Verdict) -> bytes:
    """A failure for each desc that differs, and one for the messages, beside those of the inputs themselves."""
    return ci.junit(inputs, DEFAULT_FAIL_ON, _items(result))


def _items(result: Comparison) -> Iterator[ci.Item]:
    by_desc: dict[int | None, list[str]] = defaultdict(list)
    unlisted: Counter[int | None] = Counter()
    for difference in result.differences:
        if len(lines := by_desc[difference.desc]) < _LISTED:
            lines.append(_described(difference, result))
        else:
            unlisted[difference.desc] += 1
    for desc, lines in by_desc.items():
        title = f"desc {desc}" if desc is not None else "arrays" if result.is_of_arrays else "messages"
        lines += [f"and {wording.count(unlisted[desc], 'more difference')}"] * (desc in unlisted)
        yield ci.Item("difference", title, "\n".join(lines))
    if result.is_empty:
        yield ci.Item("difference", "nothing compared", report.summary(result))
    lines = [*(line.plain for line in report.report(result)), *result.warnings, report.summary(result)]
    yield ci.Item("note", "report", "\n".join(lines))


def _described(difference: Difference, result: Comparison) -> str:
    cause = f" ({difference.pattern}; usual cause: {CAUSES[difference.pattern]})" if difference.pattern else ""
    return f"{report.subject(difference, result)}: {difference.message}{cause}"
