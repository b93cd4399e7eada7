"""Console logs. The runtime's tensors, asserts and timestamps become records, and every other line stays text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from asc_dump.printf import asserts
from asc_dump.reader.events import Buffer, Event, Idle, Note
from asc_dump.reader.logs.lines import encode, read_lines
from asc_dump.reader.logs.tensors import HEADER, ConsoleTensor
from asc_dump.reader.source import Source
from asc_dump.reader.tensors import shortfall
from asc_dump.records import Assert, Printf, Record, Timestamp, as_text
from asc_dump.wire import codes

_STAMP = re.compile(
    r"descId is (\d{1,10}), rsv is \d+, timeStamp is (\d{1,20}), pcPtr is (\d{1,20})(?:, entry is (\d{1,20}))?\.",
    re.IGNORECASE,
)
_DUMP_HEAD = re.compile(r"DumpHead: (?:(AI[CV]|MIX)-|block_id=)(\d{1,10}),", re.IGNORECASE)
_OVERFLOW = re.compile(r"\brsv=7\b", re.IGNORECASE)
_CORE_PREFIX = re.compile(r"\[(AI[CV]) Block (\d{1,10})/\d+\] ", re.IGNORECASE)
_ASSERT_START = re.compile(r"(?:\[AI[CV] Block \d+/\d+\] )?\[ASSERT\] ", re.IGNORECASE)
_REPORTS = (b"<?xml", b'{"kind"', b'{\n  "blocks"')  # ours quote the runtime's lines
_KEYWORDS = re.compile(r"dumptensor: |descid is |dumphead: |\[assert\] ")


def has_runtime_line(source: Source) -> bool:
    if source.read(0, 16).startswith(_REPORTS):
        return False
    console = _Console(Buffer(source.name, "log"))
    for line in read_lines(source, live=False):
        if isinstance(line, str):
            console.read(line)
        if console.saw_runtime:
            return True
    return False


def read_console(source: Source) -> Iterator[Event]:
    buffer = Buffer(source.name, "log")
    console = _Console(buffer)
    yield buffer
    for line in read_lines(source):
        yield from [line] if isinstance(line, Idle) else console.read(line)
    yield from console.finish()
    if not console.saw_runtime:
        yield Note(f"{source.name}: no line of the CANN runtime's was found, so it passed through as plain text")


class _Console:
    def __init__(self, buffer: Buffer) -> None:
        self.saw_runtime = False
        self._buffer = buffer
        self._number = 0
        self._core: dict[str, Any] = {}  # from the last DumpHead line
        self._tensor: ConsoleTensor | None = None

    def read(self, line: str) -> Sequence[Record | Buffer]:
        self._number += 1
        plain = line.replace("\xa0", " ")  # a log copied from a web page
        if self._tensor and self._tensor.take(plain, last=not line.endswith("\n")):
            return self._close_tensor() if self._tensor.closed else []
        records = self._runtime_line(plain) if _KEYWORDS.search(plain.lower()) else None
        if records is not None:
            self.saw_runtime = True
            return records
        if self._tensor and not line.strip():
            return []  # an editor's blank line between values
        prefixed = _CORE_PREFIX.search(line) is not None
        self.saw_runtime |= prefixed
        # Another program's line can fall between a tensor's values, but the kernel's own next line ends them.
        return [*(self._close_tensor() if prefixed else []), self._text(line)]

    def finish(self) -> list[Record]:
        if not self._tensor:
            return []
        cut = self._buffer.problem("truncated", "the log ends inside a tensor", source_line=self._number)
        return [*self._close_tensor(), cut]

    def _runtime_line(self, line: str) -> list[Record | Buffer] | None:
        """After a printf with no newline, the runtime's next form starts in the middle of a line."""
        records: list[Record | Buffer]
        if header := HEADER.search(line):
            records = [*self._close_tensor(), *self._before(header)]
            self._tensor = ConsoleTensor(header, self._origin(header["core_type"], header["block"]))
        elif stamp := _STAMP.search(line):
            desc, cycle, pc = map(int, stamp.groups()[:3])
            entry, name = int(stamp[4]) if stamp[4] else None, codes.STAMP_NAMES.get(desc)
            timestamp = Timestamp(desc=desc, cycle=cycle, pc=pc, entry=entry, name=name, **self._origin())
            records = [*self._close_tensor(), *self._before(stamp), timestamp]
            records += self._messages(line[stamp.end() :]) if line[stamp.end() :].strip() else []
        elif head := _DUMP_HEAD.search(line):
            core_type = (head[1] or "").lower()
            self._core = {"core": int(head[2]), "core_type": core_type if core_type in codes.CORE_TYPES else None}
            records = [*self._close_tensor(), self._buffer._replace(**self._core), self._text(line)]
            if _OVERFLOW.search(line, head.end()):
                message = "the buffer filled up, and the core dropped at least one record"
                records.append(self._buffer.problem("overflow", message, source_line=self._number, **self._core))
        else:
            messages = self._messages(line)
            return [*self._close_tensor(), *messages] if any(message.kind == "assert" for message in messages) else None
        return records

    def _messages(self, text: str) -> list[Record]:
        """Text and asserts. An assert's own message need not end its line, so several can share one."""
        edges = sorted({0, len(text), *(mark.start() for mark in _ASSERT_START.finditer(text))})
        records: list[Record] = []
        for part in (text[start:stop] for start, stop in pairwise(edges)):
            place = asserts.from_text(as_text(encode(part)))
            records.append(Assert(data=encode(part), **self._origin_of(part), **place) if place else self._text(part))
        return records

    def _before(self, match: re.Match[str]) -> list[Record]:
        return self._messages(match.string[: match.start()])

    def _text(self, text: str) -> Printf:
        return Printf(data=encode(text), **self._origin_of(text))

    def _origin_of(self, text: str) -> dict[str, Any]:
        prefix = _CORE_PREFIX.search(text)
        return self._origin(*prefix.groups()) if prefix else self._origin()

    def _origin(self, core_type: str | None = None, block: str | None = None) -> dict[str, Any]:
        place = {"source": self._buffer.source, "source_line": self._number}
        if core_type and block:
            return place | {"core_type": core_type.lower(), "block": (int(block), 0, 0)}
        return place | self._core

    def _close_tensor(self) -> list[Record]:
        if not self._tensor:
            return []
        tensor, self._tensor = self._tensor.record(), None
        return [tensor, *shortfall(tensor)]
