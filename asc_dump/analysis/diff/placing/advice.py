"""Why a desc's tensors do not fit the golden data, and the options that would place them."""

from __future__ import annotations

import numpy as np

from asc_dump import wording
from asc_dump.analysis.diff.arrays.array import Array
from asc_dump.analysis.diff.placing.inference import Inference, infer
from asc_dump.analysis.diff.placing.placer import Layout, Placer
from asc_dump.analysis.diff.placing.rules import usual_rules
from asc_dump.analysis.diff.tiles import Tiles
from asc_dump.analysis.diff.tolerance import Tolerance

_MANY = 1 / 3
_FLOATS = {16: "float16", 32: "float32", 64: "float64"}
_INTEGERS = {8: "int8", 16: "int16", 32: "int32", 64: "int64"}


def _two_core_types(tiles: Tiles) -> str | None:
    core_types = sorted({form.core_type for form in tiles.forms} - {""})
    if len(core_types) < 2:
        return None
    return f"both {' and '.join(core_types)} cores dumped this desc, so choose one with --core-type"


def on_sizes(tiles: Tiles, golden: Array, needed: int, layout: Layout, tolerance: Tolerance, is_raw: bool) -> list[str]:
    """`needed` is how many elements would fit. The type of a raw file is only taken from the tensors."""
    if mixed := _two_core_types(tiles):
        return [mixed]
    total, turns = int(tiles.sizes.sum()), int(tiles.rows["n"].max()) + 1
    inference = infer(tiles, golden, layout, tolerance)
    index = inference.at if inference and inference.explains_most else None
    if not index and is_raw and golden.size * golden.element.bits % max(total, 1) == 0:
        names = _FLOATS if "float" in golden.element.name else _INTEGERS
        if name := names.get(golden.size * golden.element.bits // max(total, 1)):
            return [f"the raw file was read as {golden.element.name}, and would fit with --dtype {name}"]
    launches = total // needed if needed and total % needed == 0 else 0
    if launches > 1 and turns % launches == 0:
        last = turns - turns // launches
        return [f"that would be {launches} launches, of which --occurrence {last}- chooses the last"]
    if total < needed:
        cause = "the kernel dumped only a part of it"
    elif total - needed < int(np.max(tiles.sizes)):
        cause = "the last tensor may be padded"
    else:
        cause = "tensors may be padded, or dumped more than once"
    if index:
        return [cause, f"the values fit --at '{index.text}'"]
    guess = next(usual_rules(tiles, needed)).as_index(golden.shape)
    return [cause, f"no rule fits the values, but the sizes suggest --at '{guess.text}'"]


def on_no_rule(tiles: Tiles, golden: Array, best: Inference | None) -> list[str]:
    clauses = [f"no rule places most of the tensors in {golden.name}"]
    if best and best.is_crowded:
        clauses.append(f"the values fit --at '{best.at.text}', but that puts several tensors in one place")
        return [*clauses, "the kernel may lack an offset or a wait, or else give that index yourself"]
    if best:
        tried = wording.count(best.sampled, "tensor")
        clauses.append(f"the best, --at '{best.at.text}', fits {best.matched} of the {tried} tried")
    if mixed := _two_core_types(tiles):
        return [*clauses, mixed]
    clauses.append("either most values are wrong, or --at needs the kernel's own index")
    return [*clauses, "2-D tiles need golden data with a --shape"] if len(golden.shape) < 2 else clauses


def on_differences(tiles: Tiles, golden: Array, layout: Layout, tolerance: Tolerance, failed: float) -> str | None:
    """The sizes can fit though the order does not. `failed` is the share of the joined tensors that differ."""
    if mixed := _two_core_types(tiles):
        return mixed
    inference = infer(tiles, golden, layout, tolerance) if failed >= _MANY else None
    if not (inference and inference.explains_most and 1 - inference.matched / inference.sampled < failed / 2):
        return None
    placed, joined = (Placer(tiles, golden.shape, layout, index) for index in (inference.at, None))
    if all(placed.place(tile) == joined.place(tile) for tile in tiles):
        return None
    return f"the tensors were joined by block and then by occurrence, but their values fit --at '{inference.at.text}'"
