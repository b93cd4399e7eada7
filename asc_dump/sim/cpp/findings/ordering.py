"""Findings about how threads and blocks work together: races, barriers and deadlocks."""

from __future__ import annotations

from asc_dump import wording
from asc_dump.analysis.explanation import Step
from asc_dump.records import Index
from asc_dump.sim import findings
from asc_dump.sim.cpp.findings.kinds import makes, worded
from asc_dump.sim.cpp.findings.pipes import race_of_pipes
from asc_dump.sim.cpp.findings.scene import Scene, index
from asc_dump.sim.cpp.running.child import Event
from asc_dump.sim.findings import Access, Fence, Finding, Origin

_CHECK_THE_SETTER = "check that what they wait for is done on every path"
_MISSED = {
    "too many hand-overs": "races after a fence, since the launch has too many hand-overs to follow",
    "too many fences": "races with a thread that has passed 255 fences or group syncs since its last barrier",
    "too many readers": "races with some reads of a cell, since the launch has too many cells with many readers",
    "too many barriers": "any race in the rest of the launch, since it has passed too many barriers",
    "too many calls": "races between pipes, since a block has made too many calls",
}


@makes("race", "race unless tested")
def _race(scene: Scene, event: Event) -> Finding | None:
    origin, rival = scene.origin(event["origin"]), scene.origin(event["rival"])
    access, rival_access = Access[event["access"]], Access[event["rival_access"]]
    has_flag = event["flag"] == "SEEN"
    if event["flag"] == "POLLED":
        reader = origin if rival_access is Access.WRITE else rival
        has_flag = Access.ATOMIC in (access, rival_access) or scene.source.tests_value([reader.place, *reader.callers])
    if event["event"] == "race unless tested" and has_flag:
        return None
    if origin.pipe or rival.pipe:
        return race_of_pipes(scene, event)
    fence = (Fence.BLOCK if origin.block == rival.block else Fence.DEVICE) if has_flag else None
    return findings.Race(origin, access, scene.element(event["spot"]), rival, rival_access, fence)


@makes("barrier")
def _stuck_barrier(scene: Scene, event: Event) -> Finding:
    groups: dict[tuple[tuple[int, ...], tuple[int, ...]], list[Index]] = {}
    for thread in event["threads"]:
        if "calls" in thread:
            groups.setdefault((tuple(thread["calls"]), tuple(thread["iterations"])), []).append(index(thread["thread"]))
    waiting = []
    for (calls, iterations), threads in groups.items():
        origin = scene.origin({"calls": calls})
        waiting.append(findings.BarrierWaiters(tuple(threads), origin.place, origin.callers, iterations))
    returned = tuple(index(thread["thread"]) for thread in event["threads"] if "calls" not in thread)
    origin = Origin(waiting[0].place, index(event["origin"]["block"]), waiting[0].threads[0])
    return findings.StuckBarrier(origin, tuple(waiting), returned if event["waits_for_all"] else ())


@makes("deadlock")
def _deadlock(scene: Scene, event: Event) -> Finding:
    # Threads at a barrier only wait for those that poll, so the finding is on a line of the latter.
    waiters = sorted(event["waiters"], key=lambda waiter: waiter["waits_at"] == "threads")
    steps = [_waiting(scene, waiter) for waiter in waiters]
    cores, ended = scene.chip.vector_cores, event["blocks"] - event["unstarted"] - event["waiting"]
    notes = [f"{wording.count(ended, 'other block')} ran to the end"] if ended else []
    if event["has_pipes"] and any(waiter["threads"] and waiter["waits_at"] == "poll" for waiter in waiters):
        notes.append("unlike a device, the simulator runs no code after asc_vf_call until its threads have ended")
    if event["unstarted"]:
        notes.append(f"{event['unstarted']:,} of {event['blocks']:,} blocks cannot start, since all {cores} cores wait")
        fix = f"launch at most {cores} blocks if one waits for a later one; else {_CHECK_THE_SETTER}"
    else:
        fix = f"{_CHECK_THE_SETTER}, and before its own block starts to wait"
    if all(waiter["waits_at"] == "SyncAll" for waiter in waiters):
        why = f"no device has more than {cores} cores" if event["unstarted"] else "a block does not come to it"
        return worded("exception", f"SyncAll waits for ever, since {why}", *steps, notes=tuple(notes), fix=fix)
    return worded("deadlock", "every block that has not ended waits for ever", *steps, notes=tuple(notes), fix=fix)


def _waiting(scene: Scene, waiter: Event) -> Step:
    members = [(noun, list(map(index, waiter[f"{noun}s"]))) for noun in ("block", "thread")]
    who = " ".join(wording.named_ranges(noun, indices) for noun, indices in members if indices)
    ending = "" if any(len(indices) > 1 for _, indices in members) else "s"
    does = {"poll": f"poll{ending} memory that nothing changes", "threads": f"wait{ending} for other threads"}
    label = does.get(waiter["waits_at"], f"wait{ending} in {waiter['waits_at']}")
    return Step(scene.origin(waiter["origin"]), f"{who} {label}")


@makes("inactive lane")
def _inactive_lane(scene: Scene, event: Event) -> Finding:
    return findings.InactiveLane(
        scene.origin(event["origin"]), scene.api_call(event["origin"]) or "a shuffle", event["lane"]
    )


@makes(*_MISSED)
def _checks_cut_short(scene: Scene, event: Event) -> Finding:
    return findings.ChecksCutShort(scene.origin(event["origin"]), _MISSED[event["event"]])
