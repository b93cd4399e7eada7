"""A line that may tell of a fault, and the ways to take a field from it.

The runtime's spacing varies between versions, and a terminal loses or adds a space where it wraps a line. So its lines
are matched with their spaces taken out. A pattern may still be written with spaces, which play no part either.
"""

from __future__ import annotations

import re
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from asc_dump.reader.logs.plog import Process

HEX = r"(?:0x)?[0-9a-f]{1,16}"
NUMBER = r"\d{1,10}"
NO_SPACES = re.ASCII | re.IGNORECASE | re.VERBOSE

_TIME = re.compile(r"(\d{4})-(\d\d)-(\d\d)-(\d\d):(\d\d):(\d\d)")
_VENDOR_PATH = re.compile(r"/Ascend/|(?i:ASCEND_HOME_PATH|tikcpp|tikicpulib)|\?\?")


class Fields:
    """A stretch of one of the runtime's lines."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.squeezed = "".join(text.split())

    def search(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.squeezed, NO_SPACES)

    def word(self, pattern: str) -> str | None:
        """The one group of a pattern, unless it is empty."""
        return (match[1] or None) if (match := self.search(pattern)) else None

    def number(self, pattern: str, base: int = 10) -> int | None:
        digits = self.word(pattern)
        return None if digits is None else int(digits, base)

    def prose(self, pattern: str) -> str | None:
        """`word`, with the spaces that it has in the line."""
        if not (match := self.search(pattern)) or not match[1]:
            return None
        return self.text[self._places[match.start(1)] : self._places[match.end(1) - 1] + 1]

    def after(self, match: re.Match[str]) -> str:
        """What follows a match in the line, spaces included."""
        return self.text[self._places[match.end() - 1] + 1 :]

    def time(self) -> datetime | None:
        """The last time in the text that is written as the runtime writes it."""
        times = _TIME.findall(self.squeezed)
        try:
            year, month, day, hour, minute, second = map(int, times[-1])
            return datetime(year, month, day, hour, minute, second)
        except (IndexError, ValueError):
            return None

    @cached_property
    def _places(self) -> list[int]:
        """Where each character of `squeezed` stands in `text`."""
        return [place for place, character in enumerate(self.text) if not character.isspace()]


class Clue(NamedTuple):
    """A line of a log that matched one of the table's patterns."""

    match: re.Match[str]  # of the form's pattern
    lead: Fields  # the line before the form's keyword
    rest: Fields  # the line from the keyword on
    source: str
    line: int
    process: Process
    time: datetime | None

    @property
    def owner(self) -> bytes | str:
        """The process, or else the file: all that is known of who wrote the line."""
        return self.process or self.source


def users_place(file: str, line: str) -> dict[str, str | int]:
    """The file and line of a stack frame, or nothing if it lies in the vendor's code."""
    return {} if _VENDOR_PATH.search(file) else {"file": file, "line": int(line)}
