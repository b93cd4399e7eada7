"""Runs one block's threads in turn. A greenlet is spent only on a thread that has to wait."""

from __future__ import annotations

import random
import sys
from collections import defaultdict
from collections.abc import Callable
from itertools import groupby
from operator import attrgetter, length_hint
from types import FrameType
from typing import Any, NamedTuple

import numpy as np
from greenlet import GreenletExit, getcurrent, greenlet

from asc_dump.records import Index
from asc_dump.sim.interrupts import TimedOut
from asc_dump.sim.launch import Setup
from asc_dump.sim.limits import WARP_SIZE
from asc_dump.sim.python.indices import threadIdx
from asc_dump.sim.python.loops import counters
from asc_dump.sim.python.loops.sites import Position, Sites, program_order
from asc_dump.sim.python.memory.checker import Checker
from asc_dump.sim.python.memory.ordering import ONE_THREAD
from asc_dump.sim.python.polling import Poller

_BARRIER = "asc_syncthreads"
_ROUNDS_AFTER_FAILURE = 1000

_number, _warp, _position = attrgetter("number"), attrgetter("warp"), attrgetter("position")


class KernelCall(NamedTuple):
    """The kernel with its arguments."""

    start: Callable[[], Any]
    yields: bool  # `start` returns a generator, which yields at the kernel's own barriers


class Thread:
    __slots__ = ("index", "number", "position", "stamp", "steps", "value", "warp", "worker")

    def __init__(self, number: int, index: Index) -> None:
        self.number = number
        self.warp = number // WARP_SIZE
        self.index = index
        self.stamp = number * ONE_THREAD  # for the checker
        self.steps: Any = None  # its generator
        self.worker: greenlet | None = None  # the one that it holds while it waits, unless it waits by yielding
        self.position: Any = None  # the `Position` where it waits, unless it waits by yielding
        self.value: Any = None  # what it brings to a warp operation, and then the group that it met

    @property
    def frame(self) -> FrameType | None:
        """The innermost frame of a thread that waits."""
        frame: FrameType | None = getattr(self.worker, "gr_frame", None) or getattr(self.steps, "gi_frame", None)
        return frame


class WarpGroup:
    """The lanes that met at one warp operation, with what each brought."""

    def __init__(self, values: dict[int, Any]) -> None:
        self.values = values
        self.result: Any = None  # for operations that give every lane the same


