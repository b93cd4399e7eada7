"""The tensors of one desc, or one plain array, against golden data."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

import numpy as np

from asc_dump import wording
from asc_dump.analysis.diff.arrays.array import Array
from asc_dump.analysis.diff.coverage import Picture, Stretches
from asc_dump.analysis.diff.differences import Comparison, Coverage, Difference
from asc_dump.analysis.diff.judge import Judge, Suspect, broken_part
from asc_dump.analysis.diff.pairs import Chunk, Pair, batched
from asc_dump.analysis.diff.placing import advice
from asc_dump.analysis.diff.placing.auto import best_fit
from asc_dump.analysis.diff.placing.index import Index, parse_index
from asc_dump.analysis.diff.placing.target import Target, TensorLayout
from asc_dump.analysis.diff.runs import lost_values, magnitude_of_tensors
from asc_dump.analysis.diff.tiles import TensorHeader, Tile, Tiles
from asc_dump.analysis.diff.tolerance import Criteria, Tally, Tolerance, magnitude_of
from asc_dump.analysis.selection import IndexSet
from asc_dump.errors import InputError
from asc_dump.wire.elements import ElementType

At = Index | Literal["auto"]


def parse_at(text: str) -> At:
    return "auto" if text.strip().lower() == "auto" else parse_index(text)


class Options(NamedTuple):
    criteria: Criteria = Criteria()
    at: Mapping[int | None, At] = MappingProxyType({})  # by desc; None stands for all the others
    dtype: ElementType | None = None
    shape: tuple[int, ...] | None = None
    layout: TensorLayout = TensorLayout()
    occurrences: IndexSet | None = None


def diff_golden(result: Comparison, tiles: Tiles, golden: Array, options: Options) -> None:
    """Compares the tensors that pass the filters, of which there must be some. The others only help to place them."""
    chosen = tiles.chosen()
    target = _target(chosen, golden, options)
    launch = tiles.where(tiles.occurring(options.occurrences))  # whatever the other filters say
    at = options.at.get(chosen[0].header.desc, options.at.get(None))
    if at == "auto":
        fit = best_fit(tiles, target)
        if len(launch) < len(tiles) and not (fit and fit.is_usual):
            fit = best_fit(launch, target)
        if not (fit and fit.is_usual):
            _give_up(result, chosen, advice.on_no_rule(tiles, target, fit), chosen.elements)
            return
        result.warnings.append(f"{_subject(chosen)}: {advice.on_inferred(fit)}")
        at = fit.at
    needed = target.stored_size(chosen[0].header)
    placed = tiles if at else next((some for some in (chosen, tiles, launch) if some.elements == needed), None)
    if placed:
        _Overlay(result, placed, target, at, options.criteria).compare(is_filtered=len(chosen) < len(tiles))
        return
    for tile in chosen:
        _check(result, tile, chosen[0].header)
    clauses = [_sizes(chosen, len(tiles), target), *advice.on_sizes(launch, target)]
    _give_up(result, chosen, clauses, abs(chosen.elements - needed))


def _target(chosen: Tiles, golden: Array, options: Options) -> Target:
    first = chosen[0]
    golden = golden.typed(options.dtype, first.header.element).reshaped(options.shape)
    if options.layout.nz and len(golden.shape) < 2:
        raise InputError(golden.name, "--layout nz needs the golden data's rows and columns: give it a --shape")
    # Which golden values count is not known until the tensors are placed, so placing goes by the tensors' own.
    tolerance = _tolerance(chosen, golden, options.criteria, lambda: magnitude_of_tensors(chosen))
    return Target(golden, options.layout, tolerance)


def _tolerance(chosen: Tiles, golden: Array, criteria: Criteria, magnitude: Callable[[], float]) -> Tolerance:
    element = chosen.values(chosen[0]).beside(golden.element).element
    return criteria.tolerance(element.name, magnitude, rounding=max(header.rounding for header in chosen.headers))


def _subject(tiles: Tiles) -> str:
    return "the array" if (desc := tiles[0].header.desc) is None else f"desc {desc}"


def _sizes(chosen: Tiles, unfiltered: int, target: Target) -> str:
    first, golden, elements = chosen[0], target.golden, wording.count(chosen.elements, "element")
    if first.header.desc is None:
        ours = f"{chosen.values(first).name} has {elements}"
    else:
        ours = f"the dump has {elements} in {wording.count(len(chosen), 'tensor')}"
        ours += " that pass the filters" if len(chosen) < unfiltered else ""
    needed = target.stored_size(first.header)
    padded = f" ({needed:,} in NZ, with padding)" if needed != golden.size else ""
    return f"{ours}, and {golden.name} has {golden.size:,}{padded}"


def _give_up(result: Comparison, chosen: Tiles, clauses: list[str], count: int) -> None:
    result.differences.append(Difference("; ".join(clauses), count, chosen[0].header.desc, step=chosen[0].step))


def _check(result: Comparison, tile: Tile, first: TensorHeader) -> bool:
    """Whether a tensor has values to compare. Lost values are a difference, but the rest are still compared."""
    if tile.header.element is not first.element:
        result.reject(tile, f"the type is {tile.header.element.name}, after {first.element.name}", tile.header.size)
        return False
    if reason := lost_values(tile.header, "the tensor"):
        result.reject(tile, *reason)
    return tile.header.present > 0


class _Overlay:
    """Tensors laid over the golden data. They pass or fail together."""

    def __init__(
        self, result: Comparison, tiles: Tiles, target: Target, index: Index | None, criteria: Criteria
    ) -> None:
        self._result = result
        self._tiles = tiles
        self._target = target
        self._index = index
        self._header = tiles.chosen()[0].header
        self._placer = target.placer(tiles, index)
        self._tally = Tally(_tolerance(tiles.chosen(), target.golden, criteria, self._magnitude))
        self._covered = Stretches()
        self._has_overlap, self._is_wrong = np.zeros((2, len(tiles)), bool)
        self._padding = self._hidden = 0

    def compare(self, *, is_filtered: bool) -> None:
        result, golden, judge = self._result, self._target.golden, Judge(self._result)
        earlier = len(result.differences)
        for rows, chunk in batched(self._chunks(judge)):
            self._covered.add(chunk.positions)
            if (bad := judge.count(chunk, self._tally)) is not None:
                self._is_wrong[rows[bad]] = True
        fails, covered = judge.fails(self._tally), len(self._covered)
        picture = Picture(golden.shape) if fails or covered < golden.size else None
        if picture and covered < golden.size:
            picture.limit_to(self._covered)
        if fails:
            frame = "ND " if self._target.layout.nz else "" if self._header.desc is None else "golden "
            judge.describe(self._suspects(), lambda row: self._pair(self._tiles[row]), frame, picture)
        judge.warn_if_zeros_pass(golden.name)
        if len(result.differences) > earlier:
            wrong = int(np.count_nonzero(self._is_wrong))
            if remark := advice.on_differences(self._tiles, self._target, self._index, wrong):
                result.warnings.append(f"{_subject(self._tiles)}: {remark}")
        if self._hidden and not self._index:  # joined tensors must cover the golden data
            result.differences.append(Difference(advice.on_hidden(self._hidden), self._hidden, self._header.desc))
        elif self._hidden:
            result.hidden[self._header.desc] += self._hidden
        if self._padding and covered < golden.size and not (is_filtered or self._target.layout.nz):
            result.warnings.append(f"{_subject(self._tiles)}: {advice.on_padding(self._padding, golden)}")
        at = self._index.text if self._index else None
        result.coverages.append(
            Coverage(self._header.desc, golden.name, golden.size, covered, self._padding, at, is_filtered, picture)
        )

    def _pair(self, tile: Tile) -> Pair:
        golden = self._target.golden
        return Pair(tile, self._tiles.values(tile).beside(golden.element), golden, self._placer.place(tile))

    def _magnitude(self) -> float:
        """The mean size of the golden values that are compared. Counting larger ones elsewhere would loosen atol."""
        tiles = (tile for tile in self._tiles if tile.chosen and tile.header.element is self._header.element)
        chunks = ((tile.row, chunk) for tile in tiles for chunk in self._pair(tile).chunks())
        return magnitude_of((chunk.expected for _, chunk in batched(chunks)), self._tiles.chosen().elements)

    def _chunks(self, judge: Judge) -> Iterator[tuple[int, Chunk]]:
        """The chunks of every tensor that passes the filters, each with its tensor's row."""
        for tile in self._tiles:
            if not (tile.chosen and _check(self._result, tile, self._header)):
                continue
            pair, compared = self._pair(tile), 0
            for chunk in pair.chunks():
                compared += len(chunk.elements)
                yield tile.row, chunk
            judge.note(pair, self._tally.tolerance, compared)
            self._has_overlap[tile.row] = compared
            self._hidden += tile.header.hidden
            if compared or not self._index:  # a joined tensor can be all NZ padding
                self._padding += tile.header.present - compared
            else:
                self._is_wrong[tile.row] = True
                whole = f"{pair.expected.name}, whose shape is {list(pair.expected.shape)}"
                self._result.reject(tile, f"its place, {pair.place}, is outside {whole}", tile.header.size)

    def _suspects(self) -> Iterator[Suspect]:
        tolerance, remark = broken_part(self._tally)
        for row in np.flatnonzero(self._has_overlap & self._is_wrong).tolist():
            tile = self._tiles[row]
            yield Suspect(tile.step, tile.block, row, tolerance, remark)
