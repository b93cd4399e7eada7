"""Findings about the program as a whole: its host code, its streams, and what it asks of the device."""

from __future__ import annotations

from asc_dump import wording
from asc_dump.analysis.explanation import Step
from asc_dump.sim import findings
from asc_dump.sim.cpp.findings.kinds import makes, worded
from asc_dump.sim.cpp.findings.scene import Scene, text
from asc_dump.sim.cpp.running.child import Event
from asc_dump.sim.findings import Finding
from asc_dump.sim.wording import step

_USERS = {"kernel": "a kernel", "copy": "a copy", "host": "the host"}


@makes("failure")
def _failure(scene: Scene, event: Event) -> Finding:
    return findings.Crash(scene.origin(event["origin"]), text(event["cause"]))


@makes("unfinished stream")
def _unfinished_stream(scene: Scene, event: Event) -> Finding:
    memory = scene.buffer_name(event["spot"]) if "spot" in event else "host memory"
    user, rival = _USERS[event["by"]], _USERS[event["rival_by"]]
    does = "reads" if event["access"] == "READ" else "writes"
    doing = "reading" if event["rival_access"] == "READ" else "writing"
    return worded(
        "race",
        f"{user} {does} {memory} while {rival} may still be {doing} it",
        Step(scene.origin(event["origin"]), f"{user} {does} it"),
        Step(scene.origin(event["rival"]), f"{rival} was put on a stream, and nothing has waited for it"),
        notes=("aclrtMemcpy and aclrtMemset wait for no stream",) * (event["by"] == "copy"),
        fix="call aclrtSynchronizeStream first; between two streams, aclrtStreamWaitEvent will do",
    )


@makes("refused copy")
def _refused_copy(scene: Scene, event: Event) -> Finding:
    size, room = (wording.count(event[name], "byte") for name in ("size", "room"))
    return worded(
        "out-of-bounds",
        f"{event['function']} is refused, and writes nothing",
        step(scene.origin(event["origin"]), f"asks for {size}, and gives the destination's size as {room}"),
        fix="give both sizes in bytes, not in elements",
    )


@makes("past pinned memory")
def _past_pinned_memory(scene: Scene, event: Event) -> Finding:
    does = "reads" if event["access"] == "READ" else "writes"
    size, room = (wording.count(event[name], "byte") for name in ("size", "room"))
    return worded(
        "out-of-bounds",
        f"a copy {does} past the end of a host buffer",
        step(scene.origin(event["origin"]), f"asks for {size}, where aclrtMallocHost gave room for {room}"),
        fix="give aclrtMallocHost the same size as the copy, in bytes",
    )


@makes("unknown tiling key")
def _unknown_tiling_key(scene: Scene, event: Event) -> Finding:
    return worded(
        "misuse",
        "the tiling key selects no code, so the kernel does nothing",
        Step(scene.origin(event["origin"]), "no TILING_KEY_IS is true, from this one on"),
        fix="set a key that the kernel tests for, or add a branch for this one",
    )


@makes("local arrays")
def _local_arrays(scene: Scene, event: Event) -> Finding:
    return worded(
        "exception",
        "local arrays overflow the device's stack",
        step(scene.origin(event["origin"]), f"has {wording.count(event['bytes'], 'byte')} of arrays"),
        notes=(f"the stack has {wording.count(event['stack'], 'byte')}",),
        fix=f"move the arrays to UB, or raise {event['setting']} in the JSON file that aclInit is given",
    )
