"""Findings about the vendor's library of vector functions, such as Tanh and SoftMax."""

from __future__ import annotations

from asc_dump import wording
from asc_dump.sim.cpp.findings.kinds import makes, worded
from asc_dump.sim.cpp.findings.scene import Scene, call_name
from asc_dump.sim.cpp.running.child import Event
from asc_dump.sim.findings import Finding
from asc_dump.sim.wording import step


@makes("scratch too small")
def _scratch_too_small(scene: Scene, event: Event) -> Finding:
    origin, size = scene.origin(event["origin"]), wording.count(event["size"], "byte")
    if event["is_given"]:
        does, fix = f"is given a scratch tensor of {size}", "give it a larger one"
    else:
        does, fix = f"takes what InitBuffer has left of UB, which is {size}", "leave more of UB free"
    return worded(
        "misuse",
        f"{call_name(origin)} needs at least {event['least']:,} bytes of scratch space",
        step(origin, does),
        fix=f"{fix}; host code gets the size from the function's Get...TmpSize in tiling/tiling_api.h",
        ends_launch=True,
    )


@makes("scratch without TPipe")
def _scratch_without_pipe(scene: Scene, event: Event) -> Finding:
    origin = scene.origin(event["origin"])
    return worded(
        "misuse",
        f"{call_name(origin)} needs a TPipe, and there is none",
        step(origin, "takes its scratch space from the TPipe"),
        fix="give it a scratch tensor",
        is_warning=True,
    )


@makes("target overlaps source")
def _target_overlaps_source(scene: Scene, event: Event) -> Finding:
    origin = scene.origin(event["origin"])
    return worded(
        "misuse",
        f"{call_name(origin)} gives wrong results if its destination overlaps this source",
        step(origin, "is given the same bytes for both"),
        notes=("it keeps intermediate values in the destination, and then reads the source again",),
        fix="give the result a tensor of its own",
    )
