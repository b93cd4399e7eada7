"""The usual ways in which a kernel shares out its tiles. `--at auto` accepts these, and no others.

Each rule writes the indices for `--at` that the sizes allow. In all of them tiles go forwards from the start of the
golden data, and each has a place of its own. So a missing offset, a shift or a reversed order fits none.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from asc_dump.analysis.diff.arrays.array import Positions
from asc_dump.analysis.diff.placing.geometry import ALIGNMENT, NZ_ROWS, round_up
from asc_dump.analysis.diff.placing.index import MAX_LENGTH
from asc_dump.analysis.diff.placing.spacing import Spacing
from asc_dump.analysis.diff.placing.target import Target
from asc_dump.analysis.diff.tiles import Tiles

_USUAL_MULTIPLE = 32  # elements, to which a tiling function tends to round a length up
_USUAL_ROW = 8  # a 2-D tile's width is taken to be a multiple of this


class _Candidate(NamedTuple):
    text: str  # of an index for `--at`
    length: int  # how many elements of the golden data each tile is known to take up


class _Launch:
    """What the rules go by: the golden data's size, and the tensors of one launch."""

    def __init__(self, tiles: Tiles, target: Target, spacing: Spacing, launches: int) -> None:
        all_turns = int(tiles.rows["n"].max()) + 1
        self.turns = all_turns // launches  # tensors of one block
        self.n = "n" if launches == 1 else f"n%{self.turns}"  # the turn, as an index writes it
        self.tiles = tiles.where(tiles.rows["n"] >= all_turns - self.turns)
        self.blocks = int(tiles.rows["block"].max()) + 1
        self.longest = max(tiles.headers, key=lambda header: header.size)
        self.alignment = self.longest.element.count(ALIGNMENT)
        self.c0 = target.layout.c0_of(self.longest)
        self.shape, self.size = target.golden.shape, target.stored_size(self.longest)
        self.spacing = spacing

    def tile_lengths(self) -> list[int]:
        """How far apart tiles may start. A kernel may dump only the start of each, or pad each to 32 bytes."""
        dumped, even = self.longest.size, _ceil_div(self.size, self.blocks * self.turns)
        lengths = [even, round_up(even, _USUAL_MULTIPLE), dumped, _ceil_div(self.size, len(self.tiles))]
        lengths += [self.spacing.per_turn, self.spacing.per_block]
        padded = [length for length in lengths if round_up(length, self.alignment) == dumped]
        return list(dict.fromkeys([*(max(length, dumped) for length in lengths), *padded]))

    def flat(self, tile: int, *terms: tuple[str, int]) -> Iterator[_Candidate]:
        """The index of tiles of this length, whose flat start is the sum of the terms."""
        start = linear(*terms, zero=["block"] * (self.blocks == 1) + [self.n] * (self.turns == 1))
        known = tile if self.turns > 1 else self.longest.size
        if tile >= self.longest.size or self.c0:
            yield _Candidate(start, known)
        elif len(self.shape) == 1:  # a range keeps the padding out of the next tile's place
            yield _Candidate(f"{start}:{start}+{tile}".replace(" ", ""), known)
        elif tile != self.shape[-1]:  # padded rows are left to `_on_a_grid`
            yield _Candidate(start, known)

    def is_from(self, block: int) -> str:
        """An expression that is 0 for the blocks before this one, and 1 for the rest."""
        return f"((block+{self.blocks - block})//{self.blocks})"

    def share_start(self, blocks: Positions, shares: Positions) -> list[tuple[str, int]]:
        """The terms for where a block's share starts. The size of the shares may change once, at any block."""
        terms = [("block", int(shares[0]))]
        if rest := _first_unlike(shares[:-1]):  # the last share moves no other
            terms.append((f"(block-{blocks[rest]})*{self.is_from(blocks[rest])}", int(shares[rest] - shares[0])))
        return terms


def _by_address(launch: _Launch) -> Iterator[_Candidate]:
    """The kernel dumps from global memory: `offset`."""
    if all(header.position == "GM" for header in launch.tiles.headers) and launch.tiles.offsets.any():
        yield _Candidate("offset", launch.longest.size)


