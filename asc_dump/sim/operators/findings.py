"""Findings about a tiling itself, and the tiling as notes beside any finding."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from asc_dump import wording
from asc_dump.analysis.explanation import ExplainedProblem, Explanation, Origin, Place, Step
from asc_dump.render import jsonl
from asc_dump.sim.chips import Chip
from asc_dump.sim.findings import ExplainedFinding, Finding
from asc_dump.sim.folding import LaunchReport
from asc_dump.sim.launch import Launch, Setup
from asc_dump.sim.operators.tiling import SYSTEM_WORKSPACE, FieldValue, Tiling

_MOST_FIELDS, _MOST_ITEMS = 60, 10  # that a note shows; JSON has all


def _finding(code: str, place: Place, heading: str, label: str, fix: str, *notes: str) -> ExplainedFinding:
    explanation = Explanation(heading, (Step(Origin(place), label),), notes, fix)
    return ExplainedFinding(Origin(place), code=code, explanation=explanation)


def tiling_findings(tiling: Tiling, chip: Chip, entry: Place) -> Iterator[Finding]:
    """The faults in a tiling itself. Any but a warning means that the kernel cannot be launched."""
    if not tiling.blocks_line:
        heading, fix = "the tiling function sets no number of blocks", "call context->SetBlockDim"
        yield _finding("misuse", entry, heading, "this kernel would not run", fix)
    elif not 1 <= tiling.blocks <= chip.most_blocks:
        heading = f"a launch must have from 1 to {chip.most_blocks:,} blocks"
        label = f"the tiling function asks for {tiling.blocks:,}"
        fix = "use at most a block for each core, and loop in the kernel" if tiling.blocks else "round the division up"
        yield _finding("misuse", tiling.blocks_line, heading, label, fix)
    if tiling.has_written_data and not tiling.data:
        heading, fix = "the tiling data has no size", "call context->GetRawTilingData()->SetDataSize"
        yield _finding("misuse", tiling.data_line or entry, heading, "the tiling function writes the data", fix)
    if tiling.lacks_system_workspace:
        system = wording.size(SYSTEM_WORKSPACE)
        finding = _finding(
            "misuse",
            tiling.workspace_line or entry,
            f"the workspace lacks the system's {system}",
            f"the tiling function asks for {wording.count(tiling.workspace, 'byte')}",
            "add GetLibApiWorkSpaceSize() to the size",
            f"on a device the kernel's part starts after {system}, so it lies outside; here the kernel gets all of it",
        )
        yield dataclasses.replace(finding, is_warning=True)


def missing_variant(tiling: Tiling, cause: str, entry: Place) -> Finding:
    heading, label = "no kernel is built for the tiling key", f"the tiling function gives the key {tiling.key}"
    fix = "select those arguments in ASCENDC_TPL_SEL, or give another key"
    return _finding("misuse", tiling.key_line or entry, heading, label, fix, cause)


class Circumstances(NamedTuple):
    """The shapes and the tiling of a launch, which are shown as notes beside each of its findings."""

    tensors: str
    tiling: Tiling | None = None
    template_arguments: Mapping[str, str] = {}
    fields: Callable[[], Mapping[str, FieldValue]] = dict  # slow for a plain struct

    def added_to(self, problem: ExplainedProblem) -> ExplainedProblem:
        explanation = problem.explanation._replace(notes=(*problem.explanation.notes, *self.notes()))
        return dataclasses.replace(problem, explanation=explanation, tiling=self._as_json)

    def notes(self) -> Iterator[str]:
        if self.tensors:
            yield f"tensors: {self.tensors}"
        if not (tiling := self.tiling):
            return
        arguments = ", ".join(f"{name}={value}" for name, value in self.template_arguments.items())
        parts = [wording.count(tiling.blocks, "block"), f"key {tiling.key}" + f" ({arguments})" * bool(arguments)]
        parts += [f"{wording.count(tiling.user_workspace, 'byte')} of workspace"] * bool(tiling.user_workspace)
        yield f"tiling: {', '.join(parts)}"
        if fields := [f"{name}={_shown(value)}" for name, value in self.fields().items()]:
            more = f" and {len(fields) - _MOST_FIELDS:,} more" * (len(fields) > _MOST_FIELDS)
            yield f"tiling data: {' '.join(fields[:_MOST_FIELDS])}{more}"

    @property
    def _as_json(self) -> dict[str, Any] | None:
        if not (tiling := self.tiling):
            return None
        fields = {
            name: list(map(jsonl.number, value)) if isinstance(value, list) else jsonl.number(value)
            for name, value in self.fields().items()
        }
        return {"blocks": tiling.blocks, "key": tiling.key, "workspace": tiling.user_workspace, "data": fields}


def _shown(value: FieldValue) -> str:
    if not isinstance(value, list):
        return str(value)
    return f"[{','.join(map(str, value[:_MOST_ITEMS]))}{',...' * (len(value) > _MOST_ITEMS)}]"


class OperatorReport(LaunchReport):
    def __init__(self, circumstances: Circumstances, found: list[Finding]) -> None:
        super().__init__()
        self._circumstances = circumstances
        for finding in found:
            self.add(finding)

    def problems(self, source: str) -> list[ExplainedProblem]:
        return list(map(self._circumstances.added_to, super().problems(source)))


class NoLaunch(Launch):
    """Stands for a launch that the host code has made impossible, so that its findings go the usual way."""

    def __init__(self, name: str, report: LaunchReport, setup: Setup) -> None:
        super().__init__(name, setup)
        self.report = report

    def run(self) -> None:
        pass
