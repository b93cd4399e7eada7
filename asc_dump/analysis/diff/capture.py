"""One side of a comparison: its tensors and messages, keyed so that they pair up with the other side's."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import NamedTuple

from asc_dump.analysis.diff.transcript import Transcript
from asc_dump.reader.events import Buffer
from asc_dump.reader.messages import Messages
from asc_dump.records import Index, Record, Tensor

NO_BLOCK: Index = (0, 0, 0)


class Tile(NamedTuple):
    """A tensor and its place in the run."""

    tensor: Tensor
    block: Index
    occurrence: int
    step: int  # how many tensors its block had dumped before it; cores have no common clock

    @property
    def key(self) -> tuple[int, Index, int]:
        return self.tensor.desc, self.block, self.occurrence


class Capture:
    def __init__(self) -> None:
        self.transcript = Transcript()
        self._tensors: dict[Index, list[Tensor]] = defaultdict(list)

    def add(self, item: Record | Messages, buffer: Buffer) -> None:
        self.transcript.add(item, buffer)
        if isinstance(item, Tensor):
            self._tensors[buffer.logical_block(item) or NO_BLOCK].append(item)

    def tiles(self) -> list[Tile]:
        """By block, then in the order written; a block's cube tensors count before its vector tensors."""
        tiles = []
        for block in sorted(self._tensors):
            seen: Counter[int] = Counter()
            for step, tensor in enumerate(sorted(self._tensors[block], key=lambda tensor: tensor.core_type or "")):
                tiles.append(Tile(tensor, block, seen[tensor.desc], step))
                seen[tensor.desc] += 1
        return tiles