def _in_order(launch: _Launch) -> Iterator[_Candidate]:
    """Each block has one share, and goes through it tile by tile: `block*256 + n*64`."""
    turns, even = launch.tiles.rows["n"], _ceil_div(launch.size, launch.blocks)
    last = int(launch.tiles.sizes[turns == turns.max()].max())
    for tile in launch.tile_lengths():
        whole_tiles = (launch.turns - 1) * tile
        overlap = launch.alignment - 1 if whole_tiles else 0  # a short last tile may be padded into the next share
        for share in (whole_tiles + tile, whole_tiles + last, even, launch.spacing.per_block):
            padding = whole_tiles + min(last, tile) - share
            if share <= whole_tiles or padding > overlap:
                continue
            terms = ("block", share), (launch.n, tile)
            if padding > 0 and len(launch.shape) == 1:  # a range ends the last tile where its share ends
                is_last = f"{launch.n}//{launch.turns - 1}"
                stop = linear(*terms, ("1", tile), (is_last, share - whole_tiles - tile))
                yield _Candidate(f"{linear(*terms)}:{stop}".replace(" ", ""), tile)
            yield from launch.flat(tile, *terms)


def _in_turn(launch: _Launch) -> Iterator[_Candidate]:
    """The blocks take one tile each, round after round: `n*256 + block*64`."""
    for tile in launch.tile_lengths():
        for stride in (launch.blocks * tile, launch.spacing.per_turn):
            if stride >= launch.blocks * tile:
                yield from launch.flat(tile, (launch.n, stride), ("block", tile))


