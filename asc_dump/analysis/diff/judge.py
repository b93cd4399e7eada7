"""Comparing tensors that have their places: counting first, and then describing those that fail."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump.analysis.diff.bad_elements import BadElements, bad_elements
from asc_dump.analysis.diff.coverage import Picture, Stretches
from asc_dump.analysis.diff.differences import Comparison, Difference, Outcome
from asc_dump.analysis.diff.pairs import Chunk, Pair
from asc_dump.analysis.diff.patterns import BadTensor
from asc_dump.analysis.diff.tiles import Tile
from asc_dump.analysis.diff.tolerance import Tally, Tolerance, errors_of

MOST_PATTERNS = 1000  # bad tensors of one desc whose pattern is sought
_EXAMINED_AT_ONCE = 256  # tensors


class Suspect(NamedTuple):
    """A tensor that may have bad elements, since its `Tally` failed. These sort in the order of the report."""

    step: int
    block: int
    row: int
    tolerance: Tolerance  # the one that picks out its bad elements
    remark: str


def broken_part(tally: Tally) -> tuple[Tolerance, str]:
    """The tolerance that picks out the bad elements, and a remark on which part of `--tolerance cann` was broken."""
    tolerance = tally.tolerance
    if not tolerance.cap:
        return tolerance, ""
    if tally.has_too_many_bad:
        return tolerance, f"{tally.bad:,} of {tally.compared:,} do not match, and {tolerance.bad_share:.0%} may"
    return tolerance._replace(atol=math.inf), f"no error may exceed both {tolerance.cap}"


class Judge:
    """Counts the errors in the tensors of one desc, and then describes the tensors that fail."""

    def __init__(self, result: Comparison) -> None:
        self._result = result
        self._zeros: Tally | None = None  # how an output of all zeros would fare
        self._largest = 0.0

    def count(self, chunk: Chunk, tally: Tally) -> NDArray[np.bool_] | None:
        """Adds a chunk's errors to the tally. Returns a mask of its bad elements, or None if it has none."""
        zeros = self._zeros = self._zeros or Tally(tally.tolerance)
        if not (zeros.inexcusable if tally.tolerance.bad_share else zeros.bad):
            zeros.add(np.zeros_like(chunk.actual), chunk.expected)
            with np.errstate(all="ignore"):
                self._largest = max(self._largest, float(np.abs(chunk.expected).max()))
        return tally.add(chunk.actual, chunk.expected)

    def note(self, pair: Pair, tolerance: Tolerance, compared: int) -> None:
        """Records that a tensor was compared.

        It stands as agreeing, unless `describe` later finds bad elements in it.
        """
        self._result.tolerances[pair.actual.element.name][tolerance].add(pair.tile.header.desc)
        self._result.tensors += compared > 0
        self._result.elements += compared
        self._result.note(pair.tile, Outcome.AGREES)

    def fails(self, tally: Tally) -> bool:
        self._result.excused += 0 if tally.fails else tally.bad
        return tally.fails

    def warn_if_zeros_pass(self, subject: str) -> None:
        if self._zeros and self._zeros.compared and not self._zeros.fails:
            if not self._largest:
                cause = "the expected values are all zero"
            elif self._zeros.bad:
                rule = "the vendor's rule" if self._zeros.tolerance.cap else "--max-bad"
                cause = f"{rule} excuses all the expected values that are not small"
            else:
                cause = f"the expected values are within the tolerance of zero (the largest is {self._largest:.3g})"
            self._result.warnings.append(f"{subject}: an output of all zeros would pass, since {cause}")

    def describe(
        self,
        suspects: Iterable[Suspect],
        pair_at: Callable[[int], Pair | None],
        frame: str = "",
        picture: Picture | None = None,
    ) -> None:
        """Adds a difference for each tensor with bad elements.

        Coordinates refer to the expected array. `frame` is the report's word for that, such as `golden `, and `picture`
        is its map.
        """
        described = 0
        pairs = ((suspect, pair) for suspect in sorted(suspects) if (pair := pair_at(suspect.row)))
        for suspect, pair, bad in _examined(pairs, picture):
            pattern = None
            if described < MOST_PATTERNS:
                previous = _previous(pair.tile, pair_at)
                pattern = BadTensor(pair, previous, suspect.tolerance, bad.total, bad.first).pattern()
            remarks = filter(None, [suspect.remark, pattern and pattern.finding])
            difference = bad.difference(pair, frame, list(remarks), pattern.name if pattern else None)
            self._result.note(pair.tile, Outcome.DIFFERS)
            self._result.differences.append(difference)
            self._keep_if_earliest(difference, pair, suspect.tolerance)
            described += 1
        if described > MOST_PATTERNS:
            self._result.warnings.append(
                f"patterns were sought in the first {MOST_PATTERNS:,} of {described:,} tensors"
            )

    def _keep_if_earliest(self, difference: Difference, pair: Pair, tolerance: Tolerance) -> None:
        earliest = self._result.earliest
        if difference.desc is not None and (not earliest or difference.rank < earliest[0].rank):
            picture, covered = Picture(pair.actual.shape), Stretches()
            for chunk in pair.chunks():
                picture.add_bad(chunk.elements[errors_of(chunk.actual, chunk.expected, tolerance).bad])
                covered.add(chunk.elements)
            picture.limit_to(covered)
            self._result.earliest = difference, picture


def _examined(
    pairs: Iterable[tuple[Suspect, Pair]], picture: Picture | None
) -> Iterator[tuple[Suspect, Pair, BadElements]]:
    """The pairs that have bad elements.

    Neighbours of one tolerance and type are examined together, which is quicker.
    """
    for (tolerance, _), alike in groupby(pairs, lambda item: (item[0].tolerance, item[1].actual.element.name)):
        while some := list(islice(alike, _EXAMINED_AT_ONCE)):
            for number, bad in bad_elements([pair for _, pair in some], tolerance, picture).items():
                yield *some[number], bad


def _previous(tile: Tile, pair_at: Callable[[int], Pair | None]) -> Pair | None:
    """The tensor that the same block dumped just before this one. None if a filter has left it out."""
    pair = pair_at(tile.row - 1) if tile.row and tile.n else None
    return pair if pair and (pair.tile.block, pair.tile.occurrence) == (tile.block, tile.occurrence - 1) else None
