"""One launch: its blocks in turn, and what becomes of a thread that fails."""

from __future__ import annotations

import inspect
import os
import random
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np

from asc_dump import wording
from asc_dump.errors import LaunchError
from asc_dump.printf.asserts import SIMT_FORMAT
from asc_dump.records import Index
from asc_dump.simt import iterations, sources
from asc_dump.simt.arrays import checked_arguments
from asc_dump.simt.bounds import OutOfBounds
from asc_dump.simt.checker import Checker
from asc_dump.simt.findings import Findings
from asc_dump.simt.host import Host
from asc_dump.simt.indices import Dim3, blockDim, blockIdx, gridDim, positions
from asc_dump.simt.interrupts import TimedOut, shield
from asc_dump.simt.scheduler import Scheduler, Thread
from asc_dump.simt.sources import Place
from asc_dump.wire import codes, encode

_CYCLES_PER_TURN = 100


class _Stalled(BaseException):
    """Ends a thread that would wait for ring space for ever."""


class Launch:
    running: Launch | None = None

    def __init__(
        self,
        function: Callable[..., object],
        arguments: inspect.BoundArguments,
        grid: Dim3,
        block: Dim3,
        host: Host,
        *,
        checks: bool,
        shuffler: random.Random | None,
        entry_cycle: int,
    ) -> None:
        self.entry_cycle = entry_cycle
        self.bytes_written = 0
        self.host = host
        self.findings = Findings()
        self.checker = Checker(self.findings, positions(block)) if checks else None
        if self.checker:
            arguments.arguments.update(checked_arguments(self.checker, arguments.arguments))
        body = partial(function, *arguments.args, **arguments.kwargs)
        self.scheduler = Scheduler(body, positions(block), self._thread_failed, self.checker, shuffler)
        if self.checker:
            self.checker.give_way = self.scheduler.give_way
        self.block: Index = (0, 0, 0)
        self.block_number = 0
        self.shared: dict[Hashable, Any] = {}  # this block's arrays, by call site
        self.stamped_cores: set[int] = set()
        self.polls = 0, 0  # a turn, and how many atomics in a row have changed nothing in it
        self.asserted = self.stalled = False
        self.timeout: TimedOut | None = None
        self.dropped = 0
        self._code = getattr(inspect.unwrap(function), "__code__", None)
        self._roots = function, *arguments.args, *arguments.kwargs.values()
        self._dimensions = grid, block
        self._blocks = list(enumerate(positions(grid)))
        if shuffler:
            shuffler.shuffle(self._blocks)

    @property
    def cycle(self) -> int:
        """A repeatable stand-in for the cycle counter. It keeps events in order, and says nothing of speed."""
        return self.entry_cycle + _CYCLES_PER_TURN * self.scheduler.turns + self.bytes_written

    def run(self, progress: Callable[[int, int], None] | None) -> None:
        """Like a fault on the device, a failed thread ends the launch with its block."""
        (gridDim.x, gridDim.y, gridDim.z), (blockDim.x, blockDim.y, blockDim.z) = self._dimensions
        Launch.running = self
        with np.errstate(all="ignore"):
            try:
                with iterations.counting(self._roots) as self.scheduler.counts_iterations:
                    self._run_blocks(progress)
            except TimedOut as timeout:
                self.timeout = timeout
                self.report("timeout", self._running_place(timeout), partial(str, timeout))
            finally:
                self._close()

    def report(
        self, code: str, place: Place, message: Callable[[], str], trace: Callable[[], str] | None = None
    ) -> None:
        self.findings.add(code, place, self.block, self.scheduler.current.index, message, trace)

    def write_message(self, code: int, form: bytes, slots: list[encode.Slot]) -> bytes:
        record = encode.simt_message(code, self.block, self.scheduler.current.index, form, slots)
        with shield:
            if not self.host.simt.write(record):
                self.stalled = True
        if self.stalled:
            raise _Stalled
        self.bytes_written += len(record)
        return record

    def _run_blocks(self, progress: Callable[[int, int], None] | None) -> None:
        for done, numbered_block in enumerate(self._blocks):
            if progress:
                progress(done, len(self._blocks))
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
            Launch.running = None

    def _thread_failed(self, error: BaseException) -> None:
        self.scheduler.halted = True
        if self.checker:
            self.checker.muted = True
        try:
            if isinstance(error, AssertionError) and self._write_assert(error):
                return
        except (_Stalled, LaunchError) as cause:
            error = cause.with_traceback(error.__traceback__)
        place = sources.raised_at(error) or self._kernel_place()
        if isinstance(error, OutOfBounds):
            self.report("out-of-bounds", place, partial(str, error))
        elif not isinstance(error, _Stalled):
            self.report(
                "exception", place, partial(sources.exception_text, error), partial(sources.users_traceback, error)
            )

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
        groups = {f"waiting at {group[0].site.where}": group for group in waiting.values()}
        if ended := set(self.scheduler.threads).difference(stuck):
            groups["ended without reaching it"] = list(ended)
        states = (
            f"{wording.named_ranges('thread', [t.index for t in group])} {state}" for state, group in groups.items()
        )
        message = "a barrier can never open: " + "; ".join(states)
        self.findings.add("barrier", stuck[0].site.place, self.block, stuck[0].index, lambda: message)

    def _running_place(self, timeout: TimedOut) -> Place:
        """The interrupt may find the scheduler running, between two turns."""
        frame = getattr(self.scheduler.current.worker, "gr_frame", None)
        waiting = sources.place_of(sources.users_frame(frame)) if frame else None
        return sources.raised_at(timeout) or (
            waiting if waiting and sources.is_users(waiting.file) else self._kernel_place()
        )

    def _kernel_place(self) -> Place:
        return Place(self._code.co_filename, self._code.co_firstlineno) if self._code else Place("<kernel>", 1)


def current(function: str) -> Launch:
    if Launch.running is None:
        raise LaunchError(f"{function}() works only inside a kernel")
    return Launch.running