def _in_uneven_shares(launch: _Launch) -> Iterator[_Candidate]:
    """As `_in_order`, but the first blocks have one size of share, and the rest another."""
    blocks, firsts = np.unique(launch.tiles.rows["block"], return_index=True)
    totals = np.add.reduceat(launch.tiles.sizes, firsts)
    if (totals == totals[0]).all():
        return
    for tile in launch.tile_lengths():
        shares, lengths = (sizes * tile // launch.longest.size for sizes in (totals, launch.tiles.sizes[firsts]))
        in_share = [(launch.n, int(lengths[0]))]
        if launch.turns > 1 and (rest := _first_unlike(shares)):
            in_share.append((f"{launch.n}*{launch.is_from(blocks[rest])}", int(lengths[rest] - lengths[0])))
        yield from launch.flat(tile, *launch.share_start(blocks, shares), *in_share)


def _on_a_grid(launch: _Launch) -> Iterator[_Candidate]:
    """Tiles are rectangles of the last two axes, such as padded rows: `block*8:block*8+8, n*16:n*16+16`."""
    if len(launch.shape) < 2:
        return
    *outer, height, width = launch.shape
    for tile_height, tile_width in _tile_shapes(launch):
        down = _ceil_div(height, tile_height)
        for row, column in _grid_orders(launch, math.prod(outer) * down, _ceil_div(width, tile_width)):
            *leading, row = _unfolded(row, [*outer, down])
            rows = _stretch(row, tile_height) if tile_height > 1 else row
            yield _Candidate(", ".join([*leading, rows, _stretch(column, tile_width)]), launch.longest.size)


_RULES: tuple[Callable[[_Launch], Iterator[_Candidate]], ...] = (
    _by_address,
    _in_order,
    _in_turn,
    _in_uneven_shares,
    _on_a_grid,
)


def usual_indices(tiles: Tiles, target: Target, spacing: Spacing) -> Iterator[str]:
    """The indices of every rule, the likeliest first.

    The dump may hold several launches, whose tiles have the same places. A stale buffer repeats tiles too, so that is
    believed only if one launch's tiles leave no room in the golden data.
    """
    for launches in _divisors(int(tiles.rows["n"].max()) + 1):
        launch = _Launch(tiles, target, spacing, launches)
        for index, length in (candidate for rule in _RULES for candidate in rule(launch)):
            if len(index) <= MAX_LENGTH and (launches == 1 or launch.blocks * launch.turns * length >= launch.size):
                yield index


def _tile_shapes(launch: _Launch) -> list[tuple[int, int]]:
    """The heights and widths that a tile may have: the tensor's own, an even share of each axis, or any of its size."""
    header, (height, width) = launch.longest, launch.shape[-2:]
    shapes = [(header.present // header.fitting_shape[-1], header.fitting_shape[-1])] if header.fitting_shape else []
    unit = launch.c0 or min(_USUAL_ROW, launch.alignment)
    shapes += [(header.size // columns, columns) for columns in _divisors(header.size) if columns % unit == 0]
    for down, across in ((launch.blocks, launch.turns), (launch.turns, launch.blocks)):
        rows, columns = _ceil_div(height, down), _ceil_div(width, across)
        shapes += [(rows, columns), (round_up(rows, NZ_ROWS), round_up(columns, NZ_ROWS))]
    return [
        (rows, columns)
        for rows, columns in dict.fromkeys(shapes)
        if rows * columns >= header.present
        and rows <= round_up(height, NZ_ROWS)
        and columns <= round_up(width, _USUAL_MULTIPLE)
        and not (launch.c0 and rows % NZ_ROWS)
    ]


def _grid_orders(launch: _Launch, rows: int, columns: int) -> Iterator[list[str]]:
    """A tile's row and column in a grid of tiles, for each order in which blocks may take them."""
    blocks, turns, n = launch.blocks, launch.turns, launch.n
    # Each block has a rectangle of tiles. The blocks are numbered along the rows, or down the columns.
    for down, across in [(1, columns), (rows, 1), *((turns // across, across) for across in _divisors(turns))]:
        grid = [_ceil_div(rows, down), _ceil_div(columns, across)]
        if down <= rows and across <= columns and down * across >= turns and math.prod(grid) >= blocks:
            for corner in (_unfolded("block", grid), _unfolded("block", grid[::-1])[::-1]):
                parts = zip(corner, (down, across), _unfolded(n, [down, across]))
                yield [_bracketed(linear((start, length), (inner, 1))) for start, length, inner in parts]
    # Or the tiles are numbered in one of those two ways, and taken in order or in turn.
    if rows * columns > 1:
        uneven = launch.share_start(*np.unique(launch.tiles.rows["block"], return_counts=True))
        for number in (linear(("block", turns), (n, 1)), linear((n, blocks), ("block", 1)), linear(*uneven, (n, 1))):
            yield _unfolded(_bracketed(number), [rows, columns])
            yield _unfolded(_bracketed(number), [columns, rows])[::-1]


def linear(*terms: tuple[str, int], zero: list[str] | None = None) -> str:
    """`block*256 + n*64`, from names and their factors. The name `1` is for a constant. Names in `zero` are 0."""
    text = ""
    for name, factor in terms:
        if factor and name not in ("0", *(zero or ())):
            product = name if abs(factor) == 1 else f"{name}*{abs(factor)}".removeprefix("1*")
            text += f" {'+' if factor > 0 else '-'} {product}"
    return text.removeprefix(" + ").strip() or "0"


def _unfolded(number: str, lengths: list[int]) -> list[str]:
    """The coordinates of a number in a grid, as `np.unravel_index` gives them: `block//3` and `block%3`."""
    coordinates, has_outer = [], False
    for axis, length in enumerate(lengths):
        inner = math.prod(lengths[axis + 1 :])
        quotient = f"{number}//{inner}" if inner > 1 else number
        coordinates.append("0" if length == 1 else f"{quotient}%{length}" if has_outer else quotient)
        has_outer |= length > 1
    return coordinates


def _bracketed(expression: str) -> str:
    return f"({expression.replace(' ', '')})" if " " in expression else expression


def _stretch(number: str, length: int) -> str:
    """The range of a tile along one axis: `n*16:n*16+16`."""
    return f"{linear((number, length))}:{linear((number, length), ('1', length))}".replace(" ", "")


def _first_unlike(sizes: Positions) -> int | None:
    """The position of the first size that differs from the one at the start."""
    return next((position for position, size in enumerate(sizes) if size != sizes[0]), None)


def _divisors(number: int) -> list[int]:
    small = [factor for factor in range(1, math.isqrt(number) + 1) if number % factor == 0]
    return sorted({*small, *(number // factor for factor in small)})


def _ceil_div(number: int, divisor: int) -> int:
    return -(-number // divisor)
