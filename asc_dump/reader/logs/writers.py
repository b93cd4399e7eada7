"""The lines that say who is writing: a block's prefix, and the heads under which older runtimes and Triton print."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from asc_dump.columns.cells import Ints
from asc_dump.reader.logs.scanning.keywords import Hits
from asc_dump.reader.logs.scanning.text import Text
from asc_dump.reader.messages import NONE, core_type_code
from asc_dump.wire.codes import CORE_TYPES


class Role(IntEnum):
    PREFIX = 0  # it starts a record of that writer's. Unmarked text after it is only likely to be the writer's too
    HEAD = 1  # what follows is that writer's
    END = 2  # another program speaks


class WriterForm(NamedTuple):
    """A line that names a writer.

    Its pattern is matched against the text's shape, where letters are small and digits are 0.
    """

    keywords: tuple[bytes, ...]
    pattern: bytes  # with any of the groups type, block, core and thread
    role: Role
    core_type: str | None = None


FORMS = (
    WriterForm(
        (b"[AIV Block ", b"[AIC Block "),
        rb"\[(?P<type>ai[cv]) block (?P<block>0{1,10})(?:/0{1,10})?\] ",
        Role.PREFIX,
    ),
    WriterForm(
        (b"DumpHead: ",), rb"dumphead: (?:(?P<type>ai[cv]|mix)-|block_id=)(?P<core>(?P<block>0{1,10})),", Role.HEAD
    ),
    WriterForm(
        (b", blockId=0",), rb", blockid=(?P<core>(?P<block>0{1,10})), threadid=(?P<thread>0{1,10})\n", Role.HEAD, "simt"
    ),
    WriterForm((b"==> Logical Block ",), rb"==> logical block (?P<block>0{1,10})\s", Role.HEAD),
    WriterForm((b"=> Vec 0",), rb"=> vec (?P<block>0{1,10})\s", Role.HEAD),
    WriterForm((b"-HiIPU Print-",), rb"-hiipu print-", Role.END),
    WriterForm((b"Traceback (most recent",), rb"traceback \(most recent call last\)", Role.END),
    WriterForm(
        (b"0000: Inner Error",), rb"0000: inner error", Role.END
    ),  # EZ9999 opens the runtime's own exception text
)
KEYWORDS = tuple(keyword for form in FORMS for keyword in form.keywords)

# The rows of a matrix of marks, which has a column for each.
START, STOP, ROLE, CORE_TYPE, BLOCK, CORE, THREAD = range(7)
NOBODY: Ints = np.array([NONE, NONE, Role.END, NONE, NONE, NONE, NONE], np.intp)
_NUMBERS = {"block": BLOCK, "core": CORE, "thread": THREAD}


def find_marks(text: Text, hits: Hits) -> Ints:
    """Every place in a window that names a writer, in order."""
    marks: Ints = np.concatenate([np.empty((len(NOBODY), 0), np.intp), *_marks_by_shape(text, hits)], axis=1)
    in_order: Ints = marks.take(marks[START].argsort(kind="stable"), axis=1)
    return in_order


def _marks_by_shape(text: Text, hits: Hits) -> Iterator[Ints]:
    for form in FORMS:
        if not len(positions := hits.of(form.keywords)):
            continue
        for match, alike in text.matches(re.compile(form.pattern), positions):
            groups = match.groupdict()
            name = (groups.get("type") or b"").decode()
            marks = np.full((len(NOBODY), len(alike)), NONE, np.intp)
            marks[START], marks[ROLE] = positions[alike], form.role
            marks[STOP] = marks[START] + len(match[0])
            marks[CORE_TYPE] = core_type_code(name if name in CORE_TYPES else form.core_type)
            for group in _NUMBERS.keys() & groups.keys():
                marks[_NUMBERS[group]] = text.numbers(match, group, marks[START])
            yield marks
