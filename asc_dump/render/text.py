"""Records as console text. With no options, these are the bytes that the CANN runtime prints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump import wording
from asc_dump.analysis.folding import Fold
from asc_dump.printf import numerals
from asc_dump.printf.cells import Cells, concat
from asc_dump.printf.format import parse_conversion
from asc_dump.reader.messages import Batch
from asc_dump.records import Assert, Message, Record, Tensor, Timestamp
from asc_dump.render import escape, tensors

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
    lead = wording.core(batch.block.core_type, batch.block.core).encode()
    columns: list[Cells | bytes] = []
    text = b"[" + lead
    for noun, indices in ((b"block ", batch.blocks), (b"thread ", batch.threads)):
        if indices is not None:
            columns += [text + (b"" if text == b"[" else b" ") + noun, _indices(indices)]
            text = b""
    texts = batch.texts
    columns += [text + b"] ", texts]
    unended = texts.lengths == 0
    if len(texts.pool):
        unended |= texts.pool[texts.starts + texts.lengths - 1] != ord("\n")
    if unended.any():
        columns.append(Cells.repeated(b"\n", len(texts)).where(unended))
    return concat(*columns)


def _indices(indices: NDArray[np.uint32]) -> Cells:
    x = numerals.column(_UNSIGNED, indices[:, 0].astype(np.uint64))
    rows = np.flatnonzero(indices[:, 1] | indices[:, 2])
    if not len(rows):
        return x
    y, z = (numerals.column(_UNSIGNED, indices[rows, axis].astype(np.uint64)) for axis in (1, 2))
    return x.replaced(rows, concat(b"(", x[rows], b",", y, b",", z, b")"))
