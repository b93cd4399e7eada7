"""The table from each kind of event to the function that makes its finding."""

from __future__ import annotations

from collections.abc import Callable

from asc_dump.analysis.explanation import Explanation, NoteTable, Step
from asc_dump.sim.cpp.findings.scene import Scene
from asc_dump.sim.cpp.running.child import Event
from asc_dump.sim.findings import ExplainedFinding, Finding

# It gives None where the source shows that the event is no fault.
Maker = Callable[[Scene, Event], Finding | None]

MAKERS: dict[str, Maker] = {}


class _LastFinding(ExplainedFinding):
    ends_launch = True


def makes(*kinds: str) -> Callable[[Maker], Maker]:
    def register(maker: Maker) -> Maker:
        MAKERS.update(dict.fromkeys(kinds, maker))
        return maker

    return register


def worded(
    code: str,
    heading: str,
    *steps: Step,
    notes: tuple[str | NoteTable, ...] = (),
    fix: str | None,
    is_warning: bool = False,
    ends_launch: bool = False,
) -> Finding:
    """A finding on the line of its first step."""
    kind = _LastFinding if ends_launch else ExplainedFinding
    return kind(steps[0].origin, code, Explanation(heading, steps, notes, fix), is_warning=is_warning)
