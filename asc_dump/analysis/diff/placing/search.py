"""Finding tensors in the golden data by their values."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump.analysis.diff.arrays.array import Array, Positions
from asc_dump.analysis.diff.placing.places import NZ_ROWS, round_up, stored_size, unfold
from asc_dump.analysis.diff.tiles import Form
from asc_dump.analysis.diff.tolerance import Tolerance, agree

# A tensor's length along each axis of the golden data, or None if its elements lie there one after another.
Extents = tuple[int, ...] | None
Finds = dict[int, list[int]]  # for some tensors, by number: the flat positions at which each may start

MOST_FINDS = 64  # for one probe; golden data that repeats would give any number
_MOST_LOOKUPS = 100_000_000  # after these the search stops, which only data of very few distinct values brings about
_MOST_EXTENTS = 24
_PROBE = 32  # elements
_LOOKED_AT = 4096  # of a tensor's first elements, from which probes are taken
_SCANNED_AT_ONCE = 1 << 20
_LEAST_ROW = 8


class Probe(NamedTuple):
    """Some elements of a tensor. It is found where all of them agree."""

    tensor: int
    values: NDArray[Any]
    distances: dict[Extents, Positions]  # from the tensor's first element, in the golden data


def likely_extents(form: Form, shape: tuple[int, ...], c0: int | None) -> list[Extents]:
    """The ways in which a tensor may have been cut from golden data of this shape."""
    if len(shape) < 2:
        return [None]
    own = tuple(length for length in form.fitting_shape or () if length > 1)
    if c0:
        heights = range(NZ_ROWS, round_up(shape[-2], NZ_ROWS) + 1, NZ_ROWS)
        matrices = [(height, form.size // height) for height in heights if form.size % (height * c0) == 0]
        matrices = matrices or [(NZ_ROWS, c0)]
    else:
        widths = range(_LEAST_ROW, min(form.size // 2, shape[-1] + _PROBE) + 1, _LEAST_ROW)
        matrices = [(form.size // width, width) for width in widths if form.size % width == 0]
    if form.fitting_shape and len(form.fitting_shape) > 1:
        last = form.fitting_shape[-1]
        matrices.insert(0, (form.present // last, last))
    boxes = [(1,) * (len(shape) - len(own)) + own] if 2 < len(own) <= len(shape) and not c0 else []
    boxes += [
        tuple(height if axis == row_axis else 1 for axis in range(len(shape) - 1)) + (width,)  # noqa: RUF005
        for height, width in matrices
        for row_axis in reversed(range(len(shape) - 1))
        if height > 1 and (c0 or (width, row_axis) != (shape[-1], len(shape) - 2))
    ]
    return [*([] if c0 else [None]), *list(dict.fromkeys(boxes))[:_MOST_EXTENTS]]


def probes_of(
    number: int, tensor: Array, background: NDArray[Any], shape: tuple[int, ...], ways: list[Extents], c0: int | None
) -> Iterator[Probe]:
    """Two, so that one bad element does not hide the tensor. The golden data's commonest value tells nothing."""
    values = tensor.read(0, min(tensor.size, _LOOKED_AT))
    telling = np.flatnonzero(np.isfinite(values) & ~agree(values, background.repeat(len(values)), Tolerance()))
    for half in np.array_split(telling, 2 if len(telling) >= 2 * _LEAST_ROW else 1):
        if len(elements := half[:_PROBE]):
            yield Probe(number, values[elements], {way: _distances(elements, way, shape, c0) for way in ways})


def _distances(elements: Positions, extents: Extents, shape: tuple[int, ...], c0: int | None) -> Positions:
    if extents is None:
        return elements
    axes = [axis for axis, length in enumerate(extents) if length > 1 or axis == len(extents) - 1]
    frame = tuple(extents[axis] for axis in axes)
    steps = unfold(elements % stored_size(frame, c0), frame, c0)
    return sum((step * math.prod(shape[axis + 1 :]) for axis, step in zip(axes, steps)), np.zeros_like(elements))


def search(golden: Array, probes: Sequence[Probe], tolerance: Tolerance) -> dict[Extents, Finds]:
    """One pass over the golden data. Where a probe's first value occurs, its others are looked up."""
    found: dict[Extents, Finds] = defaultdict(dict)
    remaining = [dict.fromkeys(probe.distances, MOST_FINDS) for probe in probes]
    lookups = 0
    for start in range(0, golden.size, _SCANNED_AT_ONCE):
        values = golden.read(start, min(start + _SCANNED_AT_ONCE, golden.size)).real
        values = values.astype(np.result_type(values, np.float32), copy=False)
        for probe, wanted in zip(probes, remaining):
            if lookups > _MOST_LOOKUPS:
                return found
            if not wanted or not len(hits := start + np.flatnonzero(_is_near(values, probe.values[0], tolerance))):
                continue
            confirmed: dict[bytes, Positions] = {}  # a probe within one row is the same under many extents
            for extents in list(wanted):
                distances = probe.distances[extents]
                onward = distances - distances[0]
                if onward.tobytes() not in confirmed:
                    confirmed[onward.tobytes()] = _confirmed(golden, hits, probe.values, onward, tolerance)
                    lookups += 2 * len(hits)
                starts = confirmed[onward.tobytes()] - distances[0]
                if len(starts := starts[starts >= 0][: wanted[extents]]):
                    found[extents][probe.tensor] = sorted({*found[extents].get(probe.tensor, []), *starts.tolist()})
                    wanted[extents] -= len(starts)
                if not wanted[extents]:
                    del wanted[extents]
    return found


def _is_near(values: NDArray[Any], value: np.generic, tolerance: Tolerance) -> NDArray[np.bool_]:
    """A quick test that admits all that agrees, and a little more."""
    number = complex(value.item())
    slack = 2 * (tolerance.atol + tolerance.rtol * abs(number) + tolerance.rounding)
    with np.errstate(over="ignore"):
        return (values >= number.real - slack) & (values <= number.real + slack)


def _confirmed(
    golden: Array, hits: Positions, values: NDArray[Any], distances: Positions, tolerance: Tolerance
) -> Positions:
    """The hits from which each value lies at its distance."""
    hits = hits.compress((hits + distances.min() >= 0) & (hits + distances.max() < golden.size))
    for value, distance in zip(values[1:], distances[1:]):
        if len(hits) <= 1:
            break
        hits = hits[_is_near(golden.take(hits + distance).real, value, tolerance)]
    hits = hits[: 16 * MOST_FINDS]
    if not len(hits):
        return hits
    expected = golden.take((hits[:, None] + distances).ravel())
    agreeing = agree(np.tile(values, len(hits)), expected, tolerance).reshape(len(hits), len(distances))
    return hits.compress(np.all(agreeing, axis=1))
