"""Records as console text. With no options, these are the bytes that the CANN runtime prints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from asc_dump import wording
from asc_dump.analysis.folding import origin
from asc_dump.columns.cells import Cells, Ints, concat
from asc_dump.columns.keys import distinct_keys
from asc_dump.printf import numerals
from asc_dump.reader.messages import FEW, NONE, Messages
from asc_dump.records import Assert, Message, Printf, Problem, Record, Tensor, Timestamp
from asc_dump.render import escape

if TYPE_CHECKING:
    from asc_dump.analysis.arrangement import Repeated

_COMMON = 2048  # indices below this take their label from a table


class TextRenderer(NamedTuple):
    origin: bool = False
    tensor_view: str = "values"
    terminal: bool = False
    colour: bool = False

    def render(self, item: Record | Messages) -> Iterable[bytes]:
        if isinstance(item, Messages):
            return [self.column(item).tobytes()]
        return self._record(item, wording.origin(item) if self.origin else "")

    def repeated(self, message: Repeated) -> Iterable[bytes]:
        record = (Assert if message.is_assert else Printf)(source="", data=message.text)
        return self._record(record, f"{message.times}x {origin(message.writers)}".rstrip())

    def column(self, messages: Messages) -> Cells:
        """What `render` gives for each message."""
        texts = messages.texts
        is_painted = self.colour and (self.origin or messages.assertions)
        # Escapes are rare, and most kernel text needs only a glance to rule them out.
        needs_escapes = self.terminal and not escape.is_plain(texts.tobytes())
        if is_painted or needs_escapes or (self.origin and len(messages) < FEW):
            return Cells.of([b"".join(self.render(record)) for record in messages.records()])
        return _with_origin(messages) if self.origin else texts

    def _shown(self, text: bytes) -> bytes:
        return escape.for_terminal(text) if self.terminal else text

    def _record(self, record: Record, label: str) -> Iterator[bytes]:
        if label and not isinstance(record, Problem):
            lead = f"[{label}] ".encode()
            yield escape.painted(lead, escape.DIM) if self.colour else lead
        if isinstance(record, Message):
            # A label starts a line, so a labelled message must end its own.
            text = self._shown(record.data + b"\n" * (bool(label) and not record.data.endswith(b"\n")))
            yield escape.painted(text, escape.RED) if self.colour and isinstance(record, Assert) else text
        elif isinstance(record, Tensor):
            from asc_dump.render.tensors import VIEWS

            yield from map(self._shown, VIEWS[self.tensor_view](record))
        elif isinstance(record, Timestamp):
            entry = "" if record.entry is None else f", entry is {record.entry}"
            reading = f"timeStamp is {record.cycle}, pcPtr is {record.pc}"
            yield f"descId is {record.desc}, rsv is 0, {reading}{entry}.\n".encode()


def _with_origin(messages: Messages) -> Cells:
    """The column form of `wording.origin`, before each message."""
    parts = [_core_labels(messages), _labels(b"block ", messages.blocks), _labels(b"thread ", messages.threads)]
    parts = [part for part in parts if part.lengths.any()]
    if not parts:
        return messages.texts
    labels = concat(*parts) if len(parts) > 1 else parts[0]  # each part ends in a space
    is_labelled, count = labels.lengths > 0, len(messages)
    opening, closing = (
        text if is_labelled.all() else Cells.repeated(text, count).where(is_labelled) for text in (b"[", b"] ")
    )
    labels = Cells(labels.pool, labels.starts, labels.lengths - is_labelled)
    unended = is_labelled & ~messages.texts.ends_with(b"\n")
    endings = [Cells.repeated(b"\n", count).where(unended)] if unended.any() else []
    return concat(opening, labels, closing, messages.texts, *endings)


def _core_labels(messages: Messages) -> Cells:
    firsts, owners = distinct_keys([messages.core_types, messages.cores])
    names = (wording.core(record.core_type, record.core) for record in messages.take(firsts).records())
    return Cells.of([f"{name} ".encode() if name else b"" for name in names])[owners]


def _labels(noun: bytes, indices: Ints) -> Cells:
    x = indices[:, 0]
    labels = _common_labels(noun)[np.minimum(x, _COMMON - 1)]
    if len(rows := np.flatnonzero(x >= _COMMON)):
        labels = labels.replaced(rows, concat(noun, numerals.decimal(x[rows]), b" "))
    if len(rows := np.flatnonzero((indices[:, 1] > 0) | (indices[:, 2] > 0))):
        xs, ys, zs = map(numerals.decimal, indices[rows].T)
        labels = labels.replaced(rows, concat(noun + b"(", xs, b",", ys, b",", zs, b") "))
    return labels.where(x != NONE)


@cache
def _common_labels(noun: bytes) -> Cells:
    return concat(noun, numerals.decimal(np.arange(_COMMON)), b" ")
