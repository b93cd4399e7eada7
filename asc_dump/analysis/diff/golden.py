"""The tensors of one desc, or one plain array, against golden data."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

import numpy as np

from asc_dump import wording
from asc_dump.analysis.diff.arrays.array import Array
from asc_dump.analysis.diff.coverage import Picture, Stretches
from asc_dump.analysis.diff.differences import Comparison, Coverage, Difference
from asc_dump.analysis.diff.judge import Judge, Suspect, conviction
from asc_dump.analysis.diff.pairs import Pair
from asc_dump.analysis.diff.placing import advice
from asc_dump.analysis.diff.placing.index import Index, parse_index
from asc_dump.analysis.diff.placing.inference import infer
from asc_dump.analysis.diff.placing.placer import Layout, Placer
from asc_dump.analysis.diff.placing.places import stored_size
from asc_dump.analysis.diff.runs import partial
from asc_dump.analysis.diff.tiles import Tile, Tiles
from asc_dump.analysis.diff.tolerance import Criteria, Tally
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
    layout: Layout = Layout()
    occurrences: IndexSet | None = None


def diff_golden(result: Comparison, tiles: Tiles, golden: Array, options: Options) -> None:
    """Some of the tiles must be chosen. The others only help to place them."""
    _GoldenDiff(result, tiles, golden, options).run()


class _GoldenDiff:
    def __init__(self, result: Comparison, tiles: Tiles, golden: Array, options: Options) -> None:
        self._result = result
        self._tiles = tiles
        self._chosen = tiles.chosen()
        self._options = options
        first = self._chosen[0]
        self._form = first.form
        self._subject = "the array" if first.form.desc is None else f"desc {first.form.desc}"
        self._is_raw = not golden.is_typed and not options.dtype
        golden = golden.typed(options.dtype or first.form.element).beside(first.form.element).beside(options.dtype)
        self._golden = golden.reshaped(options.shape)
        if options.layout.nz and len(self._golden.shape) < 2:
            raise InputError(golden.name, "--layout nz needs the golden data's rows and columns: give it a --shape")
        self._needed = stored_size(self._golden.shape, options.layout.c0_of(first.form))
        element = tiles.values(first).beside(golden.element).element
        self._tolerance = options.criteria.tolerance(element.name, from_log=any(form.from_log for form in tiles.forms))

    def run(self) -> None:
        at = self._options.at.get(self._form.desc, self._options.at.get(None))
        if at == "auto":
            if index := self._inferred():
                self._compare(self._tiles, index)
        elif at:
            self._compare(self._tiles, at)
        elif fitting := next(filter(self._fits, self._joinable()), None):
            self._compare(fitting, None)
        else:
            self._explain_sizes()

    def _joinable(self) -> list[Tiles]:
        return [self._chosen, self._tiles, self._of_chosen_launch()]

    def _fits(self, tiles: Tiles) -> bool:
        return int(tiles.sizes.sum()) == self._needed

    def _of_chosen_launch(self) -> Tiles:
        """The tensors that --occurrence admits, whatever the other filters say."""
        occurrences = self._options.occurrences
        return (
            self._tiles.where(occurrences.mask(self._tiles.rows["occurrence"][:, None])) if occurrences else self._tiles
        )

    def _inferred(self) -> Index | None:
        inference = infer(self._tiles, self._golden, self._options.layout, self._tolerance)
        if self._options.occurrences and not (inference and inference.explains_most):
            inference = infer(self._of_chosen_launch(), self._golden, self._options.layout, self._tolerance)
        if inference and inference.explains_most:
            self._result.warnings.append(
                f"{self._subject}: --at '{inference.at.text}' was inferred from the values, so a kernel that writes "
                "right values to the wrong place would pass"
                + "; the golden data repeats, so other rules fit too"
                * inference.has_rival
            )
            return inference.at
        clauses = advice.on_no_rule(self._tiles, self._golden, inference)
        self._give_up("; ".join(clauses), int(self._chosen.sizes.sum()))
        return None

    def _explain_sizes(self) -> None:
        tiles, golden = self._chosen, self._golden
        total = int(tiles.sizes.sum())
        if self._form.desc is None:
            ours = f"{tiles.values(tiles[0]).name} has {wording.count(total, 'element')}"
        else:
            ours = f"the dump has {wording.count(total, 'element')} in {wording.count(len(tiles), 'tensor')}"
        ours += " that pass the filters" * (len(tiles) < len(self._tiles))
        padded = f" ({self._needed:,} in NZ, with padding)" * (self._needed != golden.size)
        remedy = advice.on_sizes(
            self._of_chosen_launch(), golden, self._needed, self._options.layout, self._tolerance, self._is_raw
        )
        for tile in tiles:
            self._is_usable(tile)
        sizes = f"{ours}, and {golden.name} has {golden.size:,}{padded}"
        self._give_up("; ".join([sizes, *remedy]), abs(total - self._needed))

    def _give_up(self, message: str, count: int) -> None:
        self._result.differences.append(Difference(message, count, self._form.desc, step=self._chosen[0].step))

    def _is_usable(self, tile: Tile) -> bool:
        """A tensor that has lost values is a difference, but those that it has are still compared."""
        if tile.form.element is not self._form.element:
            message = f"the type is {tile.form.element.name}, after {self._form.element.name}"
            self._result.reject(tile, message, tile.form.size)
            return False
        if reason := partial(tile.form, "the tensor"):
            self._result.reject(tile, *reason)
        return tile.form.present > 0

    def _compare(self, tiles: Tiles, index: Index | None) -> None:
        result, golden = self._result, self._golden
        placer = Placer(tiles, golden.shape, self._options.layout, index)
        judge, tally, covered = Judge(result, self._options.criteria.max_bad), Tally(self._tolerance), Stretches()

        def pair_of(tile: Tile) -> Pair:
            return Pair(tile, tiles.values(tile).beside(golden.element), golden, placer.place(tile))

        is_compared, has_bad, dumped = np.zeros(len(tiles), bool), np.zeros(len(tiles), bool), 0
        earlier = len(result.differences)
        for tile in tiles:
            if not (tile.chosen and self._is_usable(tile)):
                continue
            compared, bad = judge.count(pair := pair_of(tile), tally, covered)
            is_compared[tile.row], has_bad[tile.row] = compared, bad
            if tile.form.hidden:
                result.hidden[tile.form.desc] += tile.form.hidden
            if compared or not index:
                dumped += tile.form.present
            else:
                message = f"its place, {pair.place}, is outside {golden.name}, whose shape is {list(golden.shape)}"
                result.reject(tile, message, tile.form.size)

        fails, count = judge.fails(tally), len(covered)
        picture = Picture(golden.shape) if golden.size and (fails or count < golden.size) else None
        if picture and count < golden.size:
            picture.limit_to(covered)
        if fails:
            verdict = conviction(tally)
            failed = map(tiles.__getitem__, np.flatnonzero(has_bad if tally.bad else is_compared).tolist())
            suspects = (Suspect(tile.step, tile.block, tile.row, *verdict) for tile in failed)
            frame = "ND " if self._options.layout.nz else "" if self._form.desc is None else "golden "
            judge.describe(suspects, lambda row: pair_of(tiles[row]), frame, picture)
        judge.warn_if_zeros_pass(golden.name)
        if len(result.differences) > earlier:
            failed_share = np.count_nonzero(has_bad) / len(self._chosen) if not index and has_bad.sum() > 1 else 0
            if remark := advice.on_differences(tiles, golden, self._options.layout, self._tolerance, failed_share):
                result.warnings.append(f"{self._subject}: {remark}")
        is_filtered, padding = len(self._chosen) < len(self._tiles), dumped - tally.compared
        result.coverages.append(
            Coverage(
                self._form.desc, golden.name, golden.size, count, padding, index and index.text, is_filtered, picture
            )
        )
