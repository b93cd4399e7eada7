"""Plain `%f` of binary32 values below 10,000, which is what most tensors hold, by table."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns.cells import Cells, Ints

_LIMIT = 10_000
_POINT_AND_DECIMALS = 7


def serves(values: NDArray[np.floating[Any]]) -> bool:
    """A NaN fails the comparison."""
    return values.itemsize == 4 and bool(np.abs(values).max() < _LIMIT)


def column(values: NDArray[np.floating[Any]]) -> Cells:
    """Each text is three look-ups, as little-endian words: the signed whole part, and two groups of decimals."""
    wholes, whole_lengths, first_three, last_three = _tables()
    scaled = np.abs(values, dtype=np.float64)
    scaled *= 1e6  # exact, so rint rounds as printf does
    millionths = np.rint(scaled, out=scaled).astype(np.intp)
    thousandths = millionths // 1000
    whole = thousandths // 1000
    decimals = first_three.take(thousandths - whole * 1000)
    decimals |= last_three.take(millionths - thousandths * 1000)

    whole += np.signbit(values) * _LIMIT
    lengths = whole_lengths.take(whole)
    shift = (lengths * 8).view(np.uint64)
    words = np.empty((len(values), 2), "<u8")
    np.bitwise_or(wholes.take(whole), decimals << shift, out=words[:, 0])
    np.right_shift(decimals, np.uint64(64) - shift, out=words[:, 1])
    return Cells(
        words.view(np.uint8).ravel(), np.arange(0, words.nbytes, words.strides[0]), lengths + _POINT_AND_DECIMALS
    )


@cache
def _tables() -> tuple[NDArray[np.uint64], Ints, NDArray[np.uint64], NDArray[np.uint64]]:
    def words(form: bytes, count: int) -> NDArray[np.uint64]:
        return np.array((form * count % tuple(range(count))).split(), "S8").view("<u8")

    positive = words(b"%d ", _LIMIT)
    wholes = np.concatenate([positive, positive << np.uint64(8) | np.uint64(ord("-"))])
    lengths = np.char.str_len(wholes.view("S8")).astype(np.intp)
    return wholes, lengths, words(b".%03d ", 1000), words(b"%03d ", 1000) << np.uint64(32)
