"""One tensor, collected from the lines that the console printed for it."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.reader.logs.tensors import values
from asc_dump.records import Tensor
from asc_dump.wire import elements
from asc_dump.wire.schemas import MAX_DIMS

HEADER = re.compile(
    rb"DumpTensor: desc=(?P<desc>-?\d{1,20}), addr=(?:0x)?(?P<address>[0-9a-f]{1,16}), "
    rb"data_type=(?P<dtype>\w{1,32}), position=(?P<position>\w{1,32})(?:, dump_size=(?P<size>\d{1,20}))?",
    re.IGNORECASE,
)
_MISMATCH = re.compile(rb"\s*shape is \[(\d{1,10}(?:, ?\d{1,10}){0,7})\], dumpSize is \d+", re.IGNORECASE)
_LONGEST_LEAD = 200
_DEEPEST = 64
_OLD_NAMES = {"float": "float32", "double": "float64", "bf16": "bfloat16", "half": "float16"}

Parser = Callable[[elements.ElementType], NDArray[Any]]


def _openings(text: bytes) -> int:
    start = text[:_DEEPEST]
    return len(start) - len(start.lstrip(b"["))


def launchers_prefix(lead: bytes) -> re.Pattern[bytes] | None:
    """A pattern for a launcher's prefix, if `lead` may be one.

    It then leads every line, the same but for its numbers.
    """
    may_be_launchers = len(lead) <= _LONGEST_LEAD and (not values.is_listing(lead) or b" " in lead)
    return re.compile(b"(?m)^" + re.sub(rb"\d+", rb"\\d+", re.escape(lead))) if may_be_launchers else None


class ConsoleTensor:
    def __init__(self, header: re.Match[bytes], origin: dict[str, Any], title: bytes, lead: bytes = b"") -> None:
        """`title` is the header with its block's prefix, and `lead` what stands before that in the line."""
        self.closed = False
        self.text = [title + b"\n"]
        self._header = header
        self._origin = origin
        name = header["dtype"].decode().lower().removeprefix("dt_")
        self._element = elements.BY_NAME.get(_OLD_NAMES.get(name, name), elements.UNKNOWN)
        self._lead = launchers_prefix(lead)
        self._listing: list[bytes] = []
        self._values: list[NDArray[Any]] = []
        self._stated_shape: tuple[int, ...] | None = None
        self._depth = 0

    def identity(self) -> bytes:
        """What this tensor and its copy in the plog have in common, however the plog cut its lines."""
        start = b"".join(part[:256] for part in self._listing[:256]).translate(None, b" \n")[:100]
        return b"%r %b %b" % (self._origin["block"], self._header[0], start)

    def take(self, line: bytes, *, last: bool = False) -> bool:
        """Add a line if it belongs to this tensor. The `last` line of a file may have lost its end."""
        lead = self._lead.match(line) if self._lead else None
        line = line[lead.end() :] if lead else line
        if not self._listing and (mismatch := _MISMATCH.match(line)):
            self._stated_shape = tuple(map(int, mismatch[1].split(b",")))
            self.text.append(line)
            return True
        body = line.strip()
        cut_by_console = body.endswith(b"...")
        if cut_by_console or (last and not body.endswith((b",", b"]"))):
            body = body[: body.rfind(b",") + 1]
        opens = bool(self._listing) or body.startswith(b"[") or cut_by_console or body.count(b",") > 1
        listed = opens and body.endswith((b",", b"]")) and self._continues(body)
        deepening = body.count(b"[") - body.count(b"]")
        is_whole_list = body.endswith(b"],") and self._depth + deepening <= 0  # the runtime puts no comma after one
        if not ((listed and not is_whole_list) or line.strip() == b"...") or not self._add(line, body, deepening):
            return False
        self._lead = self._lead if lead else None  # or it was only a printf with no newline
        self.closed = cut_by_console or (self._depth <= 0 and body.endswith(b"]"))
        return True

    def take_all(self, lines: bytes, parser: Parser) -> bool:
        """Add lines that end in commas, the last perhaps in a bracket, if all are plainly this tensor's.

        It is far quicker than `take`. `parser` gives the values of these lines.
        """
        lead = self._lead if self._lead and self._lead.match(lines) else None
        if lead:
            lines = lead.sub(b"", lines)
            parser = partial(values.parse, lines)
        dims = _openings(self._listing[0] if self._listing else lines)
        if not (self._listing or dims) or not self._continues(lines):
            return False
        array = np.frombuffer(lines, np.uint8)
        ends, opened, closed = (np.flatnonzero(array == byte) for byte in b"\n[]")
        # As in `take`, every line's values lie as deep as the first line's, and no comma follows the outermost list.
        openings, closings = self._depth + opened.searchsorted(ends), closed.searchsorted(ends)
        is_regular = (openings - np.append(0, closings[:-1]) == dims).all()
        has_comma = array.take(ends - 1) != ord("]")
        if not is_regular or (dims and (has_comma & (openings <= closings)).any()):
            return False
        if not self._add(lines, lines[:-1], len(opened) - len(closed), parser):
            return False
        self._lead, self.closed = lead, self._depth <= 0 and lines.endswith(b"]\n")
        return True

    def record(self) -> Tensor:
        header = self._header
        numbers = np.concatenate([np.empty(0, self._element.dtype), *self._values])
        numbers.flags.writeable = False
        stated_size = int(header["size"]) if header["size"] else len(numbers) + (not self.closed)
        return Tensor(
            desc=int(header["desc"]) % (1 << 32),
            dtype=self._element.name,
            position=header["position"].decode().upper(),
            address=int(header["address"], 16),
            shape=self._stated_shape or self._nested_shape(len(numbers)),
            values=numbers,
            size=max(stated_size, len(numbers)),
            console=b"".join(self.text),
            decimals=values.DECIMALS if numbers.dtype.kind in "fc" else None,
            **self._origin,
        )

    def _add(self, text: bytes, body: bytes, deepening: int, parser: Parser | None = None) -> bool:
        try:
            self._values.append(parser(self._element) if parser else values.parse(body, self._element))
        except ValueError:
            return False
        self._listing.append(body)
        self.text.append(text)
        self._depth += deepening
        return True

    def _continues(self, body: bytes) -> bool:
        """Whether a line goes on with this tensor: it must reopen exactly the lists that the line before it closed."""
        return not self._listing or self._depth + _openings(body) == _openings(self._listing[0])

    def _nested_shape(self, count: int) -> tuple[int, ...] | None:
        """The shape that the brackets show. A flat list has a space after each comma, and a shaped one has none."""
        text = b"".join(self._listing)
        dims = _openings(text)
        if not self.closed or not 0 < dims <= MAX_DIMS or (dims == 1 and (b", " in text or count < 2)):
            return None
        shape, inner = [], 1
        for depth in range(1, dims + 1):
            end = (text.rfind if depth == dims else text.find)(b"]" * depth)  # the first list of this depth ends here
            size = int(np.count_nonzero(np.frombuffer(text, np.uint8, end) == ord(","))) + 1
            if end < 0 or size % inner:
                return None
            shape.append(size // inner)
            inner = size
        return tuple(reversed(shape))
