"""Findings about how UB is handed out: by a TPipe, its queues and its pools."""

from __future__ import annotations

from itertools import groupby

from asc_dump import wording
from asc_dump.analysis.explanation import NoteTable, Step
from asc_dump.sim.cpp.findings import device_log
from asc_dump.sim.cpp.findings.kinds import makes, worded
from asc_dump.sim.cpp.findings.scene import Scene
from asc_dump.sim.cpp.running.child import Event
from asc_dump.sim.findings import Finding
from asc_dump.sim.wording import step


@makes("no room in UB")
def _no_room(scene: Scene, event: Event) -> Finding:
    name, place = scene.part_name(event["origin"]), "their pool" if event["is_pool"] else "UB"
    parts = [(scene.part_name(part["made_at"]), part["size"]) for part in event["earlier"]]
    parts += [(name, event["size"])] * event["count"]
    buffers = [(*part, len(list(run))) for part, run in groupby(parts)]
    rows = [(name, f"{count} x {size:,}", f"{count * size:,}") for name, size, count in buffers]
    total = sum(count * size for _, size, count in buffers)
    table = NoteTable("the buffers, in bytes", (*rows, ("in all", "", f"{total:,}"), (place, "", f"{event['room']:,}")))
    return worded(
        "misuse",
        f"the buffers do not fit in {place}",
        step(scene.origin(event["origin"]), f"asks for {wording.count(event['count'] * event['size'], 'byte')}"),
        notes=(table,) if event["is_pool"] else (table, device_log.of_buffers_past_ub()),
        fix="make the tiles smaller, use fewer buffers in each queue, or let two uses share one buffer",
        ends_launch=True,
    )


@makes("top of UB in use")
def _top_in_use(scene: Scene, event: Event) -> Finding:
    origin = scene.origin(event["origin"])
    return worded(
        "misuse",
        "tensors lie in the top 8 KiB of UB, which is scratch space",
        step(origin, "takes some of that space"),
        notes=(f"they reach byte {event['used']:,}, and the scratch space starts at {event['limit']:,}",),
        fix="leave the top 8 KiB free",
        is_warning=True,
    )


@makes("tensors in cache")
def _tensors_in_cache(scene: Scene, event: Event) -> Finding:
    return worded(
        "misuse",
        "tensors take more UB than the launch has asked for",
        step(scene.origin(event["origin"]), "starts threads, which use the rest of UB as their cache"),
        notes=(f"the tensors reach byte {event['used']:,}, and the launch has asked for {event['asked']:,}",),
        fix="raise the dynamic size in <<<...>>>, or in the tiling function's SetLocalMemorySize",
        is_warning=True,
    )


@makes("second TPipe")
def _second_pipe(scene: Scene, event: Event) -> Finding:
    return worded(
        "misuse",
        "two TPipes exist at once",
        Step(scene.origin(event["origin"]), "this one hands out UB from its start again"),
        Step(scene.origin(event["earlier"]), "this one has not been destroyed"),
        fix="pass the first by pointer, or call its Destroy() before the second is made",
    )


@makes("queue without buffers")
def _queue_without_buffers(scene: Scene, event: Event) -> Finding:
    return worded(
        "misuse",
        "a queue is used before it has buffers",
        step(scene.origin(event["origin"]), "uses it"),
        fix="call InitBuffer for it first, on every path",
        ends_launch=True,
    )


@makes("tensor of no queue")
def _tensor_of_no_queue(scene: Scene, event: Event) -> Finding:
    return worded(
        "misuse",
        "a queue is given a tensor that is none of its buffers",
        step(scene.origin(event["origin"]), "gives it the tensor"),
        fix="pass what AllocTensor or DeQue has returned",
        ends_launch=True,
    )


@makes("no free buffer")
def _no_free_buffer(scene: Scene, event: Event) -> Finding:
    name = scene.buffer_name(event["spot"])
    return worded(
        "deadlock",
        f"{name} has no free buffer",
        step(scene.origin(event["origin"]), "waits for one for ever"),
        step(scene.origin(event["earlier"]), "was the last to use its first buffer, which was never freed"),
        notes=(f"{name} has {wording.count(event['buffers'], 'buffer')}",),
        fix="call FreeTensor after a tensor's last use, on every path, or give InitBuffer more buffers",
        ends_launch=True,
    )


@makes("freed by another queue")
def _freed_by_another_queue(scene: Scene, event: Event) -> Finding:
    name = scene.buffer_name(event["spot"])
    return worded(
        "deadlock",
        f"a tensor of {name} was freed by a queue of another kind",
        step(scene.origin(event["origin"]), "waits for ever for the flag of its own queue"),
        step(scene.origin(event["earlier"]), "freed it, and set a flag between other pipes"),
        fix=f"call FreeTensor on {name}",
        ends_launch=True,
    )


@makes("full queue")
def _full_queue(scene: Scene, event: Event) -> Finding:
    name = scene.buffer_name(event["spot"])
    return worded(
        "misuse",
        f"{name} is full",
        step(scene.origin(event["origin"]), f"adds a tensor, and the queue's depth is {event['depth']}"),
        fix="call DeQue first, or raise the depth in the queue's type",
        ends_launch=True,
    )


@makes("empty queue")
def _empty_queue(scene: Scene, event: Event) -> Finding:
    return worded(
        "misuse",
        f"{scene.buffer_name(event['spot'])} is empty",
        step(scene.origin(event["origin"]), "takes a tensor from it"),
        notes=("a device does not wait here: it gives a stale buffer",),
        fix="give each DeQue an EnQue before it, on every path",
        ends_launch=True,
    )


@makes("freed tensor", "freed twice")
def _freed(scene: Scene, event: Event) -> Finding:
    name, is_twice = scene.buffer_name(event["spot"]), event["event"] == "freed twice"
    return worded(
        "misuse",
        f"a tensor of {name} is {'freed twice' if is_twice else 'used after FreeTensor'}",
        step(scene.origin(event["origin"]), "frees it again" if is_twice else "uses it"),
        step(scene.origin(event["earlier"]), "freed it"),
        fix="call FreeTensor once, after the tensor's last use",
    )
