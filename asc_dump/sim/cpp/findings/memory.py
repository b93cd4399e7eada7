"""Findings about where an access goes, and about undefined bytes."""

from __future__ import annotations

from asc_dump import wording
from asc_dump.analysis.explanation import Step
from asc_dump.sim import findings
from asc_dump.sim.cpp.findings import device_log
from asc_dump.sim.cpp.findings.kinds import makes, worded
from asc_dump.sim.cpp.findings.scene import Scene, text
from asc_dump.sim.cpp.running.child import Event
from asc_dump.sim.cpp.types import type_name
from asc_dump.sim.findings import Access, Finding, Pointer
from asc_dump.sim.wording import element_name, explain, step

_WRITE_ALL = "make the kernel write all of its output, the tail too, or clear the buffer on the host first"
_CLEAR_FIRST = "clear the target first, as InitGlobalMemory and a SyncAll after it do, or aclrtMemset on the host"
_SPILL_FIX = "fill the padding or the spare lanes, as DataCopyPad's isPad and Duplicate do, or copy out fewer elements"


@makes("overrun")
def _overrun(scene: Scene, event: Event) -> Finding:
    spot, origin = event["spot"], scene.origin(event["origin"])
    name = scene.buffer_name(spot)
    is_one_element = spot["unit"] == event["size"] and spot.get("item_size", 0) in (0, 1, spot["unit"])
    overrun = findings.Overrun(
        origin, Access[event["access"]], event["size"], name, spot["size"], spot["offset"], is_one_element
    )
    if origin.pipe not in ("MTE2", "MTE3"):
        return overrun
    told = explain(overrun)
    notes = *told.notes, device_log.of_stray_copy(scene.chip)
    fix = "check the block's offset and the last tile's length; DataCopyPad copies a tail exactly"
    return worded("out-of-bounds", told.heading, *told.steps, notes=notes, fix=fix, ends_launch=True)


@makes("write into padding")
def _write_into_padding(scene: Scene, event: Event) -> Finding:
    spot = event["spot"]
    name, excess = scene.buffer_name(spot), spot["offset"] + event["size"] - spot["size"]
    return worded(
        "out-of-bounds",
        f"a copy ends a few bytes past {name}",
        step(scene.origin(event["origin"]), f"writes {wording.count(excess, 'byte')} past its {spot['size']:,}"),
        notes=("allocations are padded, so this harms nothing unless the tensor is a slice of a larger one",),
        fix="copy the tail with DataCopyPad, which writes no more than it is told to",
        is_warning=True,
    )


@makes("past the dynamic size")
def _past_the_dynamic_size(scene: Scene, event: Event) -> Finding:
    does = "reads" if event["access"] == "READ" else "writes"
    return worded(
        "out-of-bounds",
        "a thread uses more UB than the launch has asked for",
        step(scene.origin(event["origin"]), f"{does} {element_name(scene.element(event['spot']))}"),
        notes=(f"that ends at byte {event['end']:,} of UB, and the launch has asked for {event['asked']:,}",),
        fix="raise the dynamic size in <<<...>>>, or in the tiling function's SetLocalMemorySize",
        ends_launch=True,
    )


@makes("bad pointer")
def _bad_pointer(scene: Scene, event: Event) -> Finding:
    name = scene.buffer_name(event["spot"]) if "spot" in event else None
    origin, pointer = scene.origin(event["origin"]), Pointer[event["pointer"]]
    return findings.BadPointer(origin, Access[event["access"]], event["size"], pointer, name)


@makes("bad index")
def _bad_index(scene: Scene, event: Event) -> Finding:
    origin, number = scene.origin(event["origin"]), event["index"]
    names = scene.source.indexed_names(origin.place)
    array = names.pop() if len(names) == 1 else "an array"
    size = f"is of type {_spelling(event['type'])}" if "type" in event else f"has {wording.count(number, 'element')}"
    return worded(
        "out-of-bounds",
        f"index {number} is outside {array}",
        step(origin, f"uses index {number}"),
        notes=(f"the array, or its row, {size}",),
        fix="check how the index is computed, and the limits of the loop around it",
    )


