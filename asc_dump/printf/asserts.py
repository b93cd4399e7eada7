"""The forms in which the vendor's writers report a failed assertion."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

from asc_dump.printf.format import parse
from asc_dump.records import Argument

SIMT_FORMAT = b"[ASSERT] %s:%u: %s: Assertion `%s' failed.\n"
CORE_PREFIX = re.compile(rb"\[AI[CV] Block \d+/\d+\] ")

_MARK = b"[ASSERT] "
_FORMAT = re.compile(
    rb"\[ASSERT\] (?:\[CANN_VERSION : %s\]\[TimeStamp : %u\] )?(%s:%u): (%s: )?Assertion [`']%s'",
)
_TEXT_MARK = re.compile(r"\[ASSERT\] ", re.IGNORECASE)
_TEXT = re.compile(
    r"(?:\[CANN_VERSION[^]]{0,99}\]\[TimeStamp[^]]{0,99}\] )?(?P<file>.{1,4096}?):(?P<line>\d{1,10}): ",
    re.IGNORECASE,
)
_OPENING = re.compile(r"(?:^|: )Assertion [`']", re.IGNORECASE)
_FAILED = re.compile(r"' failed\.", re.IGNORECASE)


def is_assert_format(form: bytes) -> bool:
    return _MARK in form and _FORMAT.search(form) is not None


def from_arguments(form: bytes, args: Sequence[Argument]) -> dict[str, Any] | None:
    """The file, line, function and condition of a record, if its format is an assert's."""
    if _MARK not in form or not (match := _FORMAT.search(form)):
        return None
    names = ("file", "line", "function", "condition") if match[2] else ("file", "line", "condition")
    values = args[parse(form[: match.start(1)]).slots :]
    return {name: value for name, value in zip(names, values) if isinstance(value, int if name == "line" else str)}


def from_text(line: str) -> dict[str, Any] | None:
    """The same facts, from a line of a console log."""
    if not (mark := _TEXT_MARK.search(line)) or not (place := _TEXT.match(line, mark.end())):
        return None
    rest = line[place.end() :]
    if not (opening := _OPENING.search(rest)):
        return None
    closing = _closing(rest, opening.end())
    return {
        "file": place["file"],
        "line": int(place["line"]),
        "function": rest[: opening.start()] if opening[0].startswith(":") else None,
        "condition": rest[opening.end() : closing].rstrip("\n"),
    }


def _closing(text: str, start: int) -> int | None:
    """Where the condition ends. Older forms have only a quote there, and a condition's own quotes come in pairs."""
    if failed := _FAILED.search(text, start):
        return failed.start()
    unpaired = islice(re.compile("'").finditer(text, start), 0, None, 2)
    return next((quote.start() for quote in unpaired if _ends_word(text, quote.end())), None)


def _ends_word(text: str, position: int) -> bool:
    return not text[position : position + 1].strip() and not text.startswith(" '", position)
