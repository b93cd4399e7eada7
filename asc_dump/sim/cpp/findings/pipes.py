"""Races that involve a vector core's pipes, each with the wait that would cure it."""

from __future__ import annotations

from asc_dump.render.explanation import location
from asc_dump.sim.cpp.findings.kinds import makes, worded
from asc_dump.sim.cpp.findings.scene import Scene
from asc_dump.sim.cpp.running.child import Event
from asc_dump.sim.findings import Finding, Origin
from asc_dump.sim.wording import element_name, step

_DOES = {"READ": "reads", "WRITE": "writes", "ATOMIC": "accumulates into"}
_DOING = {"READ": "reading", "WRITE": "writing", "ATOMIC": "accumulating into"}

# The calls of a queue that set a flag and wait for it, by that flag.
_QUEUE_CALLS = {
    "MTE2_V": "EnQue and DeQue of a VECIN queue",
    "V_MTE2": "FreeTensor and AllocTensor of a VECIN queue",
    "V_MTE3": "EnQue and DeQue of a VECOUT queue",
    "MTE3_V": "FreeTensor and AllocTensor of a VECOUT queue",
    "MTE2_MTE3": "EnQue and DeQue of a TQueBind<VECIN, VECOUT>",
    "MTE3_MTE2": "FreeTensor and AllocTensor of a TQueBind<VECIN, VECOUT>",
}


def race_of_pipes(scene: Scene, event: Event) -> Finding:
    later, earlier = scene.origin(event["origin"]), scene.origin(event["rival"])
    if event["flag"] == "POLLED":
        later, earlier = _as_copy(later), _as_copy(earlier)
    element = element_name(scene.element(event["spot"]))
    does, doing = _DOES[event["access"]], _DOING[event["rival_access"]]
    steps = step(later, f"{does} {element}"), step(earlier, f"may still be {doing} it")
    if later.block != earlier.block:
        fix = "put SyncAll() between the two"
        if "ATOMIC" not in (event["access"], event["rival_access"]):
            fix = f"give each block its own part, use SetAtomicAdd for a sum, or {fix}"
        return worded("race", f"two blocks use {element} in no fixed order", *steps, fix=fix)

    notes, fix = _missing_wait(_pipe(earlier), _pipe(later), is_of_queue=event["spot"].get("is_of_queue"))
    if "hidden_by" in event:
        dump = location(scene.origin(event["hidden_by"]).place)
        notes.append(f"on a device the dump at {dump} makes all pipes wait, and hides this race until it is removed")
    if is_warning := bool(event["is_after_raw_store"]):
        notes.append("the store is issued first, and the vendor's docs still want a flag after one by a raw pointer")
    heading = f"{_actor(later)} {does} {element} while {_actor(earlier)} may still be {doing} it"
    return worded("race", heading, *steps, notes=tuple(notes), fix=fix, is_warning=is_warning)


def _missing_wait(first: str, second: str, *, is_of_queue: bool) -> tuple[list[str], str]:
    """Notes, and the fix."""
    if first == second:
        why = "without auto-sync, vector calls overlap" if first == "V" else "copies overlap, even on one pipe"
        return [why], f"put PipeBarrier<PIPE_{first}>() between the two"
    flag = f"{first}_{second}"
    notes = [f"pipe {second} does not wait for pipe {first}: the flag {flag} is missing"]
    if is_of_queue and flag in _QUEUE_CALLS:
        notes.append(f"{_QUEUE_CALLS[flag]} set that flag and wait for it")
    return notes, f"put SetFlag<HardEvent::{flag}>(id) and WaitFlag<HardEvent::{flag}>(id) between the two"


def _as_copy(origin: Origin) -> Origin:
    """A copy that might have been a poll is known by the line that reads its result."""
    return origin._replace(call="the copy before this line") if origin.pipe == "MTE2" else origin


def _pipe(origin: Origin) -> str:
    """Threads are work on pipe V."""
    return origin.pipe or "V"


def _actor(origin: Origin) -> str:
    if origin.thread:
        return "a thread"
    return origin.call or ("scalar code" if origin.pipe == "S" else "a vector function")


@makes("shared cache line")
def _shared_cache_line(scene: Scene, event: Event) -> Finding:
    element = element_name(scene.element(event["spot"]))
    return worded(
        "race",
        f"two blocks store to one cache line of {scene.buffer_name(event['spot'])}",
        step(scene.origin(event["origin"]), f"stores {element}"),
        step(scene.origin(event["rival"]), "stores to the same 64 bytes"),
        notes=("a core writes back whole lines of its data cache, so one block's store can undo the other's",),
        fix="give each block whole lines of 64 bytes, or write the values to UB and copy them out with DataCopyPad",
    )


@makes("unflushed store")
def _unflushed_store(scene: Scene, event: Event) -> Finding:
    element = element_name(scene.element(event["spot"]))
    return worded(
        "race",
        f"{element} may still be in a core's data cache",
        step(scene.origin(event["origin"]), f"reads {element} from global memory"),
        step(scene.origin(event["store"]), "stored it, and has not flushed it"),
        fix="call DataCacheCleanAndInvalid after the store",
        is_warning=True,
    )
