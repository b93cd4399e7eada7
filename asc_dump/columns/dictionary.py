"""Numbers for byte strings that come again and again, such as formats."""

from __future__ import annotations

import numpy as np

from asc_dump.columns import hashing
from asc_dump.columns.cells import Cells, Ints

_BUCKET_BITS = 19
_FEW = 400  # wrong guesses that are quicker to look up one by one than to group first
_WIDEST = 64  # longer strings are not guessed, since every row would be compared at their width


class Dictionary:
    """Numbers strings in the order that they are first seen.

    A cell's hash gives a guess at its number, which is then checked. Only wrong guesses reach a Python dict.
    """

    def __init__(self) -> None:
        self.strings: list[bytes] = []
        self._numbers: dict[bytes, int] = {}
        self._guesses = np.zeros(1 << _BUCKET_BITS, np.int32)
        self._words = np.zeros((0, 1), np.uint64)
        self._lengths = np.zeros(0, np.intp)

    def encode(self, cells: Cells) -> Ints:
        longest = int(cells.lengths.max(initial=0))
        short = cells if longest <= _WIDEST else cells.where(cells.lengths <= _WIDEST)
        self._widen(int(short.lengths.max(initial=0)))
        words = hashing.as_words(short, self._width)
        buckets = (hashing.hash_words(words) >> np.uint64(64 - _BUCKET_BITS)).view(np.int64)
        numbers = self._guesses.take(buckets).astype(np.intp)
        wrong = np.ones(len(cells), bool)
        if self.strings:
            wrong = hashing.rows_differ(self._words.take(numbers, axis=0), words)
            wrong |= self._lengths.take(numbers) != cells.lengths
        if len(rows := np.flatnonzero(wrong)):
            numbers[rows] = self._look_up(cells[rows])
            self._guesses[buckets[rows]] = numbers[rows]
        return numbers

    @property
    def _width(self) -> int:
        return int(self._words.shape[1]) * 8

    def _widen(self, width: int) -> None:
        if width > self._width:
            self._words = np.pad(self._words, ((0, 0), (0, -(-(width - self._width) // 8))))

    def _look_up(self, cells: Cells) -> Ints:
        firsts, owners = hashing.distinct(cells) if len(cells) > _FEW else [np.arange(len(cells))] * 2
        strings = cells[firsts].tolist()
        if new := [string for string in dict.fromkeys(strings) if string not in self._numbers]:
            self._numbers.update(zip(new, range(len(self.strings), len(self.strings) + len(new))))
            self.strings += new
            added = Cells.of(new)
            guessable = added.lengths <= _WIDEST
            self._words = np.concatenate([self._words, hashing.as_words(added.where(guessable), self._width)])
            self._lengths = np.concatenate([self._lengths, np.where(guessable, added.lengths, -1)])
        return np.fromiter(map(self._numbers.__getitem__, strings), np.intp, len(strings)).take(owners)
