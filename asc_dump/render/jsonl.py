"""Records as strict JSON, one object a line."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump import wording
from asc_dump.analysis.folding import Fold
from asc_dump.reader.messages import Messages
from asc_dump.records import Assert, Fault, Message, Printf, Problem, Record, Tensor, Timestamp
from asc_dump.render.escape import unicode

_encode = json.JSONEncoder(allow_nan=False, check_circular=False).encode
_quote = json.encoder.encode_basestring_ascii
_NOT_NUMBERS = {word: f'"{word}"' for word in ("nan", "inf", "-inf")}
_ORIGIN = ("source", "offset", "source_line", "core", "core_type", "block", "thread")
_MESSAGE = (*_ORIGIN, "text", "format", "args")
_PROBLEM = (*_ORIGIN, "code", "message", "size", "file", "line", "traceback")
_FAULT = ("function", "reason", "kernel", "device", "sub_block", "error_code", "unit", "pc_offset", "status")
_FIELDS: dict[type[Record], tuple[str, ...]] = {
    Printf: _MESSAGE,
    Assert: (*_MESSAGE, "file", "line", "function", "condition"),
    Tensor: (*_ORIGIN, "desc", "dtype", "position", "address", "size"),
    Timestamp: (*_ORIGIN, "desc", "name", "cycle", "pc", "entry"),
    Problem: _PROBLEM,
    Fault: (*_PROBLEM, *_FAULT),
}


def number(value: Any) -> Any:
    """JSON has no NaN, infinity or complex number, and a bool would lose its type's 0 and 1."""
    if isinstance(value, complex):
        return [number(value.real), number(value.imag)]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return int(value) if isinstance(value, bool) else value


def _values(values: NDArray[Any]) -> list[Any]:
    kind = values.dtype.kind
    if kind in "iu" or (kind == "f" and np.isfinite(values).all()):
        return list(values.tolist())
    return list(map(number, values.tolist()))


def known(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def as_object(record: Record) -> dict[str, Any]:
    fields: dict[str, Any] = {"kind": record.kind}
    for name in _FIELDS[type(record)]:
        if (value := getattr(record, name)) is not None:
            fields[name] = unicode(value) if isinstance(value, str) and not value.isascii() else value
    if isinstance(record, Message) and record.args:
        fields["args"] = [number(value) if type(value) is float else value for value in record.args]
    elif isinstance(record, Tensor):
        fields |= {"shape": record.shape, "values": _values(record.values)}
    return fields


def line(fields: Mapping[str, Any]) -> bytes:
    return _encode(fields).encode() + b"\n"


def render(item: Record | Messages | Fold[Record]) -> Iterable[bytes]:
    if isinstance(item, Messages):
        return [line(as_object(record)) for record in item.records()]
    if isinstance(item, Fold):
        writers = {f"{noun}s": wording.ranges(seen, most=None) for noun, seen in item.writers().items()}
        return [line(as_object(item.first) | {"count": item.count} | writers)]
    return [line(as_object(item))]
