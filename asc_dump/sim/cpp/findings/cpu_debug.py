"""Findings about a test that uses the vendor's CPU debugging, or gtest."""

from __future__ import annotations

from asc_dump.analysis.explanation import Step
from asc_dump.sim.cpp.findings.kinds import makes, worded
from asc_dump.sim.cpp.findings.scene import Scene, text
from asc_dump.sim.cpp.running.child import Event
from asc_dump.sim.findings import Finding
from asc_dump.sim.wording import step


@makes("failed test")
def _failed_test(scene: Scene, event: Event) -> Finding:
    name = text(event["name"])
    return worded(
        "exception",
        f"the test {name} fails" if name else "a check outside any test fails",
        Step(scene.origin(event["origin"]), "gtest reports a failure"),
        notes=(" ".join(text(event["message"]).split()),),
        fix=None,
    )


@makes("failed command")
def _failed_command(scene: Scene, event: Event) -> Finding | None:
    origin = scene.origin(event["origin"])
    if scene.source.uses_result([origin.place, *origin.callers], "^system$"):
        return None
    return worded(
        "exception",
        "a command fails, and the program ignores that",
        step(origin, "runs it"),
        notes=(f"the command is: {text(event['command'])}",),
        fix="read what it printed; if it makes or compares data, test what system() returns",
        is_warning=True,
    )


@makes("unfilled buffer")
def _unfilled_buffer(scene: Scene, event: Event) -> Finding:
    return worded(
        "uninitialized",
        f"the kernel reads {scene.buffer_name(event['spot'])}, which the test never filled",
        Step(scene.origin(event["origin"]), "the kernel reads it"),
        notes=("GmAlloc gives zeros, and a device gives any values",),
        fix="fill an input in the test; make the kernel write an output or a workspace before it reads it",
        is_warning=True,
    )


@makes("launch on cube cores")
def _launch_on_cube_cores(scene: Scene, event: Event) -> Finding:
    launch = step(scene.origin(event["origin"]), "launches it in KernelMode::AIC_MODE")
    return worded("unsupported", "cube cores are not simulated, so the kernel did not run", launch, fix=None)
