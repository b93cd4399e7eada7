"""Findings about the flags, mutexes and barriers by which pipes and cores wait for each other."""

from __future__ import annotations

from asc_dump.analysis.explanation import Step
from asc_dump.sim.cpp.findings.kinds import makes, worded
from asc_dump.sim.cpp.findings.scene import Scene
from asc_dump.sim.cpp.running.child import Event
from asc_dump.sim.findings import Finding
from asc_dump.sim.wording import step


def _direction(event: Event) -> str:
    return f"{event['from']}_{event['to']}"


def _flag(event: Event) -> str:
    return f"flag {_direction(event)} with id {event['flag']}"


@makes("flag never set")
def _never_set(scene: Scene, event: Event) -> Finding:
    return worded(
        "deadlock",
        f"pipe {event['to']} waits for {_flag(event)}, which is not set",
        step(scene.origin(event["origin"]), "waits for ever"),
        notes=("on a device the kernel hangs until its task times out",),
        fix="give each WaitFlag a SetFlag before it; a loop that starts with a wait needs a set before the loop",
        ends_launch=True,
    )


@makes("flag set twice")
def _set_twice(scene: Scene, event: Event) -> Finding:
    if event["has_queue"]:
        fix = "queues use the same ids as SetFlag, so take a free one from FetchEventID or AllocEventID"
    else:
        fix = "wait for it first, or use another id; FetchEventID gives the same id each time, and AllocEventID not"
    return worded(
        "misuse",
        f"{_flag(event)} is set twice",
        step(scene.origin(event["origin"]), "sets it again"),
        step(scene.origin(event["earlier"]), "set it, and nothing has waited for it"),
        notes=("a flag is one bit, so a second wait can hang",),
        fix=fix,
    )


@makes("flag left set")
def _left_set(scene: Scene, event: Event) -> Finding:
    return worded(
        "misuse",
        f"{_flag(event)} is still set when the kernel ends",
        step(scene.origin(event["origin"]), "sets it, and nothing waits for it"),
        notes=("the core's next kernel can then pass a wait too soon, or hang",),
        fix="give each SetFlag a WaitFlag, the last ones after the loop",
    )


@makes("ninth flag set", "ninth flag awaited")
def _ninth_flag(scene: Scene, event: Event) -> Finding:
    is_awaited = event["event"] == "ninth flag awaited"
    return worded(
        "misuse",
        f"the queues need more than 8 {_direction(event)} flags",
        step(scene.origin(event["origin"]), f"{'waits for' if is_awaited else 'sets'} one with id {event['flag']}"),
        notes=("each buffer that is queued or freed holds an id, and a device has 8 for each pair of pipes",),
        fix="use fewer buffers in queues, or call FreeAllEvent() on a queue that is done with",
        is_warning=not is_awaited,
    )


@makes("call without TPipe")
def _call_without_pipe(scene: Scene, event: Event) -> Finding:
    origin = scene.origin(event["origin"])
    return worded(
        "misuse",
        f"{origin.call} needs a TPipe, and there is none",
        step(origin, "takes an event id from the TPipe"),
        fix="declare a TPipe in the kernel",
        is_warning=True,
    )


@makes("scalar barrier")
def _scalar_barrier(scene: Scene, event: Event) -> Finding:
    return worded(
        "misuse",
        "a device refuses PipeBarrier<PIPE_S>",
        step(scene.origin(event["origin"]), "asks for one"),
        fix="remove it, since scalar code always runs in order",
    )


@makes("mutex locked twice")
def _locked_twice(scene: Scene, event: Event) -> Finding:
    return worded(
        "misuse",
        f"mutex {event['mutex']} is locked twice",
        step(scene.origin(event["origin"]), "locks it"),
        step(scene.origin(event["earlier"]), "locked it, and has not unlocked it"),
        fix="give each Lock an Unlock on the same pipe, before the next Lock",
    )


@makes("mutex not locked", "mutex left locked")
def _unpaired_lock(scene: Scene, event: Event) -> Finding:
    is_left = event["event"] == "mutex left locked"
    return worded(
        "misuse",
        f"mutex {event['mutex']} is {'still locked when the kernel ends' if is_left else 'not locked by this pipe'}",
        step(scene.origin(event["origin"]), "locks it" if is_left else "unlocks it"),
        fix="give each Lock an Unlock on the same pipe",
    )


@makes("workspace not cleared")
def _workspace_not_cleared(scene: Scene, event: Event) -> Finding:
    origin, spot = scene.origin(event["origin"]), event["spot"]
    return worded(
        "uninitialized",
        f"{origin.call} counts at byte {spot['offset']:,} of {scene.buffer_name(spot)}, and nothing has cleared it",
        Step(origin, "on a device this hangs, or goes on too soon"),
        fix="clear the workspace first, with aclrtMemset or InitGlobalMemory",
    )
