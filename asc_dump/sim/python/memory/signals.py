"""Which threads have set a flag that others saw, with or without a fence. This decides no race: it only tells whether
a fence would have cured one."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import NamedTuple

from asc_dump.sim.python.memory import ordering
from asc_dump.sim.python.memory.ordering import ONE_EPOCH, ONE_THREAD

_CELLS_PER_THREAD = 64


class BlockSignals(NamedTuple):
    """When one block's threads last tested each cell."""

    before_barrier: dict[Hashable, int]
    by_thread: dict[int, dict[Hashable, int]]


class Signals:
    def __init__(self) -> None:
        self.block = BlockSignals({}, {})  # of the block that is running
        self._time = 0
        self._room = ordering.EXACT_HANDOVERS
        self._sent: dict[Hashable, dict[int, tuple[int, int]]] = {}  # by cell and sender: the time, and the access

    def pass_barrier(self) -> None:
        for heard in self.block.by_thread.values():
            ordering.learn(self.block.before_barrier, heard)
        self.block.by_thread.clear()

    def send(self, cell: Hashable, access: int) -> None:
        if self._room:
            self._time += 1
            senders = self._sent.setdefault(cell, {})
            since, _ = senders.get(access // ONE_THREAD, (self._time, 0))
            self._room -= since == self._time
            senders[access // ONE_THREAD] = since, access

    def hear(self, thread: int, cell: Hashable) -> None:
        if cell in self._sent:
            heard = self.block.by_thread.setdefault(thread, {})
            if len(heard) < _CELLS_PER_THREAD or cell in heard:
                heard[cell] = self._time

    def came_after(self, earlier: int, block_of: Callable[[int], int], thread: int, *, is_atomic: bool) -> bool:
        """Whether this thread heard a signal that followed `earlier`: in its thread, or past a barrier of its block."""
        for cell, time in (self.block.before_barrier | self.block.by_thread.get(thread, {})).items():
            for since, signal in self._sent[cell].values():
                same_thread = signal // ONE_THREAD == earlier // ONE_THREAD
                past_barrier = signal // ONE_EPOCH > earlier // ONE_EPOCH and block_of(signal) == block_of(earlier)
                # Within a thread, the order in which instructions first ran stands in for the order of its accesses.
                is_later = signal > earlier if is_atomic else signal >= earlier  # an atomic does not hand over itself
                if since <= time and (past_barrier or (same_thread and is_later)):
                    return True
        return False
