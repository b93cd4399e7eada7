"""Breaking the report's lines where a reader would: never inside a number, a list or an option to be pasted."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text

_WORD = re.compile(r"--at '[^']*'\S*|--[\w-]+ [\w-]*\d\S*|(?:\[[-\d, :]{1,70}\]|\S)+")
_CLAUSE = re.compile(r"(?:--at '[^']*'|\[[-\d, :]*\]|[^,;]|[,;](?! ))+[,;]?")
_HANGING = 2


def wrapped(line: Text, width: int) -> Iterator[Text]:
    """Breaks a line between clauses, or between the words of a clause that is too long. A word is never broken."""
    text = line.plain
    indent = len(text) - len(text.lstrip(" "))
    start, stop, lead = 0, 0, 0
    for begin, end in _units(text, width - indent - _HANGING) if cell_len(text) > width else ():
        if stop > start and lead + cell_len(text[start:end]) > width:
            yield Text(" " * lead) + line[start:stop]
            start, lead = begin, indent + _HANGING
        stop = end
    yield Text(" " * lead) + line[start:] if lead else line


def _units(text: str, room: int) -> Iterator[tuple[int, int]]:
    for clause in _CLAUSE.finditer(text):
        words = [word.span() for word in _WORD.finditer(text, *clause.span())]
        if words and cell_len(clause[0].strip()) <= room:
            yield words[0][0], words[-1][1]
        else:
            yield from words
