"""Escape sequences: adding our own colours, and keeping kernel text from acting as anything but text."""

from __future__ import annotations

import re

from asc_dump.records import as_text

BOLD, DIM, RED, YELLOW, _RESET = b"\x1b[1m", b"\x1b[2m", b"\x1b[1;31m", b"\x1b[33m", b"\x1b[0m"

# These patterns are compiled when first used, since most runs need none and they would slow start-up.
# Controls other than tab and newline, the marks that reorder text, and what XML forbids besides.
_CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
_PLAIN = bytes([*b"\t\n", *range(0x20, 0x7F)])
_UNDECODED = "[\udc80-\udcff]+"
# A GitHub runner obeys `::command` at the start of a line, and `##[command]` anywhere. Azure's is `##vso[`.
_LINE_COMMAND = rb"(?:^|(?<=[\r\n]))((?:[^\S\r\n]|[\x1c-\x1f\x80-\xff])*):(?=:)"
_INLINE_COMMAND = rb"##(?=(?:vso)?\[)"


def _spelled(match: re.Match[str]) -> str:
    code = ord(match[0])
    return "\\r" if code == 13 else f"\\x{code:02x}" if code < 256 else f"\\u{code:04x}"


def unicode(text: str) -> str:
    """The text with each undecodable byte of a file name spelled out, as `\\xff`.

    Strict JSON and XML readers refuse them.
    """
    return re.sub(_UNDECODED, lambda match: as_text(match[0].encode(errors="surrogateescape")), text)


def visible(text: str) -> str:
    return text if text.isprintable() else re.sub(_CONTROLS, _spelled, unicode(text))


def one_line(text: str) -> str:
    return visible(text).replace("\n", "\\n")


def is_plain(data: bytes) -> bool:
    """Whether it is printable ASCII, which no escape changes."""
    return not data.translate(None, _PLAIN)


def for_terminal(data: bytes) -> bytes:
    return visible(as_text(data)).encode()


def painted(text: bytes, colour: bytes) -> bytes:
    body = text.rstrip(b"\n")
    return colour + body + _RESET + text[len(body) :]


def for_ci(lines: bytes) -> bytes:
    """Escapes what a CI runner would obey as a workflow command. A line of JSON keeps its meaning."""
    if b"::" in lines:
        lines = re.sub(_LINE_COMMAND, rb"\1\\x3a", lines)
    return re.sub(_INLINE_COMMAND, rb"#\\u0023", lines)
