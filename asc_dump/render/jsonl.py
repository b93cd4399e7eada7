"""Records as strict JSON, one object a line."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields as declared_fields
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from asc_dump import wording
from asc_dump.analysis.explanation import ExplainedProblem
from asc_dump.columns import keys
from asc_dump.columns.cells import Cells, Ints, concat
from asc_dump.printf import numerals
from asc_dump.printf.columns import Arguments
from asc_dump.reader.messages import NONE, Messages
from asc_dump.records import Assert, Message, Printf, Record, Tensor, Timestamp
from asc_dump.render import json_columns
from asc_dump.render.escape import unicode
from asc_dump.wire.codes import CORE_TYPES

if TYPE_CHECKING:
    from asc_dump.analysis.arrangement import Repeated

_encode = json.JSONEncoder(allow_nan=False, check_circular=False).encode
_ORIGIN = tuple(field.name for field in declared_fields(Record))
_MESSAGE = ("text", "format", "args")
# Any other record shows the fields that its class declares.
_FIELDS: dict[type[Record], tuple[str, ...]] = {
    Printf: _MESSAGE,
    Assert: (*_MESSAGE, "file", "line", "function", "condition"),
    Tensor: ("desc", "dtype", "position", "address", "size"),
    Timestamp: ("desc", "name", "cycle", "pc", "entry"),
    ExplainedProblem: ("code", "message", "file", "line", "traceback", "severity", "allowed", "axes", "tiling"),
}
_VALUES_AT_ONCE = 1 << 15
_MANY_VALUES = _MANY_MESSAGES = 64  # fewer are quicker one by one


def number(value: Any) -> Any:
    """A value as JSON can hold it: NaN and infinities as strings, a complex number as a pair, and a bool as 0 or 1."""
    if isinstance(value, complex):
        return [number(value.real), number(value.imag)]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return int(value) if isinstance(value, bool) else value


def known(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def as_object(record: Record) -> dict[str, Any]:
    fields = _without_values(record)
    return fields | {"values": list(map(number, record.values.tolist()))} if isinstance(record, Tensor) else fields


def _without_values(record: Record) -> dict[str, Any]:
    fields: dict[str, Any] = {"kind": record.kind}
    for name in (*_ORIGIN, *own) if (own := _FIELDS.get(type(record))) else vars(record):
        if (value := getattr(record, name)) is not None:
            fields[name] = unicode(value) if isinstance(value, str) and not value.isascii() else value
    if isinstance(record, Message) and record.args:
        fields["args"] = [number(value) if type(value) is float else value for value in record.args]
    elif isinstance(record, Tensor):
        fields["shape"] = record.shape
    return fields


def line(fields: Mapping[str, Any]) -> bytes:
    return _encode(fields).encode() + b"\n"


def _more(fields: Mapping[str, Any]) -> bytes:
    """Fields that follow others in an object."""
    return b", " + _encode(fields)[1:-1].encode() if fields else b""


def render(item: Record | Messages) -> Iterable[bytes]:
    if isinstance(item, Messages):
        return [column(item).tobytes()]
    if isinstance(item, Tensor) and len(item.values) >= _MANY_VALUES and item.values.dtype.kind != "c":
        return _large_tensor(item)
    return [line(as_object(item))]


def repeated(message: Repeated) -> Iterable[bytes]:
    writers = {f"{noun}s": wording.ranges(seen, most=None) for noun, seen in message.writers.items()}
    return [message.output.removesuffix(b"}\n"), _more({"count": message.times} | writers), b"}\n"]


def _large_tensor(tensor: Tensor) -> Iterator[bytes]:
    yield line(_without_values(tensor) | {"values": []}).removesuffix(b"]}\n")
    for start in range(0, len(tensor.values), _VALUES_AT_ONCE):
        text = json_columns.listed_numbers(tensor.values[start : start + _VALUES_AT_ONCE]).tobytes()
        yield json_columns.SEPARATOR * bool(start) + text.removesuffix(json_columns.SEPARATOR)
    yield b"]}\n"


def column(messages: Messages) -> Cells:
    """What `render` gives for each message."""
    if len(messages) < _MANY_MESSAGES:
        return Cells.of([line(as_object(record)) for record in messages.records()])
    place = {"source": unicode(messages.buffer.source), "offset" if messages.stored else "source_line": 0}
    openings = [line({"kind": kind.kind} | place).removesuffix(b"0}\n") for kind in (Printf, Assert)]
    endings = [_more(known(fields)) + b"}\n" for fields in (*map(_in_order, messages.assertions), {})]
    return concat(
        _chosen(openings, messages.is_assert.view(np.int8)),
        numerals.decimal(messages.places),
        _cores(messages),
        _indices(b"block", messages.blocks),
        _indices(b"thread", messages.threads),
        b', "text": "',
        json_columns.escaped(messages.texts),
        *(_format_and_arguments(messages) if messages.stored else [b'"']),
        _chosen(endings, messages.assertion_numbers),  # `NONE` indexes the last
    )


def _in_order(assertion: Mapping[str, Any]) -> dict[str, Any]:
    return {name: assertion.get(name) for name in _FIELDS[Assert]}


def _chosen(texts: list[bytes], choices: NDArray[np.signedinteger[Any]]) -> Cells | bytes:
    return texts[choices[0]] if choices.min() == choices.max() else Cells.of(texts)[choices]


def _cores(messages: Messages) -> Cells | bytes:
    firsts, owners = keys.distinct_keys([messages.cores, messages.core_types])
    pairs = zip(messages.cores[firsts].tolist(), messages.core_types[firsts].tolist())
    named = ({"core": None if core == NONE else core, "core_type": (*CORE_TYPES, None)[kind]} for core, kind in pairs)
    return _chosen([_more(known(fields)) for fields in named], owners)


def _indices(name: bytes, indices: Ints) -> Cells:
    firsts, owners = keys.distinct_keys(list(indices.T))
    return concat(b', "%s": ' % name, json_columns.lists(indices[firsts])).where(indices[firsts, 0] != NONE)[owners]


def _format_and_arguments(messages: Messages) -> list[Cells | bytes]:
    assert messages.stored
    firsts, owners = keys.distinct_keys([messages.formats])
    forms = json_columns.escaped(messages.stored.catalog.texts[messages.formats[firsts]])
    leads = concat(b'", "format": "', forms, b'", "args": [')[owners]
    if messages.stored.is_finished_text:
        return [leads, b"]"]
    return [leads, json_columns.without_last_separator(messages.expansion().joined_arguments(_listed)), b"]"]


def _listed(arguments: Arguments) -> Cells:
    if arguments.strings is not None:
        return json_columns.listed_strings(arguments.strings)
    return json_columns.listed_numbers(numerals.numbers(arguments.conversion, arguments.slots))
