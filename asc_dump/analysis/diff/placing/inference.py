"""`--at auto`: the one rule that best explains where a sample of the tensors lie."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from asc_dump.analysis.diff.pairs import Pair
from asc_dump.analysis.diff.placing.index import MAX_LENGTH, Index
from asc_dump.analysis.diff.placing.placer import Target
from asc_dump.analysis.diff.placing.rules import Rule, fit, is_padded, names_of, term_sets, usual_rules
from asc_dump.analysis.diff.placing.search import likely_extents, probes_of, search
from asc_dump.analysis.diff.tiles import Tiles
from asc_dump.analysis.diff.tolerance import Tolerance, agree

_SAMPLED_TENSORS = 48
_SAMPLED_ELEMENTS = 1024
_MARGIN = 0.5  # tensors. A rule must be better by this much to replace a likelier one.


class Inference(NamedTuple):
    at: Index
    matched: int  # sampled tensors that it puts where most of their values agree
    sampled: int
    score: float
    evidence: int  # sampled elements that agree, and say something about their place
    has_rival: bool = False  # the golden data repeats, so that another rule does as well
    is_crowded: bool = False  # it puts several tensors in one place, which is likelier a fault than a layout

    @property
    def explains_most(self) -> bool:
        return 2 * self.matched > self.sampled and not self.is_crowded


def infer(tiles: Tiles, target: Target) -> Inference | None:
    """None if no rule places any tensor."""
    tiles = tiles.where(tiles.column(lambda form: form.present) > 0)
    return _Sample(tiles, target).best() if len(tiles) and target.golden.size else None


def spread(count: int, most: int) -> list[int]:
    """Up to `most` numbers below `count`, with the first and last. At random, so as not to fall in step with tiles."""
    if count <= most:
        return list(range(count))
    return sorted({0, 1, count - 1, *np.random.default_rng(0).integers(count, size=most - 3).tolist()})


class _Sample:
    def __init__(self, tiles: Tiles, target: Target) -> None:
        self._tiles = tiles
        self._target = target
        self._golden = golden = target.golden
        self._names = names_of(tiles)
        self._rows = spread(len(tiles), _SAMPLED_TENSORS)
        self._tensors = [tiles.values(tiles[row]).beside(golden.element) for row in self._rows]
        self._elements = [np.array(spread(tensor.size, _SAMPLED_ELEMENTS)) for tensor in self._tensors]
        self._longest = max(tiles.forms, key=lambda form: form.size)
        self._c0 = target.layout.c0_of(self._longest)
        self._size = target.stored_size(self._longest)
        # A block's cube core and its vector core have the same names, and so the same place under any rule.
        self._turns = len(np.unique(self._names["block"] * (self._names["n"].max() + 1) + self._names["n"]))
        values, counts = np.unique(golden.take(np.array(spread(golden.size, _SAMPLED_ELEMENTS))), return_counts=True)
        self._background = values[[counts.argmax()]]
        self._is_constant = len(values) == 1 and bool(values[0])  # a sample of zeros may be of sparse data

    def best(self) -> Inference | None:
        rules = map(self._without_padding, usual_rules(self._tiles, self._size))
        usual = [self._tried(rule) for rule in rules if not self._is_crowded(rule)]
        best = crowded = None
        for tried in usual:
            best = _better(best, tried)
        for rule, repeats in () if _is_perfect(best) else self._fitted_rules():
            tried = self._tried(rule)._replace(has_rival=repeats)
            if self._is_crowded(rule):
                crowded = _better(crowded, tried._replace(is_crowded=True))
            elif _is_perfect(best := _better(best, tried)):
                break
        if crowded and 2 * crowded.matched > crowded.sampled and not (best and best.explains_most):
            return crowded
        if not best or not best.matched:
            return None
        placer = self._target.placer(self._tiles, best.at)
        rivals = (self._target.placer(self._tiles, other.at) for other in usual if other.score > best.score - _MARGIN)
        return best if all(placer.agrees_with(rival, self._rows) for rival in rivals) else best._replace(has_rival=True)

    def _fitted_rules(self) -> Iterator[tuple[Rule, bool]]:
        """Each is better supported than the last of its extents. With each: were most tensors found more than once?"""
        shape = self._golden.shape
        ways = likely_extents(self._longest, shape, self._c0)
        probes = [
            probe
            for number, tensor in enumerate(self._tensors)
            for probe in probes_of(number, tensor, self._background, shape, ways, self._c0)
        ]
        found = search(self._golden, probes, self._target.tolerance)
        names = {name: values[self._rows] for name, values in self._names.items()}
        for extents in sorted(filter(found.get, ways), key=lambda extents: -len(found[extents])):
            finds, most = found[extents], {False: 0, True: 0}  # the best support so far, by whether crowded
            repeats = 2 * sum(len(starts) > 1 for starts in finds.values()) > len(self._rows)
            for terms in term_sets(self._tiles):
                rule, support = fit(terms, names, finds, shape, extents) or (None, 0)
                if not rule or support <= most[False]:
                    continue
                rule, is_crowded = self._without_padding(rule), self._is_crowded(rule)
                if support > most[is_crowded] and len(rule.text(shape)) <= MAX_LENGTH:
                    most[is_crowded] = support
                    yield rule, repeats
                if most[False] == len(finds):
                    break

    def _without_padding(self, rule: Rule) -> Rule:
        """Tensors that were padded to 32 bytes would run on into the next one's place."""
        if rule.extents or self._c0 or len(places := np.unique(rule.starts(self._names, self._golden.shape))) < 2:
            return rule
        spacing = int(np.diff(places).min())
        return (is_padded(self._tiles, spacing) and rule.cut_to(spacing, self._golden.shape)) or rule

    def _is_crowded(self, rule: Rule) -> bool:
        """Two tensors in one place are what a missing offset or a stale buffer gives, so no rule may excuse that.

        But a second launch does it too. That is believed if the places leave no room for the tensors that repeat.
        """
        places, uses = np.unique(rule.starts(self._names, self._golden.shape), return_counts=True)
        if len(places) >= self._turns or rule.terms == ("offset",):
            return False
        has_inner_loop = len(places) > len(np.unique(self._names["block"]))
        spacing = int(np.diff(places).min()) if has_inner_loop and not rule.extents else 0
        leaves_room = len(places) * max(spacing, self._longest.size) < self._size
        return bool(leaves_room or np.ptp(uses) or places[-1] >= self._size)

    def _tried(self, rule: Rule) -> Inference:
        index = rule.as_index(self._golden.shape)
        placer = self._target.placer(self._tiles, index)
        shares, evidence = [], 0
        for row, tensor, elements in zip(self._rows, self._tensors, self._elements):
            tile = self._tiles[row]
            piece = Pair(tile, tensor, self._golden, placer.place(tile)).piece(elements)
            # To agree on the commonest value, such as zero in sparse data, says little about the place.
            is_bad = ~agree(piece.actual, piece.expected, self._target.tolerance)
            is_telling = is_bad | ~agree(self._background.repeat(len(is_bad)), piece.expected, Tolerance())
            is_telling |= self._is_constant
            evidence += int(is_telling.sum() - is_bad.sum())
            shares.append(1 - is_bad.sum() / max(1, is_telling.sum()) if len(is_bad) else 0)
        return Inference(index, sum(share > 0.5 for share in shares), len(shares), float(sum(shares)), evidence)


def _better(best: Inference | None, other: Inference) -> Inference:
    """A rule must make more elements agree. It is no better for pushing the bad ones over an edge, as padding."""
    return other if not best or (other.score > best.score + _MARGIN and other.evidence > best.evidence) else best


def _is_perfect(inference: Inference | None) -> bool:
    """No other rule could replace it."""
    return bool(inference and inference.score >= inference.sampled - _MARGIN)
