"""Comparing tensors that have their places: counting first, and then describing those that fail."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump import wording
from asc_dump.analysis.diff.coverage import Picture, Stretches
from asc_dump.analysis.diff.differences import Comparison, Difference, Outcome
from asc_dump.analysis.diff.pairs import Pair, Piece
from asc_dump.analysis.diff.patterns import BadTensor
from asc_dump.analysis.diff.tiles import Tile
from asc_dump.analysis.diff.tolerance import Tally, Tolerance, errors_of

MOST_PATTERNS = 1000  # bad tensors of one desc whose pattern is sought


class Suspect(NamedTuple):
    """A tensor of a tally that failed. They sort in the order of the report."""

    step: int
    block: int
    row: int
    tolerance: Tolerance  # by which its bad elements are told
    remark: str


def conviction(tally: Tally) -> tuple[Tolerance, str]:
    """Under the vendor's rule the mean can fail alone. Then the elements above its limit are the bad ones."""
    limit = tally.tolerance.mean_limit
    if tally.bad or not limit:
        return tally.tolerance, ""
    return tally.tolerance.relative(
        limit
    ), f"the mean relative error is {tally.mean:.3g}, and must be below {limit:.3g}"


class Judge:
    """For the tensors of one desc."""

    def __init__(self, result: Comparison, max_bad: float) -> None:
        self._result = result
        self._max_bad = max_bad
        self._zeros: Tally | None = None  # of an output of all zeros
        self._largest = 0.0

    def count(self, piece: Piece, tally: Tally) -> NDArray[np.bool_] | None:
        """Returns which of its elements are bad, if any are."""
        zeros = self._zeros = self._zeros or Tally(tally.tolerance)
        if self._max_bad or not zeros.bad:
            zeros.add(np.zeros_like(piece.actual), piece.expected)
            with np.errstate(all="ignore"):
                self._largest = max(self._largest, float(np.abs(piece.expected).max()))
        return tally.add(piece.actual, piece.expected)

    def note(self, pair: Pair, tolerance: Tolerance, compared: int) -> None:
        """A tensor that was counted agrees, unless it is described later."""
        self._result.tolerances[pair.actual.element.name] = tolerance
        self._result.tensors += compared > 0
        self._result.elements += compared
        self._result.note(pair.tile, Outcome.AGREES)

    def fails(self, tally: Tally) -> bool:
        failed = tally.fails(self._max_bad)
        self._result.excused += 0 if failed else tally.bad
        return failed

    def warn_if_zeros_pass(self, subject: str) -> None:
        if self._zeros and self._zeros.compared and not self._zeros.fails(self._max_bad):
            if not self._largest:
                cause = "the expected values are all zero"
            elif self._zeros.bad:
                cause = "--max-bad excuses all the expected values that are not small"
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
        """`frame` is the word for the array that coordinates refer to, and `picture` is of that array."""
        described = 0
        for suspect in sorted(suspects):
            pair = pair_at(suspect.row)
            assert pair
            if not (bad := _BadElements.of(pair, suspect.tolerance, picture)):
                continue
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
            for piece in pair.pieces():
                picture.add_bad(piece.elements[errors_of(piece.actual, piece.expected, tolerance).bad])
                covered.add(piece.elements)
            picture.limit_to(covered)
            self._result.earliest = difference, picture


def _previous(tile: Tile, pair_at: Callable[[int], Pair | None]) -> Pair | None:
    """The one that its block dumped just before it, unless a filter has taken that out of the table."""
    pair = pair_at(tile.row - 1) if tile.row and tile.n else None
    return pair if pair and (pair.tile.block, pair.tile.occurrence) == (tile.block, tile.occurrence - 1) else None


class _BadElements(NamedTuple):
    compared: int
    total: int
    wild: int
    largest: tuple[float, float]  # errors: absolute, relative
    first: int
    position: int  # of the first, in the expected array
    actual: np.generic
    expected: np.generic

    @classmethod
    def of(cls, pair: Pair, tolerance: Tolerance, picture: Picture | None) -> _BadElements | None:
        compared, total, wild, largest, first = 0, 0, 0, (0.0, 0.0), None
        for piece in pair.pieces():
            errors = errors_of(piece.actual, piece.expected, tolerance)
            bad = np.flatnonzero(errors.bad)
            compared, total, wild = compared + len(errors.bad), total + len(bad), wild + int(errors.wild.sum())
            absolute, relative = errors.largest()
            largest = max(largest[0], absolute), max(largest[1], relative)
            if len(bad) and not first:
                at = bad[0]
                first = piece.elements.item(at), piece.positions.item(at), piece.actual[at], piece.expected[at]
            if len(bad) and picture:
                picture.add_bad(piece.positions[bad])
        return cls(compared, total, wild, largest, *first) if first else None

    def difference(self, pair: Pair, frame: str, remarks: list[str], pattern: str | None) -> Difference:
        shape = pair.expected.shape
        coordinates = tuple(self.position // math.prod(shape[axis + 1 :]) % shape[axis] for axis in range(len(shape)))
        clauses = [
            f"{self.total:,} of {wording.count(self.compared, 'element')} differ, the first at index {self.first}, "
            f"{frame}coordinates {list(coordinates)}: actual {_value(self.actual)}, expected {_value(self.expected)}",
            f"largest error {self.largest[0]:.6g} absolute, {self.largest[1]:.6g} relative",
            *[f"{self.wild:,} NaN or infinite on one side only"] * bool(self.wild),
            *remarks,
        ]
        return Difference.about(
            pair.tile,
            "; ".join(clauses),
            self.total,
            first=self.first,
            coordinates=coordinates,
            actual=_plain(self.actual),
            expected=_plain(self.expected),
            max_abs_error=self.largest[0],
            max_rel_error=self.largest[1],
            pattern=pattern,
        )


def _plain(number: np.generic) -> object:
    """A long double is its own `item`."""
    value = number.item()
    return (complex(value) if np.iscomplexobj(value) else float(value)) if isinstance(value, np.inexact) else value


def _value(number: np.generic) -> str:
    """Enough digits to tell it from its neighbours."""
    return f"{number.item():.9g}" if isinstance(number, np.float16 | np.float32) else str(number.item())
