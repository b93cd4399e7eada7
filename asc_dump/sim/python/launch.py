"""One launch: its blocks in turn, and what becomes of a thread that fails."""

from __future__ import annotations

import gc
import inspect
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from operator import attrgetter
from types import FrameType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump.errors import LaunchError
from asc_dump.printf.asserts import SIMT_FORMAT
from asc_dump.records import Index
from asc_dump.sim.findings import (
    BadIndex,
    BarrierWaiters,
    Crash,
    Deadlock,
    DeadlockWaiters,
    Finding,
    Origin,
    Place,
    StuckBarrier,
    Timeout,
    UncheckedArray,
    UncountedLoop,
)
from asc_dump.sim.host import VECTOR_CORES
from asc_dump.sim.interrupts import TimedOut, shield
from asc_dump.sim.launch import Launch, Setup
from asc_dump.sim.limits import Dim3, positions
from asc_dump.sim.python import sources
from asc_dump.sim.python.conditions import Conditions
from asc_dump.sim.python.indices import blockDim, blockIdx, gridDim
from asc_dump.sim.python.loan import Loan, unwrapped
from asc_dump.sim.python.loops.sites import Position, Sites, iterations, places
from asc_dump.sim.python.memory.bounds import OutOfBounds
from asc_dump.sim.python.memory.checker import Checker, SuspendedBlock
from asc_dump.sim.python.memory.shared import SharedMemory
from asc_dump.sim.python.polling import DeadlockWatch
from asc_dump.sim.python.scheduler import ENTRY, KernelCall, Scheduler, Thread
from asc_dump.wire import codes, encode

_CYCLES_PER_TURN = 100
_OBJECTS_PER_THREAD = 8  # while it waits: its generator, its frame, its loops' iterators

_number = attrgetter("number")


class _Stalled(BaseException):
    """Ends a thread that would wait for ring space for ever."""


class _WaitingBlock(NamedTuple):
    """A block that was set aside, because it polls for something that another block has yet to write."""

    number: int
    position: Index
    shared: SharedMemory
    scheduler: Scheduler
    checks: SuspendedBlock | None


