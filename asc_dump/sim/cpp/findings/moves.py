"""Findings about the offsets and shapes that a moving call is given."""

from __future__ import annotations

from asc_dump.sim.cpp.findings.kinds import makes, worded
from asc_dump.sim.cpp.findings.scene import Scene, call_name, text
from asc_dump.sim.cpp.running.child import Event
from asc_dump.sim.findings import Finding
from asc_dump.sim.wording import step


@makes("misaligned offset")
def _misaligned_offset(scene: Scene, event: Event) -> Finding:
    origin, size = scene.origin(event["origin"]), event["size"]
    return worded(
        "misaligned",
        f"{call_name(origin)} needs offsets that are multiples of {size} bytes",
        step(origin, f"is given {event['offset']:,}, as element {event['index']:,} of its offsets plus its base"),
        fix=f"offsets count bytes, so multiply each index by {size}",
    )


@makes("undefined offset")
def _undefined_offset(scene: Scene, event: Event) -> Finding:
    """A gather may drop what it fetches from there, so it is only in danger."""
    origin = scene.origin(event["origin"])
    return worded(
        "uninitialized",
        f"{call_name(origin)} uses an offset that comes from unwritten bytes",
        step(origin, f"reads it as element {event['index']:,} of its offsets"),
        notes=("a device stops if what happens to be there points outside UB",),
        fix="set every offset up to the count, or lower the count",
        is_warning=not event["is_write"],
    )


@makes("device departs from manual")
def _device_departs_from_manual(scene: Scene, event: Event) -> Finding:
    return worded(
        "unsupported",
        "a device may not do this copy as the vendor's manual says, which the simulator follows",
        step(scene.origin(event["origin"]), "converts ND to NZ"),
        notes=(f"the vendor's code for it {text(event['departure'])}",),
        fix="copy each strip of columns with DataCopyPad",
        is_warning=True,
    )


@makes("no multiple")
def _no_multiple(scene: Scene, event: Event) -> Finding:
    return worded(
        "misuse",
        f"{text(event['parameter'])} must be a multiple of {event['unit']:,}",
        step(scene.origin(event["origin"]), f"is given {event['value']:,}"),
        fix=None,
        ends_launch=True,
    )
