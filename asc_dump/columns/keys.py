"""Ordering and grouping rows by several columns of integers. The first column is the most significant."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns.cells import Ints, Mask
from asc_dump.columns.copying import counting

Keys = Sequence[NDArray[np.signedinteger[Any]]]

_BITS = 62


def repeated(value: Any, count: int) -> NDArray[Any]:
    """A column of one value, which takes no memory."""
    return np.broadcast_to(value, (count, *np.shape(value)))


def is_repeated(column: NDArray[Any]) -> bool:
    return len(column) > 0 and not column.strides[0]


def _packed(keys: Keys) -> list[Ints]:
    """Packs several key columns into as few integers as their ranges allow, which is nearly always one.

    The order stays.
    """
    packed: list[Ints] = []
    room = 0
    for key in keys if len(keys[0]) else ():
        if is_repeated(key):
            continue
        least = int(key.min())
        if not (bits := (int(key.max()) - least).bit_length()):
            continue
        if bits <= room:
            packed[-1] <<= bits
            packed[-1] += np.subtract(key, least, dtype=np.intp)
            room -= bits
        else:
            packed.append(np.subtract(key, least if bits <= _BITS else 0, dtype=np.intp))
            room = _BITS - bits
    return packed or [np.zeros(len(keys[0]), np.intp)]


def _order(packed: list[Ints]) -> Ints:
    if len(packed) > 1:
        return np.lexsort(packed[::-1])
    key, rows = packed[0], np.arange(len(packed[0]))
    if (key[1:] >= key[:-1]).all():
        return rows
    bits = len(key).bit_length()
    if key.min() < 0 or int(key.max()).bit_length() + bits > _BITS:
        return key.argsort(kind="stable")
    # Sorting values is several times quicker than sorting row numbers by them.
    tagged: Ints = np.sort(key << bits | rows)
    return tagged & ((1 << bits) - 1)


def order(keys: Keys) -> Ints:
    """The rows by their keys. Rows with equal keys keep their order."""
    return _order(_packed(keys))


def changes(keys: Keys) -> Mask:
    """The rows whose key is not that of the row before."""
    changed = np.zeros(len(keys[0]), bool)
    changed[:1] = True
    for key in keys:
        changed[1:] |= key[1:] != key[:-1]
    return changed


def stretches(keys: Keys) -> Iterator[slice]:
    """A slice for each stretch of neighbouring rows that have the same key."""
    starts = np.flatnonzero(changes(keys)).tolist()
    return map(slice, starts, [*starts[1:], len(keys[0])])


def distinct_keys(keys: Keys) -> tuple[Ints, Ints]:
    """The first row of each distinct key, sorted by key, and for every row which of those it has."""
    packed = _packed(keys)
    key, count = packed[0], len(packed[0])
    if len(packed) == 1 and count and key.min() >= 0 and (largest := key.max()) < 4 * count:  # a table beats a sort
        firsts = np.full(largest + 1, count)
        np.minimum.at(firsts, key, counting(count))
        occurs = firsts < count
        return firsts[occurs], (occurs.cumsum() - 1).take(key)
    rows = _order(packed)
    is_first = changes([key.take(rows) for key in packed])
    owners = np.empty(len(rows), np.intp)
    owners[rows] = is_first.cumsum() - 1
    return rows[is_first], owners


def below(keys: Keys, bound: Sequence[int]) -> Mask:
    """The rows that come before this key."""
    found = np.zeros(len(keys[0]), bool)
    for key, value in reversed(list(zip(keys, map(np.int64, bound)))):
        found = (key < value) | ((key == value) & found)
    return found
