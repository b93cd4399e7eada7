"""The tokens of the user's files in a preprocessor's output. System headers are passed through unread."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

# include/asc_sim/keywords.h lets these through the preprocessor. None reaches the compiler.
DEVICE_FUNCTION_MARKERS = frozenset({"__global__", "__aicore__", "__simt_vf__", "__simt_callee__", "__callee__"})
BOUND_MARKERS = frozenset({"__launch_bounds__", "__maxnreg__"})  # these take arguments
MARKERS = (
    DEVICE_FUNCTION_MARKERS | BOUND_MARKERS | {"__vector__", "__simd_vf__", "__simd_callee__", "__ubuf__", "__gm__"}
)

_LINE_MARKER = re.compile(r'^# (\d{1,10}) "((?:[^"\\\n]|\\.)*)"((?: \d)*)$', re.MULTILINE)
_MARKER = re.compile(rf"(?:{'|'.join(sorted(MARKERS - BOUND_MARKERS))})\b")
_LOOP_PRAGMA = re.compile(r"#\s*pragma\s+(?:(?:GCC\s+)?(?:unroll|nounroll|ivdep)|clang\s+loop)\b")
_TOKEN = re.compile(
    r"""
    (?P<directive> ^[ \t]*\#.* )
    | (?:u8|[uUL])?R"(?P<delimiter>[^\s()\\"]{0,16})\( [\s\S]*? (?: \)(?P=delimiter)" | \Z )
    | "(?:[^"\\\n]|\\.)*"? | '(?:[^'\\\n]|\\.)*'?
    | \.?\d(?:[eEpP][+-]|'?\w|\.)*
    | [\w$]+ | :: | -> | \.\.\. | \S
    """,
    re.VERBOSE | re.MULTILINE,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Section(NamedTuple):
    """A line marker, and the text up to the next."""

    marker: str
    file: str  # with the marker's backslash escapes
    line: int
    is_users: bool
    text: str


def sections(preprocessed: str) -> Iterator[Section]:
    system_files = set()
    start, marker, file, line = 0, "", "", 1
    for match in _LINE_MARKER.finditer(preprocessed):
        yield Section(marker, file, line, file not in system_files, preprocessed[start : match.start()])
        start, marker, file, line = match.end(), match[0], match[2], int(match[1])
        if match[3].startswith(" 1 3"):  # entering a system header; a 3 alone also marks a system macro's tokens
            system_files.add(file)
    yield Section(marker, file, line, file not in system_files, preprocessed[start:])


class Statement(NamedTuple):
    """The tokens before a `;` or `{`, by position. A bracket stands for all that it encloses."""

    parts: list[int]
    end: int
    scope: int  # the position of the `{` around it, or -1


class Tokens:
    """`words` are the tokens as they were written. `output` starts the same, less the markers, and is edited."""

    def __init__(self, preprocessed: str) -> None:
        self.words: list[str] = []
        self._gaps: list[str] = []  # before each word, and after the last
        gap: list[str] = []
        for section in sections(preprocessed):
            gap.append(section.marker)
            if section.is_users:
                self._read(section.text, gap)
            else:
                gap.append(_MARKER.sub("", section.text))
        self._gaps.append("".join(gap))
        self.output = ["" if word in MARKERS else word for word in self.words]
        self.partner = self._pair_brackets()

    def __getitem__(self, position: int) -> str:
        return self.words[position] if 0 <= position < len(self.words) else ""

    def joined(self) -> str:
        return "".join(gap + word for gap, word in zip(self._gaps, [*self.output, ""]))

    def text(self, positions: Iterable[int]) -> str:
        """The output for these tokens, on one line."""
        return "".join(" " * bool(self._gaps[position]) + self.output[position] for position in positions)

    def lines(self) -> Iterator[tuple[str, int]]:
        """Each word's file, as a line marker spells it, and line."""
        file, line = "", 1
        for gap, word in zip(self._gaps, self.words):
            start = 0
            for marker in _LINE_MARKER.finditer(gap) if "#" in gap else ():
                file, line, start = marker[2], int(marker[1]) - 1, marker.end()
            line += gap.count("\n", start)
            yield file, line
            line += word.count("\n")

    def is_unspaced(self, position: int) -> bool:
        """Whether a word follows the last with no space between, as the second half of `==` does."""
        return not self._gaps[position]

    def erase(self, positions: Iterable[int]) -> None:
        for position in positions:
            self.output[position] = ""

    def span(self, position: int) -> range:
        """A token, or a bracket with all that it encloses."""
        return range(position, max(position, self.partner.get(position, position)) + 1)

    def outermost(self, start: int, stop: int) -> Iterator[int]:
        while start < stop:
            yield start
            start = self.span(start).stop

    def angle(self, position: int) -> int:
        """1 if the token may open template arguments, and -1 if it may close them. `<<`, `<=` and `>=` do neither."""
        before, word, after = self[position - 1], self[position], self[position + 1]
        if word == "<":
            return int(before != "<" and after not in ("<", "="))
        return -int(word == ">" and not (after == "=" and self.is_unspaced(position + 1)))

    def split_at_commas(self, parts: Iterable[int]) -> list[list[int]]:
        """The commas of template arguments are not counted, and the arguments are left out."""
        items: list[list[int]] = [[]]
        angles = 0
        for position in parts:
            word = self[position]
            angles = max(0, angles + self.angle(position))
            if not angles and word == ",":
                items.append([])
            elif not angles:
                items[-1].append(position)
        return items

    def statements(self) -> Iterator[Statement]:
        """The statements of every scope, the bodies of lambdas included."""
        levels: list[tuple[int, list[int]]] = [(-1, [])]
        for position, word in enumerate(self.words):
            scope, parts = levels[-1]
            if self.partner.get(position, position) < position:
                levels.pop()
            elif self[scope] in ("", "{") and word in (";", "{") and not self._names_type(parts, word):
                yield Statement(parts, position, scope)
                levels[-1] = scope, []
            else:
                parts.append(position)
            if self.partner.get(position, position) > position:
                levels.append((position, []))

    def _names_type(self, parts: list[int], word: str) -> bool:
        """Whether a `{` follows `struct` or `struct Name`, so that a declaration goes on after the `}`."""
        return word == "{" and any(self[position] in ("struct", "union") for position in parts[-2:])

    def _read(self, text: str, gap: list[str]) -> None:
        end = 0
        for match in _TOKEN.finditer(text):
            gap.append(text[end : match.start()])
            end = match.end()
            if not match["directive"]:
                self._gaps.append("".join(gap))
                self.words.append(match[0])
                gap.clear()
            elif not _LOOP_PRAGMA.search(match[0]):  # it would no longer stand right before its loop
                gap.append(match[0])
        gap.append(text[end:])

    def _pair_brackets(self) -> dict[int, int]:
        partner, unclosed = {}, []
        for position, word in enumerate(self.words):
            if word in _CLOSERS:
                unclosed.append(position)
            elif unclosed and word == _CLOSERS[self.words[unclosed[-1]]]:
                opener = unclosed.pop()
                partner[opener], partner[position] = position, opener
        return partner
