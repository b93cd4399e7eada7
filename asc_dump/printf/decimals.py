"""Plain `%f` of binary32 values below 10,000, which is what most tensors hold, by table."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LIMIT = 10_000


def serves(values: NDArray[np.floating[Any]]) -> bool:
    """Whether the tables cover all these values. They do not cover a NaN, which fails the comparison."""
    return values.itemsize == 4 and bool(np.abs(values).max() < _LIMIT)


def padded(values: NDArray[np.floating[Any]]) -> NDArray[np.void]:
    """Each value's text in 16 bytes, filled with NULs: eight for the whole part, and eight for the decimals."""
    wholes, first_three, last_three = _tables()
    scaled = np.abs(values, dtype=np.float64)
    scaled *= 1e6  # exact, so rint rounds as printf does
    millionths = np.rint(scaled, out=scaled).astype(np.intp)
    thousandths = millionths // 1000
    whole = thousandths // 1000
    words = np.empty((len(values), 2), "<u8")
    np.bitwise_or(
        first_three.take(thousandths - whole * 1000), last_three.take(millionths - thousandths * 1000), out=words[:, 1]
    )
    words[:, 0] = wholes.take(whole + np.signbit(values) * _LIMIT)
    return words.view("V16").ravel()


@cache
def _tables() -> tuple[NDArray[np.uint64], NDArray[np.uint64], NDArray[np.uint64]]:
    def words(form: bytes, count: int) -> NDArray[np.uint64]:
        return np.array((form * count % tuple(range(count))).split(), "S8").view("<u8")

    positive = words(b"%d ", _LIMIT)
    wholes = np.concatenate([positive, positive << np.uint64(8) | np.uint64(ord("-"))])
    return wholes, words(b".%03d ", 1000), words(b"%03d ", 1000) << np.uint64(32)
