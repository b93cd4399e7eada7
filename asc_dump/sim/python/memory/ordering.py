"""Who made an access and when, packed into one integer, and which accesses are ordered.

An access is `epoch | thread | fences | site`. An epoch is one block's stretch between two barriers. Each block has a
range of epochs to itself, which it takes in order. `fences` counts the thread's fences in this epoch, and `site`
numbers the instruction.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain
from operator import itemgetter
from typing import NamedTuple, TypeVar

SITE_BITS, FENCE_BITS, THREAD_BITS = 16, 8, 11
THREAD_SHIFT = SITE_BITS + FENCE_BITS
EPOCH_SHIFT = THREAD_SHIFT + THREAD_BITS
ONE_FENCE, ONE_THREAD, ONE_EPOCH = 1 << SITE_BITS, 1 << THREAD_SHIFT, 1 << EPOCH_SHIFT
MAX_SITE = ONE_FENCE - 1
EXACT_HANDOVERS = 1 << 16  # pairs of a block and a cell: enough for one cell in the largest grid

_Published = TypeVar("_Published")


def thread_of(access: int) -> int:
    return access % ONE_EPOCH >> THREAD_SHIFT


def has_all_fences(access: int) -> bool:
    return access % ONE_THREAD >= ONE_THREAD - ONE_FENCE


Fenced = dict[int, int]  # an access, less its thread, before which all is fenced; and a bit for each such thread


def less_thread(access: int) -> int:
    return access - thread_of(access) * ONE_THREAD


def _merge(fenced: Fenced, more: Fenced) -> Fenced:
    """Joins two sets of fences. Those from before the latest barrier are dropped, since a later fence covers them."""
    epoch = max(chain(fenced, more)) & -ONE_EPOCH
    return {limit: fenced.get(limit, 0) | more.get(limit, 0) for limit in chain(fenced, more) if limit > epoch}


def _covers(fenced: Fenced, access: int) -> bool:
    thread, point = thread_of(access), less_thread(access)
    return any(point < (limit if threads >> thread & 1 else limit & -ONE_EPOCH) for limit, threads in fenced.items())


@dataclass(slots=True)
class _Channel:
    """What was published through one cell or flag."""

    time: int = 0
    for_device: dict[int, list[tuple[int, Fenced]]] = field(default_factory=dict)  # by block: when, and what by then
    whole_blocks: int = 0  # a bit for each block that published after the exact entries ran out
    passed_on: dict[Hashable, int] = field(default_factory=dict)  # what its publishers knew of other cells


class _WholeBlock(NamedTuple):
    number: int


def _as_of(time: int, history: list[tuple[int, _Published]], nothing: _Published) -> _Published:
    """What had been published by then. A thread that polled at that time has not seen later hand-overs."""
    count = bisect_right(history, time, key=itemgetter(0))
    return history[count - 1][1] if count else nothing


def learn(known: dict[Hashable, int], news: dict[Hashable, int]) -> None:
    for cell, time in news.items():
        known[cell] = max(time, known.get(cell, 0))


@dataclass(slots=True)
class BlockHandovers:
    """What only one block's threads have done and learnt."""

    fences: dict[int, int] = field(default_factory=dict)  # by thread: its access at the last fence
    fenced: Fenced = field(default_factory=dict)  # for the device before a barrier, so any thread can publish it
    knows: dict[Hashable, int] = field(default_factory=dict)  # from before a barrier

    # Since the last barrier:
    fenced_threads: set[int] = field(default_factory=set)
    device_fences: dict[int, Fenced] = field(default_factory=dict)  # by thread
    published: dict[tuple[Hashable, int], list[tuple[int, int]]] = field(default_factory=dict)  # by cell and thread
    thread_knows: dict[int, dict[Hashable, int]] = field(default_factory=dict)


