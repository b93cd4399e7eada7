"""The lines on standard error: folded problems, and the closing summary."""

from __future__ import annotations

from asc_dump import wording
from asc_dump.analysis.folding import ProblemFold
from asc_dump.analysis.verdict import Verdict
from asc_dump.problem_codes import SEVERITIES
from asc_dump.records import KIND_NOUNS, Problem


def place(problem: Problem) -> str:
    if problem.file:
        return f"{problem.file}:{problem.line}" if problem.line else problem.file
    if problem.source_line:
        return f"{problem.source}:{problem.source_line}"
    return problem.source if problem.offset is None else f"{problem.source}, offset {problem.offset}"


def describe(fold: ProblemFold) -> str:
    problem, times = fold.first, ""
    if fold.count > 1:
        times = f"{fold.count:,} {'like this' if fold.is_mixed else 'times'} from here on"
        times += f", {wording.count(fold.size, 'byte')} in all" if fold.size else ""
    origin = "" if problem.message.startswith(fold.origin()) else fold.origin()
    details = "; ".join(filter(None, [origin, times]))
    return f"{place(problem)}: {problem.code}: {problem.message}" + f" [{details}]" * bool(details)


def kinds(counts: dict[str, int]) -> str:
    return ", ".join(wording.count(counts[kind], noun) for kind, noun in KIND_NOUNS.items() if counts.get(kind))


def summary(verdict: Verdict) -> str:
    counts = verdict.severities
    problems = ", ".join(wording.count(counts[kind.name], kind.noun) for kind in SEVERITIES if counts[kind.name])
    if verdict.errors:
        problems = ", ".join(filter(None, [problems, wording.count(len(verdict.errors), "unusable input")]))
    return "; ".join(filter(None, [kinds(verdict.kinds) or "no records", problems]))
