"""The whole diagnosis of `inspect`, gravest first. It calls nothing sound that was not examined."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from asc_dump import wording
from asc_dump.analysis.faults.judging import has_timed_out
from asc_dump.analysis.inspect.diagnosis.base import Diagnosis
from asc_dump.analysis.inspect.diagnosis.commands import Commands
from asc_dump.analysis.inspect.diagnosis.crashes import PLOGS, explain_asserts, explain_faults
from asc_dump.analysis.inspect.diagnosis.damage import explain_problems, unread_errors, why_empty
from asc_dump.analysis.inspect.last_seen import Sighting, grouped
from asc_dump.analysis.inspect.survey import Survey

WHERE_TO_LOOK = (
    f"After a crash or a hang, inspect the runtime's logs, in {PLOGS}, or the whole text of the Python exception. "
    "For what a kernel prints, run it with ASCEND_DUMP_PATH=DIR and inspect DIR."
)
_OTHER_PLOGS = (
    "If a kernel failed, its run logged elsewhere: in $ASCEND_PROCESS_LOG_PATH or $ASCEND_WORK_PATH/log if one was "
    "set, else in ~/ascend/log of its own user and container. The text of its Python exception serves too."
)


def diagnose(survey: Survey, paths: Sequence[str], *, has_object: bool = False) -> list[Diagnosis]:
    verdict, commands = survey.verdict, Commands(paths, survey)
    faults = list(explain_faults(verdict, commands, has_object=has_object))
    found = [diagnosis for _, diagnosis in faults] + list(explain_asserts(verdict, commands))
    has_crashed, has_hung = bool(found), any(has_timed_out(fold.fault) for fold, _ in faults)
    if any(facts.buffer.container == "exception" for facts in survey.buffers):
        found.append(_exception_dump(commands, has_reason=has_crashed))
        has_crashed = True
    found += explain_problems(verdict, commands)
    if not has_crashed and (errors := unread_errors(verdict)):
        found.append(errors)
    if verdict.errors:
        what = f"{wording.count(len(verdict.errors), 'input')} could not be read, and may hold a failure."
        found.append(Diagnosis(what, f"Mend or leave out {verdict.errors[0]}", is_failure=True))
    # A crash stops the other blocks wherever they are, and damage loses their last messages.
    stragglers = [] if not has_hung and (has_crashed or verdict.severities["damage"]) else _stragglers(survey, commands)
    if has_crashed or verdict.problems:
        return found + stragglers
    last = _nothing_found(survey) or _no_failure(survey, commands, has_doubts=bool(found or stragglers))
    if survey.skipped_files:
        last = replace(last, facts={"Not read": f"{wording.count(survey.skipped_files, 'skipped file')}."})
    return [*found, *stragglers, last]


def _no_failure(survey: Survey, commands: Commands, *, has_doubts: bool) -> Diagnosis:
    examined = wording.kinds(survey.verdict.kinds)
    if has_doubts:
        return Diagnosis(f"No fault, failed assert or damage was found in {examined}.", "")
    what = f"Nothing is wrong in what was read, {examined}: no fault, failed assert or damage."
    step = f"If the kernel failed all the same, inspect the runtime's logs, in {PLOGS}. To read its output:"
    return Diagnosis(what, step, commands.decode())


def _exception_dump(commands: Commands, *, has_reason: bool) -> Diagnosis:
    what = "An exception dump holds the arguments of a kernel that failed."
    step = "" if has_reason else f"It does not say why: for that, inspect the runtime's logs, in {PLOGS}. "
    return Diagnosis(what, f"{step}Look for wrong sizes, indices or values in them.", commands.tensors())


def _nothing_found(survey: Survey) -> Diagnosis | None:
    if survey.has_kernel_output:
        return None
    if empty := why_empty(survey.verdict):
        return empty
    if not (lines := survey.verdict.kinds.total()):
        return Diagnosis("In these plogs, no kernel output or fault was found.", _OTHER_PLOGS)
    return Diagnosis(
        f"In {wording.count(lines, 'line')}, no kernel output or fault was found.",
        f"{WHERE_TO_LOOK} A SIMT kernel's lines bear no mark, so they would pass for the program's own here.",
    )


def _stragglers(survey: Survey, commands: Commands) -> list[Diagnosis]:
    """A diagnosis for each run in which blocks stopped early. It names the group of them that wrote least."""
    found = []
    for name, run in survey.runs.items():
        behind = [sighting for sighting in run.last_seen.sightings() if sighting.behind]
        if behind:
            first = min(grouped(behind), key=lambda group: min(sighting.records for sighting in group))
            others = len(behind) - len(first)
            more = f", as did {wording.count(others, 'more block')} elsewhere" if others else ""
            what = f"{_blocks(first)} stopped before the message that most blocks reached{more}."
            found.append(
                Diagnosis(
                    f"In {name or '.'}, {what}" if len(survey.runs) > 1 else f"The output of {what}",
                    "If the kernel hung, look at what comes after that message in its source.",
                    commands.records_of(sighting.block for sighting in first),
                    facts={"Last message": first[0].text.strip()[:200]},
                )
            )
    return found


def _blocks(group: list[Sighting]) -> str:
    return wording.typed_blocks(group[0].core_type, (sighting.block for sighting in group))
