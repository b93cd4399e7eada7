"""Whole columns as JSON. Single records go through the `json` module, so these write the very same bytes."""

from __future__ import annotations

import json
import math
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from asc_dump.columns.cells import Cells, Ints, concat
from asc_dump.columns.copying import end_to_end
from asc_dump.records import as_text

SEPARATOR = b", "

_quote = json.encoder.encode_basestring_ascii
# How many bytes longer each ASCII character gets when it is escaped.
_ESCAPE_GROWTH = np.array([len(_quote(chr(byte))) - len('"?"') for byte in range(128)])
_POSITIONAL = (1e-4, 1e16)  # between these, Python and orjson both write a float with no exponent


def listed_numbers(values: NDArray[Any]) -> Cells:
    """Each number, with a separator after it. NaN and the infinities are strings, and booleans 0 and 1."""
    kind = values.dtype.kind
    with np.errstate(invalid="ignore"):  # a signalling NaN
        values = np.ascontiguousarray(values, np.float64 if kind == "f" else np.int64 if kind == "i" else np.uint64)
    text = _dumped(values)
    ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord(" "))[: len(values)] + 1
    cells = Cells.cut(text, np.concatenate([[0], ends]))
    if kind != "f":
        return cells
    # Python spells the floats on which it and orjson disagree: those with an exponent, NaN and the infinities.
    sizes = np.abs(values)
    rows = np.flatnonzero(~(((sizes >= _POSITIONAL[0]) & (sizes < _POSITIONAL[1])) | (sizes == 0)))
    words = (repr(value) if math.isfinite(value) else f'"{value}"' for value in values[rows].tolist())
    return cells.replaced(rows, Cells.of([word.encode() + SEPARATOR for word in words])) if len(rows) else cells


def lists(matrix: Ints) -> Cells:
    """Each row as a list."""
    text = np.frombuffer(_dumped(np.ascontiguousarray(matrix)), np.uint8)
    starts = np.flatnonzero(text == ord("["))
    return Cells(text, starts, np.flatnonzero(text == ord("]")) + 1 - starts)


def _dumped(values: NDArray[Any]) -> bytes:
    """An array as JSON, without the outer brackets, and with a separator after each item."""
    return (orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b",").replace(b",", SEPARATOR)


def listed_strings(texts: Cells) -> Cells:
    return concat(b'"', escaped(texts), b'"' + SEPARATOR)


def without_last_separator(lists: Cells) -> Cells:
    return Cells(lists.pool, lists.starts, np.maximum(lists.lengths - len(SEPARATOR), 0))


def escaped(texts: Cells) -> Cells:
    """Each text with JSON's escapes, and without the quotes."""
    data, edges = texts.joined(), end_to_end(texts.lengths)
    if data.max(initial=0) > 127:
        # A character may be cut where its text ends, so these texts cannot be decoded as one.
        is_ascii = np.ones(len(texts), bool)
        is_ascii[edges.searchsorted(np.flatnonzero(data > 127), "right") - 1] = False
        others = [_quote(as_text(text))[1:-1].encode() for text in texts[~is_ascii].tolist()]
        return escaped(texts.where(is_ascii)).replaced(~is_ascii, Cells.of(others))
    # All the texts are escaped as one. Each edge then moves by the growth of the escapes before it.
    special = np.flatnonzero((data < ord(" ")) | (data > ord("~")) | (data == ord('"')) | (data == ord("\\")))
    growth = end_to_end(_ESCAPE_GROWTH.take(data.take(special)))
    quoted = _quote(data.tobytes().decode()).encode()
    return Cells.cut(quoted, edges + growth.take(special.searchsorted(edges)) + len(b'"'))
