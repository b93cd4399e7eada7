"""C's `__popc`, `__ffs`, `__clz` and `__brev`.

As in C, the type gives the width: 64 bits for `int64` and `uint64`, and for an `int` too large for 32; else 32.
"""

from __future__ import annotations

import operator
from typing import SupportsIndex

import numpy as np


def _word(x: SupportsIndex) -> tuple[int, int]:
    """The bits as an unsigned number, and how many there are."""
    number = operator.index(x)
    # The lower bound takes in `~mask`, which Python makes negative.
    is_wide = x.itemsize == 8 if isinstance(x, np.integer) else not -(1 << 32) <= number < 1 << 32
    width = 64 if is_wide else 32
    return number % (1 << width), width


def popc(x: SupportsIndex) -> int:
    """The number of bits that are set."""
    return _word(x)[0].bit_count()


def ffs(x: SupportsIndex) -> int:
    """The position of the lowest bit that is set, counted from 1, or 0 if none is."""
    word, _ = _word(x)
    return (word & -word).bit_length()


def clz(x: SupportsIndex) -> int:
    """The number of zeros above the highest bit that is set."""
    word, width = _word(x)
    return width - word.bit_length()


def brev(x: SupportsIndex) -> int:
    """The bits in reverse order."""
    word, width = _word(x)
    return int(f"{word:0{width}b}"[::-1], 2)
