"""The rules by which kernels share out tiles, and fitting one to the places where tensors were found."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from asc_dump.analysis.diff.arrays.array import Positions
from asc_dump.analysis.diff.placing.index import Index, Names, parse_index
from asc_dump.analysis.diff.placing.places import ALIGNMENT, FAR, round_up, unfold
from asc_dump.analysis.diff.placing.search import Extents, Finds
from asc_dump.analysis.diff.tiles import Tiles

Terms = tuple[str, ...]  # expressions in the language of --at

_MOST_PER_ROW = 64  # tiles in a row of the grid that blocks share out
_TRIALS = 192

_parsed = cache(parse_index)


def names_of(tiles: Tiles) -> dict[str, Positions]:
    return {"block": tiles.rows["block"], "n": tiles.rows["n"].astype(np.int64), "offset": tiles.offsets}


def _evaluated(terms: Terms, names: Names) -> Positions:
    """A column for each term, and one of ones."""
    return np.column_stack([*(_parsed(term).parts[0](names) for term in terms), np.ones_like(names["n"])])


class Rule(NamedTuple):
    """A tensor's first coordinates are sums of terms, each with a factor, and a constant."""

    terms: Terms
    factors: Positions  # a row for each term and then the constant's; a column for each coordinate
    extents: Extents = None

    def starts(self, names: Names, shape: tuple[int, ...]) -> Positions:
        """Flat positions."""
        weights = self.factors @ _strides(shape if self.extents else (0,))
        starts: Positions = np.full_like(names["n"], weights[-1])
        for term, weight in zip(self.terms, weights):
            starts += _parsed(term).parts[0](names) * weight
        return starts

    def as_index(self, shape: tuple[int, ...]) -> Index:
        return parse_index(self.text(shape))

    def text(self, shape: tuple[int, ...]) -> str:
        parts = []
        for axis, (*factors, constant) in enumerate(self.factors.T.tolist()):
            start, length = self._sum(factors, constant), self.extents[axis] if self.extents else 1
            is_range = self.extents and (length > 1 or axis == len(shape) - 1)
            parts.append(f"{start}:{self._sum(factors, constant + length)}" if is_range else start)
        return ", ".join(part.replace(" ", "") for part in parts) if self.extents else parts[0]

    def cut_to(self, length: int, shape: tuple[int, ...]) -> Rule | None:
        """This flat rule for tensors that are padding from `length` on, if an index can say so."""
        if len(shape) == 1:
            return self._replace(extents=(length,))
        if length != shape[-1] or (self.factors % length).any():
            return None
        coordinates = np.concatenate(unfold(np.abs(self.factors), shape, None), axis=1) * np.sign(self.factors)
        return Rule(self.terms, coordinates, (*(1 for _ in shape[1:]), length))

    def _sum(self, factors: list[int], constant: int) -> str:
        added: list[str] = []
        taken: list[str] = []
        for term, factor in zip([*self.terms, ""], [*factors, constant]):
            product = term if term and abs(factor) == 1 else f"{term}*{abs(factor)}".removeprefix("*")
            if factor:
                (added if factor > 0 else taken).append(product)
        return " - ".join([" + ".join(added) or "0", *taken])


def _strides(shape: tuple[int, ...]) -> Positions:
    return np.array([math.prod(shape[axis + 1 :]) for axis in range(len(shape))])


def _flat(**factors: int) -> Rule:
    return Rule(tuple(factors), np.array([*(min(factor, FAR) for factor in factors.values()), 0])[:, None])


