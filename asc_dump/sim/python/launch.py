"""One launch: its blocks in turn, and what becomes of a thread that fails."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np

from asc_dump.errors import LaunchError
from asc_dump.printf.asserts import SIMT_FORMAT
from asc_dump.records import Index
from asc_dump.sim.findings import BadIndex, Crash, Origin, Place, StuckBarrier, Timeout, Waiting
from asc_dump.sim.interrupts import TimedOut
from asc_dump.sim.launch import Launch, Setup
from asc_dump.sim.limits import Dim3, positions
from asc_dump.sim.python import iterations, sources
from asc_dump.sim.python.arrays import checked_arguments
from asc_dump.sim.python.bounds import OutOfBounds
from asc_dump.sim.python.checker import Checker
from asc_dump.sim.python.indices import blockDim, blockIdx, gridDim
from asc_dump.sim.python.scheduler import Scheduler, Thread
from asc_dump.wire import codes, encode

_CYCLES_PER_TURN = 100


class _Stalled(BaseException):
    """Ends a thread that would wait for ring space for ever."""


class PythonLaunch(Launch):
    running: PythonLaunch | None = None

    def __init__(
        self,
        function: Callable[..., object],
        arguments: inspect.BoundArguments,
        grid: Dim3,
        block: Dim3,
        setup: Setup,
    ) -> None:
        super().__init__(getattr(function, "__name__", "?"), setup)
        self.checker = Checker(self.report, positions(block)) if setup.checks else None
        if self.checker:
            arguments.arguments.update(checked_arguments(self.checker, arguments.arguments))
        body = partial(function, *arguments.args, **arguments.kwargs)
        self.scheduler = Scheduler(
            body, positions(block), self._thread_failed, self.checker, setup.shuffler, early_return=setup.early_return
        )
        if self.checker:
            self.checker.give_way = self.scheduler.give_way
        self.block: Index = (0, 0, 0)
        self.block_number = 0
        self.shared: dict[Hashable, Any] = {}  # this block's arrays, by call site
        self.stamped_cores: set[int] = set()
        self.polls = 0, 0  # a turn, and how many atomics in a row have changed nothing in it
        self._code = getattr(inspect.unwrap(function), "__code__", None)
        self._roots = function, *arguments.args, *arguments.kwargs.values()
        self._dimensions = grid, block
        self._blocks = list(enumerate(positions(grid)))
        if setup.shuffler:
            setup.shuffler.shuffle(self._blocks)

    @property
    def cycle(self) -> int:
        return super().cycle + _CYCLES_PER_TURN * self.scheduler.turns

    def run(self) -> None:
        """Like a fault on the device, a failed thread ends the launch with its block."""
        (gridDim.x, gridDim.y, gridDim.z), (blockDim.x, blockDim.y, blockDim.z) = self._dimensions
        PythonLaunch.running = self
        with np.errstate(all="ignore"):
            try:
                with iterations.counting(self._roots) as self.scheduler.counts_iterations:
                    self._run_blocks()
            except TimedOut as timeout:
                self.timeout = timeout
                self.report.add(Timeout(self.origin(self._running_place(timeout)), timeout.seconds))
            finally:
                self._close()

    def origin(self, place: Place) -> Origin:
        """The running thread, at this place."""
        return Origin(place, self.block, self.scheduler.current.index)

    def write_message(self, code: int, form: bytes, slots: list[encode.Slot]) -> bytes:
        record = encode.simt_message(code, self.block, self.scheduler.current.index, form, slots)
        if not self.write_simt(record):
            raise _Stalled
        return record

    def _run_blocks(self) -> None:
        for done, numbered_block in enumerate(self._blocks):
            if self.setup.progress:
                self.setup.progress(done, len(self._blocks))
            self.block_number, self.block = numbered_block
            blockIdx.x, blockIdx.y, blockIdx.z = self.block
            self.shared = {}
            if self.checker:
                self.checker.start_block(self.block)
            if stuck := self.scheduler.run_block():
                self._report_barrier(stuck)
            if stuck or self.scheduler.halted:
                return

    def _close(self) -> None:
        try:
            self.scheduler.close()
            if self.checker:
                self.checker.pass_barrier()
        finally:
            PythonLaunch.running = None

    def _thread_failed(self, error: BaseException) -> None:
        self.scheduler.halted = True
        if self.checker:
            self.checker.muted = True
        try:
            if isinstance(error, AssertionError) and self._write_assert(error):
                return
        except (_Stalled, LaunchError) as cause:
            error = cause.with_traceback(error.__traceback__)
        origin = self.origin(sources.raised_at(error) or self._kernel_place())
        if isinstance(error, OutOfBounds):
            self.report.add(BadIndex(origin, error.name, error.index, error.shape))
        elif not isinstance(error, _Stalled) and not self.report.add_if_repeat(Crash.code, origin):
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
        waiting: dict[Hashable, list[Thread]] = {}
        for thread in stuck:
            waiting.setdefault(thread.site, []).append(thread)
        groups = tuple(
            Waiting(tuple(thread.index for thread in group), group[0].site.place, group[0].site.callers)
            for group in waiting.values()
        )
        returned = set() if self.setup.early_return else set(self.scheduler.threads).difference(stuck)
        origin = Origin(stuck[0].site.place, self.block, stuck[0].index)
        self.report.add(StuckBarrier(origin, groups, tuple(thread.index for thread in returned)))

    def _running_place(self, timeout: TimedOut) -> Place:
        """The interrupt may find the scheduler running, between two turns."""
        frame = getattr(self.scheduler.current.worker, "gr_frame", None)
        waiting = sources.place_of(sources.users_frame(frame)) if frame else None
        return sources.raised_at(timeout) or (
            waiting if waiting and sources.is_users(waiting.file) else self._kernel_place()
        )

    def _kernel_place(self) -> Place:
        return Place(self._code.co_filename, self._code.co_firstlineno) if self._code else Place("<kernel>", 1)


def current(function: str) -> PythonLaunch:
    if PythonLaunch.running is None:
        raise LaunchError(f"{function}() works only inside a kernel")
    return PythonLaunch.running
