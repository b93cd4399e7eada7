"""How far apart a kernel's tiles lie, measured by finding a few tensors in the golden data by their values."""

from __future__ import annotations

from collections import Counter
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump.analysis.diff.arrays.array import Array, Positions
from asc_dump.analysis.diff.tiles import Tile, Tiles
from asc_dump.analysis.diff.tolerance import Tolerance

_SOUGHT = 4  # tensors of one block, and blocks; enough that one wrong tensor does not spoil a distance
_MATCHED = 16  # values of a tensor that must be found
_LOOKED_AT = 4096  # of a tensor's first elements, from which those values are taken
_SCANNED_AT_ONCE = 1 << 20


class Spacing(NamedTuple):
    """The tensors that were found start at `block * per_block + n * per_turn + first`."""

    per_block: int = 0
    per_turn: int = 0
    first: int = 0


def measure_spacing(tiles: Tiles, golden: Array, tolerance: Tolerance) -> Spacing:
    def found(rows: NDArray[np.intp]) -> dict[Tile, int]:
        sought = map(tiles.__getitem__, rows[:_SOUGHT].tolist())
        starts = {tile: _start_of(tiles.values(tile).beside(golden.element), golden, tolerance) for tile in sought}
        return {tile: start for tile, start in starts.items() if start is not None}

    blocks = tiles.rows["block"]
    in_first_block = found(np.flatnonzero(blocks == blocks[0]))
    first_in_block = found(np.unique(blocks, return_index=True)[1])
    per_turn = _usual_step([(tile.n, start) for tile, start in in_first_block.items()])
    shares = [(tile.block, start - tile.n * per_turn) for tile, start in (first_in_block or in_first_block).items()]
    if not shares:
        return Spacing()
    block, start = shares[0]
    per_block = _usual_step(shares if len(first_in_block) > 1 else [(0, 0), shares[0]])
    return Spacing(per_block, per_turn, start - block * per_block)


def _usual_step(points: list[tuple[int, int]]) -> int:
    """The commonest whole slope between two points, or 0: `[(0, 0), (1, 64), (3, 192)]` gives 64."""
    slopes = (divmod(y2 - y1, x2 - x1) for (x1, y1), (x2, y2) in combinations(points, 2) if x1 != x2)
    steps = Counter(step for step, rest in slopes if not rest)
    return max(steps, key=steps.__getitem__, default=0)


def _start_of(tensor: Array, golden: Array, tolerance: Tolerance) -> int | None:
    """Where the golden data has the tensor's first values, or the next ones if those are wrong. Zeros are left out."""
    values = tensor.read(0, min(tensor.size, _LOOKED_AT))
    telling = np.flatnonzero(np.isfinite(values) & (values != 0))
    for elements in (telling[:_MATCHED], telling[_MATCHED : 2 * _MATCHED]):
        if len(elements) and (start := _first_match(values, elements, golden, tolerance)) is not None:
            return start
    return None


def _first_match(values: NDArray[Any], elements: Positions, golden: Array, tolerance: Tolerance) -> int | None:
    first, room = int(elements[0]), golden.size - int(elements[-1])
    for start in range(0, room, _SCANNED_AT_ONCE):
        scanned = golden.read(start + first, min(start + _SCANNED_AT_ONCE, room) + first)
        starts = start + np.flatnonzero(_is_near(scanned, values[first], tolerance))
        for element in elements[1:]:
            starts = starts[_is_near(golden.take(starts + element), values[element], tolerance)]
        if len(starts):
            return int(starts[0])
    return None


def _is_near(values: NDArray[Any], value: np.generic, tolerance: Tolerance) -> NDArray[np.bool_]:
    """Much quicker than `agree`. It admits all that agrees, and a little more."""
    number = complex(value.item())
    slack = 2 * (tolerance.atol + tolerance.rtol * abs(number) + tolerance.rounding)
    reals = values.real.astype(np.result_type(values.real, np.float32), copy=False)
    with np.errstate(over="ignore"):
        return (reals >= number.real - slack) & (reals <= number.real + slack)
