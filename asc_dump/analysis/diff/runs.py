"""The tensors of two runs, paired by desc, block and occurrence."""

from __future__ import annotations

from functools import cache

import numpy as np

from asc_dump import wording
from asc_dump.analysis.diff.arrays.array import Positions
from asc_dump.analysis.diff.differences import Comparison, Outcome
from asc_dump.analysis.diff.judge import Judge, Suspect, broken_part
from asc_dump.analysis.diff.pairs import Pair, stretches
from asc_dump.analysis.diff.placing.geometry import Flat
from asc_dump.analysis.diff.tiles import TensorHeader, Tile, Tiles
from asc_dump.analysis.diff.tolerance import Criteria, Tally, Tolerance, magnitude_of

_NO_PARTNER = -1


def diff_runs(result: Comparison, actual: Tiles, expected: Tiles, criteria: Criteria) -> None:
    ours, theirs = actual.by_desc(), expected.by_desc()
    nothing = actual.where(np.zeros(len(actual), bool))
    for desc in sorted(ours.keys() | theirs.keys(), key=lambda desc: desc or 0):
        judge = Judge(result)
        _diff_desc(result, judge, ours.get(desc, nothing), theirs.get(desc, nothing), criteria)
        judge.warn_if_zeros_pass(f"desc {desc}")


def _diff_desc(result: Comparison, judge: Judge, ours: Tiles, theirs: Tiles, criteria: Criteria) -> None:
    partners = _partners(ours, theirs)

    def pair_of(tile: Tile, other: Tile) -> Pair:
        actual, expected = ours.values(tile), theirs.values(other)
        # Coordinates are in the actual tensor's shape, or in the expected one's if only that has one.
        shape = (actual if tile.header.fitting_shape else expected).shape
        if shape != actual.shape or shape != expected.shape:
            actual, expected = actual._replace(shape=shape), expected._replace(shape=shape)
        return Pair(tile, actual, expected, Flat(0, expected.size))

    def pair_at(row: int) -> Pair | None:
        return None if partners[row] == _NO_PARTNER else pair_of(ours[row], theirs[partners.item(row)])

    @cache
    def tolerance_for(dtype: str, *, rounding: float) -> Tolerance:
        return criteria.tolerance(dtype, lambda: magnitude_of_tensors(theirs.chosen()), rounding=rounding)

    suspects, unpaired = [], theirs.rows["chosen"].copy()
    for tile in ours:
        if not tile.chosen:
            continue
        partner = partners.item(tile.row)
        if partner == _NO_PARTNER or not (other := theirs[partner]).chosen:
            result.reject(tile, "the expected run has no such tensor", tile.header.size)
            continue
        unpaired[partner] = False
        if reason := _incomparable(tile.header, other.header):
            result.reject(tile, *reason)
            continue
        if hidden := max(tile.header.hidden, other.header.hidden):
            result.hidden[tile.header.desc] += hidden
        tally = Tally(
            tolerance_for(tile.header.element.name, rounding=max(tile.header.rounding, other.header.rounding))
        )
        pair = pair_of(tile, other)
        for chunk in pair.chunks():
            judge.count(chunk, tally)
        judge.note(pair, tally.tolerance, tally.compared)
        if judge.fails(tally):
            suspects.append(Suspect(tile.step, tile.block, tile.row, *broken_part(tally)))
    judge.describe(suspects, pair_at)
    for tile in theirs.where(unpaired):
        result.reject(tile, "missing from the actual run", tile.header.size, Outcome.MISSING)


def magnitude_of_tensors(tiles: Tiles) -> float:
    arrays = map(tiles.values, tiles)
    chunks = (array.read(start, stop) for array in arrays for start, stop in stretches(0, array.size))
    return magnitude_of(chunks, tiles.elements)


def _partners(ours: Tiles, theirs: Tiles) -> Positions:
    """For each actual tensor, the row of the expected one with the same block and occurrence, or `_NO_PARTNER`."""
    blocks = np.ascontiguousarray(theirs.rows["block"])
    rows = blocks.searchsorted(ours.rows["block"]) + ours.rows["occurrence"]
    return np.where(rows < blocks.searchsorted(ours.rows["block"], "right"), rows, _NO_PARTNER)


def lost_values(header: TensorHeader, subject: str) -> tuple[str, int] | None:
    if header.lost:
        return (
            f"{subject} is partial: {header.lost:,} of its {wording.count(header.size, 'value')} are missing",
            header.lost,
        )
    return None


def _incomparable(actual: TensorHeader, expected: TensorHeader) -> tuple[str, int] | None:
    most = max(actual.size, expected.size)
    if actual.element is not expected.element:
        return f"the type is {actual.element.name}, expected {expected.element.name}", most
    if reason := lost_values(actual, "the actual tensor") or lost_values(expected, "the expected tensor"):
        return reason
    if actual.size != expected.size:
        return f"it has {wording.count(actual.size, 'element')}, expected {expected.size:,}", most
    if actual.shape and expected.shape and actual.shape != expected.shape:
        return f"the shape is {list(actual.shape)}, expected {list(expected.shape)}", most
    return None
