"""Records as console text. With no options, these are the bytes that the CANN runtime prints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump import wording
from asc_dump.analysis.folding import Fold
from asc_dump.columns.cells import Cells, concat
from asc_dump.printf import numerals
from asc_dump.printf.format import parse_conversion
from asc_dump.reader.messages import Batch
from asc_dump.records import Assert, Message, Record, Tensor, Timestamp
from asc_dump.render import escape, tensors

_COMMON = 2048  # indices below this take their label from a table
_UNSIGNED = parse_conversion(b"%u")


class TextRenderer(NamedTuple):
    origin: bool = False
    tensor_view: str = "values"
    terminal: bool = False
    colour: bool = False

    def render(self, item: Record | Batch | Fold[Record]) -> Iterable[bytes]:
        if isinstance(item, Batch):
            if self.origin and (self.terminal or len(item) < numerals.FEW):
                return [part for record in item.records() for part in self.render(record)]
            return [self._shown((_with_origin(item) if self.origin else item.texts).tobytes())]
        if isinstance(item, Fold):
            return self._record(item.first, " ".join(filter(None, [f"{item.count}x", item.origin()])))
        return self._record(item, wording.origin(item) if self.origin else "")

    def _shown(self, text: bytes) -> bytes:
        return escape.for_terminal(text) if self.terminal else text

    def _record(self, record: Record, label: str) -> Iterator[bytes]:
        if label and isinstance(record, Message | Tensor | Timestamp):
            lead = f"[{label}] ".encode()
            yield escape.painted(lead, escape.DIM) if self.colour else lead
        if isinstance(record, Message):
            # A label starts a line, so a labelled message must end its own.
            text = self._shown(record.data + b"\n" * (bool(label) and not record.data.endswith(b"\n")))
            yield escape.painted(text, escape.RED) if self.colour and isinstance(record, Assert) else text
        elif isinstance(record, Tensor):
            yield from map(self._shown, tensors.VIEWS[self.tensor_view](record))
        elif isinstance(record, Timestamp):
            entry = "" if record.entry is None else f", entry is {record.entry}"
            reading = f"timeStamp is {record.cycle}, pcPtr is {record.pc}"
            yield f"descId is {record.desc}, rsv is 0, {reading}{entry}.\n".encode()


def _with_origin(batch: Batch) -> Cells:
    """The column form of `wording.origin`, before each message."""
    core = wording.core(batch.buffer.core_type, batch.buffer.core).encode()
    named = [
        (noun, rows) for noun, rows in ((b"block ", batch.blocks), (b"thread ", batch.threads)) if rows is not None
    ]
    lead = b"[" + core + b" " * bool(core and named)
    columns: list[Cells | bytes] = [] if named else [lead + b"] "]
    for number, (noun, indices) in enumerate(named, 1):
        columns.append(_labels(lead * (number == 1) + noun, indices, b"] " if number == len(named) else b" "))
    texts = batch.texts
    unended = texts.lengths == 0
    if len(texts.pool):
        unended |= texts.pool[texts.starts + texts.lengths - 1] != ord("\n")
    return concat(*columns, texts, *([Cells.repeated(b"\n", len(texts)).where(unended)] if unended.any() else []))


def _labels(before: bytes, indices: NDArray[np.uint32], after: bytes) -> Cells:
    x = indices[:, 0].astype(np.intp)
    labels = _common_labels(before, after)[np.minimum(x, _COMMON - 1)]
    if len(rows := np.flatnonzero(x >= _COMMON)):
        labels = labels.replaced(rows, concat(before, _decimal(x[rows]), after))
    if len(rows := np.flatnonzero(indices[:, 1] | indices[:, 2])):
        xs, ys, zs = map(_decimal, indices[rows].T)
        labels = labels.replaced(rows, concat(before + b"(", xs, b",", ys, b",", zs, b")" + after))
    return labels


@lru_cache(maxsize=4)
def _common_labels(before: bytes, after: bytes) -> Cells:
    return concat(before, _decimal(np.arange(_COMMON)), after)


def _decimal(numbers: NDArray[np.integer[Any]]) -> Cells:
    return numerals.column(_UNSIGNED, numbers.astype(np.uint64))
