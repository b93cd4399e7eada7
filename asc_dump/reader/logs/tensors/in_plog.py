"""A tensor in the plog, whose values come in messages of their own."""

from __future__ import annotations

import re
from typing import Any

from asc_dump.reader.logs.tensors.on_console import ConsoleTensor
from asc_dump.reader.logs.tensors.values import is_listing

VALUES = re.compile(rb"DumpTensor(?:: (?!desc=)| \(Part\d{1,10}\):)", re.IGNORECASE)


class PlogTensor:
    """Collects a tensor's messages.

    The plog cuts a nested list anywhere, even in a number, so it is parsed only at the end.
    """

    def __init__(self, header: re.Match[bytes], origin: dict[str, Any], line: bytes) -> None:
        self._tensor = ConsoleTensor(header, origin, header[0])
        self._lines = [line]
        self._pieces: list[bytes] = []
        self._depth = 0

    @property
    def closed(self) -> bool:
        return bool(self._pieces) and self._depth <= 0

    @property
    def is_nested(self) -> bool:
        """Whether the values are a nested list. Only then can a message go on over lines with no prefix."""
        return b"".join(piece[:2] for piece in self._pieces[:2]).startswith(b"[[")

    def take(self, line: bytes, start: int = 0) -> bool:
        """Add a line if it has values from `start` on."""
        piece = line[start:].rstrip(b"\n")
        if not is_listing(piece) or not (self._pieces or piece.startswith(b"[")):
            return False
        self._lines.append(line)
        self._pieces.append(piece)
        self._depth += piece.count(b"[") - piece.count(b"]")
        return True

    def finish(self) -> ConsoleTensor:
        """Parses what was collected. The tensor's text is the plog's own lines."""
        self._tensor.take(b"".join(self._pieces), last=True)
        self._tensor.text = self._lines
        return self._tensor