@makes("misaligned")
def _misaligned(scene: Scene, event: Event) -> Finding:
    spot, alignment = event["spot"], event["alignment"]
    kind = type_name(event["type"], alignment) if "T = " in event["type"] else _spelling(event["type"])
    return worded(
        "misaligned",
        f"an access of type {kind} is not aligned to {alignment} bytes",
        step(scene.origin(event["origin"]), f"uses byte {spot['offset']:,} of {scene.buffer_name(spot)}"),
        fix=f"make the offset, and the pitch of the rows, a multiple of {alignment} bytes, or use a narrower type",
    )


@makes("undefined", "undefined unless padding")
def _undefined(scene: Scene, event: Event) -> Finding | None:
    if event["event"] == "undefined unless padding" and scene.copies_struct(event["origin"]):
        return None
    origin, element = scene.origin(event["origin"]), scene.element(event["spot"])
    if "spill" not in event:
        return findings.Uninitialized(origin, element)
    return _spilled(scene, event, step(origin, "reads it"))


@makes("undefined on host")
def _undefined_on_host(scene: Scene, event: Event) -> Finding | None:
    if scene.copies_struct(event["origin"]):
        return None
    element, use = element_name(scene.element(event["spot"])), scene.origin(event["origin"])
    if "spill" in event:
        return _spilled(scene, event, step(use, "uses it"))
    return worded(
        "uninitialized",
        f"the host uses {element}, and nothing wrote it",
        step(use, "uses the value"),
        *([step(scene.origin(event["download"]), "copied it from the device")] if "download" in event else []),
        fix=_WRITE_ALL,
    )


@makes("undefined output")
def _undefined_output(scene: Scene, event: Event) -> Finding:
    spot, origin = event["spot"], scene.origin(event["origin"])
    name, first = scene.buffer_name(spot), element_name(scene.element(spot))
    count, total = (-(-size // (spot["item_size"] or 1)) for size in (event["bytes"], spot["size"]))
    note = f"{count:,} of its {wording.count(total, 'element')} {'are' if count > 1 else 'is'} undefined"
    if "spill" in event:
        copy, fix = _spill(scene, event)
        return worded("uninitialized", f"output {name} gets undefined values", copy, notes=(note,), fix=fix)
    return worded(
        "uninitialized",
        f"output {name} is {'never written' if count == total else 'left partly unwritten'}",
        Step(origin, f"the kernel ends without writing {first}"),
        notes=(note,),
        fix="check that the blocks and their tiles cover the whole output, the tail too",
    )


def _spilled(scene: Scene, event: Event, use: Step) -> Finding:
    """The fault lies in the kernel, so the finding is on the line of its copy."""
    element, (copy, fix) = element_name(scene.element(event["spot"])), _spill(scene, event)
    return worded("uninitialized", f"{element} is used, and its value is undefined", copy, use, fix=fix)


def _spill(scene: Scene, event: Event) -> tuple[Step, str]:
    """The copy that left undefined bytes in global memory, and the likely fix."""
    element, copy = element_name(scene.element(event["spot"])), scene.origin(event["spill"]["copy"])
    if event["spill"]["is_accumulation"]:
        return step(copy, f"accumulates into {element}, which nothing has written"), _CLEAR_FIRST
    return step(copy, f"writes {element} from undefined bytes of UB"), _SPILL_FIX


def _spelling(described: str) -> str:
    """`float4`, from a sanitizer's `'const struct float4'` or `'T' (aka 'float4')`."""
    words = text(described).split("'")[-2].split()
    return " ".join(word for word in words if word not in ("const", "volatile", "struct")).replace(" [", "[")
