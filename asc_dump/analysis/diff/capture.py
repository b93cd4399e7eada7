"""One side of a comparison: its tensors and messages, keyed so that they pair up with the other side's."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import NamedTuple

from asc_dump.reader.events import Block
from asc_dump.reader.messages import Batch
from asc_dump.records import Index, Message, Record, Tensor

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


class Writer(NamedTuple):
    """A thread, or a core's block. Physical core numbers change from run to run, so they play no part."""

    core_type: str | None
    block: Index | None
    thread: Index | None


class Capture:
    def __init__(self) -> None:
        self.has_log = False
        self.messages: dict[Writer, list[bytes]] = defaultdict(list)
        self.all_text: list[bytes] = []
        self.kernel_text: list[bytes] = []  # less the lines of a log that may be another program's
        self.core_text: dict[tuple[str | None, int], list[bytes]] = defaultdict(list)  # such lines, after a DumpHead
        self._tensors: dict[Index, list[Tensor]] = defaultdict(list)

    def add(self, item: Record | Batch, block: Block) -> None:
        self.has_log |= block.container == "log"
        if isinstance(item, Batch):
            texts, by_core = item.texts.tolist(), block.logical_block()
            self.all_text += texts
            self.kernel_text += texts
            for text, (index, thread) in zip(texts, item.origins()):
                self.messages[Writer(block.core_type, index or by_core, thread)].append(text)
        elif isinstance(item, Tensor):
            self._tensors[block.logical_block(item) or NO_BLOCK].append(item)
        elif isinstance(item, Message):
            self.all_text.append(item.data)
            if block.container != "log" or item.block or item.kind == "assert":
                self.kernel_text.append(item.data)
            elif item.core is not None:
                self.core_text[item.core_type, item.core].append(item.data)
            self.messages[Writer(item.core_type, block.logical_block(item), item.thread)].append(item.data)

    def tiles(self) -> list[Tile]:
        """By block, then in the order written; a block's cube tensors count before its vector tensors."""
        tiles = []
        for block in sorted(self._tensors):
            seen: Counter[int] = Counter()
            for step, tensor in enumerate(sorted(self._tensors[block], key=lambda tensor: tensor.core_type or "")):
                tiles.append(Tile(tensor, block, seen[tensor.desc], step))
                seen[tensor.desc] += 1
        return tiles
