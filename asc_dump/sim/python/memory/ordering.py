"""Who made an access and when, packed into one integer, and which accesses are ordered.

An access is `epoch | thread | fences | site`. An epoch is one block's stretch between two barriers; blocks run one
after another, so epochs only grow. `fences` counts the thread's fences in this epoch, and `site`
numbers the instruction.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain
from typing import NamedTuple

SITE_BITS, FENCE_BITS, THREAD_BITS = 16, 8, 11
THREAD_SHIFT = SITE_BITS + FENCE_BITS
EPOCH_SHIFT = THREAD_SHIFT + THREAD_BITS
ONE_FENCE, ONE_THREAD, ONE_EPOCH = 1 << SITE_BITS, 1 << THREAD_SHIFT, 1 << EPOCH_SHIFT
MAX_SITE = ONE_FENCE - 1
EXACT_HANDOVERS = 1 << 16  # pairs of a block and a cell: enough for one cell in the largest grid


def thread_of(access: int) -> int:
    return access % ONE_EPOCH >> THREAD_SHIFT


Fenced = dict[int, int]  # an access, less its thread, before which all is fenced; and a bit for each such thread


def _less_thread(access: int) -> int:
    return access - thread_of(access) * ONE_THREAD


def _merge(fenced: Fenced, more: Fenced) -> Fenced:
    """A fence also covers what the whole block did before the last barrier, so older entries say nothing more."""
    epoch = max(chain(fenced, more)) & -ONE_EPOCH
    return {limit: fenced.get(limit, 0) | more.get(limit, 0) for limit in chain(fenced, more) if limit > epoch}


def _covers(fenced: Fenced, access: int) -> bool:
    thread, point = thread_of(access), _less_thread(access)
    return any(point < (limit if threads >> thread & 1 else limit & -ONE_EPOCH) for limit, threads in fenced.items())


@dataclass(slots=True)
class _Channel:
    """What was published through one cell or flag. Entries are overwritten, which can hide a race but invents none."""

    time: int = 0
    for_device: dict[int, tuple[int, Fenced]] = field(default_factory=dict)  # by block, with the time of its first
    whole_blocks: int = 0  # a bit for each block that published after the exact entries ran out
    passed_on: dict[Hashable, int] = field(default_factory=dict)  # what its publishers knew of other cells


class _WholeBlock(NamedTuple):
    number: int


def learn(known: dict[Hashable, int], news: dict[Hashable, int]) -> None:
    for cell, time in news.items():
        known[cell] = max(time, known.get(cell, 0))


class Handovers:
    """A fence and then an atomic or a store hand a thread's earlier accesses to whoever polls that cell later.

    Locks, chained scans and "last block finishes" reductions rest on this, and must not be called races. An atomic's
    channel is named by its cell. A store's is named by its access, which a poll finds in the shadow.
    """

    def __init__(self) -> None:
        self.in_use = False
        self._exact_left = EXACT_HANDOVERS
        self._channels: dict[Hashable, _Channel] = {}
        self._fences: dict[int, int] = {}  # by thread: its access at the last fence
        self._device_fences: dict[int, Fenced] = {}  # by thread, since the last barrier
        self._block_fenced: Fenced = {}  # before a barrier, so that any thread's atomic publishes it
        self._for_block: dict[tuple[Hashable, int], tuple[int, int]] = {}  # by cell and thread: since when, and what
        self._thread_knows: dict[int, dict[Hashable, int]] = {}
        self._block_knows: dict[Hashable, int] = {}

    def start_block(self) -> None:
        self._fences, self._block_fenced, self._block_knows = {}, {}, {}

    def pass_barrier(self) -> None:
        for known in self._thread_knows.values():
            learn(self._block_knows, known)
        self._block_fenced = reduce(_merge, self._device_fences.values(), self._block_fenced)
        self._thread_knows, self._device_fences, self._for_block = {}, {}, {}

    def fence(self, thread: int, now: int, *, device_wide: bool) -> None:
        self.in_use = True
        self._fences[thread] = now
        if device_wide:
            self._device_fences[thread] = {_less_thread(now): 1 << thread}

    def has_fenced(self, thread: int, *, device_wide: bool) -> bool:
        return bool(self._block_fenced) or thread in (self._device_fences if device_wide else self._fences)

    def publish(self, thread: int, block: int, cell: Hashable) -> None:
        if self.has_fenced(thread, device_wide=False):
            channel = self._channels.get(cell) or self._channels.setdefault(cell, _Channel())
            channel.time += 1
            since, _ = self._for_block.get((cell, thread), (channel.time, 0))
            self._for_block[cell, thread] = since, self._fences.get(thread, 0)
            for fenced in filter(None, (self._block_fenced, self._device_fences.get(thread))):
                self._publish_to_device(channel, block, fenced)
            learn(channel.passed_on, self._knows(thread))

    def store(self, thread: int, block: int, access: int) -> None:
        """Any store after a fence may be a flag. Past the exact ones, a block's flags share one channel."""
        is_exact = len(self._channels) < EXACT_HANDOVERS or access in self._channels
        self.publish(thread, block, access if is_exact else _WholeBlock(block))

    def receive(self, thread: int, cell: Hashable) -> None:
        if cell in self._channels:
            self._thread_knows.setdefault(thread, {})[cell] = self._channels[cell].time

    def receive_flag(self, thread: int, block: int, store: int, store_block: int) -> bool:
        """False if no fence that reaches this thread came before the store."""
        flag = store if store in self._channels else _WholeBlock(store_block)
        channel = self._channels.get(flag)
        if not channel or (store_block != block and not (channel.for_device or channel.whole_blocks)):
            return False
        self.receive(thread, flag)
        return True

    def has_caught_up(self, thread: int, cell: Hashable) -> bool:
        """Whether this thread comes after every atomic that published through the cell."""
        if not (channel := self._channels.get(cell)):
            return False
        return channel.time == (self._thread_knows.get(thread, {}).get(cell) or self._block_knows.get(cell))

    def orders(self, earlier: int, earlier_block: int, thread: int, block: int) -> bool:
        """Whether an earlier access was handed over to this thread, directly or through others."""
        owner, unseen, seen = thread_of(earlier), list(self._knows(thread).items()), dict[Hashable, int]()
        while unseen:
            cell, time = unseen.pop()
            if cell == earlier or cell == _WholeBlock(earlier_block):
                return True
            if time > seen.get(cell, 0):
                seen[cell], channel = time, self._channels[cell]
                if earlier_block == block:
                    since, limit = self._for_block.get((cell, owner), (0, 0))
                    is_published = earlier < limit
                else:
                    since, fenced = channel.for_device.get(earlier_block, (0, {}))
                    is_published = _covers(fenced, earlier) or bool(channel.whole_blocks >> earlier_block & 1)
                if is_published and since <= time:
                    return True
                unseen += channel.passed_on.items()
        return False

    def _publish_to_device(self, channel: _Channel, block: int, fenced: Fenced) -> None:
        if block in channel.for_device:
            since, earlier = channel.for_device[block]
            channel.for_device[block] = since, _merge(earlier, fenced)
        elif self._exact_left:
            self._exact_left -= 1
            channel.for_device[block] = channel.time, fenced
        else:
            channel.whole_blocks |= 1 << block

    def _knows(self, thread: int) -> dict[Hashable, int]:
        return self._block_knows | self._thread_knows.get(thread, {})
