"""What a family of fault lines is made of."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from asc_dump.reader.logs.plog import Process

if TYPE_CHECKING:
    from asc_dump.reader.logs.faults.reports import Reports

HEX = r"(?:0x)?[0-9a-f]{1,16}"
NUMBER = r"\d{1,10}"
_VENDOR_PATH = re.compile(r"/Ascend/|(?i:ASCEND_HOME_PATH|tikcpp|tikicpulib)|\?\?")


class Clue(NamedTuple):
    """A form that was found in a log."""

    match: re.Match[str]  # its string runs from the keyword to the end of the line
    source: str
    line: int
    process: Process
    before: bytes  # the byte ahead of the keyword


class Form(NamedTuple):
    """A line is tried against `pattern` from each place where it has one of the `keywords`."""

    keywords: Sequence[bytes]
    pattern: str
    read: Callable[[Reports, Clue], bool]  # notes what the line tells; False if it turns out to tell nothing


def field(pattern: str, text: str) -> str | None:
    """The one group of a pattern, from anywhere in the text, unless it is blank."""
    match = re.search(pattern, text, re.IGNORECASE)
    return (match[1].strip() or None) if match else None


def number(pattern: str, text: str, base: int = 10) -> int | None:
    digits = field(pattern, text)
    return None if digits is None else int(digits, base)


def users_place(file: str, line: str) -> dict[str, str | int]:
    """The file and line of a stack frame, or nothing if it lies in the vendor's code."""
    return {} if _VENDOR_PATH.search(file) else {"file": file, "line": int(line)}
