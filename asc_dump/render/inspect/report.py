"""The report of `inspect` for a person: the diagnosis, and then the evidence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rich.text import Text

from asc_dump.analysis.faults.folding import FaultFold
from asc_dump.analysis.inspect.diagnosis.base import Diagnosis
from asc_dump.analysis.inspect.diagnosis.crashes import logs_with_unread_errors
from asc_dump.analysis.inspect.survey import Survey
from asc_dump.render import problems
from asc_dump.render.inspect.buffers import buffer_lines, formats_table
from asc_dump.render.inspect.diagnosis import diagnosis_lines
from asc_dump.render.inspect.progress import durations_table, last_seen_table
from asc_dump.render.inspect.typesetting import paragraph, section


def report(survey: Survey, diagnoses: Sequence[Diagnosis], width: int) -> Iterator[Text]:
    yield from diagnosis_lines(diagnoses, width)
    for name, run in survey.runs.items():
        where = f" in {name or '.'}" if len(survey.runs) > 1 else ""
        if sightings := run.last_seen.sightings():
            yield from section(f"Last seen{where}", last_seen_table(sightings, width))
        if durations := list(run.durations.found.values()):
            yield from section(f"Cycles between timestamps{where}", durations_table(durations, width))
    if folds := [fold for fold in survey.verdict.problems.values() if not isinstance(fold, FaultFold)]:
        yield from section("Problems", (line for fold in folds for line in paragraph(problems.describe(fold), width)))
    yield Text()
    yield from buffer_lines(survey, width)
    has_crashed = any(diagnosis.fault for diagnosis in diagnoses) or survey.verdict.asserts
    errors = problems.unread_errors(logs_with_unread_errors(survey.verdict), quote=False)
    if has_crashed and errors:  # with no crash, they are in the diagnosis
        yield from paragraph(errors, width, style="dim")
    if survey.formats.busiest():
        yield from section("Busiest formats", formats_table(survey, width))
