"""A window of a log, and the tools that examine all its lines at once.

They work on the window's *shape*: its text in lower case, with every digit a 0. Lines that a program prints from one
format mostly have one shape, so a pattern is run once for each shape, and not once for each line.
"""

from __future__ import annotations

import re
import string
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns.cells import Cells, Ints, Mask
from asc_dump.columns.copying import chunks

NEWLINE = ord("\n")
NOWHERE: Ints = np.empty(0, np.intp)
_SHAPE = bytes.maketrans(
    (string.ascii_uppercase + string.digits).encode(), (string.ascii_lowercase + "0" * 10).encode()
)
_WORD = 8
_SLACK = 64  # zeros after a shape, so that a word can be read at any position
_MOST_ROUNDS = 24  # of shapes that are sought with numpy, before each position is matched on its own
_FEW = 16


def shape_of(text: bytes) -> bytes:
    return text.translate(_SHAPE)


class Text:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.array = np.frombuffer(data, np.uint8)

    @cached_property
    def shape(self) -> bytes:
        return shape_of(self.data) + bytes(_SLACK)

    @cached_property
    def edges(self) -> Ints:
        """Where each line starts, and where the last one ends."""
        ends = np.flatnonzero(self.array[:-1] == NEWLINE)
        return np.concatenate([[0], ends + 1, [len(self.data)]] if self.data else [[0]])

    @cached_property
    def _words(self) -> NDArray[np.uint64]:
        return chunks(np.frombuffer(self.shape, np.uint8), _WORD).view("<u8")

    def lines_at(self, positions: Ints) -> Ints:
        """The line that holds each position, from 0."""
        return self.edges.searchsorted(positions, "right") - 1

    def has(self, shape: bytes, positions: Ints) -> Mask:
        """Whether the text has this shape at each position."""
        found = np.ones(len(positions), bool)
        for offset in range(0, len(shape), _WORD):
            part = shape[offset : offset + _WORD]
            words = self._words[np.minimum(positions + offset, len(self.data))]
            if len(part) < _WORD:
                words &= np.uint64((1 << 8 * len(part)) - 1)
            found &= words == np.uint64(int.from_bytes(part, "little"))
        return found

    def matches(self, pattern: re.Pattern[bytes], positions: Ints) -> Iterator[tuple[re.Match[bytes], Ints]]:
        """Each shape that the pattern matches at some of the positions: one match of it, and those positions' indices.

        What follows a match must play no part in it, so the pattern should end in a delimiter.
        """
        left = np.arange(len(positions))
        for _ in range(_MOST_ROUNDS):
            if len(left) < _FEW:
                break
            if match := pattern.match(self.shape, positions.item(left[0])):
                alike = self.has(match[0], positions[left])
                yield match, left[alike]
                left = left[~alike]
            else:
                left = left[1:]
        groups: dict[bytes, list[int]] = defaultdict(list)
        samples = {}
        for index, position in zip(left.tolist(), positions[left].tolist()):
            if match := pattern.match(self.shape, position):
                groups[match[0]].append(index)
                samples[match[0]] = match
        yield from ((samples[shape], np.array(indices)) for shape, indices in groups.items())

    def numbers(self, match: re.Match[bytes], group: str, positions: Ints) -> NDArray[np.int64]:
        """The value of a group of digits, at each position where `matches` found this match."""
        values = np.zeros(len(positions), np.int64)
        for offset in range(match.start(group) - match.start(), match.end(group) - match.start()):
            values = values * 10 + (self.array[positions + offset] - ord("0"))
        return values

    def without(self, starts: Ints, lengths: Ints) -> Text:
        """This text less some stretches, which are in order and do not overlap."""
        if not lengths.any():
            return self
        kept = np.concatenate([[0], starts + lengths])
        return Text(Cells(self.array, kept, np.append(starts, len(self.data)) - kept).tobytes())
