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
NO_BREAK_SPACE = "\xa0".encode()  # what a log copied from a web page has for a space
NOWHERE: Ints = np.empty(0, np.intp)
_SHAPE = bytes.maketrans(
    (string.ascii_uppercase + string.digits).encode(), (string.ascii_lowercase + "0" * 10).encode()
)
_WORD = 8
_SLACK = 64  # zeros after a shape, so that this many bytes can be read at any position
_MOST_ROUNDS = 24  # of shapes that are sought with numpy, before each position is matched on its own
_FEW = 16
_STEP = 1 << 17


def shape_of(text: bytes) -> bytes:
    return text.translate(_SHAPE)


def rows_at(edges: Ints, positions: Ints) -> Ints:
    """Between which two edges each position lies."""
    if len(positions) == len(edges) - 1 and ((edges[:-1] <= positions) & (positions < edges[1:])).all():
        return np.arange(len(positions))  # as in a flood, and many times quicker than a search
    return edges.searchsorted(positions, "right") - 1


class Text:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.array = np.frombuffer(data, np.uint8)

    @cached_property
    def shape(self) -> bytearray:
        """`shape_of` the text, with zeros after it. In steps that stay in the cache, numpy takes half the time."""
        shape = bytearray(len(self.data) + _SLACK)
        target = np.frombuffer(shape, np.uint8, len(self.data))
        for start in range(0, len(self.data), _STEP):
            part = self.array[start : start + _STEP]
            digit_values = part - np.uint8(ord("0"))
            digit_values *= (digit_values < 10).view(np.uint8)
            case_bits = (part - np.uint8(ord("A")) < 26).view(np.uint8) * np.uint8(ord("a") - ord("A"))
            np.add(part, case_bits - digit_values, out=target[start : start + _STEP])
        return shape

    @cached_property
    def edges(self) -> Ints:
        """Where each line starts, and where the last one ends."""
        ends = np.flatnonzero(self.array[:-1] == NEWLINE)
        return np.concatenate([[0], ends + 1, [len(self.data)]] if self.data else [[0]])

    def lines_at(self, positions: Ints) -> Ints:
        """The line that holds each position, from 0."""
        return rows_at(self.edges, positions)

    def has(self, shape: bytes, positions: Ints) -> Mask:
        """Whether the text has this shape at each position."""
        head = shape[:_SLACK]
        count = -(-len(head) // _WORD)
        words = self.chunks_at(positions, count * _WORD).view("<u8").reshape(-1, count)
        found = np.ones(len(positions), bool)
        for column, offset in zip(words.T, range(0, len(head), _WORD)):
            part = head[offset : offset + _WORD]
            column = column if len(part) == _WORD else column & np.uint64((1 << 8 * len(part)) - 1)
            found &= column == np.uint64(int.from_bytes(part, "little"))
        if len(shape) > _SLACK:
            found[found] = self.has(shape[_SLACK:], positions[found] + _SLACK)
        return found

    def chunks_at(self, positions: Ints, size: int) -> NDArray[np.uint8]:
        """Up to 64 bytes of the shape from each position on, end to end."""
        found: NDArray[np.uint8] = chunks(np.frombuffer(self.shape, np.uint8), size)[positions].view(np.uint8)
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
            values = values * 10 + (self.array[offset:].take(positions) & 0x0F)
        return values

    def without(self, starts: Ints, lengths: Ints) -> Text:
        """This text less some stretches, which are in order and do not overlap."""
        if not lengths.any():
            return self
        kept = np.concatenate([[0], starts + lengths])
        return Text(Cells(self.array, kept, np.append(starts, len(self.data)) - kept).tobytes())
