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


def thread_of(access: int) -> int:
    return access % ONE_EPOCH >> THREAD_SHIFT


@dataclass
class _Channel:
    """What was published through one atomic cell. Entries are overwritten, which can hide a race but invents none."""

    time: int = 0
    # By block and thread, or None for the whole block: when it first published, and up to which access it has
    # since, for its own block and for the device.
    published: dict[tuple[int, int | None], tuple[int, int, int]] = field(default_factory=dict)
    passed_on: dict[Hashable, int] = field(default_factory=dict)  # what its publishers knew of other cells

    def publish(self, owner: tuple[int, int | None], for_block: int, for_device: int) -> None:
        since, *before = self.published.get(owner, (self.time, 0, 0))
        self.published[owner] = since, max(for_block, before[0]), max(for_device, before[1])


def _learn(known: dict[Hashable, int], news: dict[Hashable, int]) -> None:
    for cell, time in news.items():
        known[cell] = max(time, known.get(cell, 0))


class Handovers:
    """A fence and then an atomic hand a thread's earlier accesses to whoever uses that atomic cell later.

    Locks, chained scans and "last block finishes" reductions rest on this, and must not be called races.
    """

    def __init__(self) -> None:
        self.in_use = False
        self._channels: dict[Hashable, _Channel] = {}
        self._fenced: dict[int, tuple[int, int]] = {}  # by thread: its access at the last fence, and device fence
        self._thread_knows: dict[int, dict[Hashable, int]] = {}
        self._block_knows: dict[Hashable, int] = {}

    def start_block(self) -> None:
        self._fenced, self._thread_knows, self._block_knows = {}, {}, {}

    def pass_barrier(self) -> None:
        for known in self._thread_knows.values():
            _learn(self._block_knows, known)
        self._thread_knows = {}

    def fence(self, thread: int, now: int, *, device_wide: bool) -> None:
        self.in_use = True
        self._fenced[thread] = now, now if device_wide else self._fenced.get(thread, (0, 0))[1]

    def atomic(self, thread: int, block: int, cell: Hashable) -> None:
        if limits := self._fenced.get(thread):
            channel = self._channels.setdefault(cell, _Channel())
            channel.time += 1
            # The thread's own accesses before the fence, and its block's before the last barrier.
            channel.publish((block, thread), *limits)
            channel.publish((block, None), *(limit & -ONE_EPOCH for limit in limits))
            _learn(channel.passed_on, self._knows(thread))
        if cell in self._channels:
            self._thread_knows.setdefault(thread, {})[cell] = self._channels[cell].time

    def has_caught_up(self, thread: int, cell: Hashable) -> bool:
        """Whether this thread comes after every atomic that published through the cell."""
        return cell in self._channels and self._knows(thread).get(cell) == self._channels[cell].time

    def orders(self, earlier: int, earlier_block: int, thread: int, block: int) -> bool:
        """Whether an earlier access was handed over to this thread, directly or through others."""
        owners = (earlier_block, thread_of(earlier)), (earlier_block, None)
        pending, seen = list(self._knows(thread).items()), dict[Hashable, int]()
        while pending:
            cell, time = pending.pop()
            if time > seen.get(cell, 0):
                seen[cell], channel = time, self._channels[cell]
                for since, for_block, for_device in filter(None, map(channel.published.get, owners)):
                    if since <= time and earlier < (for_block if earlier_block == block else for_device):
                        return True
                pending += channel.passed_on.items()
        return False

    def _knows(self, thread: int) -> dict[Hashable, int]:
        return self._block_knows | self._thread_knows.get(thread, {})
