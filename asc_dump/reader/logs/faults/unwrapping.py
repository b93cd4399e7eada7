"""Text that was copied from a terminal, with its lines made whole again. Only the fault reader sees the result.

A terminal breaks each long line at one width. In the copy, a break is a line end or a long run of spaces. Neither
proves anything by itself, so the text counts as wrapped only if mending it brings more of the runtime's phrases out.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from asc_dump.columns.cells import Ints
from asc_dump.reader.logs import plog
from asc_dump.reader.logs.scanning.keywords import Hits
from asc_dump.reader.logs.scanning.text import NEWLINE, Text, shape_of
from asc_dump.records import as_text

# A report has many of these, so no width cuts them all. A window with none is not looked at.
SIGNS = (plog.ERROR, b"][LINE:0", b" error info: ", b"RuntimeError", b"NPU function error", b"kernel_name=")

# The two ends of the runtime's long lines, in a shape without spaces.
_SPANS = (
    rb"coreidis.{0,1024}?parabase:0",
    rb"errcode:\(.{0,1024}?suberrtype:",
    rb"failed,dev.{0,256}?name=[^,\n]{0,512},(?:fault|func_|kernel)",
)
_NEW_MESSAGE = re.compile(r"\[(?:ERROR|WARNING|INFO|EVENT|DEBUG)\] |\[rank\d+\]|\(.{0,64}pid=\d")
_ENDED = re.compile(r"\[LINE:\d+\]$")
_PADDING = re.compile(r"(?<=\S) {20,}(?=\S)")
_NARROWEST = 40
_LOST = 8  # spaces that a piece may have lost: its indentation, and one at its end
_LONGEST_TAIL = 4096


class Unwrapped(NamedTuple):
    text: Text
    first_lines: Ints  # the window's line at which each of its own starts, and then the window's count of lines


class _Wrap(NamedTuple):
    width: int
    is_between_words: bool = False


class Unwrapper:
    def __init__(self, keywords: Sequence[bytes]) -> None:
        """`keywords` are those of the runtime's forms."""
        self._signs = (*SIGNS, *keywords)  # a line with one of them is *marked*
        self._keywords = keywords
        self._wrap: _Wrap | None = None  # of the last window that was wrapped

    def unwrap(self, text: Text, hits: Hits) -> Unwrapped | None:
        """The window with its wrapped lines joined, or None if it was not wrapped."""
        if not len(signs := hits.of(self._signs)):
            return None
        numbers = np.flatnonzero(text.array[text.edges[:-1]] != NEWLINE)  # a copy may have a blank line after each
        lines = list(filter(None, as_text(text.data).split("\n")))
        marked = np.unique(numbers.searchsorted(text.lines_at(signs))).tolist()
        was_padded = self._remove_padding(lines, marked)
        self._wrap = self._proven_wrap(lines, marked) or self._wrap
        if not (self._wrap or was_padded):
            return None
        whole, firsts = _joined(lines, self._wrap or _Wrap(width=0))
        return Unwrapped(Text(whole.encode()), np.append(numbers, len(text.edges) - 1)[firsts])

    def unfinished_tail(self, text: Text, *, may_wait: bool) -> int:
        """Where the last lines start if they may be the first pieces of a wrapped report, else the text's end.

        A pipe's lines are wanted at once, so they are held back only in a text that is known to be wrapped.
        """
        end = len(text.data)
        lines = text.data[-_LONGEST_TAIL:].splitlines(keepends=True)[end > _LONGEST_TAIL :]
        if not lines or not (may_wait or self._wrap):
            return end
        width, tail = self._wrap.width if self._wrap else max(map(len, lines)), b""
        while lines and len(lines[-1]) > width // 2:
            tail = lines.pop() + tail
        shape = shape_of(tail)
        return end - len(tail) if any(shape_of(sign) in shape for sign in SIGNS) else end

    @cached_property
    def _phrases(self) -> tuple[bytes, ...]:
        keywords = (re.escape(shape_of(keyword).replace(b" ", b"")) for keyword in self._keywords)
        return b"(?=%b)" % b"|".join(keywords), *_SPANS  # a keyword counts even inside a longer one

    def _gain(self, before: Iterable[str], after: Iterable[str]) -> int:
        """How many more phrases the lines have after a change."""
        old, new = (shape_of("\n".join(lines).replace(" ", "").encode()) for lines in (before, after))
        return sum(len(re.findall(phrase, new)) - len(re.findall(phrase, old)) for phrase in self._phrases)

    def _remove_padding(self, lines: list[str], marked: list[int]) -> bool:
        """Takes out the spaces that a terminal put at its breaks.

        Each break has as many, so any more are real spaces.
        """
        padded = [lines[number] for number in marked if _PADDING.search(lines[number])]
        if self._gain(chain.from_iterable(map(_PADDING.split, padded)), padded) <= 0:
            return False
        padding = min(len(run) for line in padded for run in _PADDING.findall(line))
        lines[:] = [_PADDING.sub(lambda run: " " * (len(run[0]) != padding), line) for line in lines]
        return True

    def _proven_wrap(self, lines: list[str], marked: list[int]) -> _Wrap | None:
        """The width is the length of one of the longest lines around the marked ones, or else of the commonest."""
        near = {other for number in marked for other in range(max(number - 2, 0), min(number + 3, len(lines)))}
        lengths = Counter(len(lines[number]) for number in near)
        gains = {}
        for width in {*sorted(lengths)[-2:], lengths.most_common(1)[0][0]}:
            groups = list(_groups_around(lines, marked, width))
            wrap = _Wrap(width, _is_between_words(groups, width))
            gains[wrap] = self._gain(chain.from_iterable(groups), map("".join, groups))
        best = max(gains, key=lambda wrap: (gains[wrap], lengths[wrap.width] > 1, wrap.width))
        return best if gains[best] > 0 else None


