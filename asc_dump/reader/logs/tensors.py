"""One tensor, collected from the lines that the console printed for it."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.reader.logs.lines import encode
from asc_dump.records import Tensor
from asc_dump.wire import elements
from asc_dump.wire.schemas import MAX_DIMS

HEADER = re.compile(
    r"(?:\[(?P<core_type>AI[CV]) Block (?P<block>\d{1,10})\] )?DumpTensor: desc=(?P<desc>-?\d{1,20}), "
    r"addr=(?:0x)?(?P<address>[0-9a-f]{1,16}), data_type=(?P<dtype>\w{1,32}), position=(?P<position>\w{1,32})"
    r"(?:, dump_size=(?P<size>\d{1,20}))?",
    re.IGNORECASE,
)
_MISMATCH = re.compile(r"\s*shape is \[(\d{1,10}(?:, ?\d{1,10}){0,7})\], dumpSize is \d+", re.IGNORECASE)
_VALUE_CHARACTERS = re.compile(r"[-+.,\[\]\s\dinfaej]+", re.ASCII | re.IGNORECASE)
_LEAD = re.compile(r"(?=.*[^-+.,\[\]\dinfaej]).{1,200}", re.IGNORECASE)  # unless it could be taken for values
_TOKENS = re.compile(r"[^,\[\]\s]+")
_OLD_NAMES = {"float": "float32", "double": "float64", "bf16": "bfloat16", "half": "float16"}


def _openings(text: str) -> int:
    return len(text) - len(text.lstrip("["))


class ConsoleTensor:
    def __init__(self, header: re.Match[str], origin: dict[str, Any]) -> None:
        self.closed = False
        self._header = header
        self._origin = origin
        name = header["dtype"].lower().removeprefix("dt_")
        self._element = elements.BY_NAME.get(_OLD_NAMES.get(name, name), elements.UNKNOWN)
        # A launcher may put a prefix on every line, the same each time but for its numbers.
        lead = header.string[: header.start()]
        self._lead = re.compile(re.sub(r"\d+", r"\\d+", re.escape(lead))) if _LEAD.fullmatch(lead) else None
        self._text = [header[0] + "\n"]
        self._value_lines: list[str] = []
        self._values: list[NDArray[Any]] = []
        self._stated_shape: tuple[int, ...] | None = None
        self._depth = 0

    def take(self, line: str, *, last: bool) -> bool:
        """Add a line if it belongs to this tensor. The `last` line of a file may have lost its end."""
        lead = self._lead.match(line) if self._lead else None
        line = line[lead.end() :] if lead else line
        if not self._value_lines and (mismatch := _MISMATCH.match(line)):
            self._stated_shape = tuple(map(int, mismatch[1].split(",")))
            self._text.append(line)
            return True
        body = line.strip()
        cut_by_console = body.endswith("...")
        if cut_by_console or (last and not body.endswith((",", "]"))):
            body = body[: body.rfind(",") + 1]
        opens = bool(self._value_lines) or body.startswith("[") or cut_by_console or body.count(",") > 1
        listed = opens and body.endswith((",", "]")) and _VALUE_CHARACTERS.fullmatch(body)
        if not (listed and self._continues(body)) and line.strip() != "...":
            return False
        try:
            self._values.append(self._parse([token for token in _TOKENS.findall(body) if token != "-"]))
        except ValueError:
            return False
        self._lead = self._lead if lead else None  # or it was only a printf with no newline
        self._value_lines.append(body)
        self._text.append(line)
        self._depth += body.count("[") - body.count("]")
        self.closed = cut_by_console or (self._depth <= 0 and body.endswith("]"))
        return True

    def record(self) -> Tensor:
        header = self._header
        values = np.concatenate([np.empty(0, self._element.dtype), *self._values])
        values.flags.writeable = False
        stated_size = int(header["size"]) if header["size"] else len(values) + (not self.closed)
        return Tensor(
            desc=int(header["desc"]) % (1 << 32),
            dtype=self._element.name,
            position=header["position"].upper(),
            address=int(header["address"], 16),
            shape=self._stated_shape or self._nested_shape(len(values)),
            values=values,
            size=max(stated_size, len(values)),
            console=encode("".join(self._text)),
            **self._origin,
        )

    def _continues(self, body: str) -> bool:
        """A later line reopens exactly the lists that the one before it closed. Any other list is another program's."""
        return not self._value_lines or self._depth + _openings(body) == _openings(self._value_lines[0])

    def _parse(self, tokens: list[str]) -> NDArray[Any]:
        dtype = np.dtype(self._element.dtype)
        if dtype.kind in "fc" or self._element is elements.UNKNOWN:
            numbers = np.array(list(map(complex if dtype.kind == "c" else float, tokens)))
            if self._element is elements.UNKNOWN:
                return numbers
            with np.errstate(over="ignore"):
                return numbers.astype(dtype)
        integers = list(map(int, tokens))
        least, most = (0, 255) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        if integers and not least <= min(integers) <= max(integers) <= most:
            raise ValueError("out of this type's range")
        return np.array(integers, dtype)

    def _nested_shape(self, count: int) -> tuple[int, ...] | None:
        """The shape that the brackets show. A flat list has a space after each comma, and a shaped one has none."""
        text = "".join(self._value_lines)
        dims = _openings(text)
        if not self.closed or not 0 < dims <= MAX_DIMS or (dims == 1 and (", " in text or count < 2)):
            return None
        shape, inner = [], 1
        for depth in range(1, dims + 1):
            end = text.find("]" * depth)
            size = text.count(",", 0, end) + 1
            if end < 0 or size % inner:
                return None
            shape.append(size // inner)
            inner = size
        return tuple(reversed(shape))