class PythonLaunch(Launch):
    running: PythonLaunch | None = None

    def __init__(
        self,
        function: Callable[..., object],
        arguments: inspect.BoundArguments,
        grid: Dim3,
        block: Dim3,
        setup: Setup,
        found: Iterable[Finding] = (),  # in the call that makes this launch
    ) -> None:
        super().__init__(getattr(function, "__name__", "?"), setup)
        for finding in found:
            self.report.add(finding)
        self.conditions = Conditions(ENTRY)
        threads, callers = positions(block), partial(sources.callers, ENTRY)
        self.checker = Checker(self.report, threads, callers, self.conditions.is_tested) if setup.checks else None
        sites = Sites(ENTRY, self._warn_of_loop)
        self._new_scheduler = partial(Scheduler, threads, setup, self.checker, sites, self._thread_failed)
        self.scheduler = self._new_scheduler()
        self._turns_elsewhere = 0  # of other schedulers: a block that waits for another keeps its own
        self._waiting: deque[_WaitingBlock] = deque()
        self.block: Index = (0, 0, 0)
        self.block_number = 0
        self.shared = SharedMemory(self.checker)
        self.stamped_cores: set[int] = set()
        self._function, self._arguments = function, arguments
        self._loan = Loan(self.checker, self._warn_of_array)
        self._code = getattr(unwrapped(function), "__code__", None)
        self._dimensions = grid, block
        self._blocks = list(enumerate(positions(grid)))
        if setup.shuffler:
            setup.shuffler.shuffle(self._blocks)

    @property
    def cycle(self) -> int:
        return super().cycle + _CYCLES_PER_TURN * (self.scheduler.turns + self._turns_elsewhere)

    def run(self) -> None:
        """Runs the blocks. As on the device, a thread that fails ends the launch, once its block has stopped."""
        (gridDim.x, gridDim.y, gridDim.z), (blockDim.x, blockDim.y, blockDim.z) = self._dimensions
        with np.errstate(all="ignore"), _room_for_objects(_OBJECTS_PER_THREAD * len(self.scheduler.threads)):
            try:
                PythonLaunch.running = self
                with shield:
                    call = self._loan.take(self._function, self._arguments)
                if self.checker:
                    self.checker.keeps_crowds = self._loan.reaches_a_fence()
                self._run_blocks(call)
            except TimedOut as timeout:
                self.timeout = timeout
                self.report.add(Timeout(self.origin(self._running_place(timeout)), timeout.seconds))
            finally:
                self._close()

    def origin(self, place: Place, callers: tuple[Place, ...] = ()) -> Origin:
        """The running thread, at this place."""
        return Origin(place, self.block, self.scheduler.current.index, callers)

    def write_message(self, code: int, form: bytes, slots: list[encode.Slot]) -> None:
        if not self.write_simt(encode.simt_message(code, self.block, self.scheduler.current.index, form, slots)):
            raise _Stalled

    def _run_blocks(self, call: KernelCall) -> None:
        """Blocks run in turn. One that polls for another is set aside, and looks again when no new block can start."""
        pending, waiting = deque(self._blocks), self._waiting
        # A waiting block keeps its core. Shuffled blocks get any number, since they may wait only for that reason.
        cores = len(pending) if self.setup.shuffler else VECTOR_CORES
        watch = DeadlockWatch(self._arrays)
        while pending or waiting:
            if self.setup.progress:
                self.setup.progress(len(self._blocks) - len(pending) - len(waiting), len(self._blocks))
            if pending and len(waiting) < cores:
                self._start_block(*pending.popleft(), call)
            else:
                self._resume_block(waiting.popleft())
            if stuck := self.scheduler.run():
                self._report_barrier(stuck)
            if stuck or self.scheduler.halted:
                return
            if polling := self.scheduler.polling:
                checks = self.checker.suspend_block(len(self._blocks)) if self.checker else None
                waiting.append(_WaitingBlock(self.block_number, self.block, self.shared, self.scheduler, checks))
            elif self.checker:
                self.checker.end_block()
            if not polling or self.scheduler.has_moved:
                watch.note_progress()
            elif watch.is_deadlock(len(polling), len(waiting)):
                return self._report_deadlock(len(pending))

    def _arrays(self) -> Iterator[NDArray[Any]]:
        yield from self._loan.arrays()
        for block in sorted(self._waiting, key=_number):
            yield from block.shared.plain_arrays.values()

    def _start_block(self, number: int, index: Index, call: KernelCall) -> None:
        scheduler = self._new_scheduler() if self.scheduler.polling else self.scheduler
        self._enter_block(number, index, SharedMemory(self.checker), scheduler)
        if self.checker:
            self.checker.start_block(index)
        scheduler.start_block(call)

    def _resume_block(self, block: _WaitingBlock) -> None:
        if not self.scheduler.polling:
            self.scheduler.close()
        self._enter_block(block.number, block.position, block.shared, block.scheduler)
        if self.checker and block.checks:
            self.checker.resume_block(block.checks)

    def _enter_block(self, number: int, index: Index, shared: SharedMemory, scheduler: Scheduler) -> None:
        self._turns_elsewhere += self.scheduler.turns - scheduler.turns
        self.block_number, self.block, self.shared, self.scheduler = number, index, shared, scheduler
        blockIdx.x, blockIdx.y, blockIdx.z = index
        if self.checker:
            self.checker.scheduler = scheduler

    def _close(self) -> None:
        try:
            self._close_block()
            while self._waiting:
                self._resume_block(self._waiting.popleft())
                self._close_block()
        finally:
            PythonLaunch.running = None
            with shield:
                self._loan.give_back()

    def _close_block(self) -> None:
        self.scheduler.close()
        if self.checker:
            self.checker.end_block()

    def _warn_of_array(self, name: str, array: Any, is_new: bool) -> None:
        kind = array.__class__
        foreign_type = None if kind is np.ndarray else f"{kind.__module__}.{kind.__name__}".removeprefix("builtins.")
        self.report.add(UncheckedArray(Origin(self._kernel_place()), name, foreign_type, is_new))

    def _warn_of_loop(self, frame: FrameType) -> None:
        self.report.add(UncountedLoop(Origin(sources.place_of(frame)), frame.f_code.co_name))

    def _thread_failed(self, error: BaseException) -> None:
        self.scheduler.halted = True
        if self.checker:
            self.checker.muted = True
        try:
            if isinstance(error, AssertionError) and self._write_assert(error):
                return
        except (_Stalled, LaunchError) as cause:
            error = cause.with_traceback(error.__traceback__)
        origin = self.origin(sources.raised_at(error) or self._kernel_place(), sources.calls_to(error))
        if isinstance(error, OutOfBounds):
            self.report.add(BadIndex(origin, error.name, error.index, error.shape))
        elif not isinstance(error, _Stalled):
            self.report.add(Crash(origin, sources.exception_text(error), sources.users_traceback(error)))

    def _write_assert(self, error: AssertionError) -> bool:
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        assert trace
        code, line = trace.tb_frame.f_code, trace.tb_lineno
        if (condition := sources.asserted_condition(code, Place(code.co_filename, line), trace.tb_lasti)) is None:
            return False
        texts = os.fsencode(code.co_filename), code.co_name.encode(), condition.encode()
        self.write_message(codes.SIMT_ASSERT, SIMT_FORMAT, [texts[0], line, *texts[1:]])
        self.asserted = True
        return True

    def _report_barrier(self, stuck: list[Thread]) -> None:
        waiting: dict[Position, list[Index]] = {}
        for thread in stuck:
            waiting.setdefault(self.scheduler.position_of(thread), []).append(thread.index)
        groups = tuple(
            BarrierWaiters(tuple(threads), *places(position), iterations(position))
            for position, threads in waiting.items()
        )
        returned = set() if self.setup.early_return else set(self.scheduler.threads).difference(stuck)
        origin = Origin(groups[0].place, self.block, stuck[0].index)
        self.report.add(StuckBarrier(origin, groups, tuple(thread.index for thread in returned)))

    def _report_deadlock(self, blocks_not_started: int) -> None:
        waiters: dict[tuple[bool, Place, tuple[Place, ...]], list[tuple[Index, Index]]] = {}
        for block in sorted(self._waiting, key=_number):
            polling = set(block.scheduler.polling)
            for thread in block.scheduler.threads:
                if thread.frame:
                    key = thread in polling, *sources.calls_of(thread.frame, ENTRY)
                    waiters.setdefault(key, []).append((block.position, thread.index))
        groups = [
            DeadlockWaiters(Origin(place, *members[0], callers), is_polling, *map(frozenset, zip(*members)))
            for (is_polling, place, callers), members in waiters.items()
        ]
        groups.sort(key=lambda group: not group.is_polling)
        self.report.add(Deadlock(groups[0].origin, tuple(groups), blocks_not_started))

    def _running_place(self, timeout: TimedOut) -> Place:
        """The kernel's line at which the time ran out. Between two turns, that is where the last thread waits."""
        frame = self.scheduler.current.frame
        waiting = sources.place_of(sources.users_frame(frame)) if frame else None
        return sources.raised_at(timeout) or (
            waiting if waiting and sources.is_users(waiting.file) else self._kernel_place()
        )

    def _kernel_place(self) -> Place:
        code = self._code
        return Place(code.co_filename, code.co_firstlineno, code.co_name) if code else Place("<kernel>", 1)


@contextmanager
def _room_for_objects(count: int) -> Iterator[None]:
    """Raises the garbage collector's threshold. Each block's threads would else set it off, with nothing to free."""
    young, *older = gc.get_threshold()
    try:
        gc.set_threshold(young and max(young, count), *older)  # 0 means that it is off
        yield
    finally:
        gc.set_threshold(young, *older)


def current(function: str) -> PythonLaunch:
    if PythonLaunch.running is None:
        raise LaunchError(f"{function}() works only inside a kernel")
    return PythonLaunch.running