def _goes_on(line: str, following: str, width: int) -> bool:
    """Whether the line is so full that the next word would not have fitted in it."""
    if width < _NARROWEST or len(line) > width or not 0 < len(following) <= width:
        return False
    next_word = following.lstrip().partition(" ")[0]
    is_full = len(line) + max(len(next_word), _LOST) >= width
    return is_full and not _ENDED.search(line) and not _NEW_MESSAGE.match(following)


def _groups_around(lines: list[str], marked: list[int], width: int) -> Iterable[list[str]]:
    """The pieces of each line that one of the marked ones would be a part of, at this width."""
    stop = 0
    for number in marked:
        if number < stop:
            continue
        first, earliest, stop = number, stop, number + 1
        while first > earliest and _goes_on(lines[first - 1], lines[first], width):
            first -= 1
        while stop < len(lines) and _goes_on(lines[stop - 1], lines[stop], width):
            stop += 1
        if stop - first > 1:
            yield lines[first:stop]


def _is_between_words(groups: list[list[str]], width: int) -> bool:
    """Whether lines were broken only at spaces. That leaves many short pieces, while a terminal's fill the width."""
    lengths = [len(piece) for group in groups for piece in group[:-1]]
    return 4 * sum(length < width - 1 for length in lengths) > len(lengths)


def _joined(lines: list[str], wrap: _Wrap) -> tuple[str, list[int]]:
    """The text in whole lines, and the number of each one's first piece, with the count of pieces at the end."""
    starts, pieces = [0], []
    for number, (line, following) in enumerate(pairwise([*lines, ""]), 1):
        if _goes_on(line, following, wrap.width):
            has_space = line.endswith(" ") or following.startswith(" ")
            lost_space = not has_space and (wrap.is_between_words or len(line) < wrap.width)
            pieces.append(line + " " * lost_space)
        else:
            pieces.append(line + "\n")
            starts.append(number)
    return "".join(pieces), starts
