"""The memory checks. Each element has a few shadow words, so memory follows the arrays' size, not the accesses."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Hashable
from types import CodeType, FrameType
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from asc_dump.records import Index
from asc_dump.sim.findings import (
    Access,
    ChecksCutShort,
    Element,
    Fence,
    Origin,
    Place,
    Race,
    UncheckedArray,
    Uninitialized,
)
from asc_dump.sim.folding import LaunchReport
from asc_dump.sim.python import sources
from asc_dump.sim.python.memory import crowds
from asc_dump.sim.python.memory.ordering import (
    MAX_SITE,
    ONE_EPOCH,
    ONE_FENCE,
    ONE_THREAD,
    BlockHandovers,
    Handovers,
    has_all_fences,
    thread_of,
)
from asc_dump.sim.python.memory.shadow import Shadow
from asc_dump.sim.python.memory.signals import BlockSignals, Signals

_READ, _WRITE, _ATOMIC = Access.READ, Access.WRITE, Access.ATOMIC
_REREADS_BEFORE_GIVING_WAY = 4096
_MOST_CROWD_ENTRIES = 1 << 19
_LAST_EPOCH = (1 << 63) - ONE_EPOCH  # a shadow slot is an int64
_EPOCHS_FOR_WAITING_BLOCKS = _LAST_EPOCH // ONE_EPOCH // 2  # shared out equally among a launch's blocks


class Named(Protocol):
    def element(self, cell: int) -> Element: ...


class Running(Protocol):
    number: int
    stamp: int  # its part of an access: the thread, and its fences in this epoch


class Threads(Protocol):
    """What the checks need from the scheduler."""

    @property
    def current(self) -> Running: ...
    def give_way(self) -> None: ...
    def note_poll(self, *, is_tested: bool) -> None: ...


class SuspendedBlock(NamedTuple):
    """What the checker needs to go on with a block that has waited for another."""

    number: int
    epoch: int
    last_epoch: int
    fenced: set[Running]
    unwritten_reads: dict[Hashable, tuple[int, Named, int]]
    handovers: BlockHandovers
    signals: BlockSignals


class Checker:
    """Is told of each access to a checked array, and reports races and reads of unwritten memory.

    An access is one integer, which `ordering.py` describes. A cell is an element's index in its array's `Shadow`.
    """

    scheduler: Threads

    def __init__(
        self,
        report: LaunchReport,
        threads: list[Index],
        callers: Callable[[Place], tuple[Place, ...]],
        is_tested: Callable[[FrameType], bool],
    ) -> None:
        self.muted = False  # after a thread has failed, the work that it left undone is no further fault
        self.keeps_crowds = False  # whether all readers of an element are kept, which only hand-overs need
        self._report = report
        self._threads = threads
        self._callers = callers
        self._is_tested = is_tested
        self._handovers = Handovers()
        self._signals = Signals()
        self._crowd_room = _MOST_CROWD_ENTRIES
        self._blocks: list[Index] = []  # in the order in which they started
        self._block_starts: list[int] = []
        self._free_epoch = ONE_EPOCH  # where the next block starts
        self._block = 0  # the running one, as an index into `_blocks`
        self._block_start = 0
        self.epoch = 0  # the block's accesses since its last barrier are above this, and all earlier ones below
        self._last_epoch = _LAST_EPOCH
        self._fenced: set[Running] = set()
        self._code: CodeType | None = None
        self._sites: list[int] = []  # of that code, by bytecode offset; 0 until the instruction has run
        self._sites_by_code: dict[int, tuple[CodeType, list[int]]] = {}
        self._places = [Place("?", 0)]  # by site; none has the number 0
        self._reread, self._rereads = (0, 0), 0
        self._unwritten_reads: dict[Hashable, tuple[int, Named, int]] = {}

    def start_block(self, block: Index) -> None:
        self._blocks.append(block)
        self._block_starts.append(self._free_epoch)
        number, signals = len(self._blocks) - 1, BlockSignals({}, {})
        self.resume_block(SuspendedBlock(number, self._free_epoch, _LAST_EPOCH, set(), {}, BlockHandovers(), signals))

    def end_block(self) -> None:
        self.pass_barrier()
        self._free_epoch = max(self._free_epoch, self.epoch)

    def suspend_block(self, blocks_in_launch: int) -> SuspendedBlock:
        """Sets the running block aside.

        The first time, the block reserves a range of epochs for itself, so that the next block's come after all of its
        own.
        """
        if self._last_epoch == _LAST_EPOCH:
            self._last_epoch = self.epoch + _EPOCHS_FOR_WAITING_BLOCKS // blocks_in_launch * ONE_EPOCH
            self._free_epoch = self._last_epoch + ONE_EPOCH
        self.keeps_crowds = True
        state = self._fenced, self._unwritten_reads, self._handovers.block, self._signals.block
        return SuspendedBlock(self._block, self.epoch, self._last_epoch, *state)

    def resume_block(self, block: SuspendedBlock) -> None:
        self._block, self._block_start = block.number, self._block_starts[block.number]
        self.epoch, self._last_epoch = block.epoch, block.last_epoch
        self._fenced, self._unwritten_reads = block.fenced, block.unwritten_reads
        self._handovers.block, self._signals.block = block.handovers, block.signals

    def pass_barrier(self) -> None:
        """Starts the next epoch.

        Reads of unwritten memory are reported now, since no racing write can follow them any more.
        """
        for access, array, cell in self._unwritten_reads.values():
            if not self._report.add_if_repeat(Uninitialized, origin := self._origin(access)):
                self._report.add(Uninitialized(origin, array.element(cell)))
        for thread in self._fenced:
            thread.stamp = thread.number * ONE_THREAD
        self._unwritten_reads, self._fenced = {}, set()
        self._handovers.pass_barrier()
        self._signals.pass_barrier()
        if self.epoch < self._last_epoch:
            self.epoch += ONE_EPOCH
        elif not self.muted:
            self.muted = True
            self._cut_short("any later race or unwritten read: a block that waited for another has too many barriers")

    def fence(self, *, device_wide: bool) -> None:
        thread, self.keeps_crowds = self.scheduler.current, True
        after, last = thread.stamp + ONE_FENCE, (thread.number + 1) * ONE_THREAD - 1
        self._handovers.fence(thread.number, self.epoch + min(after, last), device_wide=device_wide)
        # The count saturates: later accesses then pass for fenced ones, which can hide a race but invents none.
        if after < last:
            thread.stamp = after
            self._fenced.add(thread)

    def load(self, array: Named, shadow: Shadow, cell: int, frame: FrameType) -> None:
        site = (frame.f_code is self._code and self._sites[frame.f_lasti]) or self._site(frame)
        access = self.epoch + self.scheduler.current.stamp + site
        if shadow.has_stores and (written := shadow.write[cell]):
            if not self._block_start <= written < self.epoch:
                self._check(array, cell, access, _READ, written, _WRITE)
        elif shadow.is_shared:
            self._note_unwritten(array, shadow, cell, access)
        if shadow.is_unusual:
            if not self._handovers.has_caught_up(self._thread, (shadow.key, cell)):
                self._check_both(array, cell, access, _READ, shadow.atomic, shadow.other_atomic, _ATOMIC)
            self._check_other_sizes(array, shadow, cell, access, _READ, (_WRITE, _ATOMIC))
        kept = shadow.read[cell]
        if not kept or self._block_start <= kept < self.epoch:
            shadow.read[cell], shadow.has_loads = access, True
        elif access == kept or access == shadow.other_read[cell]:
            self._note_reread(cell, access)
        else:
            if self.keeps_crowds:
                self._join_crowd(shadow, shadow.more_reads, cell, shadow.other_read[cell])
            self._remember(shadow.read, shadow.other_read, cell, access)

    def load_quiet_cells(self, shadow: Shadow, cells: NDArray[np.intp], frame: FrameType) -> NDArray[np.intp]:
        """`load` at once for the cells whose writes cannot race, such as a table's. Returns the others."""
        if shadow.is_unusual:
            return cells
        shadow.use_arrays()
        shadow.has_loads = True
        access, read, other_read = self._now + self._site(frame), np.asarray(shadow.read), np.asarray(shadow.other_read)
        written = np.asarray(shadow.write)[cells]
        is_quiet = self._precede_barrier(written) | ((written == 0) & (not shadow.is_shared))
        kept = read[quiet := cells[is_quiet]]
        is_first = (kept == 0) | self._precede_barrier(kept) | (kept ^ access < ONE_THREAD)
        if self.keeps_crowds:  # `load` must save the reads that these would displace
            read[quiet[is_first]] = access
            return np.concatenate([cells[~is_quiet], quiet[~is_first]])
        read[quiet[is_first]] = other_read[quiet[~is_first]] = access
        return np.compress(~is_quiet, cells)

    def store(self, array: Named, shadow: Shadow, cell: int, frame: FrameType, unchanged: bool) -> None:
        """Checks a write.

        Threads that all write the same value, such as a flag, leave one result in any order: that is no race.
        """
        site = (frame.f_code is self._code and self._sites[frame.f_lasti]) or self._site(frame)
        access = self.epoch + self.scheduler.current.stamp + site
        written, raced, shadow.has_stores = shadow.write[cell], False, True
        if self._handovers.in_use:
            self._handovers.store(self._thread, self._block, access, is_shared=shadow.is_shared)
        read = shadow.has_loads and shadow.read[cell]
        if read and (shadow.other_read[cell] or read ^ access >= ONE_THREAD):
            raced = self._check_reads(array, shadow, cell, access, _WRITE)
        if shadow.is_unusual:
            raced |= self._check_volatile_reads(array, shadow, cell, access)
            if not self._handovers.has_caught_up(self._thread, (shadow.key, cell)):
                raced |= self._check_both(array, cell, access, _WRITE, shadow.atomic, shadow.other_atomic, _ATOMIC)
                raced |= self._check_polls(array, shadow, cell, access)
            rivals = (_READ, _ATOMIC) if unchanged else (_READ, _ATOMIC, _WRITE)
            self._check_other_sizes(array, shadow, cell, access, _WRITE, rivals)
        if not written:
            if raced:
                self._unwritten_reads.pop((shadow.key, cell), None)
        elif not unchanged:
            if shadow.same_write[cell] or not self._block_start <= written < self.epoch:
                self._check_both(array, cell, access, _WRITE, shadow.write, shadow.same_write, _WRITE)
            shadow.replaced_write[cell] = written
        elif self._is_concurrent(written):
            shadow.same_write[cell] = access
            self._check(array, cell, access, _WRITE, shadow.replaced_write[cell], _WRITE)
            return
        shadow.write[cell] = access

    def volatile_load(self, array: Named, shadow: Shadow, cell: int, frame: FrameType) -> None:
        """Checks a volatile read.

        If its value is tested, it is a poll. Any other races with a store, but not with an atomic.
        """
        self.scheduler.note_poll(is_tested=(is_tested := self._is_tested(frame)))
        access = self._now + self._site(frame)
        shadow.is_unusual = True
        self._receive(array, shadow, cell, access, _READ, takes_flags=is_tested)
        if not shadow.write[cell] and shadow.is_shared:
            self._note_unwritten(array, shadow, cell, access)
        self._check_other_sizes(array, shadow, cell, access, _READ, (_WRITE,))
        if is_tested:
            self._signals.hear(self._thread, (shadow.key, cell))
            self._remember(shadow.poll, shadow.other_poll, cell, access)
        else:
            if self.keeps_crowds:
                self._join_crowd(shadow, shadow.more_volatile_reads, cell, shadow.other_volatile_read[cell])
            self._remember(shadow.volatile_read, shadow.other_volatile_read, cell, access)

    def atomic(
        self,
        array: Named,
        shadow: Shadow,
        cell: int,
        frame: FrameType,
        *,
        uses_old: bool,
        swaps: bool,
        changes: bool,
        is_tested: bool,
    ) -> None:
        """Checks an atomic.

        If it changes nothing it is a poll. A poll, or an atomic that `swaps` as a lock does, may read a plain flag.
        """
        access, written = self._now + self._site(frame), shadow.write[cell]
        shadow.is_unusual = True
        if not written and shadow.is_shared and not shadow.is_written(cell):
            changes = True
            if uses_old:
                self._note_unwritten(array, shadow, cell, access)
        if changes:
            self._signals.send((shadow.key, cell), access)
        if self._handovers.in_use:
            self._handovers.atomic(self._thread, self._block, (shadow.key, cell))
        self._receive(array, shadow, cell, access, _ATOMIC, takes_flags=swaps or not changes)
        if is_tested:
            self._signals.hear(self._thread, (shadow.key, cell))
        if changes:
            self._check_reads(array, shadow, cell, access, _ATOMIC)
            self._remember(shadow.atomic, shadow.other_atomic, cell, access)
        else:
            self._remember(shadow.poll, shadow.other_poll, cell, access)
        self._check_other_sizes(array, shadow, cell, access, _ATOMIC, (_WRITE, _READ) if changes else (_WRITE,))

    def warn_of_raw_use(self, name: str, frame: FrameType) -> None:
        self._report.add(UncheckedArray(Origin(sources.place_of(frame)), name, has_escaped=True))

    @property
    def _thread(self) -> int:
        return self.scheduler.current.number

    @property
    def _now(self) -> int:
        """The running thread's next access, without its site. Two of one thread and epoch have `a ^ b < ONE_THREAD`."""
        return self.epoch + self.scheduler.current.stamp

    def _precede_barrier(self, accesses: NDArray[np.int64]) -> NDArray[np.bool_]:
        return (self._block_start <= accesses) & (accesses < self.epoch)

    def _receive(
        self, array: Named, shadow: Shadow, cell: int, access: int, kind: Access, *, takes_flags: bool = True
    ) -> None:
        """Take over what was published through the cell: by an atomic, or by a plain store after a fence."""
        handovers, thread = self._handovers, self._thread
        if handovers.in_use:
            handovers.receive(thread, (shadow.key, cell))
        for written in filter(self._is_concurrent, (shadow.write[cell], shadow.same_write[cell])):
            if takes_flags:
                self._signals.send((shadow.key, cell), written)
                if handovers.receive_flag(thread, written, self._block_of(written)):
                    continue
            self._check(array, cell, access, kind, written, _WRITE, is_flag=takes_flags)

    def _check_reads(self, array: Named, shadow: Shadow, cell: int, access: int, kind: Access) -> bool:
        if self._check_both(array, cell, access, kind, shadow.read, shadow.other_read, _READ):
            return True
        return cell in shadow.more_reads and self._check_crowd(array, shadow.more_reads, cell, access, kind)

    def _check_volatile_reads(self, array: Named, shadow: Shadow, cell: int, access: int) -> bool:
        if self._check_both(array, cell, access, _WRITE, shadow.volatile_read, shadow.other_volatile_read, _READ):
            return True
        more = shadow.more_volatile_reads
        return cell in more and self._check_crowd(array, more, cell, access, _WRITE)

    def _check_crowd(self, array: Named, readers: crowds.Crowds, cell: int, access: int, kind: Access) -> bool:
        """Checks a write against a cell's further readers, and forgets them, so time stays linear.

        Later writers meet this write.
        """
        reads = crowds.accesses(readers.pop(cell))
        return any(self._check(array, cell, access, kind, read, _READ) for read in reads)

    def _join_crowd(self, shadow: Shadow, readers: crowds.Crowds, cell: int, displaced: int) -> None:
        """Keeps a read that loses its shadow slot, unless it is this thread's or came before the last barrier."""
        if not displaced or self._block_start <= displaced < self.epoch or displaced ^ self._now < ONE_THREAD:
            return
        if shadow.is_shared:  # it takes no room for long
            crowds.join(readers, cell, displaced)
        elif self._crowd_room:
            self._crowd_room -= crowds.join(readers, cell, displaced)
            if not self._crowd_room:
                self._cut_short("a race with the third or a later reader of an element, after a hand-over")

    def _cut_short(self, missed: str) -> None:
        self._report.add(ChecksCutShort(Origin(self._places[-1]), missed))

    def _check_polls(self, array: Named, shadow: Shadow, cell: int, access: int) -> bool:
        """Whether a store races with polls of its cell. It does not if it follows a fence, which makes it a flag."""
        return not self._handovers.can_set_flag(self._thread, is_shared=shadow.is_shared) and any(
            self._check(array, cell, access, _WRITE, poll, _READ, is_flag=True)
            for poll in (shadow.poll[cell], shadow.other_poll[cell])
        )

    def _check_other_sizes(
        self, array: Named, shadow: Shadow, cell: int, access: int, kind: Access, rivals: tuple[Access, ...]
    ) -> None:
        for other, at in shadow.overlapping(cell):
            slots = {_READ: [other.read, other.other_read], _WRITE: [other.write, other.same_write]}
            if not self._handovers.has_caught_up(self._thread, (other.key, at)):
                slots[_ATOMIC] = [other.atomic, other.other_atomic]
                slots[_READ] += [other.poll, other.other_poll] if kind is _WRITE else []
            slots[_READ] += [other.volatile_read, other.other_volatile_read] if kind is _WRITE else []
            for rival in rivals:
                for slot in slots.get(rival, ()):
                    if self._check(array, cell, access, kind, slot[at], rival):
                        self._unwritten_reads.pop((other.key, at), None)

    def _check_both(
        self, array: Named, cell: int, access: int, kind: Access, first: Any, other: Any, rival: Access
    ) -> bool:
        if (earlier := first[cell]) and self._check(array, cell, access, kind, earlier, rival):
            return True
        return bool(earlier := other[cell]) and self._check(array, cell, access, kind, earlier, rival)

    def _check(
        self, array: Named, cell: int, access: int, kind: Access, earlier: int, rival: Access, is_flag: bool = False
    ) -> bool:
        if not self._is_concurrent(earlier) or self.muted:
            return False
        now, then = self._origin(access), self._origin(earlier)
        if not self._report.add_if_repeat(Race, now, then.place):
            fence = None
            if is_flag or self._signals.came_after(earlier, self._block_of, self._thread, is_atomic=rival is _ATOMIC):
                fence = Fence.BLOCK if self._block_of(earlier) == self._block else Fence.DEVICE
            self._report.add(
                Race(now._replace(callers=self._callers(now.place)), kind, array.element(cell), then, rival, fence)
            )
        return True

    def _is_concurrent(self, earlier: int) -> bool:
        if not earlier or self._block_start <= earlier < self.epoch or earlier ^ self._now < ONE_THREAD:
            return False
        handovers, block = self._handovers, self._block
        if not (handovers.in_use and handovers.orders(earlier, self._block_of(earlier), self._thread, block)):
            return True
        if has_all_fences(earlier):
            self._cut_short("races with a thread that has passed 255 fences since its last barrier")
        elif not handovers.is_exact:
            self._cut_short("races after a fence, since the launch has too many hand-overs to follow")
        return False

    def _remember(self, first: Any, other: Any, cell: int, access: int) -> None:
        """Stores an access in one of a cell's two slots.

        They keep one of another block for good, or else those of two threads.
        """
        kept = first[cell]
        if not kept or self._block_start <= kept < self.epoch or kept ^ access < ONE_THREAD:
            first[cell] = access
        else:
            other[cell] = access

    def _note_reread(self, cell: int, access: int) -> None:
        """Counts repeated reads of one cell.

        Such a thread waits for another, so it gives way, and that one's write is found to race.
        """
        self._rereads = self._rereads + 1 if self._reread == (cell, access) else 0
        self._reread = cell, access
        if self._rereads >= _REREADS_BEFORE_GIVING_WAY:
            self._rereads = 0
            self.scheduler.give_way()

    def _note_unwritten(self, array: Named, shadow: Shadow, cell: int, access: int) -> None:
        if not self.muted and not shadow.atomic[cell] and not shadow.is_written(cell):
            self._unwritten_reads.setdefault((shadow.key, cell), (access, array, cell))

    def _site(self, frame: FrameType) -> int:
        """A number for the running instruction. They are given out in the order in which instructions first run."""
        if (code := frame.f_code) is not self._code:
            if id(code) not in self._sites_by_code:
                self._sites_by_code[id(code)] = code, [0] * len(code.co_code)
            self._code, self._sites = self._sites_by_code[id(code)]
        if not (site := self._sites[frame.f_lasti]):
            site = self._sites[frame.f_lasti] = min(len(self._places), MAX_SITE)
            self._places.append(sources.place_of(frame))
        return site

    def _block_of(self, access: int) -> int:
        return bisect_right(self._block_starts, access) - 1

    def _origin(self, access: int) -> Origin:
        block, thread = self._blocks[self._block_of(access)], self._threads[thread_of(access)]
        return Origin(self._places[access % ONE_FENCE], block, thread)
