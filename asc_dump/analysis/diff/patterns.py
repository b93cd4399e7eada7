"""The pattern of a bad tensor, which hints at its cause. One is named only if it explains every bad element."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump import wording
from asc_dump.analysis.diff.arrays.array import Positions
from asc_dump.analysis.diff.pairs import CHUNK, Chunk, Pair
from asc_dump.analysis.diff.placing.geometry import PADDING, Box, Flat
from asc_dump.analysis.diff.tolerance import Tolerance, agree

CAUSES = {
    "zeros": "dumped before the copy ended; never written; a cube core dumping UB, which it cannot read",
    "stale": "a missing wait, or the wrong half of a double buffer",
    "shifted": "an offset, or alignment to 32 bytes",
    "scaled": "added twice, or a missing scale",
    "transposed": "a layout",
    "tail": "a count or a mask that is too short",
}

_EVIDENCE = 4  # fewer bad elements than this fit a shift or a factor by chance
_PROBES = 8
_SHIFTS_TRIED = 4
_NEAREST_SHIFTS = 128  # are sought even for a smaller tensor
_WRONG_IN_A_TAIL = 0.9  # wrong values can be right by chance

Locate = Callable[[Positions], Positions]  # from indices to positions in the expected array, or `PADDING`


class Pattern(NamedTuple):
    name: str
    finding: str


class BadTensor:
    """Tests a tensor that has bad elements for each pattern. A test returns its words for the report, or None."""

    def __init__(self, pair: Pair, previous: Pair | None, tolerance: Tolerance, count: int, first: int) -> None:
        self._pair = pair
        self._previous = previous  # of the same desc, block and core type
        self._tolerance = tolerance
        self._count = count
        self._first = first

    def pattern(self) -> Pattern | None:
        tests = (self.zeros, self.stale, self.transposed, self.scaled, self.shifted, self.tail)
        return next((Pattern(test.__name__, finding) for test in tests if (finding := test())), None)

    def zeros(self) -> str | None:
        return None if any(chunk.actual.any() for chunk, _ in self._chunks()) else "it is all zero"

    def stale(self) -> str | None:
        """The tensor equals its block's previous one, although other values were expected this time."""
        if not (previous := self._previous):
            return None
        should_differ = False
        for chunk, _ in self._chunks():
            if not self._repeats(chunk.elements, chunk.actual):
                return None
            before = previous.chunk(chunk.elements)
            should_differ |= not np.array_equal(before.expected, chunk.expected)
        return "it equals this block's previous tensor" if should_differ else None

    def transposed(self) -> str | None:
        for rows, columns in self._matrices():

            def swapped(elements: Positions, rows: int = rows, columns: int = columns) -> Positions:
                matrix, inner = np.divmod(elements, rows * columns)
                return self._pair.place.positions((matrix * rows + inner % rows) * columns + inner // rows)

            if self._explained(swapped, lambda chunk: chunk.elements) == self._count:
                return f"it is right with the axes of [{rows}, {columns}] swapped"
        return None

    def scaled(self) -> str | None:
        """The tensor is right times one factor. Most values must be bad, since a factor near 1 would also fit noise."""
        if self._count < _EVIDENCE:
            return None
        with np.errstate(all="ignore"):
            chunk, bad = next((chunk, bad) for chunk, bad in self._chunks() if bad.any())
            wide = np.result_type(chunk.actual, chunk.expected, np.float64)
            ours, theirs = chunk.actual[bad].astype(wide), chunk.expected[bad].astype(wide)
            factor = (np.vdot(theirs, ours) / np.vdot(theirs, theirs)).item()
            if not factor or not np.isfinite(factor):
                return None
            # Both sides were rounded, and the factor is an estimate.
            tolerance = self._tolerance._replace(rtol=max(2 * self._tolerance.rtol, 1e-12))
            nonzero = 0
            for chunk, _ in self._chunks():
                if not agree(chunk.actual, chunk.expected.astype(wide) * factor, tolerance).all():
                    return None
                nonzero += int(np.count_nonzero(chunk.expected))
        is_clear = 2 * self._count > nonzero and abs(factor - 1) > tolerance.rtol
        digits = 4 + max(0, -math.floor(math.log10(abs(factor - 1) or 1)) - 1)
        return f"it is right times {factor:.{digits}g}" if is_clear else None

    def shifted(self) -> str | None:
        """The values are right but moved: along the golden data, or within the tensor with anything filling the gap."""
        if self._count < _EVIDENCE:
            return None
        size = self._pair.expected.size
        frames: list[tuple[Locate, Callable[[Chunk], Positions]]] = [
            (Flat(0, size).positions, lambda chunk: chunk.positions),
            (self._within_tensor, lambda chunk: chunk.elements),
        ]
        for locate, indices in frames:
            for shift in self._likely_shifts(locate, indices):
                explained = self._explained(locate, indices, shift)
                if explained >= max(_EVIDENCE, self._count / 2):
                    return f"it is right, but {wording.count(abs(shift), 'element')} {'early' if shift > 0 else 'late'}"
        return None

    def tail(self) -> str | None:
        """The tensor is wrong from some index on.

        A tail that holds one value, or old ones, may be right here and there.
        """
        head, length, is_filled, is_old, fill, ends_bad = 0, 0, True, True, None, False
        for chunk, bad in self._chunks():
            late = chunk.elements >= self._first
            head += len(late) - int(np.count_nonzero(late))
            if late.any():
                values = chunk.actual[late]
                fill = values[:1] if fill is None else fill
                length += len(values)
                is_filled = is_filled and bool(agree(values, fill.repeat(len(values)), Tolerance()).all())
                is_old = is_old and self._repeats(chunk.elements[late], values)
                ends_bad = bool(bad[-1])
        is_unwritten = (is_filled or is_old) and self._count >= max(_EVIDENCE, length / 4)
        is_wrong = ends_bad and self._count >= _WRONG_IN_A_TAIL * length and head > length - self._count
        if head and (is_unwritten or is_wrong):
            return f"it is right up to index {self._first}, and wrong from there on"
        return None

    def _chunks(self) -> Iterator[tuple[Chunk, NDArray[np.bool_]]]:
        """Each chunk, and which of its elements are bad."""
        return iter(self._only_chunk) if self._pair.actual.size <= CHUNK else self._read_chunks()

    @cached_property
    def _only_chunk(self) -> list[tuple[Chunk, NDArray[np.bool_]]]:
        return list(self._read_chunks())

    def _read_chunks(self) -> Iterator[tuple[Chunk, NDArray[np.bool_]]]:
        return ((chunk, ~agree(chunk.actual, chunk.expected, self._tolerance)) for chunk in self._pair.chunks())

    def _repeats(self, elements: Positions, values: NDArray[Any]) -> bool:
        if not self._previous or elements[-1] >= self._previous.actual.size:
            return False
        return bool(agree(values, self._previous.actual.take(elements), Tolerance()).all())

    def _matrices(self) -> list[tuple[int, int]]:
        """The rows and columns that the tensor may have been meant to have."""
        place, size = self._pair.place, self._pair.actual.size
        side, width = math.isqrt(size), self._pair.expected.shape[-1]
        shapes = [place.frame[-2:] if isinstance(place, Box) else (), self._pair.actual.shape[-2:]]
        shapes += [self._pair.expected.shape[-2:], (size // width, width), (side, side)]
        matrices = [(shape[0], shape[1]) for shape in shapes if len(shape) == 2 and min(shape) > 1]
        both_ways = dict.fromkeys([*matrices, *(matrix[::-1] for matrix in matrices)])
        return [(rows, columns) for rows, columns in both_ways if size % (rows * columns) == 0]

    def _within_tensor(self, elements: Positions) -> Positions:
        inside = (elements >= 0) & (elements < self._pair.actual.size)
        return np.where(inside, self._pair.place.positions(elements), PADDING)

    def _explained(self, locate: Locate, indices: Callable[[Chunk], Positions], shift: int = 0) -> int:
        """How many bad elements hold the value that belongs at another place; 0 if any element contradicts that."""
        explained = 0
        for chunk, bad in self._chunks():
            sources = locate(indices(chunk) + shift)
            known = sources != PADDING
            if not agree(chunk.actual[known], self._pair.expected.take(sources[known]), self._tolerance).all():
                return 0
            explained += int(np.count_nonzero(bad & known))
        return explained

    def _likely_shifts(self, locate: Locate, indices: Callable[[Chunk], Positions]) -> list[int]:
        """The smallest shifts that fit a few of the bad elements."""
        chunk, probes = self._middle
        reach = min(max(self._pair.actual.size, _NEAREST_SHIFTS), CHUNK)
        shifts = np.arange(-reach, reach + 1)
        for index, value in zip(indices(chunk)[probes], chunk.actual[probes]):
            sources = locate(index + shifts)
            shifts, sources = shifts[sources != PADDING], sources[sources != PADDING]
            shifts = shifts[agree(np.full(len(shifts), value), self._pair.expected.take(sources), self._tolerance)]
            if not len(shifts):
                break
        return sorted(shifts.tolist(), key=abs)[:_SHIFTS_TRIED]

    @cached_property
    def _middle(self) -> tuple[Chunk, Positions]:
        """Some bad elements that are far from both ends, where a shift brings in values from outside."""
        before = self._count // 2
        for chunk, bad in self._chunks():
            if before < len(found := np.flatnonzero(bad)):
                reach = max(1, min(_PROBES // 2, self._count // 8))
                return chunk, found[max(0, before - reach) : before + reach]
            before -= len(found)
        raise AssertionError("the count is of these chunks")