class Handovers:
    """A fence and then an atomic or a store hand a thread's earlier accesses to whoever polls that cell later.

    Locks, chained scans and "last block finishes" reductions rest on this, and must not be called races. An atomic's
    channel is named by its cell. A store's is named by its access, which a poll finds in the shadow.
    """

    def __init__(self) -> None:
        self.in_use = False
        self.is_exact = True  # until room runs out
        self.block = BlockHandovers()  # of the block that is running
        self._exact_left = EXACT_HANDOVERS  # for a block's first hand-over through a cell
        self._later_left = EXACT_HANDOVERS  # for its later ones
        self._channels: dict[Hashable, _Channel] = {}

    def pass_barrier(self) -> None:
        if self.in_use:
            before = self.block
            for known in before.thread_knows.values():
                learn(before.knows, known)
            fenced = reduce(_merge, before.device_fences.values(), before.fenced)
            self.block = BlockHandovers(before.fences, fenced, before.knows)

    def fence(self, thread: int, now: int, *, device_wide: bool) -> None:
        self.in_use = True
        self.block.fences[thread] = now
        self.block.fenced_threads.add(thread)
        if device_wide:
            self.block.device_fences[thread] = {less_thread(now): 1 << thread}

    def can_set_flag(self, thread: int, *, is_shared: bool) -> bool:
        """Whether a plain store by this thread, now, is a flag that may be polled.

        The thread must have fenced, or received a hand-over, since the last barrier, so that one fence early in a
        kernel does not excuse every later store. In global memory, an earlier fence for the device will also do.
        """
        own = self.block
        return thread in own.thread_knows or thread in own.fenced_threads or (bool(own.fenced) and not is_shared)

    def atomic(self, thread: int, block: int, cell: Hashable) -> None:
        if self.block.fenced or thread in self.block.fences:
            self._publish(thread, block, cell)

    def store(self, thread: int, block: int, access: int, *, is_shared: bool) -> None:
        """Publishes through a plain store, if it can be a flag.

        Once there are too many channels, a block's flags share one.
        """
        if self.can_set_flag(thread, is_shared=is_shared):
            is_exact = len(self._channels) < EXACT_HANDOVERS or access in self._channels
            self.is_exact &= is_exact
            self._publish(thread, block, access if is_exact else _WholeBlock(block))

    def receive(self, thread: int, cell: Hashable) -> None:
        if cell in self._channels:
            self.block.thread_knows.setdefault(thread, {})[cell] = self._channels[cell].time

    def receive_flag(self, thread: int, store: int, store_block: int) -> bool:
        """Lets a thread take over what was published through a store. False if that store is no flag."""
        flag = store if store in self._channels else _WholeBlock(store_block)
        self.receive(thread, flag)
        return flag in self._channels

    def has_caught_up(self, thread: int, cell: Hashable) -> bool:
        """Whether this thread comes after every atomic that published through the cell."""
        if not (channel := self._channels.get(cell)):
            return False
        return channel.time == (self.block.thread_knows.get(thread, {}).get(cell) or self.block.knows.get(cell))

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
                    is_published = earlier < _as_of(time, self.block.published.get((cell, owner), []), 0)
                else:
                    fenced = _as_of(time, channel.for_device.get(earlier_block, []), {})
                    is_published = _covers(fenced, earlier) or bool(channel.whole_blocks >> earlier_block & 1)
                if is_published:
                    return True
                unseen += channel.passed_on.items()
        return False

    def _publish(self, thread: int, block: int, cell: Hashable) -> None:
        own = self.block
        channel = self._channels.get(cell) or self._channels.setdefault(cell, _Channel())
        channel.time += 1
        history, last_fence = own.published.setdefault((cell, thread), []), own.fences.get(thread, 0)
        if not history or history[-1][1] != last_fence:
            history.append((channel.time, last_fence))
        for fenced in filter(None, (own.fenced, own.device_fences.get(thread))):
            self._publish_to_device(channel, block, fenced)
        learn(channel.passed_on, self._knows(thread))

    def _publish_to_device(self, channel: _Channel, block: int, fenced: Fenced) -> None:
        """Publishes to other blocks.

        When room runs out, too much counts as handed over, which can hide a race but invents none.
        """
        if history := channel.for_device.get(block):
            since, earlier = history[-1]
            merged = _merge(earlier, fenced)
            if merged != earlier and self._later_left:
                self._later_left -= 1
                history.append((channel.time, merged))
            else:
                self.is_exact &= merged == earlier
                history[-1] = since, merged
        elif self._exact_left:
            self._exact_left -= 1
            channel.for_device[block] = [(channel.time, fenced)]
        else:
            self.is_exact = False
            channel.whole_blocks |= 1 << block

    def _knows(self, thread: int) -> dict[Hashable, int]:
        return self.block.knows | self.block.thread_knows.get(thread, {})
