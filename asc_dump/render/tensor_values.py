"""A tensor's values as the runtime's flat or nested lists."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns.cells import Cells, Ints, concat
from asc_dump.columns.padding import PaddedColumn, padded, without_padding
from asc_dump.limits import MAX_MISSING_SHOWN
from asc_dump.printf import decimals, numerals
from asc_dump.printf.format import parse_conversion

Speller = Callable[[NDArray[Any]], Cells]

_CHUNK = 1 << 15
_PER_LINE = 30
_COLUMNS_FROM = 400  # smaller tensors are quicker through one Python format
_TABLE_FROM = 2048  # float tensors this large repay the making of tables to look their text up in
_FLOAT, _SIGNED, _UNSIGNED = map(parse_conversion, (b"%f", b"%d", b"%u"))
_SIGNED_FLOAT = parse_conversion(b"%+f")


def console_values(values: NDArray[Any]) -> Cells:
    """Integers in full, and floats with six decimals."""
    kind = values.dtype.kind
    if kind == "c":
        return concat(console_values(values.real), numerals.floats(_SIGNED_FLOAT, values.imag), b"j")
    if kind != "f":
        return numerals.column(_SIGNED if kind == "i" else _UNSIGNED, values.astype(np.int64).view(np.uint64))
    return numerals.floats(_FLOAT, values)


def _from_tables(values: NDArray[np.floating[Any]]) -> PaddedColumn | None:
    if values.itemsize == 2:
        return _every_half().take(values.view(np.uint16))
    return decimals.padded(values) if decimals.serves(values) else None


@cache
def _every_half() -> NDArray[np.void]:
    return np.array(padded(numerals.floats(_FLOAT, np.arange(1 << 16, dtype=np.uint16).view(np.float16)), 16))


def can_nest(shape: tuple[int, ...] | None, count: int) -> bool:
    return bool(shape) and 0 < math.prod(shape or ()) <= count + MAX_MISSING_SHOWN


def flat(values: NDArray[Any]) -> Iterator[bytes]:
    yield b"[" if len(values) else b"[]\n"
    for start in range(0, len(values), _CHUNK):
        part = values[start : start + _CHUNK]
        yield _flat_separators(start, len(part), len(values)).after_values(part)


def nested(values: NDArray[Any], shape: tuple[int, ...], spell: Speller | None = None) -> Iterator[bytes]:
    """The values as nested lists.

    Elements that the shape has and `values` lacks are dashes; surplus values are left out.
    """
    yield b"[" * len(shape)
    total = math.prod(shape)
    present = min(total, len(values))
    for start in range(0, present, _CHUNK):
        part = values[start : min(start + _CHUNK, present)]
        separators = _nested_separators(start, len(part), shape)
        yield separators.after(spell(part)) if spell else separators.after_values(part)
    if total > present:
        yield _nested_separators(present, total - present, shape).after(Cells.repeated(b"-", total - present))


class _Separators:
    """The text after each element, such as `, ` or `],`. It depends only on the shape, so tensors share it."""

    def __init__(self, texts: list[bytes], kinds: Ints) -> None:
        cells = Cells.of(texts)[kinds]
        self._small = [b"", *cells.tolist()] if len(cells) < _COLUMNS_FROM else None
        self._padded = padded(cells)

    def after_values(self, values: NDArray[Any]) -> bytes:
        if self._small and values.dtype.kind != "c":
            form = b"%f" if values.dtype.kind == "f" else b"%d"
            text = form.join(self._small) % tuple(values.tolist())
            if b"nan" not in text:  # Python drops a NaN's sign
                return text
        if values.dtype.kind == "f" and len(values) >= _TABLE_FROM and (texts := _from_tables(values)) is not None:
            return bytes(without_padding(len(values), [texts, self._padded]))
        return self.after(console_values(values))

    def after(self, cells: Cells) -> bytes:
        return bytes(without_padding(len(cells), [padded(cells), self._padded]))


@lru_cache(maxsize=24)
def _flat_separators(start: int, count: int, total: int) -> _Separators:
    places = np.arange(start, start + count)
    kinds = np.where(places == total - 1, 2, (places % _PER_LINE == 0) & (places > 0))
    return _Separators([b", ", b", \n", b"]\n"], kinds)


@lru_cache(maxsize=24)
def _nested_separators(start: int, count: int, shape: tuple[int, ...]) -> _Separators:
    """After each element: a bracket for every list that it ends, and as many to open the next ones."""
    counted = np.arange(start + 1, start + count + 1)
    closed = sum((counted % math.prod(shape[axis:]) == 0 for axis in range(len(shape))), np.zeros(count, np.intp))
    between = [b"]" * depth + b",\n" + b"[" * depth for depth in range(1, len(shape))]
    return _Separators([b",", *between, b"]" * len(shape)], closed)
