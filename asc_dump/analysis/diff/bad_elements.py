"""How many of a tensor's elements are bad, how bad, and which is the first."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from asc_dump import wording
from asc_dump.analysis.diff.arrays.array import Positions
from asc_dump.analysis.diff.coverage import Picture
from asc_dump.analysis.diff.differences import Difference
from asc_dump.analysis.diff.pairs import Chunk, Pair, batched
from asc_dump.analysis.diff.tolerance import Errors, Tolerance, errors_of
from asc_dump.columns import keys


class BadElements(NamedTuple):
    compared: int
    total: int
    wild: int
    largest: tuple[float, float]  # errors: absolute, relative
    first: int
    position: int  # of the first bad element, in the expected array
    actual: np.generic
    expected: np.generic

    def followed_by(self, later: BadElements) -> BadElements:
        """Adds the figures of the tensor's next chunk.

        The first bad element is that of the earlier chunk that has one.
        """
        return (self if self.total else later)._replace(
            compared=self.compared + later.compared,
            total=self.total + later.total,
            wild=self.wild + later.wild,
            largest=(max(self.largest[0], later.largest[0]), max(self.largest[1], later.largest[1])),
        )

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


def bad_elements(pairs: Sequence[Pair], tolerance: Tolerance, picture: Picture | None) -> dict[int, BadElements]:
    """The bad elements of each pair that has any, by its index in `pairs`. They are also marked in the picture."""
    found: dict[int, BadElements] = {}
    for owners, chunk in batched((number, chunk) for number, pair in enumerate(pairs) for chunk in pair.chunks()):
        errors = errors_of(chunk.actual, chunk.expected, tolerance)
        if picture:
            picture.add_bad(chunk.positions[errors.bad])
        starts = np.flatnonzero(keys.changes([owners]))
        for number, part in zip(owners[starts].tolist(), _summed_up(chunk, errors, starts)):
            found[number] = found[number].followed_by(part) if number in found else part
    return {number: bad for number, bad in found.items() if bad.total}


def _summed_up(chunk: Chunk, errors: Errors, starts: Positions) -> Iterator[BadElements]:
    """Cuts the chunk at `starts`, and sums up each part. In a part with no bad element, `first` means nothing."""
    size = len(errors.bad)
    firsts = np.minimum.reduceat(np.where(errors.bad, np.arange(size), size - 1), starts)
    counts = (np.add.reduceat(marks, starts, dtype=np.int64).tolist() for marks in (errors.bad, errors.wild))
    largest = (map(float, np.maximum.reduceat(error, starts)) for error in (errors.absolute, errors.relative))
    places = chunk.elements[firsts].tolist(), chunk.positions[firsts].tolist()
    values = chunk.actual[firsts], chunk.expected[firsts]
    return map(BadElements, np.diff(starts, append=size).tolist(), *counts, zip(*largest), *places, *values)


def _plain(number: np.generic) -> object:
    """The value as a Python number. `item` alone would leave a long double as it is."""
    value = number.item()
    return (complex(value) if np.iscomplexobj(value) else float(value)) if isinstance(value, np.inexact) else value


def _value(number: np.generic) -> str:
    """The value, with enough digits to tell it from the next one of its type."""
    return f"{number.item():.9g}" if isinstance(number, np.float16 | np.float32) else str(number.item())
