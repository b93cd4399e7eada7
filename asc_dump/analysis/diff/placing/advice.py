"""Why a desc's tensors do not fit the golden data, and the options that would place them."""

from __future__ import annotations

from asc_dump import wording
from asc_dump.analysis.diff.arrays.array import Array
from asc_dump.analysis.diff.placing.auto import Fit, best_fit, spread
from asc_dump.analysis.diff.placing.index import Index
from asc_dump.analysis.diff.placing.rules import usual_indices
from asc_dump.analysis.diff.placing.spacing import Spacing
from asc_dump.analysis.diff.placing.target import Target
from asc_dump.analysis.diff.tiles import Tiles

_MANY = 1 / 3  # of the tensors. If so many differ, their places may be at fault and not their values.
_PLACES_CHECKED = 64
_FLOATS = {16: "float16", 32: "float32", 64: "float64"}
_INTEGERS = {8: "int8", 16: "int16", 32: "int32", 64: "int64"}


def on_sizes(tiles: Tiles, target: Target) -> list[str]:
    """Advice for tensors whose sizes do not add up to the golden data's."""
    if mixed := _two_core_types(tiles):
        return [mixed]
    first, fit = tiles[0], best_fit(tiles, target)
    total, needed = tiles.elements, target.stored_size(first.header)
    hint = [f"the values fit {_option(fit)}"] if fit else []
    if not fit and (retyped := _other_type(target.golden, total) or _other_type(tiles.values(first), needed)):
        return [retyped]
    if first.header.desc is None:  # a plain array
        return hint
    launches, turns = total // needed if needed and total % needed == 0 else 0, int(tiles.rows["n"].max()) + 1
    if launches > 1 and turns % launches == 0:
        return [
            f"that would be {launches} launches, of which --occurrence {turns - turns // launches}- chooses the last"
        ]
    if total < needed:
        cause = "the kernel dumped only a part of it"
    elif total - needed < tiles.sizes.max():
        cause = "the last tensor may be padded"
    else:
        cause = "tensors may be padded, or dumped more than once"
    if fit or not (total and needed):
        return [cause, *hint]
    guess = next(usual_indices(tiles, target, Spacing()))
    return [cause, f"no rule fits the values, but the sizes suggest --at '{guess}'"]


def on_inferred(fit: Fit) -> str:
    caveat = "so a kernel that writes right values to the wrong place would pass"
    return f"--at '{fit.at.text}' was inferred from the values, {caveat}"


def on_no_rule(tiles: Tiles, target: Target, unusual: Fit | None) -> list[str]:
    clauses = [f"no usual rule places most of the tensors in {target.golden.name}"]
    if unusual:
        clauses.append(f"the values fit --at '{unusual.at.text}'")
        return [*clauses, "the kernel may have a wrong offset or lack a wait, or else give that index yourself"]
    if mixed := _two_core_types(tiles):
        return [*clauses, mixed]
    if target.golden.has_borrowed_type:
        clauses.append(_borrowed_type(target.golden))
    clauses.append("either most values are wrong, or --at needs the kernel's own index")
    return [*clauses, "2-D tiles need golden data with a --shape"] if len(target.golden.shape) < 2 else clauses


def on_differences(tiles: Tiles, target: Target, index: Index | None, wrong: int) -> str | None:
    """Advice if the `wrong` tensors may only have been placed wrongly, or read as the wrong type."""
    if mixed := _two_core_types(tiles):
        return mixed
    share = wrong / tiles.rows["chosen"].sum()
    fit = best_fit(tiles, target) if wrong > 1 and share >= _MANY else None
    if not fit and wrong > 1 and share == 1 and target.golden.has_borrowed_type:
        return _borrowed_type(target.golden)
    if not (fit and 1 - fit.share < share / 2):
        return None
    if target.placer(tiles, index).agrees_with(target.placer(tiles, fit.at), spread(len(tiles), _PLACES_CHECKED)):
        return None
    placed = f"placed by --at '{index.text}'" if index else "joined by block and then by occurrence"
    return f"the tensors were {placed}, but their values fit {_option(fit)}"


def on_hidden(count: int) -> str:
    return (
        f"{wording.count(count, 'element')} could not be compared; a log leaves out what lies beyond a tensor's shape; "
        "give --at to compare only the rest"
    )


def on_padding(count: int, golden: Array) -> str:
    """The warning for padding beside golden data that was not covered.

    Too small a place, or a shifted one, gives that.
    """
    return (
        f"the comparison left out {wording.count(count, 'dumped element')} as padding, "
        f"although a part of {golden.name} was not covered"
    )


def _option(fit: Fit) -> str:
    return f"--at '{fit.at.text}'" + ", which is no usual rule" * (not fit.is_usual)


def _two_core_types(tiles: Tiles) -> str | None:
    core_types = sorted({header.core_type for header in tiles.headers} - {""})
    if len(core_types) < 2:
        return None
    return f"both {' and '.join(core_types)} cores dumped this desc, so choose one with --core-type"


def _borrowed_type(raw: Array) -> str:
    return f"{raw.name} names no type and was read as {raw.element.name}, which --dtype can change"


def _other_type(raw: Array, count: int) -> str | None:
    """Advice if raw bytes that took the other side's type would be `count` elements in a wider or narrower one."""
    bits, rest = divmod(raw.size * raw.element.bits, max(count, 1))
    name = (_FLOATS if "float" in raw.element.name else _INTEGERS).get(bits)
    if rest or not name or not raw.has_borrowed_type:
        return None
    return f"{raw.name} was read as {raw.element.name}, and would fit with --dtype {name}"