def usual_rules(tiles: Tiles, size: int) -> Iterator[Rule]:
    """Those that follow from the sizes alone, the likeliest first. `size` is that of the golden data."""
    if _has_global_addresses(tiles):
        yield _flat(offset=1)
    blocks, turns, longest = int(tiles.rows["block"].max()) + 1, int(tiles.rows["n"].max()) + 1, int(tiles.sizes.max())
    for launches in (1, 2, 3, 4):
        if turns % launches == 0:
            per_launch = turns // launches
            n, spread = "n" if launches == 1 else f"n%{per_launch}", -(-size // (blocks * per_launch))
            strides = [max(longest, length) for length in (spread, round_up(spread, 32), longest)]
            for stride in dict.fromkeys([*strides, *[spread] * is_padded(tiles, spread)]):
                yield _flat(block=per_launch * stride * (blocks > 1), **{n: stride * (per_launch > 1)})
                yield _flat(**{n: blocks * stride * (per_launch > 1)}, block=stride * (blocks > 1))


def is_padded(tiles: Tiles, length: int) -> bool:
    """Whether the tensors have the size that `length` elements have once they are padded to 32 bytes."""
    longest = max(tiles.forms, key=lambda form: form.size)
    return length < longest.size == round_up(length, longest.element.count(ALIGNMENT))


def _has_global_addresses(tiles: Tiles) -> bool:
    return all(form.position == "GM" for form in tiles.forms) and bool(tiles.offsets.any())


def term_sets(tiles: Tiles) -> Iterator[Terms]:
    """What a rule may be made of, the simplest first. Every period occurs twice, so none can single out one tile."""
    block = tiles.rows["block"]
    blocks, turns = int(block.max()) + 1, int(tiles.rows["n"].max()) + 1
    yield "block", "n"
    if _has_global_addresses(tiles):
        yield ("offset",)
    numbers, firsts = np.unique(block, return_index=True)
    shares = np.add.reduceat(tiles.sizes, firsts)
    if len(changes := np.flatnonzero(np.diff(shares))):
        # The first blocks take one tile more, or longer tiles, than the rest.
        rest = numbers.item(changes[0] + 1)
        is_rest = f"((block+{blocks - rest})//{blocks})"
        yield "block", "n", f"(block-{rest})*{is_rest}"
        yield "block", "n", f"(block-{rest})*{is_rest}", f"n*{is_rest}"
    splits = {name: [(name,), *((f"{name}//{period}", f"{name}%{period}") for period in _periods(count))]
              for name, count in (("block", blocks), ("n", turns))}  # fmt: skip
    grids = [of_block + of_n for of_block in splits["block"] for of_n in splits["n"]]
    yield from sorted(grids[1:], key=len)
    if blocks > 1 and turns > 1:
        numberings = [f"(block*{turns}+n)", f"(n*{blocks}+block)"]
    else:
        numberings = ["block" if blocks > 1 else "n"]
    for per_row in range(2, min(blocks * turns // 2, _MOST_PER_ROW) + 1):
        yield from ((f"{number}//{per_row}", f"{number}%{per_row}") for number in numberings)


def _periods(count: int) -> list[int]:
    return [period for period in range(2, min(count // 2, _MOST_PER_ROW) + 1) if count % period == 0]


def fit(terms: Terms, names: Names, finds: Finds, shape: tuple[int, ...], extents: Extents) -> tuple[Rule, int] | None:
    """The rule of these terms that puts the most tensors where they were found, and how many that is.

    Each trial solves for the factors from a few finds drawn at random, so that false finds only spoil some trials.
    """
    shape = shape if extents else (math.prod(shape),)
    table = _evaluated(terms, {name: values[list(finds)] for name, values in names.items()})
    columns = _independent_columns(table)
    if len(finds) <= len(columns) and len(terms) > 2:
        return None  # so many terms would fit any places
    rng = np.random.default_rng(0)
    counts, places = np.array([len(starts) for starts in finds.values()]), np.concatenate(list(finds.values()))
    drawn = rng.random((_TRIALS, len(finds))).argsort(axis=1)[:, : len(columns)]
    # Where data repeats, early finds are as good as late ones, and likelier to belong together.
    which = (rng.random(drawn.shape) ** 4 * counts[drawn]).astype(np.int64)
    targets = np.stack(np.unravel_index(places[(counts.cumsum() - counts)[drawn] + which], shape), axis=-1)
    systems = table[:, columns][drawn].astype(float)
    solvable = np.abs(np.linalg.det(systems)) > 0.5
    if not solvable.any():
        return None
    factors = np.zeros((np.count_nonzero(solvable), len(terms) + 1, len(shape)), np.int64)
    factors[:, columns] = np.linalg.solve(systems[solvable], targets[solvable].astype(float)).round()
    coordinates = table @ factors
    size, tensors = math.prod(shape), np.arange(len(finds))
    is_found = np.isin(tensors * size + coordinates @ _strides(shape), tensors.repeat(counts) * size + places)
    support = (is_found & ((coordinates >= 0) & (coordinates < shape)).all(axis=-1)).sum(axis=1)
    return Rule(terms, factors[support.argmax()], extents), int(support.max())


def _independent_columns(table: Positions) -> list[int]:
    """The constant's, and those of the terms that add something: `block` does not, if there is only one."""
    columns = [table.shape[1] - 1]
    for column in range(table.shape[1] - 1):
        if np.linalg.matrix_rank(table[:, [*columns, column]].astype(float)) > len(columns):
            columns.append(column)
    return columns
