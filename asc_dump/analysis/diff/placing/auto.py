"""`--at auto`: of the usual rules, the one under which most values of a sample of the tensors agree."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from asc_dump.analysis.diff.pairs import Pair
from asc_dump.analysis.diff.placing.index import Index, parse_index
from asc_dump.analysis.diff.placing.rules import linear, usual_indices
from asc_dump.analysis.diff.placing.spacing import Spacing, measure_spacing
from asc_dump.analysis.diff.placing.target import Target
from asc_dump.analysis.diff.tiles import Tiles
from asc_dump.analysis.diff.tolerance import agree

_SAMPLED_TENSORS = 48
_SAMPLED_ELEMENTS = 1024


class Fit(NamedTuple):
    """An index that puts most of the sampled tensors where most of their values agree."""

    at: Index
    share: float  # of the sampled tensors that it places so
    agreeing: int  # sampled elements, apart from zeros
    is_perfect: bool  # no sampled element differs
    is_usual: bool = True  # if not, it is only a hint, since the kernel may be at fault


def best_fit(tiles: Tiles, target: Target) -> Fit | None:
    tiles = tiles.where(tiles.column(lambda header: header.present) > 0)
    if not (len(tiles) and target.golden.size):
        return None
    sample = _Sample(tiles, target)
    sample.try_all(usual_indices(tiles, target, Spacing()))
    if (sample.best and sample.best.is_perfect) or target.layout.nz:
        return sample.best
    # The sizes do not show how far apart tiles lie if only some blocks dumped, and only a part of each tile.
    spacing = measure_spacing(tiles, target.golden, target.tolerance)
    sample.try_all(usual_indices(tiles, target, spacing))
    if sample.best:
        return sample.best
    as_found = sample.fit(linear(("block", spacing.per_block), ("n", spacing.per_turn), ("1", spacing.first)))
    return as_found and as_found._replace(is_usual=False)


def spread(count: int, most: int) -> list[int]:
    """Up to `most` numbers below `count`, with the first and last. At random, so as not to fall in step with tiles."""
    if count <= most:
        return list(range(count))
    return sorted({0, 1, count - 1, *np.random.default_rng(0).integers(count, size=most - 3).tolist()})


class _Sample:
    def __init__(self, tiles: Tiles, target: Target) -> None:
        is_sampled = np.zeros(len(tiles), bool)
        is_sampled[spread(len(tiles), _SAMPLED_TENSORS)] = True
        is_sampled[tiles.offsets.argmin()] = True  # `offset` counts from this one
        self.best: Fit | None = None
        self._tiles = tiles.where(is_sampled)
        self._target = target
        self._tensors = [self._tiles.values(tile).beside(target.golden.element) for tile in self._tiles]
        self._elements = [np.array(spread(tensor.size, _SAMPLED_ELEMENTS)) for tensor in self._tensors]
        self._tried: set[str] = set()

    def try_all(self, indices: Iterable[str]) -> None:
        """A later index must make more elements agree. It gains nothing by pushing bad ones over an edge."""
        for index in indices:
            if index in self._tried:
                continue
            self._tried.add(index)
            if (fit := self.fit(index)) and (not self.best or fit.agreeing > self.best.agreeing):
                self.best = fit
                if fit.is_perfect:
                    return

    def fit(self, index: str) -> Fit | None:
        at, count = parse_index(index), len(self._tiles)
        placer = self._target.placer(self._tiles, at)
        misplaced = all_agreeing = all_bad = 0
        for tile, tensor, elements in zip(self._tiles, self._tensors, self._elements):
            chunk = Pair(tile, tensor, self._target.golden, placer.place(tile)).chunk(elements)
            is_good = agree(chunk.actual, chunk.expected, self._target.tolerance)
            # In sparse data, zeros agree wherever a tensor is put.
            agreeing, bad = np.count_nonzero(is_good & (chunk.expected != 0)), np.count_nonzero(~is_good)
            misplaced += bool(not len(is_good) or (bad and bad >= agreeing))
            if 2 * misplaced >= count:
                return None
            all_agreeing, all_bad = all_agreeing + int(agreeing), all_bad + int(bad)
        return Fit(at, 1 - misplaced / count, all_agreeing, is_perfect=not (all_bad or misplaced))
