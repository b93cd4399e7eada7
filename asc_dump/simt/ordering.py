"""Who made an access and when, packed into one integer, and which accesses are ordered.

An access is `epoch | thread | fences | site`. An epoch is one block's stretch between two barriers; blocks run one
after another, so epochs only grow. `fences` counts the thread's fences in this epoch.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

SITE_BITS, FENCE_BITS, THREAD_BITS = 20, 4, 11
THREAD_SHIFT = SITE_BITS + FENCE_BITS
EPOCH_SHIFT = THREAD_SHIFT + THREAD_BITS
ONE_FENCE, ONE_THREAD, ONE_EPOCH = 1 << SITE_BITS, 1 << THREAD_SHIFT, 1 << EPOCH_SHIFT


@dataclass
class _Channel:
    """What threads have published through one atomic cell. Each entry says when, and up to which access."""

    time: int = 0
    threads: dict[int, list[tuple[int, int, bool]]] = field(default_factory=dict)
    blocks: dict[int, list[tuple[int, int, bool]]] = field(default_factory=dict)


class Handovers:
    """A fence and then an atomic hand a thread's earlier accesses to whoever uses that atomic cell later.

    Locks and "last block finishes" reductions rest on this, and must not be called races.
    """

    def __init__(self) -> None:
        self.in_use = False
        self._channels: dict[Hashable, _Channel] = {}
        self._fenced: dict[int, tuple[int, bool]] = {}  # by thread: its access at the last fence; device-wide?
        self._thread_knows: dict[int, dict[Hashable, int]] = {}
        self._block_knows: dict[Hashable, int] = {}

    def start_block(self) -> None:
        self._fenced, self._thread_knows, self._block_knows = {}, {}, {}

    def pass_barrier(self) -> None:
        for known in self._thread_knows.values():
            for cell, time in known.items():
                self._block_knows[cell] = max(time, self._block_knows.get(cell, 0))
        self._thread_knows = {}

    def fence(self, thread: int, now: int, *, device_wide: bool) -> None:
        self.in_use = True
        self._fenced[thread] = now, device_wide

    def atomic(self, thread: int, block: int, cell: Hashable) -> None:
        channel = self._channels.get(cell)
        if thread in self._fenced:
            now, device_wide = self._fenced[thread]
            channel = channel or self._channels.setdefault(cell, _Channel())
            channel.time += 1
            # The thread's own accesses before the fence, and its block's before the last barrier.
            own = channel.threads.setdefault(now >> THREAD_SHIFT, [])
            for entries, limit in ((own, now), (channel.blocks.setdefault(block, []), now & -ONE_EPOCH)):
                if not entries or entries[-1][1:] != (limit, device_wide):
                    entries.append((channel.time, limit, device_wide))
        if channel:
            self._thread_knows.setdefault(thread, {})[cell] = channel.time

    def orders(self, earlier: int, earlier_block: int, thread: int, block: int) -> bool:
        """Whether an earlier access was handed over to this thread."""
        for cell, known_time in (*self._thread_knows.get(thread, {}).items(), *self._block_knows.items()):
            channel = self._channels[cell]
            entries = (*channel.threads.get(earlier >> THREAD_SHIFT, ()), *channel.blocks.get(earlier_block, ()))
            for time, limit, device_wide in entries:
                if time <= known_time and earlier < limit and (device_wide or earlier_block == block):
                    return True
        return False
