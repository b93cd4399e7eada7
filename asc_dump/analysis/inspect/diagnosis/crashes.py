"""The diagnosis of faults and failed asserts."""

from __future__ import annotations

from collections.abc import Iterator

from asc_dump import wording
from asc_dump.analysis.faults import causes
from asc_dump.analysis.faults import wording as fault_wording
from asc_dump.analysis.faults.asserts import PLOG_NAME, Culprits, culprits
from asc_dump.analysis.faults.folding import FaultFold
from asc_dump.analysis.faults.judging import has_timed_out, likely_cause
from asc_dump.analysis.folding import Fold
from asc_dump.analysis.inspect.diagnosis.base import Diagnosis
from asc_dump.analysis.inspect.diagnosis.commands import Commands
from asc_dump.analysis.verdict import Verdict
from asc_dump.reader.events import Examined
from asc_dump.records import Assert

PLOGS = "~/ascend/log (or $ASCEND_PROCESS_LOG_PATH)"
_MOST_CULPRITS = 3


def explain_faults(
    verdict: Verdict, commands: Commands | None = None, *, has_object: bool = False
) -> Iterator[tuple[FaultFold, Diagnosis]]:
    for fold, blamed in _with_culprits(verdict):
        yield fold, _fault(fold, blamed, commands, has_object)


def explain_asserts(verdict: Verdict, commands: Commands) -> Iterator[Diagnosis]:
    """A diagnosis for each failed assert that is not already shown as the cause of a fault."""
    shown = {id(failure) for _, blamed in _with_culprits(verdict) for failure in blamed.asserts[:_MOST_CULPRITS]}
    for failure in verdict.asserts.values():
        if id(failure) not in shown:
            command = commands.records_beside(failure.first)
            step = "See what was printed before it." if command else "Print the values that the condition tests."
            what = f"{_assertion(failure)}, which ends the kernel."
            yield Diagnosis(what, step, command, facts={"Message": _own_message(failure.first)}, is_failure=True)


def logs_with_unread_errors(verdict: Verdict) -> list[Examined]:
    """The logs whose other error lines are worth a mention. Those that follow from a crash of known cause are not."""
    is_explained = all(diagnosis.cause for _, diagnosis in explain_faults(verdict))
    return [log for log in verdict.logs if log.unread_errors and not (is_explained and log.has_fault_line)]


def _with_culprits(verdict: Verdict) -> list[tuple[FaultFold, Culprits]]:
    """Each fault with the asserts behind it. The newest run comes first, and within a run the first fault."""
    folds = [fold for fold in verdict.problems.values() if isinstance(fold, FaultFold)]
    folds.sort(key=lambda fold: (_day_of(fold), max(map(_time_of, fold.sources)), _is_at_fault(fold)), reverse=True)
    return list(zip(folds, culprits(folds, verdict)))


def _is_at_fault(fold: FaultFold) -> bool:
    """Whether it did not just follow from another fault."""
    return fold.fault.role not in ("bystander", "waiter")


def _day_of(fold: FaultFold) -> str:
    return (fold.newest.time or "").partition(" ")[0]


def _time_of(source: str) -> str:
    return match["time"] if (match := PLOG_NAME.search(source)) else ""


def _fault(fold: FaultFold, blamed: Culprits, commands: Commands | None, has_object: bool) -> Diagnosis:
    fault = fold.fault
    facts = {
        "Reason": fault_wording.reason(fault),
        "Line": fault_wording.source_line(fault),
        "Where": fault_wording.instruction(fault),
        "Status": fault_wording.status(fault),
        "Hardware": fault.hardware_event,
        "Launch": fault_wording.launch(fold.newest),
    }
    if blamed.asserts:
        cause: str | None = _as_cause(blamed.asserts)
        steps = ["Find out why the condition was false: print the values that it tests."]
        command = commands.records_beside(blamed.asserts[0].first) if commands else None
    else:
        guess = likely_cause(fault)
        cause, steps = guess and guess.likely, [guess.check] if guess else []
        command = commands.records_of(fold.blocks) if commands else None
        if _is_at_fault(fold) and guess is not causes.HARDWARE:
            evidence, better_command = _evidence_to_seek(fold, commands, has_object)
            steps, command = [*steps, evidence], better_command or command
    source = fold.newest.source if fold.newest is not fault else max(fold.sources, key=_time_of)
    others = f", and {wording.count(len(fold.sources) - 1, 'more log')}" if len(fold.sources) > 1 else ""
    details = {
        "Symbol": fault.kernel if fault.kernel != fault_wording.kernel(fault) else None,
        "Sub-block": ", ".join(map(str, sorted(fold.sub_blocks))) if any(fold.sub_blocks) else None,
        "Ran on": fault_wording.cores(fold),
        "Error code": fault.error_code if fault.error_code != "0" else None,
        "Time": fold.newest.time,
        "Object": fold.newest.saved_object,
        "Arguments": fold.newest.exception_dump,
        "Log": f"{source}:{fold.sources[source]}{others}",
    }
    step = (
        " ".join(filter(None, steps)) or "Read the code there with the reason in mind; no likely cause is known for it."
    )
    what = wording.sentence(fault_wording.headline(fold))
    return Diagnosis(what, step, command, cause, blamed.is_certain, facts, details, is_failure=True, fault=fold)


def _evidence_to_seek(fold: FaultFold, commands: Commands | None, has_object: bool) -> tuple[str, str | None]:
    """The step that would tell more of a fault, if there is one, and perhaps its command."""
    fault = fold.fault
    if fault.pc_offset is not None and not fault.file and not has_object:
        if command := commands and commands.with_object(fold.newest.saved_object):
            return "For the source line, use the object that the runtime saved, if it was built with -g:", command
        return "For the source line, add --kernel-object with the kernel's .o file, built with -g.", None
    if fault.reason or fault.file or fault.core_type:
        return "", None
    if not fault.kernel:
        return f"This log does not name the kernel. The runtime's own logs may: inspect {PLOGS}.", None
    return "" if has_timed_out(fault) else f"The cores' own reports are not here: inspect {PLOGS}.", None


def _assertion(failure: Fold[Assert]) -> str:
    first = failure.first
    what = f"`{first.condition}` at {first.file}:{first.line}" if first.file else repr(first.text.strip())
    writers = failure.writers()
    nouns = ("block", "thread") if "block" in writers else ("core", "thread")
    where = " ".join(wording.named_ranges(noun, writers[noun]) for noun in nouns if noun in writers)
    return f"The assertion {what} failed {wording.count(failure.count, 'time')}" + f" in {where}" * bool(where)


def _own_message(failure: Assert) -> str | None:
    """What the kernel's author added after the condition."""
    if not failure.condition:
        return None
    return failure.text.partition(f"{failure.condition}'")[2].strip().removeprefix("failed.").strip() or None


def _as_cause(failures: list[Fold[Assert]]) -> str:
    sentences = []
    for failure in failures[:_MOST_CULPRITS]:
        message = _own_message(failure.first)
        sentences.append(_assertion(failure) + (f', saying "{message}".' if message else "."))
    return " ".join(sentences)
