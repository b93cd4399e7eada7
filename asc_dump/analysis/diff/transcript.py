"""The messages of one side of a comparison."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from asc_dump.reader.events import Buffer
from asc_dump.reader.messages import Messages
from asc_dump.records import Index, Message, Record


class Writer(NamedTuple):
    """A thread, or a core's block. Physical core numbers change from run to run, so they play no part."""

    core_type: str | None
    block: Index | None
    thread: Index | None


class Transcript:
    def __init__(self) -> None:
        self.has_log = False
        self.messages: dict[Writer, list[bytes]] = defaultdict(list)
        self.all_text: list[bytes] = []
        self.kernel_text: list[bytes] = []  # less the lines of a log that may be another program's
        self.core_text: dict[tuple[str | None, int], list[bytes]] = defaultdict(list)  # such lines, after a DumpHead

    def add(self, item: Record | Messages, buffer: Buffer) -> None:
        self.has_log |= buffer.container == "log"
        if isinstance(item, Messages):
            for record in item.records():
                self.add(record, buffer)
        elif isinstance(item, Message):
            self.all_text.append(item.data)
            if not item.maybe_foreign:
                self.kernel_text.append(item.data)
            elif item.core is not None:
                self.core_text[item.core_type, item.core].append(item.data)
            self.messages[Writer(item.core_type, buffer.logical_block(item), item.thread)].append(item.data)
