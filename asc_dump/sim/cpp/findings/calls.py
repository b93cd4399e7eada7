"""Findings about one call of the vector API: its tensors, its sizes and its types."""

from __future__ import annotations

from asc_dump import wording
from asc_dump.sim.cpp.findings import device_log
from asc_dump.sim.cpp.findings.kinds import makes, worded
from asc_dump.sim.cpp.findings.scene import Scene, call_name, text
from asc_dump.sim.cpp.running.child import Event
from asc_dump.sim.findings import Finding
from asc_dump.sim.wording import element_name, step
from asc_dump.wire import elements

_BLOCK = 32  # bytes
_LENGTHS = frozenset({"repeatTimes", "blockCount", "blockLen", "mask"})


@makes("overrun in UB")
def _overrun(scene: Scene, event: Event) -> Finding:
    spot, origin = event["spot"], scene.origin(event["origin"])
    name, offset, size = scene.buffer_name(spot), spot["offset"], event["size"]
    if event["access"]:
        does = f"{event['access'].lower()}s {wording.count(size, 'byte')} at offset {offset:,} of {name}"
    else:
        does = f"uses {element_name(scene.element(spot))}"
    notes = [f"{name} has {wording.count(spot['size'], 'byte')}"]
    if spot["unit"] > 1:
        notes[0] += f", or {wording.count(spot['size'] // spot['unit'], 'element')} of this type"
    if "neighbour" in event:
        notes.append(f"what lies after it is {scene.part_name(event['neighbour'])}")
    if event["leaves_ub"]:
        notes.append(device_log.of_overrun_of_ub(origin.pipe, scene.chip))
    return worded(
        "out-of-bounds",
        f"{call_name(origin)} goes {'before the start' if offset < 0 else 'past the end'} of {name}",
        step(origin, does),
        notes=tuple(notes),
        fix="check the count, offset and strides; InitBuffer takes bytes, and most calls take elements",
        ends_launch=event["leaves_ub"],
    )


@makes("misaligned tensor")
def _misaligned_tensor(scene: Scene, event: Event) -> Finding:
    spot, origin, alignment = event["spot"], scene.origin(event["origin"]), event["alignment"]
    name, notes = scene.buffer_name(spot), [device_log.of_misalignment(origin.pipe)]
    if (start := event["address"] - spot["offset"]) % alignment:
        notes.insert(0, f"{name} itself starts at byte {start:,} of UB")
        fix = f"make the sizes of the tensors before it multiples of {alignment} bytes"
    else:
        fix = f"make the index a multiple of {alignment // (spot['unit'] or 1)}, as padding each row does"
    return worded(
        "misaligned",
        f"{call_name(origin)} needs a tensor that starts on {alignment} bytes",
        step(origin, f"is given one at byte {spot['offset']:,} of {name}"),
        notes=tuple(notes),
        fix=fix,
        ends_launch=True,
    )


@makes("tensor without memory")
def _tensor_without_memory(scene: Scene, event: Event) -> Finding:
    origin = scene.origin(event["origin"])
    return worded(
        "out-of-bounds",
        f"{call_name(origin)} is given a tensor that lies in no buffer",
        step(origin, "uses it"),
        fix="check that its buffer has had InitBuffer, that the tensor is assigned, and how its index is computed",
        ends_launch=True,
    )


@makes("count rounded down")
def _count_rounded_down(scene: Scene, event: Event) -> Finding:
    origin, size, unit = scene.origin(event["origin"]), event["size"], event["unit"]
    asked, moved = size // unit, (size - size % _BLOCK) // unit
    return worded(
        "misaligned",
        f"{call_name(origin)} moves whole blocks of {_BLOCK} bytes, and drops the rest",
        step(
            origin,
            f"is asked for {wording.count(asked, 'element')}, and moves {moved:,}",
        ),
        fix=f"use DataCopyPad, or round the count up to a multiple of {_BLOCK // unit} if both buffers have room",
    )


@makes("part of an element")
def _part_of_an_element(scene: Scene, event: Event) -> Finding:
    return worded(
        "misuse",
        "blockLen is no whole number of elements",
        step(scene.origin(event["origin"]), f"is given {wording.count(event['size'], 'byte')}"),
        notes=(f"an element has {event['unit']} bytes",),
        fix="DataCopyPad takes bytes, so multiply the count by the element's size",
    )


@makes("source overwritten")
def _source_overwritten(scene: Scene, event: Event) -> Finding:
    origin, element = scene.origin(event["origin"]), element_name(scene.element(event["spot"]))
    return worded(
        "misuse",
        f"{call_name(origin)} overwrites its own source before it has read it",
        step(origin, f"writes over {element} in one repeat, and reads it in a later one"),
        notes=(f"a device works through the tensors in repeats of {event['lanes']} elements",),
        fix="give the result its own tensor, or place the source so that it stays ahead of the result",
    )


@makes("out of range")
def _out_of_range(scene: Scene, event: Event) -> Finding:
    parameter, least, most = text(event["parameter"]), event["least"], event["most"]
    return worded(
        "misuse",
        f"{parameter} must be from {least:,} to {most:,}",
        step(scene.origin(event["origin"]), f"is given {event['value']:,}"),
        fix="split the work into several calls" if parameter in _LENGTHS and event["value"] > most else None,
        ends_launch=True,
    )


@makes("wrong type")
def _wrong_type(scene: Scene, event: Event) -> Finding:
    origin = scene.origin(event["origin"])
    given = elements.by_code(event["type"]).name
    offered = [name for name, element in elements.BY_NAME.items() if event["types"] >> element.code & 1]
    return worded(
        "unsupported",
        f"{call_name(origin)} takes no {given} tensors on the {scene.chip.name}",
        step(origin, "is given one"),
        notes=(f"it takes {', '.join(offered)}" if offered else f"the {scene.chip.name} lacks this call",),
        fix="Cast the tensor to one of those types" if offered else "choose the chip with --arch",
        ends_launch=True,
    )


@makes("not on this chip")
def _not_on_this_chip(scene: Scene, event: Event) -> Finding:
    return worded(
        "unsupported",
        f"the {scene.chip.name} has no {text(event['feature'])}",
        step(scene.origin(event["origin"]), "needs it"),
        fix="choose the chip with --arch",
        ends_launch=True,
    )


@makes("mode not simulated")
def _mode_not_simulated(scene: Scene, event: Event) -> Finding:
    return worded(
        "unsupported",
        f"{text(event['mode'])} is not simulated",
        step(scene.origin(event["origin"]), "needs it"),
        fix=None,
        ends_launch=True,
    )


@makes("needs cube unit")
def _needs_cube_unit(scene: Scene, event: Event) -> Finding:
    return worded(
        "unsupported",
        "this kernel needs the cube unit, which is not simulated",
        step(scene.origin(event["origin"]), text(event["use"])),
        fix=None,
        ends_launch=True,
    )
