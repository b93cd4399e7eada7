"""Findings about what a vector function does with its registers."""

from __future__ import annotations

from asc_dump import wording
from asc_dump.sim.cpp.findings.kinds import makes, worded
from asc_dump.sim.cpp.findings.scene import Scene, call_name
from asc_dump.sim.cpp.running.child import Event
from asc_dump.sim.findings import Finding
from asc_dump.sim.wording import element_name, step

_MEMORY_TYPES = ("VEC_STORE", "VEC_LOAD", "SCALAR_STORE", "SCALAR_LOAD")


@makes("no memory barrier")
def _no_memory_barrier(scene: Scene, event: Event) -> Finding:
    access, store = scene.origin(event["origin"]), scene.origin(event["rival"])
    earlier, later = _MEMORY_TYPES[event["earlier"]], _MEMORY_TYPES[event["later"]]
    element = element_name(scene.element(event["spot"]))
    does = f"{'reads' if later.endswith('LOAD') else 'writes'} {element}"
    notes = ["a vector function's accesses to UB overlap, unless both use the same register"]
    if has_other_barrier := bool(event["has_other_barrier"]):
        notes.append("the LocalMemBar between them names other kinds of access")
    return worded(
        "race",
        f"a vector function {does} while its own store may still be writing it",
        step(access, does),
        step(store, "may still be writing it"),
        notes=tuple(notes),
        fix=f"put LocalMemBar<MemType::{earlier}, MemType::{later}>() between the two",
        is_warning=has_other_barrier,
    )


@makes("load past its buffer")
def _load_past_its_buffer(scene: Scene, event: Event) -> Finding:
    spot, load = event["spot"], scene.origin(event["origin"])
    name = scene.buffer_name(spot)
    notes = [f"{name} has {wording.count(spot['size'], 'byte')}"]
    # To compare neighbours, kernels load x and x + 1 under one mask, and drop the last result.
    if is_shifted := bool(event["is_shifted"]):
        notes.append("that is harmless if the results of those lanes are dropped")
    return worded(
        "out-of-bounds",
        f"{load.call or 'a load'} goes past the end of {name}, and those lanes are used",
        step(load, f"reads {element_name(scene.element(spot))}"),
        step(scene.origin(event["user"]), "selects that lane"),
        notes=tuple(notes),
        fix="check the address, and the count that the mask is made from",
        is_warning=is_shifted,
    )


@makes("unfinished store")
def _unfinished_store(scene: Scene, event: Event) -> Finding:
    return worded(
        "misuse",
        "the end of an unaligned store never reaches UB",
        step(
            scene.origin(event["origin"]), f"leaves its last {wording.count(event['size'], 'byte')} in its UnalignReg"
        ),
        fix="call StoreUnAlignPost after the last store, and before each that does not follow on from the one before",
    )


@makes("unprepared load")
def _unprepared_load(scene: Scene, event: Event) -> Finding:
    size = wording.count(event["size"], "byte")
    return worded(
        "misuse",
        "an unaligned load starts in a block that its UnalignReg does not hold",
        step(scene.origin(event["origin"]), f"takes its first {size} from that register"),
        fix="call LoadUnAlignPre before the first load, and before each that does not follow on from the one before",
    )


@makes("unset mask")
def _unset_mask(scene: Scene, event: Event) -> Finding:
    origin = scene.origin(event["origin"])
    return worded(
        "uninitialized",
        f"{call_name(origin)} is given a mask that was never set",
        step(origin, "selects its lanes by it"),
        fix="assign it the result of CreateMask or UpdateMask",
    )


@makes("undefined index")
def _undefined_index(scene: Scene, event: Event) -> Finding:
    origin = scene.origin(event["origin"])
    return worded(
        "uninitialized",
        f"{call_name(origin)} stores to an index that comes from unwritten bytes",
        step(origin, f"has it in lane {event['lane']}"),
        fix="set every index that the mask selects",
    )


@makes("register outside function")
def _register_outside_function(scene: Scene, event: Event) -> Finding:
    origin = scene.origin(event["origin"])
    return worded(
        "misuse",
        f"{call_name(origin)} works only in a vector function",
        step(origin, "calls it from scalar code"),
        fix="put it in a __simd_vf__ function, or in a __VEC_SCOPE__ block",
        ends_launch=True,
    )


@makes("pointer outside UB")
def _pointer_outside_ub(scene: Scene, event: Event) -> Finding:
    origin = scene.origin(event["origin"])
    if event["is_global"]:
        place, fix = "into global memory", "copy the data between GM and a LocalTensor, and pass that tensor's address"
    else:
        place, fix = "that is not into UB", "take it from a LocalTensor's GetPhyAddr(), and check what is added to it"
    return worded(
        "out-of-bounds",
        f"{call_name(origin)} is given a pointer {place}",
        step(origin, "uses it"),
        notes=("registers load from UB and store to UB only",),
        fix=fix,
        ends_launch=True,
    )
