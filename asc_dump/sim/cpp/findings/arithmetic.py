"""Findings about the vector calls that compute: the types and modes that they take, and the registers that they use."""

from __future__ import annotations

from asc_dump import wording
from asc_dump.sim.cpp.findings.kinds import makes, worded
from asc_dump.sim.cpp.findings.scene import Scene, call_name, text
from asc_dump.sim.cpp.running.child import Event
from asc_dump.sim.findings import Finding
from asc_dump.sim.wording import step
from asc_dump.wire import elements

_ROUND_MODES = tuple(f"CAST_{name}" for name in ("NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC", "ODD", "HYBRID"))


def _pair(event: Event) -> tuple[str, str]:
    return elements.by_code(event["source"]).name, elements.by_code(event["target"]).name


@makes("wrong pair of types")
def _wrong_pair(scene: Scene, event: Event) -> Finding:
    origin, (source, target) = scene.origin(event["origin"]), _pair(event)
    offered = [name for name, element in elements.BY_NAME.items() if event["targets"] >> element.code & 1]
    return worded(
        "unsupported",
        f"{call_name(origin)} does not turn {source} into {target} on the {scene.chip.name}",
        step(origin, "is asked to"),
        notes=(f"from {source} it gives {', '.join(offered)}" if offered else f"it takes no {source} tensors",),
        fix="Cast through one of those types" if offered else "choose the chip with --arch, or another type",
        ends_launch=True,
    )


@makes("wrong rounding mode")
def _wrong_rounding_mode(scene: Scene, event: Event) -> Finding:
    source, target = _pair(event)
    offered = [name for number, name in enumerate(_ROUND_MODES) if event["modes"] >> number & 1]
    return worded(
        "unsupported",
        f"a cast from {source} to {target} has no such rounding mode on the {scene.chip.name}",
        step(scene.origin(event["origin"]), f"is given {dict(enumerate(_ROUND_MODES)).get(event['mode'], 'another')}"),
        notes=("a device skips the call, and the destination keeps its old values",),
        fix=f"use {' or '.join(offered)}",
        ends_launch=True,
    )


@makes("type needs a count")
def _type_needs_a_count(scene: Scene, event: Event) -> Finding:
    origin = scene.origin(event["origin"])
    return worded(
        "unsupported",
        f"{call_name(origin)} takes {elements.by_code(event['type']).name} tensors only with a count",
        step(origin, "is given a mask and repeats"),
        fix="use the overload that takes a count",
        ends_launch=True,
    )


@makes("mask splits a byte")
def _mask_splits_a_byte(scene: Scene, event: Event) -> Finding:
    lane = event["lane"]
    return worded(
        "misuse",
        "a mask must take both 4-bit elements of a byte, or neither",
        step(scene.origin(event["origin"]), f"is given lane {lane} without lane {lane - 1}"),
        fix="set the mask's bits in pairs",
        ends_launch=True,
    )


@makes("no scale")
def _no_scale(scene: Scene, event: Event) -> Finding:
    return worded(
        "misuse",
        "this conversion multiplies by a scale, and none is set",
        step(scene.origin(event["origin"]), "needs it"),
        notes=("a device uses whatever an earlier kernel left in the register",),
        fix=f"call {text(event['setting'])} first",
        ends_launch=True,
    )


@makes("partial repeat compared")
def _partial_repeat_compared(scene: Scene, event: Event) -> Finding:
    origin, count, lanes = scene.origin(event["origin"]), event["count"], event["lanes"]
    return worded(
        "misaligned",
        f"{call_name(origin)} compares only whole repeats of 256 bytes on the {scene.chip.name}",
        step(origin, f"is asked for {wording.count(count, 'element')}, and compares {count - count % lanes:,}"),
        fix=f"round the count up to a multiple of {lanes}",
    )


@makes("wrong select mode")
def _wrong_select_mode(scene: Scene, event: Event) -> Finding:
    sources = "a tensor and a scalar" if event["has_scalar"] else "two tensors"
    return worded(
        "misuse",
        "the mode of Select does not fit its sources",
        step(scene.origin(event["origin"]), f"is given {sources}"),
        fix=f"use SELMODE::VSEL_TENSOR_{'SCALAR' if event['has_scalar'] else 'TENSOR'}_MODE",
        ends_launch=True,
    )


@makes("undefined register")
def _undefined_register(scene: Scene, event: Event) -> Finding:
    origin, writer = scene.origin(event["origin"]), text(event["writer"])
    return worded(
        "uninitialized",
        f"{call_name(origin)} reads a register whose value is undefined",
        step(origin, "uses it"),
        fix=f"call {writer} first, on elements that have all been written",
    )
