"""Paragraphs and tables. Lines are broken here and only at spaces, so a path or a command can be copied whole."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence

from rich.cells import cell_len
from rich.text import Text

from asc_dump.render.escape import one_line

INDENT = "  "


def paragraph(text: str, width: int, lead: Text | str = INDENT, style: str = "") -> list[Text]:
    """Wrapped text after `lead`. Later lines are indented to line up with the first."""
    lines = textwrap.wrap(one_line(text), width - len(lead), break_long_words=False, break_on_hyphens=False)
    return [Text.assemble(" " * len(lead) if number else lead, (line, style)) for number, line in enumerate(lines)]


def section(title: str, lines: Iterable[Text]) -> list[Text]:
    return [Text(), Text(one_line(title), "bold underline"), *lines]


def table(titles: Sequence[str], rows: Sequence[Sequence[str]], width: int, *, numbers: range) -> list[Text]:
    """The columns in `numbers` are aligned to the right. The last column is cut to fit."""
    cells = [[one_line(cell[:width]) for cell in row] for row in (titles, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells)]
    lines: list[Text] = []
    for row in cells:
        padded = (
            cell.rjust(size) if at in numbers else cell.ljust(size) for at, (cell, size) in enumerate(zip(row, widths))
        )
        line = Text((INDENT + "  ".join(padded)).rstrip(), "" if lines else "dim")
        line.truncate(max(width, len(INDENT) + sum(widths[:-1]) + 2 * len(widths) + 10), overflow="ellipsis")
        lines.append(line)
    return lines
