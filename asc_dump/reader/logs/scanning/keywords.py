"""Find many keywords in one pass over a window, at a cost that does not grow with their number.

Wherever a keyword of seven bytes or more lies, it covers a whole aligned word of four. So only the window's aligned
words are looked up in a table, and the few that a keyword holds are then checked in full.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns.cells import Ints
from asc_dump.reader.logs.scanning.text import NOWHERE, Text, shape_of

_WORD = 4
_SHORTEST = 2 * _WORD - 1
_STEP = 1 << 15  # words: so many stay in the cache
_SLOT_BITS = 16
# Text that any log is full of.
_COMMON = b"[error] runtime(0000, error code, core 0, block 0, thread 0, kernel failed, device_id=0000.0000"
_MIXER = np.uint32(0x9E3779B1)


def _slots(words: NDArray[np.uint32]) -> NDArray[np.uint32]:
    mixed = words * _MIXER
    mixed >>= np.uint32(32 - _SLOT_BITS)
    return mixed


@cache
def _commonness(word: bytes) -> tuple[bool, int]:
    """Ranks a word by how often logs have it.

    A keyword is looked up by its rarest words, which give the fewest false leads.
    """
    return word in _COMMON, word.count(b"0")


class Hits(dict[bytes, Ints]):
    """Where each keyword starts, in order."""

    def __missing__(self, keyword: bytes) -> Ints:
        return NOWHERE

    def of(self, keywords: Iterable[bytes]) -> Ints:
        """Where any of these starts, in order."""
        found = [self[keyword] for keyword in keywords if keyword in self]
        if len(found) <= 1:
            return found[0] if found else NOWHERE
        return np.sort(np.concatenate(found), kind="stable")


class Keywords:
    """A set of keywords to search for. Letter case is ignored, and a digit stands for any digit."""

    def __init__(self, keywords: Iterable[bytes]) -> None:
        chosen, words = [], []
        for keyword in dict.fromkeys(keywords):
            if len(keyword) < _SHORTEST:
                raise ValueError(f"the keyword {keyword!r} is shorter than {_SHORTEST} bytes")
            shape = shape_of(keyword)
            for alignment in range(_WORD):
                offsets = range(alignment, len(shape) - _WORD + 1, _WORD)
                offset = min(offsets, key=lambda at: _commonness(shape[at : at + _WORD]))
                chosen.append((keyword, offset))
                words.append(shape[offset : offset + _WORD])
        self._holders: dict[int, list[tuple[bytes, int]]] = defaultdict(list)  # each keyword, and its word's offset
        for slot, holder in zip(_slots(np.frombuffer(b"".join(words), "<u4")).tolist(), chosen):
            self._holders[slot].append(holder)
        self._is_held = np.zeros(1 << _SLOT_BITS, bool)
        self._is_held[list(self._holders)] = True

    def find(self, text: Text) -> Hits:
        words = np.frombuffer(text.shape, "<u4", len(text.data) // _WORD)
        steps = (self._is_held.take(_slots(words[start : start + _STEP])) for start in range(0, len(words) + 1, _STEP))
        leads = np.flatnonzero(np.concatenate(list(steps)))
        slots = _slots(words.take(leads)).astype(np.uint16)
        order = slots.argsort(kind="stable")
        slots, leads = slots.take(order), leads.take(order) * _WORD
        edges = np.flatnonzero(slots[1:] != slots[:-1]) + 1
        found: dict[bytes, list[Ints]] = defaultdict(list)
        for first, stop in pairwise([0, *edges.tolist(), len(leads)] if len(leads) else []):
            alike = leads[first:stop]
            for keyword, offset in self._holders[slots.item(first)]:
                found[keyword].append(alike[alike.searchsorted(offset) :] - offset)
        hits = Hits()
        for keyword, parts in found.items():
            starts = np.concatenate(parts)
            if len(starts := starts[text.has(shape_of(keyword), starts)]):
                hits[keyword] = np.sort(starts, kind="stable")
        return hits
