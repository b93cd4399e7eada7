"""The opening of the report: what happened, why, and what to do next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from rich.text import Text

from asc_dump.analysis.inspect.diagnosis.base import Diagnosis
from asc_dump.render.escape import one_line
from asc_dump.render.inspect.typesetting import INDENT, paragraph

_MOST_ALIKE = 5  # entries in a row with the same advice, such as the cores of a hang, each at its own offset
_MOST_FAULTS = 12
_ADVICE = ("Cause", "Likely cause", "Next")


def diagnosis_lines(diagnoses: Sequence[Diagnosis], width: int) -> Iterator[Text]:
    shown = _shown(diagnoses)
    for above, diagnosis in zip([None, *shown], shown):
        if above:
            yield Text()
        yield from _entry(diagnosis, width, set(above.rows() if above else ()))
    if more := len(diagnoses) - len(shown):
        yield Text()
        yield from paragraph(f"And {more:,} more; --format json lists them all.", width, "", "bold")


def _shown(diagnoses: Sequence[Diagnosis]) -> list[Diagnosis]:
    """The diagnoses that there is room for, with the faults first."""
    groups = groupby(diagnoses, lambda diagnosis: (diagnosis.cause, diagnosis.next_step))
    varied = [diagnosis for _, group in groups for diagnosis in islice(group, _MOST_ALIKE)]
    faults = [diagnosis for diagnosis in varied if diagnosis.fault]
    return faults[:_MOST_FAULTS] + [diagnosis for diagnosis in varied if not diagnosis.fault]


def _entry(diagnosis: Diagnosis, width: int, told: set[tuple[str, str]]) -> Iterator[Text]:
    """One diagnosis. Advice that the entry above has `told` is not repeated."""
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
