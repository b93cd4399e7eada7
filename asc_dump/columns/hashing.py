"""Hashes of cells, and which cells are equal. The bytes are always compared, so a collision costs only time."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns.cells import Cells, Ints, Mask
from asc_dump.columns.copying import chunks, counting

Words = NDArray[np.uint64]

WIDEST = 512  # longer cells are taken one by one
_MIX = 0x9E3779B97F4A7C15
_MULTIPLIERS = np.array([pow(_MIX, n, 1 << 64) for n in range(1, WIDEST // 8 + 1)], np.uint64)


@cache
def _masks(width: int) -> Words:
    """A table of bit masks, in which row n keeps the first n bytes of a cell."""
    return (np.tri(width + 1, width, -1, np.uint8) * np.uint8(0xFF)).view(np.uint64)


def as_words(cells: Cells, width: int) -> Words:
    """A row of `width` bytes for each cell, filled with zeros."""
    missing = int(cells.starts.max(initial=0)) + width - len(cells.pool)
    pool = np.concatenate([cells.pool, np.zeros(missing, np.uint8)]) if missing > 0 else cells.pool
    words = chunks(pool, width)[cells.starts].view(np.uint64).reshape(len(cells), width // 8)
    words &= _masks(width).take(cells.lengths, axis=0)
    return words


def by_width(lengths: Ints) -> Iterator[tuple[Ints | slice, int]]:
    """Rows of similar length with a width that holds them, so that a few long cells do not widen all the others."""
    longest = int(lengths.max(initial=0))
    if longest <= 64 or longest <= min(WIDEST, 2 * int(lengths.min())):
        yield slice(None), max(8, -(-longest // 8) * 8)
        return
    for narrower, width in ((-1, 64), (64, 128), (128, 256), (256, WIDEST)):
        if len(rows := np.flatnonzero((lengths > narrower) & (lengths <= width))):
            yield rows, width


def mixed(values: Words) -> Words:
    """Scrambles each value, so that all its bits affect the high bits of the result."""
    return (values ^ (values >> np.uint64(31))) * np.uint64(_MIX)


def hash_words(words: Words) -> Words:
    """A hash of each row. Trailing zeros do not change it, so rows of different widths can be compared."""
    # Without the shift, bytes at the top of a word would reach only the top byte of the sum.
    return mixed((words ^ (words >> np.uint64(32))) @ _MULTIPLIERS[: words.shape[1]])


def hashes(cells: Cells) -> Words:
    """A hash of each cell. It is valid only within this process."""
    found = np.empty(len(cells), np.uint64)
    for rows, width in by_width(cells.lengths):
        found[rows] = hash_words(as_words(cells[rows], width))
    for row in np.flatnonzero(cells.lengths > WIDEST).tolist():
        found[row] = hash(cells.item(row)) % (1 << 64)
    return found


def rows_differ(ours: Words, theirs: Words) -> Mask:
    differ = np.zeros(len(ours), bool)
    differ[np.flatnonzero(ours != theirs) // ours.shape[1]] = True
    return differ


def equal(ours: Cells, theirs: Cells) -> Mask:
    same: Mask = ours.lengths == theirs.lengths
    ours, theirs = ours.where(same), theirs.where(same)
    for rows, width in by_width(ours.lengths):
        same[rows] &= ~rows_differ(as_words(ours[rows], width), as_words(theirs[rows], width))
    for row in np.flatnonzero(ours.lengths > WIDEST).tolist():
        same[row] = ours.item(row) == theirs.item(row)
    return same


def leaders(cells: Cells) -> Ints:
    """For each cell, the row of one equal cell that stands for them all."""
    found = np.arange(len(cells))
    for rows, width in by_width(cells.lengths):
        alike = cells[rows]
        found[rows] = found[rows].take(_leaders(as_words(alike, width), alike.lengths))
    long_ones: dict[bytes, int] = {}
    for row in np.flatnonzero(cells.lengths > WIDEST).tolist():
        found[row] = long_ones.setdefault(cells.item(row), row)
    return found


def _leaders(words: Words, lengths: Ints) -> Ints:
    rows, keys = np.arange(len(words)), hash_words(words)
    found = rows.copy()
    while len(rows):
        # Any one row wins each bucket. The rows that equal it are settled, and the others try again.
        bits = len(rows).bit_length() + 1
        buckets = (keys >> np.uint64(64 - bits)).view(np.int64)
        table = np.empty(1 << bits, np.intp)
        table[buckets] = counting(len(rows))
        winners = table.take(buckets)
        settled = winners == counting(len(rows))
        likely = np.flatnonzero(~settled & (keys.take(winners) == keys))
        ours, theirs = rows.take(likely), rows.take(winners.take(likely))
        differ = rows_differ(words.take(ours, axis=0), words.take(theirs, axis=0))
        settled[likely] = ~differ & (lengths.take(ours) == lengths.take(theirs))
        found[ours] = theirs
        left = np.flatnonzero(~settled)
        rows, keys = rows.take(left), mixed(keys.take(left))
        found[rows] = rows
    return found


def distinct(cells: Cells) -> tuple[Ints, Ints]:
    """The first row of each distinct cell, and which of those each row equals: `a b a` gives [0, 1], [0, 1, 0]."""
    rows, owners = np.arange(len(cells)), leaders(cells)
    firsts = rows.copy()
    np.minimum.at(firsts, owners, rows)
    firsts = firsts.take(owners)
    is_first = firsts == rows
    return np.flatnonzero(is_first), (is_first.cumsum() - 1).take(firsts)
