"""The numbers in a tensor's text."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.wire import elements
from asc_dump.wire.elements import ElementType

CHARACTERS = b"-+.,[] \t\n0123456789infaejINFAEJ"
_TO_SPACES = bytes.maketrans(b",[]\t\n", b"     ")
_FEW_BYTES = 256  # for less text than this, numpy's parser takes longer to start than Python's to finish


def parse(text: bytes, element: ElementType) -> NDArray[Any]:
    """The values of a list or a part of one. Raises ValueError at anything that is no value of this type."""
    words = text.translate(_TO_SPACES) + b" "
    if b"- " in words:  # a dash stands for an element that the shape promises and the data lacks
        words = b" ".join(word for word in words.split() if word != b"-")
    dtype = np.dtype(element.dtype)
    if element is elements.UNKNOWN:
        return _numbers(words, float)
    if dtype.kind in "fc":
        with np.errstate(over="ignore"):
            return _numbers(words, complex if dtype.kind == "c" else float).astype(dtype)
    integers = _numbers(words, int, np.uint64 if dtype.kind in "ub" else np.int64)
    narrow = integers.astype(np.uint8 if dtype.kind == "b" else dtype)
    if (narrow != integers).any():
        raise ValueError("out of this type's range")
    return narrow.astype(dtype, copy=False)


def _numbers(words: bytes, kind: type, dtype: type | None = None) -> NDArray[Any]:
    # Before numpy 2.3, its parser lets an integer be written as a float, so such text goes to Python's too.
    is_plain = kind is not int or not words.translate(None, b"0123456789 " + b"-" * (dtype is np.int64))
    if len(words) > _FEW_BYTES and is_plain and not words.isspace():
        return np.loadtxt([words.decode()], dtype or kind, comments=None, ndmin=1)
    numbers = list(map(kind, words.decode().split()))
    if dtype and numbers and not np.iinfo(dtype).min <= min(numbers) <= max(numbers) <= np.iinfo(dtype).max:
        raise ValueError("out of this type's range")
    return np.array(numbers, dtype or kind)
