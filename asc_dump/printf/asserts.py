"""The forms in which the vendor's writers report a failed assertion."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from asc_dump.printf.format import parse
from asc_dump.records import Argument

SIMT_FORMAT = b"[ASSERT] %s:%u: %s: Assertion `%s' failed.\n"
CORE_PREFIX = re.compile(rb"\[AI[CV] Block \d+/\d+\] ")

MARK = b"[ASSERT] "
_FORMAT = re.compile(
    rb"\[ASSERT\] (?:\[CANN_VERSION : %s\]\[TimeStamp : %u\] )?(%s:%u): (%s: )?Assertion [`']%s'",
)


def is_assert_format(form: bytes) -> bool:
    return MARK in form and _FORMAT.search(form) is not None


def from_arguments(form: bytes, args: Sequence[Argument]) -> dict[str, Any] | None:
    """The file, line, function and condition of a record, if its format is an assert's."""
    if MARK not in form or not (match := _FORMAT.search(form)):
        return None
    names = ("file", "line", "function", "condition") if match[2] else ("file", "line", "condition")
    values = args[parse(form[: match.start(1)]).slots :]
    return {name: value for name, value in zip(names, values) if isinstance(value, int if name == "line" else str)}
