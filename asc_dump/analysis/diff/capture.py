"""One dump as a side of a comparison: its tensors and its messages."""

from __future__ import annotations

from asc_dump.analysis.diff.tiles import TileCollector
from asc_dump.analysis.diff.transcript import Transcript
from asc_dump.analysis.selection import Selection
from asc_dump.reader.buffer import Buffer
from asc_dump.reader.decoding.decoder import Item
from asc_dump.reader.inputs.paths import run_of
from asc_dump.reader.messages import Messages
from asc_dump.records import Problem, Record, Tensor


class Capture:
    def __init__(self, selection: Selection) -> None:
        self.transcript = Transcript()
        self.tensors = TileCollector()
        self.runs: set[str] = set()
        self.buffer = Buffer("", "")
        self._core_types = selection.core_types

    def add(self, item: Item, admitted: Record | Messages | Buffer | None) -> None:
        """Takes the dump's next item. `admitted` is the part of it that passes the filters.

        A tensor that is filtered out still counts when the others are numbered and placed, unless --core-type did it.
        """
        if isinstance(item, Buffer):
            self.buffer = item
            self.runs.add(run_of(item))
        elif isinstance(item, Tensor) and (self._core_types is None or item.core_type in self._core_types):
            self.tensors.add(item, (self.buffer.logical_block(item) or (0,))[0], chosen=admitted is not None)
        if admitted is not None and not isinstance(admitted, Buffer | Problem):
            self.transcript.add(admitted, self.buffer)
