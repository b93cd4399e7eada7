"""NUL-ended strings inside a window of bytes: their lengths, and which of them are equal."""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns.cells import Bytes, Ints, chunks

LONGEST = 512  # longer strings are left to the record-by-record path
_STEP = 32
_HASH_BITS = 16
_MIX = 0x9E3779B97F4A7C15
_MULTIPLIERS = np.array([pow(_MIX, n, 1 << 64) for n in range(1, LONGEST // 8 + 2)], np.uint64)


def with_slack(data: bytes) -> Bytes:
    """`data` followed by enough zeros that any string in it can be read as a fixed-size chunk."""
    return np.frombuffer(data + bytes(LONGEST + _STEP), np.uint8)


def lengths(window: Bytes, starts: Ints, scanned: int = 0) -> Ints:
    """The distance from each start to the next NUL, or `LONGEST` if none comes before that."""
    is_nul = chunks(window, _STEP)[starts].view(np.uint8) == 0
    bits = np.packbits(is_nul, bitorder="little").view("<u4")
    found: Ints = np.frexp(bits & -bits)[1].astype(np.intp) - 1  # the lowest set bit
    longer = np.flatnonzero(bits == 0)
    if len(longer):
        scanned += _STEP
        found[longer] = _STEP + (lengths(window, starts[longer] + _STEP, scanned) if scanned < LONGEST else 0)
    return found


@cache
def _masks(width: int) -> NDArray[np.uint64]:
    """Row n keeps the first n bytes."""
    return (np.tri(width, width, -1, np.uint8) * np.uint8(0xFF)).view(np.uint64)


def group(window: Bytes, starts: Ints, sizes: Ints) -> tuple[list[bytes], Ints]:
    """The distinct strings, and for each start the number of its string."""
    width = int(sizes.max()) // 8 * 8 + 8
    words = chunks(window, width)[starts].view(np.uint64).reshape(len(starts), -1)
    words &= _masks(width).take(sizes, axis=0)
    leaders = _leaders(words, words @ _MULTIPLIERS[: width // 8])
    distinct = np.flatnonzero(leaders == np.arange(len(leaders)))
    numbers = np.empty(len(leaders), np.intp)
    numbers[distinct] = np.arange(len(distinct))
    return words.take(distinct, axis=0).view(f"S{width}").ravel().tolist(), numbers[leaders]


def _leaders(words: NDArray[np.uint64], hashes: NDArray[np.uint64]) -> Ints:
    """For each row, one equal row that stands for them all. Rows are compared, so a hash collision costs only time."""
    table = np.empty(1 << _HASH_BITS, np.intp)
    leaders = np.empty(len(words), np.intp)
    rows = np.arange(len(words))
    while len(rows):
        hashes = (hashes ^ (hashes >> np.uint64(31))) * np.uint64(_MIX)
        buckets = (hashes >> np.uint64(64 - _HASH_BITS)).view(np.int64)
        table[buckets] = np.arange(len(rows))
        winners = table[buckets]
        leaders[rows] = rows[winners]
        collided = np.zeros(len(rows), bool)
        collided[np.flatnonzero(words.take(winners, axis=0) != words) // words.shape[1]] = True
        losers = np.flatnonzero(collided)
        rows, hashes, words = rows[losers], hashes[losers], words.take(losers, axis=0)
    return leaders
