"""A launch's findings, with the repeats of one fault folded into one problem."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from asc_dump import wording
from asc_dump.analysis.explanation import ExplainedProblem
from asc_dump.codes.problems import CODES, WARNING
from asc_dump.records import Index
from asc_dump.render.explanation import one_line
from asc_dump.sim.findings import Crash, Finding, Origin, Place
from asc_dump.sim.source_lines import allows, line_at
from asc_dump.sim.wording import explain


@dataclass
class _Fold:
    first: Finding
    severity: str
    is_allowed: bool
    count: int = 0
    blocks: set[Index] = field(default_factory=set)
    threads: set[Index] = field(default_factory=set)

    def note(self, origin: Origin, count: int) -> None:
        self.count += count
        if origin.block:
            self.blocks.add(origin.block)
        if origin.thread:
            self.threads.add(origin.thread)

    def problem(self, source: str) -> ExplainedProblem:
        first, origin = self.first, self.first.origin
        explanation = explain(first)
        explanation = explanation._replace(notes=(*explanation.notes, *self._notes()))
        return ExplainedProblem(
            source=source,
            core_type="aiv" if origin.pipe else "simt",
            block=origin.block,
            thread=origin.thread,
            code=first.code,
            severity=self.severity,
            allowed=self.is_allowed or None,
            message=one_line(explanation),
            file=origin.place.file,
            line=origin.place.line,
            traceback=first.traceback if isinstance(first, Crash) else None,
            explanation=explanation,
            source_lines={step.origin.place: line_at(step.origin.place) for step in explanation.steps},
            identity=(first.kind, self.severity, frozenset(first.places)),
        )

    def _notes(self) -> list[str]:
        notes = []
        if self.count > 1:
            actors = (("block", self.blocks), ("thread", self.threads))
            where = " ".join(wording.named_ranges(noun, seen) for noun, seen in actors if seen)
            notes.append(f"{self.count:,} times in {where}" if where else f"{self.count:,} times")
        if self.is_allowed and self.first.ends_launch:
            notes.append("the launch still ends here, so the rest of it is neither run nor checked")
        return notes


class LaunchReport:
    """Collects a launch's findings. Those of one kind, on one line and equally grave are repeats of one fault."""

    def __init__(self) -> None:
        self._folds: dict[Hashable, _Fold] = {}
        self._seen: dict[Hashable, _Fold] = {}  # the same folds, by a key that needs no look at the source
        self._leading_places: dict[frozenset[Place], Place] = {}

    def add(
        self, finding: Finding, *, count: int = 1, blocks: Iterable[Index] = (), threads: Iterable[Index] = ()
    ) -> None:
        """Adds a finding. An engine that has counted the repeats itself gives their `count`, `blocks` and `threads`."""
        key = finding.kind, finding.places, finding.is_warning
        fold = self._seen.get(key) or self._seen.setdefault(key, self._fold_for(finding))
        fold.note(finding.origin, count)
        fold.blocks.update(blocks)
        fold.threads.update(threads)

    def add_if_repeat(self, kind: object, origin: Origin, *other_places: Place) -> bool:
        """Count a repeat without building its finding. False if it is the first of its kind, which needs `add`."""
        if fold := self._seen.get((kind, (origin.place, *other_places), False)):
            fold.note(origin, 1)
        return fold is not None

    def problems(self, source: str) -> list[ExplainedProblem]:
        return [fold.problem(source) for fold in self._folds.values()]

    def _fold_for(self, finding: Finding) -> _Fold:
        severity = WARNING if finding.is_warning else CODES[finding.code]
        is_allowed = severity is not WARNING and any(allows(place, finding.code) for place in finding.places)
        fold = _Fold(finding, WARNING.name if is_allowed else severity.name, is_allowed)
        # Two lines that race are one fault, whichever of them ran first.
        place = self._leading_places.setdefault(frozenset(finding.places), finding.origin.place)
        return self._folds.setdefault((finding.kind, place, fold.severity), fold)
