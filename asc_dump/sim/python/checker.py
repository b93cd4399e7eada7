"""The memory checks. Each element has a few shadow words, so memory follows the arrays' size, not the accesses."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Hashable
from types import CodeType, FrameType
from typing import Any, Protocol

from asc_dump.records import Index
from asc_dump.sim.findings import Access, Element, Origin, Place, Race, Uninitialized
from asc_dump.sim.python import sources
from asc_dump.sim.python.memory import Shadow
from asc_dump.sim.python.ordering import ONE_EPOCH, ONE_FENCE, ONE_THREAD, Handovers, thread_of
from asc_dump.sim.report import Report

_READS, _WRITES, _UPDATES = Access.READ, Access.WRITE, Access.ATOMIC
_REREADS_BEFORE_GIVING_WAY = 4096


class Named(Protocol):
    def element(self, cell: int) -> Element: ...


class Checker:
    def __init__(self, report: Report, threads: list[Index]) -> None:
        self.muted = False  # after a thread has failed, the work that it left undone is no further fault
        self.give_way: Callable[[], None] = lambda: None
        self._reread, self._rereads = (0, 0), 0
        self._report = report
        self._threads = threads
        self._handovers = Handovers()
        self._blocks: list[Index] = []
        self._block_starts: list[int] = []
        self._block_start = self._epoch = self._now = self._own = self._thread = 0
        self._fences: dict[int, int] = {}
        self._code: CodeType | None = None
        self._code_start = 0
        self._code_starts: dict[int, int] = {}
        self._codes: list[tuple[int, CodeType]] = []
        self._places: dict[int, Place] = {}
        self._unwritten_reads: dict[Hashable, tuple[int, Named, int]] = {}

    def start_block(self, block: Index) -> None:
        self.pass_barrier()
        self._handovers.start_block()
        self._block_start = self._epoch
        self._blocks.append(block)
        self._block_starts.append(self._epoch)

    def pass_barrier(self) -> None:
        """Also the end of a block. Only now is it sure that no write raced with a read of unwritten memory."""
        for access, array, cell in self._unwritten_reads.values():
            self._report_unwritten(access, array, cell)
        self._unwritten_reads, self._fences = {}, {}
        self._handovers.pass_barrier()
        self._epoch += ONE_EPOCH

    def switch_to(self, thread: int) -> None:
        self._thread = thread
        self._now = self._own = self._epoch + thread * ONE_THREAD
        if self._fences:
            self._now += self._fences.get(thread, 0)

    def fence(self, *, device_wide: bool) -> None:
        # The count saturates: later accesses then pass for fenced ones, which can hide a race but invents none.
        after = self._now + ONE_FENCE
        self._handovers.fence(self._thread, min(after, self._own + ONE_THREAD - 1), device_wide=device_wide)
        if after < self._own + ONE_THREAD:
            self._now, self._fences[self._thread] = after, after - self._own

    def load(self, array: Named, shadow: Shadow, cell: int, frame: FrameType) -> None:
        if frame.f_code is not self._code:
            self._enter(frame.f_code)
        access = self._now + self._code_start + frame.f_lasti
        if written := shadow.write[cell]:
            if not self._block_start <= written < self._epoch:
                self._check(array, cell, access, _READS, written, _WRITES)
        elif shadow.starts_unwritten and not shadow.atomic[cell]:
            self._note_unwritten(array, shadow, cell, access)
        if shadow.atomic[cell] and not self._handovers.has_caught_up(self._thread, (shadow, cell)):
            self._check_both(array, cell, access, _READS, shadow.atomic, shadow.other_atomic, _UPDATES)
        if shadow.is_retyped:
            self._check_other_sizes(array, shadow, cell, access, _READS, (_WRITES, _UPDATES))
        if access == shadow.read[cell] or access == shadow.other_read[cell]:
            self._note_reread(cell, access)
        else:
            self._remember(shadow.read, shadow.other_read, cell, access)

    def store(self, array: Named, shadow: Shadow, cell: int, frame: FrameType, unchanged: bool) -> None:
        """Threads that all write the same value, such as a flag, leave one result in any order: that is no race."""
        if frame.f_code is not self._code:
            self._enter(frame.f_code)
        access = self._now + self._code_start + frame.f_lasti
        written, raced = shadow.write[cell], False
        if shadow.read[cell]:
            raced = self._check_both(array, cell, access, _WRITES, shadow.read, shadow.other_read, _READS)
        if shadow.atomic[cell] and not self._handovers.has_caught_up(self._thread, (shadow, cell)):
            raced |= self._check_both(array, cell, access, _WRITES, shadow.atomic, shadow.other_atomic, _UPDATES)
        if shadow.is_retyped:
            rivals = (_READS, _UPDATES) if unchanged else (_READS, _UPDATES, _WRITES)
            self._check_other_sizes(array, shadow, cell, access, _WRITES, rivals)
        if written and unchanged and self._is_concurrent(written):
            shadow.same_write[cell] = access
            if replaced := shadow.replaced_write[cell]:
                self._check(array, cell, access, _WRITES, replaced, _WRITES)
            return
        if written and not unchanged:
            self._check_both(array, cell, access, _WRITES, shadow.write, shadow.same_write, _WRITES)
            shadow.replaced_write[cell] = written
        elif raced and not written:
            self._unwritten_reads.pop((shadow, cell), None)
        shadow.write[cell] = access

    def atomic(self, array: Named, shadow: Shadow, cell: int, frame: FrameType, *, uses_old: bool) -> None:
        self._enter(frame.f_code)
        access = self._now + self._code_start + frame.f_lasti
        if self._handovers.in_use:
            self._handovers.atomic(self._thread, len(self._blocks) - 1, (shadow, cell))
        if written := shadow.write[cell]:
            self._check(array, cell, access, _UPDATES, written, _WRITES)
        elif uses_old and shadow.starts_unwritten and not shadow.atomic[cell]:
            self._note_unwritten(array, shadow, cell, access)
        if shadow.read[cell]:
            self._check_both(array, cell, access, _UPDATES, shadow.read, shadow.other_read, _READS)
        if shadow.is_retyped:
            self._check_other_sizes(array, shadow, cell, access, _UPDATES, (_WRITES, _READS))
        self._remember(shadow.atomic, shadow.other_atomic, cell, access)

    def _note_reread(self, cell: int, access: int) -> None:
        """A thread that reads one cell over and over is waiting for another, whose write is then found to race."""
        self._rereads = self._rereads + 1 if self._reread == (cell, access) else 0
        self._reread = cell, access
        if self._rereads >= _REREADS_BEFORE_GIVING_WAY:
            self.give_way()

    def _remember(self, first: Any, other: Any, cell: int, access: int) -> None:
        """Keep an access of an earlier block for good, and else those of two different threads in this epoch."""
        kept = first[cell]
        if not kept or self._block_start <= kept < self._epoch or 0 <= kept - self._own < ONE_THREAD:
            first[cell] = access
        else:
            other[cell] = access

    def _is_concurrent(self, earlier: int) -> bool:
        if self._block_start <= earlier < self._epoch or 0 <= earlier - self._own < ONE_THREAD:
            return False
        handovers, block = self._handovers, len(self._blocks) - 1
        return not (handovers.in_use and handovers.orders(earlier, self._block_of(earlier), self._thread, block))

    def _check_other_sizes(
        self, array: Named, shadow: Shadow, cell: int, access: int, verb: Access, rivals: tuple[Access, ...]
    ) -> None:
        for other, at in shadow.overlapping(cell):
            slots = {_READS: (other.read, other.other_read), _WRITES: (other.write, other.same_write)}
            if not self._handovers.has_caught_up(self._thread, (other, at)):
                slots[_UPDATES] = other.atomic, other.other_atomic
            for past in rivals:
                for slot in slots.get(past, ()):
                    if slot[at] and self._check(array, cell, access, verb, slot[at], past):
                        self._unwritten_reads.pop((other, at), None)

    def _check_both(
        self, array: Named, cell: int, access: int, verb: Access, first: Any, other: Any, past: Access
    ) -> bool:
        if self._check(array, cell, access, verb, first[cell], past):
            return True
        return bool(other[cell]) and self._check(array, cell, access, verb, other[cell], past)

    def _check(self, array: Named, cell: int, access: int, verb: Access, earlier: int, past: Access) -> bool:
        if not self._is_concurrent(earlier) or self.muted:
            return False
        now, then = self._origin(access), self._origin(earlier)
        if not self._report.add_if_repeat(Race.code, now, then.place):
            self._report.add(Race(now, verb, array.element(cell), then, past))
        return True

    def _note_unwritten(self, array: Named, shadow: Shadow, cell: int, access: int) -> None:
        if not self.muted and not shadow.is_written(cell):
            self._unwritten_reads.setdefault((shadow, cell), (access, array, cell))

    def _report_unwritten(self, access: int, array: Named, cell: int) -> None:
        origin = self._origin(access)
        if not self._report.add_if_repeat(Uninitialized.code, origin):
            self._report.add(Uninitialized(origin, array.element(cell)))

    def _enter(self, code: CodeType) -> None:
        """A site is an offset into the bytecode of all functions seen so far, laid end to end."""
        if id(code) not in self._code_starts:
            start = self._codes[-1][0] + len(self._codes[-1][1].co_code) if self._codes else 0
            self._code_starts[id(code)] = start
            self._codes.append((start, code))
        self._code, self._code_start = code, self._code_starts[id(code)]

    def _block_of(self, access: int) -> int:
        return bisect_right(self._block_starts, access) - 1

    def _origin(self, access: int) -> Origin:
        site, block = access % ONE_FENCE, self._block_of(access)
        if site not in self._places:
            start, code = self._codes[bisect_right(self._codes, site, key=lambda entry: entry[0]) - 1]
            self._places[site] = Place(code.co_filename, sources.line_at(code, site - start))
        thread = self._threads[thread_of(access)]
        return Origin(self._places[site], self._blocks[block], thread)