class Scheduler:
    """Runs the threads of one block.

    Threads run on worker greenlets, and one that has to wait hands its turn straight to the next. The hub, which is the
    caller's greenlet, runs only when none is ready.
    """

    def __init__(
        self,
        indices: list[Index],
        setup: Setup,
        checker: Checker | None,
        sites: Sites,
        on_failure: Callable[[BaseException], None],
    ) -> None:
        self.threads = [Thread(number, index) for number, index in enumerate(indices)]
        self.current = self.threads[0]
        self.halted = False  # a thread has failed, so those that wait for it have nothing sound to go on with
        self.polling: list[Thread] = []  # they have given way. After `run`, they are waiting for another block
        self.has_moved = False  # in the last `run`, a thread did more than repeat its polls
        self._call: KernelCall
        self._on_failure = on_failure
        self._checker = checker
        self._shuffler: random.Random | None = setup.shuffler
        self._early_return = setup.early_return
        self._sites = sites
        self._hub = getcurrent()
        self._workers: list[greenlet] = []
        self._idle: list[greenlet] = []
        self._round: list[Thread] = []  # in the order of their turns
        self._ready = iter(self._round)  # those whose turn has yet to come; every worker draws on it
        self._turns_given = 0  # with this round's
        self._at_barrier: list[Thread] = []
        self._barrier_positions: list[object] = []  # of those threads: a `Position`, or what one yielded
        self._at_warp: list[Thread] = []
        self._pollers: dict[Thread, Poller] = defaultdict(Poller)
        self._failed_warps: set[int] = set()
        self._is_closed = False  # a checked array can outlive its launch, in a cache

    @property
    def turns(self) -> int:
        """The simulated clock."""
        return self._turns_given - length_hint(self._ready)

    def start_block(self, call: KernelCall) -> None:
        self._call = call
        self._pollers.clear()
        self._resume(self.threads, is_sorted=True)

    def run(self) -> list[Thread]:
        """Go on until the block ends, or waits for another. Returns the threads at barriers that can never open."""
        polling_before, self.has_moved = set(self.polling), False
        idle: set[Thread] = set()  # when last only threads that wait could run
        while not self.halted and (self._at_warp or self.polling or self._at_barrier):
            if self._at_warp or self.polling:
                released = self._release_warps(set(map(_warp, self.polling)))
                if not released and all(self._pollers[thread].is_waiting for thread in self.polling):
                    # They get a second look, since one may have given way just before its flag was set.
                    idle_before, idle = idle, set(self.polling)
                    if idle == idle_before:
                        self.has_moved |= idle != polling_before
                        return []
                ready, self.polling = self.polling, []
                self._resume(ready + released)
            elif not self._barrier_is_complete():
                return sorted(self._at_barrier, key=_number)
            else:
                self._open_barrier()
        self._finish_sound_warps()
        return []

    def close(self) -> None:
        self.halted = True
        owners = {thread.worker: thread for thread in self.threads}
        self._turns_given -= len(list(self._ready))
        for worker in self._workers:
            if worker in owners:
                self._turns_given += 1
                self._enter(owners[worker])  # its `finally` blocks still run
            worker.throw()
        self._is_closed = True

    def wait_at_barrier(self, frame: FrameType) -> None:
        thread = self.current
        thread.position = self._sites.position(frame, _BARRIER)
        self._at_barrier.append(thread)
        self._barrier_positions.append(thread.position)
        self._wait()

    def meet_warp(self, frame: FrameType, operation: str, value: Any) -> WarpGroup:
        thread = self.current
        thread.position, thread.value = self._sites.position(frame, operation), value
        self._at_warp.append(thread)
        self._wait()
        group: WarpGroup = thread.value
        return group

    def note_poll(self, *, is_tested: bool) -> None:
        """Counts a poll by the running thread. After many, it must be waiting for another thread, and gives way."""
        if self._pollers[self.current].must_give_way(self.turns, is_tested=is_tested):
            self.give_way()

    def note_progress(self) -> None:
        self._pollers.pop(self.current, None)

    def give_way(self) -> None:
        """Let the block's other threads run: this one is polling for something that they will do."""
        if not self._is_closed:
            poller = self._pollers[self.current]
            poller.note_giving_way(sys._getframe(1), ENTRY)
            self.has_moved |= not poller.is_repeating
            self.polling.append(self.current)
            self._wait()

    def position_of(self, thread: Thread) -> Position:
        """The position of a thread that waits at a barrier."""
        position: Position = thread.position if thread.worker else self._sites.position(thread.frame, _BARRIER)
        return position

    def _wait(self) -> None:
        """Suspends the running thread, on its worker, and gives the next one its turn."""
        thread, left = self.current, length_hint(self._ready)
        thread.worker = getcurrent()
        if left and (worker := self._round[-left].worker) is not None:
            self._enter(next(self._ready))
            worker.switch()
        else:
            (self._idle.pop() if left and self._idle else self._hub).switch()
        thread.worker = None

    def _open_barrier(self) -> None:
        ready = self._at_barrier.copy()
        self._at_barrier.clear()
        self._barrier_positions.clear()
        if self._checker:
            self._checker.pass_barrier()
        # One worker has been enough only if no thread has overtaken another.
        self._resume(ready, is_sorted=len(self._workers) == 1)

    def _resume(self, threads: list[Thread], *, is_sorted: bool = False) -> None:
        if self._shuffler:
            threads = self._shuffler.sample(threads, len(threads))
        elif not is_sorted:
            threads = sorted(threads, key=_number)
        self._round, self._ready = threads, iter(threads)
        self._turns_given += len(threads)
        while length_hint(self._ready):
            (self._idle.pop() if self._idle else self._new_worker()).switch()

    def _finish_sound_warps(self) -> None:
        """After a failure, lets the other warps finish, since they may have a message or an assert to write.

        They may also wait for ever, so the rounds are limited.
        """
        for _ in range(_ROUNDS_AFTER_FAILURE):
            if not (ready := self._release_warps(self._failed_warps | set(map(_warp, self.polling)))):
                return
            self._resume(ready)

    def _enter(self, thread: Thread) -> None:
        self.current = thread
        threadIdx.x, threadIdx.y, threadIdx.z = thread.index

    def _new_worker(self) -> greenlet:
        self._workers.append(greenlet(self._work))
        return self._workers[-1]

    def _work(self) -> None:
        """Run threads for as long as they end or yield. One that waits in any other way keeps this worker."""
        np.seterr(all="ignore")  # C raises no warnings, and the launch's setting does not reach a new greenlet
        (start, yields), index = self._call, threadIdx
        at_barrier, positions = self._at_barrier, self._barrier_positions
        while True:
            successor, ready = self._hub, self._ready
            for thread in ready:
                self.current = thread  # `_enter`, written out: most turns begin here
                index.x, index.y, index.z = thread.index
                if thread.worker is not None:
                    successor = thread.worker
                    break
                try:
                    if not yields:
                        start()
                        continue
                    if (steps := thread.steps) is None:
                        steps = thread.steps = start()
                    for position in steps:  # one step, and quicker than `next`
                        at_barrier.append(thread)
                        positions.append(position)
                        break
                    else:
                        thread.steps = None
                except (GreenletExit, KeyboardInterrupt, TimedOut):
                    raise
                except BaseException as error:
                    self._failed_warps.add(thread.warp)
                    self._on_failure(_as_raised(error))
            else:
                if ready is not self._ready:  # a thread kept this worker into a later round
                    continue
            self._idle.append(getcurrent())
            successor.switch()

    def _barrier_is_complete(self) -> bool:
        positions = self._barrier_positions
        return positions.count(positions[0]) == len(positions if self._early_return else self.threads)

    def _release_warps(self, held: set[int]) -> list[Thread]:
        """In each warp that is not held, the lanes at the earliest position go on."""
        ready = []
        waiting, self._at_warp = sorted(self._at_warp, key=_number), []
        for warp, members in groupby(waiting, _warp):
            lanes = list(members)
            earliest = None if warp in held else _earliest(list(map(_position, lanes)))
            group = WarpGroup({})
            for lane in lanes:
                if lane.position == earliest:
                    group.values[lane.number % WARP_SIZE], lane.value = lane.value, group
                    ready.append(lane)
                else:
                    self._at_warp.append(lane)
        return ready


def _as_raised(error: BaseException) -> BaseException:
    """The exception as the kernel raised it. Python turns a `StopIteration` in a generator into a `RuntimeError`."""
    is_wrapped = isinstance(error.__cause__, StopIteration) and error.__traceback__ and not error.__traceback__.tb_next
    return error.__cause__ if is_wrapped and error.__cause__ else error


def _earliest(positions: list[Position]) -> Position:
    if positions.count(positions[0]) == len(positions):
        return positions[0]
    return min(dict.fromkeys(positions), key=program_order)


ENTRY = Scheduler._work.__code__  # the frame below the kernel's
counters.loop_variables[id(ENTRY)] = None
