"""Printing a kernel's output where no command line does: under plain `python`, or pytest."""

from __future__ import annotations

import sys

from asc_dump.analysis.folding import ProblemFold
from asc_dump.reader.decoding.decoder import Item
from asc_dump.reader.messages import Messages
from asc_dump.records import Problem, Record, as_text
from asc_dump.render import escape, problems
from asc_dump.render.text import TextRenderer


def echo(item: Item) -> None:
    if isinstance(item, Problem):
        if item.severity == "warning":  # the others end the launch, and its exception tells of them
            print(escape.visible(problems.describe(ProblemFold(item))), file=sys.stderr)
    elif isinstance(item, Record | Messages):
        sys.stdout.write(as_text(b"".join(TextRenderer(terminal=sys.stdout.isatty()).render(item))))
