"""The lines on standard error: folded problems, and the closing summary."""

from __future__ import annotations

from collections.abc import Iterable

from asc_dump import wording
from asc_dump.analysis.explanation import ExplainedProblem
from asc_dump.analysis.faults.folding import FaultFold
from asc_dump.analysis.folding import ProblemFold
from asc_dump.analysis.verdict import Verdict
from asc_dump.codes.problems import SEVERITIES
from asc_dump.reader.events import Examined
from asc_dump.records import Problem
from asc_dump.render import explanation


def _place(problem: Problem) -> str:
    if problem.file:
        return f"{problem.file}:{problem.line}" if problem.line else problem.file
    if problem.source_line:
        return f"{problem.source}:{problem.source_line}"
    return problem.source if problem.offset is None else f"{problem.source}, offset {problem.offset}"


def _describe_fault(fold: FaultFold) -> str:
    """`LOG:LINE: fault: kernel add failed at offset 0x5a8: REASON [status 507035; cores 0-7]`."""
    from asc_dump.analysis.faults import wording as fault_wording  # most runs have no fault, and start quicker without

    fault = fold.fault
    offset = None if fault.pc_offset is None else f"offset {fault.pc_offset:#x}"
    what = fault_wording.headline(fold)
    if at := ", ".join(filter(None, [offset, fault_wording.source_line(fault)])):
        what += f" at {at}"
    status = fault_wording.status(fault)
    details = "; ".join(filter(None, [status and f"status {status}", fault_wording.cores(fold)]))
    parts = [f"{fault.source}:{fault.source_line}", fault.code, what, fault_wording.reason(fault)]
    return ": ".join(filter(None, parts)) + f" [{details}]" * bool(details)


def describe(fold: ProblemFold) -> str:
    """One line, or for a finding of the simulator its whole report."""
    if isinstance(fold.first, ExplainedProblem):
        return explanation.report(fold.first, fold.count)
    if isinstance(fold, FaultFold):
        return _describe_fault(fold)
    problem, times = fold.first, ""
    if fold.count > 1:
        times = f"{fold.count:,} {'like this' if fold.is_mixed else 'times'} from here on"
        times += f", {wording.count(fold.size, 'byte')} in all" if fold.size else ""
    origin = "" if problem.message.startswith(fold.origin()) else fold.origin()
    details = "; ".join(filter(None, [origin, times]))
    return f"{_place(problem)}: {problem.code}: {problem.message}" + f" [{details}]" * bool(details)


def unread_errors(logs: Iterable[Examined], *, quote: bool = True) -> str | None:
    """How many of the runtime's error lines are neither a fault nor an assert, and the first of them."""
    if not (logs := [log for log in logs if log.unread_errors]):
        return None
    first = f"{logs[0].source}:{logs[0].first_error_line}" + f": {logs[0].first_error}" * quote
    total = wording.count(sum(log.unread_errors for log in logs), "error line")
    return f"{total} of the runtime not understood; the first is {first}"


def summary(verdict: Verdict) -> str:
    """The closing line: how many records of each kind there were, and then how many problems."""
    counts = verdict.severities
    problems = ", ".join(wording.count(counts[kind.name], kind.noun) for kind in SEVERITIES if counts[kind.name])
    if verdict.allowed:
        problems += f" ({wording.count(verdict.allowed, 'allowed finding')})"
    if verdict.errors:
        problems = ", ".join(filter(None, [problems, wording.count(len(verdict.errors), "unusable input")]))
    return "; ".join(filter(None, [wording.kinds(verdict.kinds) or "no records", problems]))
