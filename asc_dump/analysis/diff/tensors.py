"""Tensors against another run's, or against golden data."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump import wording
from asc_dump.analysis.diff import golden
from asc_dump.analysis.diff.capture import Tile
from asc_dump.analysis.diff.differences import Comparison, Difference, Mismatch
from asc_dump.analysis.diff.tolerance import Criteria, Errors, compare
from asc_dump.errors import InputError
from asc_dump.records import Tensor
from asc_dump.wire import elements


def _about(tile: Tile, message: str, count: int, **details: Any) -> Difference:
    return Difference(message, count, *tile.key, step=tile.step, **details)


def _partial(tensor: Tensor, side: str) -> tuple[str, int] | None:
    if missing := tensor.size - len(tensor.values):
        return f"{side} is partial: {missing:,} of its {wording.count(tensor.size, 'value')} are missing", missing
    return None


def _incomparable(actual: Tensor, expected: Tensor) -> tuple[str, int] | None:
    most = max(actual.size, expected.size)
    if actual.dtype != expected.dtype:
        return f"the type is {actual.dtype}, expected {expected.dtype}", most
    if partial := _partial(actual, "the actual tensor") or _partial(expected, "the expected tensor"):
        return partial
    if actual.size != expected.size:
        return f"it has {wording.count(actual.size, 'element')}, expected {expected.size:,}", most
    if actual.shape and expected.shape and actual.shape != expected.shape:
        return f"the shape is {list(actual.shape)}, expected {list(expected.shape)}", most
    return None


def _value(number: np.generic) -> str:
    """Enough digits to tell it from its neighbours."""
    return f"{number.item():.9g}" if isinstance(number, np.float16 | np.float32) else str(number.item())


def _bad_values(
    tile: Tile, errors: Errors, expected: NDArray[Any], picture: NDArray[np.bool_], place: int, frame: str = ""
) -> Difference:
    """`place` is the flat index in `picture` of the tile's first bad element."""
    first, count, wild = int(errors.bad.argmax()), int(errors.bad.sum()), int(errors.wild.sum())
    coordinates = tuple(map(int, np.unravel_index(place, picture.shape)))
    ours, theirs = tile.tensor.values[first], expected[first]
    largest = float(errors.absolute.max()), float(errors.relative.max())
    message = (
        f"{count:,} of {wording.count(len(errors.bad), 'element')} differ, the first at index {first}, "
        f"{frame}coordinates {list(coordinates)}: actual {_value(ours)}, expected {_value(theirs)}; "
        f"largest error {largest[0]:.6g} absolute, {largest[1]:.6g} relative"
    )
    if wild:
        message += f"; {wild:,} NaN or infinite on one side only"
    mismatch = Mismatch(coordinates, ours.item(), theirs.item(), *largest, picture)
    return _about(tile, message, count, first=first, mismatch=mismatch)


def diff_runs(result: Comparison, actual: list[Tile], expected: list[Tile], criteria: Criteria) -> None:
    unpaired = {tile.key: tile for tile in expected}
    for tile in actual:
        if other := unpaired.pop(tile.key, None):
            difference = _diff_pair(result, tile, other.tensor, criteria)
        else:
            difference = _about(tile, "the expected run has no such tensor", tile.tensor.size)
        result.note(tile.tensor.desc, tile.block, difference)
    for tile in unpaired.values():
        result.note(tile.tensor.desc, tile.block, _about(tile, "missing from the actual run", tile.tensor.size))


def _diff_pair(result: Comparison, tile: Tile, expected: Tensor, criteria: Criteria) -> Difference | None:
    actual = tile.tensor
    if reason := _incomparable(actual, expected):
        return _about(tile, *reason)
    tolerance = criteria.tolerance(actual.dtype, from_log=bool(actual.console or expected.console))
    errors = compare(actual.values, expected.values, tolerance)
    result.tolerances[actual.dtype] = tolerance
    result.tensors += 1
    result.elements += actual.size
    if not errors.fails(criteria.max_bad, actual.size):
        result.excused += int(errors.bad.sum())
        return None
    picture = errors.bad.reshape((actual if actual.shape else expected).array.shape)
    return _bad_values(tile, errors, expected.values, picture, int(errors.bad.argmax()))


def diff_golden(
    result: Comparison,
    tiles: list[Tile],
    desc: int,
    path: str,
    criteria: Criteria,
    *,
    nz: bool,
    shape: tuple[int, ...] | None,
) -> None:
    """The tensors of one desc, joined by block and then by occurrence, against one array."""
    tiles = [tile for tile in tiles if tile.tensor.desc == desc]
    element = elements.BY_NAME[tiles[0].tensor.dtype] if tiles else elements.UNKNOWN
    data = golden.load(path, element, shape if tiles else None)
    if not tiles:
        result.differences.append(Difference("the dump has no tensor with this desc", 0, desc))
        return
    if nz and data.ndim < 2:
        raise InputError(path, "--layout nz needs the golden data's rows and columns: give a shaped .npy, or --shape")
    sources = golden.nz_sources(data.shape, element) if nz else np.arange(data.size)
    if obstacles := _obstacles(tiles, data, len(sources), path):
        for tile in tiles:
            result.blocks[desc][tile.block] = False
        result.differences += obstacles
        return

    joined = np.concatenate([tile.tensor.values for tile in tiles])
    real = sources != golden.PADDING
    expected = data.ravel()[sources]
    tolerance = criteria.tolerance(element.name, from_log=any(tile.tensor.console for tile in tiles))
    errors = Errors(*(np.where(real, column, False) for column in compare(joined, expected, tolerance)))
    result.tolerances[element.name] = tolerance
    result.tensors += len(tiles)
    result.elements += data.size
    fails = errors.fails(criteria.max_bad, data.size)
    result.excused += 0 if fails else int(errors.bad.sum())

    picture = np.zeros(data.shape or 1, bool)
    picture.flat[sources[errors.bad]] = True
    start = 0
    for tile in tiles:
        rows = slice(start, start + tile.tensor.size)
        own, difference = errors.part(rows), None
        if fails and own.bad.any():
            place = int(sources[rows][own.bad.argmax()])
            difference = _bad_values(tile, own, expected[rows], picture, place, "ND " if nz else "golden ")
        result.note(desc, tile.block, difference)
        start = rows.stop


def _obstacles(tiles: list[Tile], data: NDArray[Any], needed: int, path: str) -> list[Difference]:
    """Why these tiles cannot be laid over the golden data."""
    dtype, total = tiles[0].tensor.dtype, sum(tile.tensor.size for tile in tiles)
    found = []
    for tile in tiles:
        if tile.tensor.dtype != dtype:
            found.append(_about(tile, f"the type is {tile.tensor.dtype}, after {dtype}", tile.tensor.size))
        elif partial := _partial(tile.tensor, "the tensor"):
            found.append(_about(tile, *partial))
    if total != needed:
        padded = f" ({needed:,} in NZ, with padding)" if needed != data.size else ""
        sizes = f"{wording.count(total, 'element')} in {wording.count(len(tiles), 'tensor')}"
        message = f"the dump has {sizes}, and {path} has {data.size:,}{padded}"
        found.append(Difference(message, abs(total - needed), tiles[0].tensor.desc, step=tiles[0].step))
    return found
