"""A column of numbers under one conversion. The text equals `Conversion.render`'s, which serves the rare cases."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns.cells import Cells, Ints, concat
from asc_dump.printf.conversion import FLOATS, SIGNED, UNSIGNED, Conversion

Slots = NDArray[np.uint64]

FEW = 48  # below this many values, a Python loop beats numpy's cost per call
_GROUP = 4  # digits looked up at a time
_PREFIX_ROOM = 4
_MAX_EXACT_PRECISION = 12  # a binary32 times 10**12 still fits the 53 bits of a binary64
_SIGNED = Conversion(b"%d", "", 0, None, "", "d")


def column(conversion: Conversion, slots: Slots) -> Cells:
    """The text of each slot, for any conversion but %s."""
    if len(slots) < FEW:
        return Cells.of([conversion.render(conversion.number(slot)) for slot in slots.tolist()])
    if conversion.letter in FLOATS:
        return floats(conversion, numbers(conversion, slots))
    if conversion.letter in "diuxX" or conversion.text == b"%p":
        return _integers(conversion, slots)
    distinct, rows = np.unique(slots, return_inverse=True)
    return Cells.of([conversion.render(conversion.number(slot)) for slot in distinct.tolist()])[rows]


def numbers(conversion: Conversion, slots: Slots) -> NDArray[Any]:
    """`Conversion.number` of each slot."""
    letter, bits = conversion.letter, conversion.bits
    if letter in FLOATS:
        singles = slots.astype(np.uint32).view(np.float32)
        if not (slots.max() >> np.uint64(32)):
            return singles
        with np.errstate(invalid="ignore"):
            return np.where(slots >> np.uint64(32), slots.view(np.float64), singles)
    if letter in SIGNED:
        return slots.view(np.int64) if bits == 64 else slots.astype(f"i{bits // 8}").astype(np.int64)
    return slots & np.uint64((1 << bits) - 1) if letter in UNSIGNED and bits < 64 else slots


def decimal(values: NDArray[np.integer[Any]]) -> Cells:
    return column(_SIGNED, values.astype(np.int64).view(np.uint64))


def floats(conversion: Conversion, values: NDArray[np.floating[Any]]) -> Cells:
    precision = 6 if conversion.precision is None else conversion.precision
    if len(values) < FEW or conversion.letter not in "fF" or not 0 < precision <= _MAX_EXACT_PRECISION:
        return _floats_by_python(conversion, values)
    with np.errstate(all="ignore"):
        scaled = np.abs(values, dtype=np.float64)
        scaled *= 10**precision
        units = np.rint(scaled)
        exact = scaled < 1e18
        if values.itemsize == 8:  # the product was rounded, which can only matter close to a tie
            exact &= 0.5 - np.abs(scaled - units) > scaled * 2.0**-51
    inexact = np.flatnonzero(~exact)
    units[inexact] = 0
    number = units.astype(np.int64).view(np.uint64)
    scale = np.uint64(10**precision)
    number += number // scale * (scale * np.uint64(9))  # opens a zero digit for the point to replace
    cells = _numerals(conversion, number, np.signbit(values), precision + 2, point=precision)
    return cells.replaced(inexact, _floats_by_python(conversion, values[inexact])) if len(inexact) else cells


def padded(conversion: Conversion, cells: Cells) -> Cells:
    """The cells, filled with spaces to the conversion's width."""
    if not conversion.width or conversion.width <= cells.lengths.min():
        return cells
    spaces = Cells.repeated(b" " * conversion.width, len(cells))
    spaces.lengths = np.maximum(spaces.lengths - cells.lengths, 0)
    return concat(cells, spaces) if "-" in conversion.flags else concat(spaces, cells)


def _floats_by_python(conversion: Conversion, values: NDArray[np.floating[Any]]) -> Cells:
    if conversion.letter in "aA":
        return Cells.of(list(map(conversion.render, values.tolist())))
    pool = np.frombuffer((conversion.python_form + b"\0") * len(values) % tuple(values.tolist()), np.uint8)
    ends = np.flatnonzero(pool == 0)
    lengths = ends.copy()
    lengths[1:] -= ends[:-1] + 1
    if not len(special := np.flatnonzero(~np.isfinite(values))):
        return Cells(pool, ends - lengths, lengths)
    kinds = np.isnan(values[special]) * 2 + np.signbit(values[special])
    spellings = Cells.of([conversion.render(float(word)) for word in ("inf", "-inf", "nan", "-nan")])
    return Cells(pool, ends - lengths, lengths).replaced(special, spellings[kinds])


def _integers(conversion: Conversion, slots: Slots) -> Cells:
    least = 1 if conversion.precision is None else conversion.precision
    values = numbers(conversion, slots)
    if conversion.letter in SIGNED:
        return _numerals(conversion, np.abs(values).view(np.uint64), values < 0, least)
    return _numerals(conversion, values, None, least)


@cache
def _digit_groups(alphabet: bytes) -> NDArray[np.uint32]:
    """The four digits of each number below base**4, as one word."""
    base = len(alphabet)
    table = np.empty((base,) * _GROUP + (_GROUP,), np.uint8)
    for place in range(_GROUP):
        table[..., place] = np.frombuffer(alphabet, np.uint8).reshape((base,) + (1,) * (_GROUP - 1 - place))
    return table.view(np.uint32).ravel()


def _numerals(
    conversion: Conversion, numbers: Slots, negative: NDArray[np.bool_] | None, least: int, point: int = 0
) -> Cells:
    """Write each number right-aligned in a row of a matrix; its cell is the tail of that row."""
    letter, flags = conversion.letter, conversion.flags
    alphabet = b"0123456789" + (b"abcdef" if letter in "xp" else b"ABCDEF" if letter == "X" else b"")
    base, largest = len(alphabet), int(numbers.max())

    digits, most = np.full(len(numbers), least, np.uint8), least
    while base**most <= largest:
        digits += numbers >= np.uint64(base**most)
        most += 1

    prefixes: list[tuple[bytes, NDArray[np.bool_]]] = []
    if negative is not None:
        prefixes += [(b"-", negative)]
        prefixes += [(conversion.positive_sign, ~negative)] if conversion.positive_sign else []
    elif letter == "p" or ("#" in flags and base == 16):
        prefixes += [(b"0X" if letter == "X" else b"0x", numbers != 0)]
    for text, rows in prefixes:
        digits += rows * np.uint8(len(text))
    lengths: Ints = digits.astype(np.intp)
    if "0" in flags and "-" not in flags and (conversion.precision is None or letter not in SIGNED + UNSIGNED):
        np.maximum(lengths, conversion.width, out=lengths)
        most = max(most, conversion.width)

    groups = max(1, -(-most // _GROUP))
    matrix = np.empty((len(numbers), _PREFIX_ROOM // _GROUP + groups), np.uint32)
    table, unit = _digit_groups(alphabet), np.uint64(base**_GROUP)
    for group in range(1, groups):
        higher = numbers // unit
        matrix[:, -group] = table.take((numbers - higher * unit).view(np.int64))
        numbers = higher
    matrix[:, -groups] = table.take(numbers.view(np.int64))
    text_matrix = matrix.view(np.uint8)
    if point:
        text_matrix[:, -1 - point] = ord(".")

    pool, row_size = text_matrix.ravel(), text_matrix.shape[1]
    starts = np.arange(row_size, len(pool) + 1, row_size) - lengths
    for text, rows in prefixes:
        places = starts[np.flatnonzero(rows)]
        for offset, byte in enumerate(text):
            pool[places + offset] = byte
    return padded(conversion, Cells(pool, starts, lengths))
