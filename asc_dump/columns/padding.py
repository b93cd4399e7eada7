"""Joining short texts that hold no NUL, which is quicker than joining any bytes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from asc_dump.columns import hashing
from asc_dump.columns.cells import Cells, concat
from asc_dump.columns.copying import end_to_end

PaddedColumn = NDArray[np.void] | bytes  # a column of one width, or what every row has


def concat_text(count: int, columns: Sequence[Cells | bytes]) -> Cells:
    """A quicker `concat` for text with no NUL.

    Each column is padded with NULs to one width, and one pass then drops them.
    """
    widths = [len(column) if isinstance(column, bytes) else int(column.lengths.max()) for column in columns]
    if max(widths) > hashing.WIDEST:
        return concat(Cells.repeated(b"", count), *columns)
    lengths = np.zeros(count, np.intp)
    for column, width in zip(columns, widths):
        lengths += width if isinstance(column, bytes) else column.lengths
    fields = [column if isinstance(column, bytes) else padded(column, width) for column, width in zip(columns, widths)]
    text, edges = without_padding(count, fields), end_to_end(lengths)
    assert len(text) == edges[-1], "a text holds a NUL"
    return Cells(np.frombuffer(text, np.uint8), edges[:-1], lengths)


def padded(cells: Cells, width: int | None = None) -> PaddedColumn:
    """The cells at one width, filled with NULs."""
    if not (width := int(cells.lengths.max()) if width is None else width):
        return b""
    words = hashing.as_words(cells, -(-width // 8) * 8)
    return np.ndarray(len(cells), f"V{width}", words, 0, words.strides[:1])


def without_padding(count: int, fields: Sequence[PaddedColumn]) -> bytearray:
    """The fields side by side, row after row, less their NULs."""
    parts = [field if isinstance(field, bytes) else bytes(field.itemsize) for field in fields]
    row = b"".join(parts)
    rows, offset = bytearray(row) * count, 0
    for field, part in zip(fields, parts):
        if not isinstance(field, bytes):
            np.ndarray(count, field.dtype, rows, offset, (len(row),))[:] = field
        offset += len(part)
    return rows.translate(None, b"\0")
