"""The sizes of the device's stacks, which a program can change through the JSON file that it gives aclInit."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import orjson

from asc_dump.limits import KIB
from asc_dump.sim.chips import Chip


class Stack(NamedTuple):
    setting: str  # its name in that file
    size: int
    granule: int  # the runtime rounds a size up to a multiple of this


class Stacks:
    def __init__(self, chip: Chip) -> None:
        self.of_thread = Stack("simt_stack_size", chip.thread_stack, 128)
        self.of_scalar_code = Stack("aicore_stack_size", chip.scalar_stack, 16 * KIB)

    def configure(self, path: str) -> None:
        """The file has many other uses, so one that sets no size changes nothing."""
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            sizes = orjson.loads(Path(path).read_text("utf-8-sig"))["StackSize"]
            self.of_thread, self.of_scalar_code = (
                stack._replace(size=-(-int(sizes.get(stack.setting, stack.size)) // stack.granule) * stack.granule)
                for stack in (self.of_thread, self.of_scalar_code)
            )
