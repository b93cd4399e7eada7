"""The opening of the report: what happened, why, and what to do next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.text import Text

from asc_dump.analysis.inspect.diagnosis import Diagnosis
from asc_dump.render.escape import one_line
from asc_dump.render.inspect.layout import INDENT, paragraph

_MOST_ALIKE = 5  # entries in a row with the same advice, such as the cores of a hang, each at its own offset
_ADVICE = ("Likely cause", "Next")


def verdict_lines(diagnoses: Sequence[Diagnosis], width: int) -> Iterator[Text]:
    for number, group in enumerate(_same_advice(diagnoses)):
        for place, diagnosis in enumerate(group[:_MOST_ALIKE]):
            yield from [Text()] * bool(number or place)
            yield from _entry(diagnosis, width, set(group[0].rows()) if place else set())
        if more := len(group[_MOST_ALIKE:]):
            yield Text()
            yield from paragraph(f"And {more:,} more of this kind; --format json lists them all.", width, "", "bold")


def _same_advice(diagnoses: Sequence[Diagnosis]) -> list[list[Diagnosis]]:
    return [list(group) for _, group in groupby(diagnoses, lambda entry: (entry.cause, entry.next_step))]


def _entry(diagnosis: Diagnosis, width: int, told: set[tuple[str, str]]) -> Iterator[Text]:
    """Advice that the entry above gave is not repeated."""
    yield from paragraph(diagnosis.what, width, "", "bold red" if diagnosis.is_failure else "bold")
    rows = list(diagnosis.rows())
    margin = max((len(label) for label, _ in rows), default=0) + 2
    for label, text in rows:
        is_detail = label in diagnosis.details
        lead = Text.assemble(INDENT, (label.ljust(margin), "dim" if is_detail else "cyan"))
        is_repeat = label in _ADVICE and (label, text) in told
        yield from paragraph("As above." if is_repeat else text, width, lead, "dim" if is_detail else "")
        if label == "Next" and diagnosis.command:
            yield Text.assemble(" " * len(lead), (one_line(diagnosis.command), "bold"))
