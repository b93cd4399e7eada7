"""The numbers in a tensor's text."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns.cells import Ints, Mask
from asc_dump.columns.copying import Bytes, chunks
from asc_dump.wire import elements
from asc_dump.wire.elements import ElementType

DECIMALS = 6  # of each float that the runtime prints

_CHARACTERS = b"-+.,[] \t\n0123456789infaejINFAEJ"
_TO_SPACES = bytes.maketrans(b",[]", b"   ")
_MISSING = b"-"  # an element that the shape promises and the data lacks
_FEW_BYTES = 2048  # for less text than this, numpy takes longer to start than Python to finish

# A plain number is read from its end, eight bytes at a time, as an integer of 64 bits.
_WORD = 8
_LONGEST = 2 * _WORD
_INTEGER, _FIXED_POINT = b"00000000", b"0.000000"
_LAST_BYTES = np.array([(1 << 64) - (1 << 8 * (_WORD - count)) for count in range(_WORD + 1)], np.uint64)


def is_listing(text: bytes) -> bool:
    """Whether the text has only characters that a list of values can have."""
    return not text.translate(None, _CHARACTERS)


def parse(text: bytes, element: ElementType) -> NDArray[Any]:
    """The values of a list or a part of one. Raises ValueError at anything that is no value of this type."""
    if len(text) > _FEW_BYTES:
        return Words(text).values(0, len(text), element)
    return _word_by_word(text, _dtype(element))


def _dtype(element: ElementType) -> np.dtype[Any]:
    return np.dtype(float if element is elements.UNKNOWN else element.dtype)


def _word_by_word(text: bytes, dtype: np.dtype[Any]) -> NDArray[Any]:
    return _converted(text.translate(_TO_SPACES).split(), dtype)


def _converted(words: list[bytes], dtype: np.dtype[Any]) -> NDArray[Any]:
    if not is_listing(b"".join(words)):  # Python would take 1_000 too
        raise ValueError("not a list of numbers")
    words = [word for word in words if word != _MISSING]
    if dtype.kind in "fc":
        numbers = map(float, words) if dtype.kind == "f" else (complex(word.decode()) for word in words)
        return _rounded(np.array(list(numbers)), dtype)
    integers = list(map(int, words))
    if integers:
        _check_range(min(integers), max(integers), dtype)
    return np.array(integers, dtype)


class Words:
    """A text with one or more lists of values. Reading several tensors' numbers at once takes half the time.

    Integers and floats as the runtime prints them are read together. Only the rest, such as nan, is read one by one.
    """

    def __init__(self, text: bytes) -> None:
        self._data = b" " * _LONGEST + text + b" "
        self._array = array = np.frombuffer(self._data, np.uint8)
        is_gap = (array == ord(",")) | (array == ord(" ")) | (array == ord("\n"))
        is_gap |= (array == ord("[")) | (array == ord("]"))
        self._starts, self._stops = np.flatnonzero(is_gap[1:] != is_gap[:-1]).reshape(-1, 2).T.copy() + 1
        self._readings: dict[bool, tuple[NDArray[Any], Mask]] = {}

    def values(self, start: int, stop: int, element: ElementType) -> NDArray[Any]:
        """`parse` for a part of the text."""
        dtype, start, stop = _dtype(element), start + _LONGEST, stop + _LONGEST
        if dtype.kind == "c":
            return _word_by_word(self._data[start:stop], dtype)
        if (is_float := dtype.kind == "f") not in self._readings:
            self._readings[is_float] = self._read(is_float)
        first, last = self._starts.searchsorted((start, stop)).tolist()
        numbers, is_plain = (column[first:last] for column in self._readings[is_float])
        if not is_float:
            _check_range(int(numbers.min(initial=0)), int(numbers.max(initial=0)), dtype)
        numbers = _rounded(numbers, dtype)
        if is_plain.all():
            return numbers

        others = np.flatnonzero(~is_plain)
        places = zip(self._starts[first + others].tolist(), self._stops[first + others].tolist())
        words = [self._data[start:stop] for start, stop in places]
        is_missing = np.array([word == _MISSING for word in words])
        numbers[others[~is_missing]] = _converted(words, dtype)
        return np.delete(numbers, others[is_missing])

    def _read(self, is_float: bool) -> tuple[NDArray[Any], Mask]:
        """Every word as a number, and which of them are plain enough for that to be right. The others are 0."""
        array, stops = self._array, self._stops
        is_negative = array.take(self._starts) == ord("-")
        lengths = stops - self._starts - is_negative
        digits, is_plain = _digits(array, stops, lengths, _FIXED_POINT if is_float else _INTEGER)
        is_plain &= lengths > (DECIMALS if is_float else 0)
        if is_float:
            digits -= digits // 10 ** (DECIMALS + 1) * (9 * 10**DECIMALS)  # the point was read as a 0
        if len(long := np.flatnonzero(lengths > _WORD)):
            leading, are_digits = _digits(array, stops[long] - _WORD, lengths[long] - _WORD, _INTEGER)
            digits[long] += leading * 10 ** (_WORD - is_float)
            is_plain[long] &= are_digits & (lengths[long] <= _LONGEST)
        signs = (1 - 2 * is_negative.view(np.int8)) * is_plain
        # Both sides of the division are exact, so its result is rounded right.
        return (digits / 10**DECIMALS if is_float else digits) * signs, is_plain


def _digits(array: Bytes, stops: Ints, lengths: Ints, form: bytes) -> tuple[NDArray[np.int64], Mask]:
    """The number that up to eight bytes before each stop spell, and whether they have that form at all."""
    words = chunks(array, _WORD)[stops - _WORD].view("<u8")
    words ^= np.frombuffer(form, "<u8")  # leaves each digit's value, and 0 for the point
    words &= _LAST_BYTES.take(lengths, mode="clip")
    headroom = np.frombuffer(bytes(0x7F - 9 * (byte == ord("0")) for byte in form), "<u8")
    fits = ((words + headroom) | words) & np.uint64(0x8080808080808080) == 0  # any more would set a byte's top bit
    # Each product joins neighbours: digits to pairs, pairs to fours, and fours to eights.
    for bits, mask in ((8, 0x00FF00FF00FF00FF), (16, 0x0000FFFF0000FFFF), (32, 0xFFFFFFFF)):
        words *= np.uint64((10 ** (bits // 8) << bits) + 1)
        words >>= np.uint64(bits)
        words &= np.uint64(mask)
    return words.view(np.int64), fits


def _rounded(numbers: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    with np.errstate(over="ignore"):
        return numbers.astype(dtype)


def _check_range(least: int, most: int, dtype: np.dtype[Any]) -> None:
    bits, is_signed = 8 * dtype.itemsize, dtype.kind == "i"
    if least < -is_signed << (bits - 1) or most >> (bits - is_signed) > 0:
        raise ValueError("out of this type's range")
