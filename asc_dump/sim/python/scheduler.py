"""Runs one block's threads in turn. A greenlet is spent only on a thread that has to wait."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from itertools import groupby
from types import FrameType
from typing import Any

import numpy as np
from greenlet import GreenletExit, getcurrent, greenlet

from asc_dump.records import Index
from asc_dump.sim.interrupts import TimedOut
from asc_dump.sim.python.checker import Checker
from asc_dump.sim.python.indices import threadIdx, warpSize
from asc_dump.sim.python.sites import Site, Sites

_ROUNDS_AFTER_FAILURE = 1000


class Thread:
    __slots__ = ("index", "number", "site", "value", "worker")

    def __init__(self, number: int, index: Index) -> None:
        self.number = number
        self.index = index
        self.worker: greenlet | None = None
        self.site: Site
        self.value: Any = None  # what it brings to a warp operation, and then the group that it met


class WarpGroup:
    """The lanes that met at one warp operation, with what each brought."""

    def __init__(self, values: dict[int, Any]) -> None:
        self.values = values
        self.result: Any = None  # for operations that give every lane the same


class Scheduler:
    def __init__(
        self,
        body: Callable[[], object],
        indices: list[Index],
        on_failure: Callable[[BaseException], None],
        checker: Checker | None,
        shuffler: random.Random | None,
        *,
        early_return: bool,
    ) -> None:
        self.threads = [Thread(number, index) for number, index in enumerate(indices)]
        self.current = self.threads[0]
        self.turns = 0  # the simulated clock
        self.halted = False  # a thread has failed, so those that wait for it have nothing sound to go on with
        self.counts_iterations = False
        self._body = body
        self._on_failure = on_failure
        self._checker = checker
        self._shuffler = shuffler
        self._early_return = early_return
        self._sites = Sites(self._work.__code__)
        self._hub = getcurrent()
        self._unstarted: Iterator[Thread] = iter(())
        self._idle: list[greenlet] = []
        self._workers: list[greenlet] = []
        self._at_barrier: list[Thread] = []
        self._at_warp: list[Thread] = []
        self._polling: list[Thread] = []
        self._failed_warps: set[int] = set()

    def run_block(self) -> list[Thread]:
        """Returns the threads left waiting at barriers that can never open."""
        self._unstarted = iter(self._in_order(self.threads))
        while (self._idle.pop() if self._idle else self._new_worker()).switch() is not True:
            pass
        while not self.halted and (self._at_warp or self._polling or self._at_barrier):
            if self._at_warp or self._polling:
                ready, self._polling = self._polling, []
                ready += self._release_warps(set(map(_warp, ready)))
            elif not self._barrier_is_complete():
                return sorted(self._at_barrier, key=_number)
            else:
                ready, self._at_barrier = self._at_barrier, []
                if self._checker:
                    self._checker.pass_barrier()
            self._resume(ready)
        self._finish_sound_warps()
        return []

    def close(self) -> None:
        self.halted = True
        owners = {thread.worker: thread for thread in (*self._at_barrier, *self._at_warp, *self._polling)}
        for worker in self._workers:
            if worker in owners:
                self._enter(owners[worker])  # its `finally` blocks still run
            worker.throw()

    def wait_at_barrier(self, frame: FrameType) -> None:
        thread = self.current
        thread.site = self._sites.at(frame, "asc_syncthreads")
        self._at_barrier.append(thread)
        thread.worker = getcurrent()
        self._hub.switch()

    def meet_warp(self, frame: FrameType, operation: str, value: Any) -> WarpGroup:
        thread = self.current
        thread.site, thread.value = self._sites.at(frame, operation), value
        if self.counts_iterations:
            thread.site = self._sites.in_this_iteration(thread.site, frame)
        self._at_warp.append(thread)
        thread.worker = getcurrent()
        self._hub.switch()
        group: WarpGroup = thread.value
        return group

    def give_way(self) -> None:
        """Let the block's other threads run: this one is polling for something that they will do."""
        self._polling.append(self.current)
        self.current.worker = getcurrent()
        self._hub.switch()

    def _resume(self, threads: list[Thread]) -> None:
        for thread in self._in_order(threads):
            self._enter(thread)
            assert thread.worker
            thread.worker.switch()

    def _finish_sound_warps(self) -> None:
        """A warp with no failed lane may have its own message or assert to write. It may also wait for ever."""
        for _ in range(_ROUNDS_AFTER_FAILURE):
            if not (ready := self._release_warps(self._failed_warps | set(map(_warp, self._polling)))):
                return
            self._resume(ready)

    def _enter(self, thread: Thread) -> None:
        self.current = thread
        self.turns += 1
        threadIdx.x, threadIdx.y, threadIdx.z = thread.index
        if self._checker:
            self._checker.switch_to(thread.number)

    def _new_worker(self) -> greenlet:
        self._workers.append(greenlet(self._work))
        return self._workers[-1]

    def _work(self) -> None:
        """Start threads until one has to wait. Once it has ended, this worker is free for the next block."""
        np.seterr(all="ignore")  # C raises no warnings, and the launch's setting does not reach a new greenlet
        body = self._body
        while True:
            for thread in self._unstarted:
                self._enter(thread)
                try:
                    body()
                except (GreenletExit, KeyboardInterrupt, TimedOut):
                    raise
                except BaseException as error:
                    self._failed_warps.add(_warp(thread))
                    self._on_failure(error)
            self._idle.append(getcurrent())
            self._hub.switch(True)

    def _in_order(self, threads: list[Thread]) -> list[Thread]:
        return self._shuffler.sample(threads, len(threads)) if self._shuffler else sorted(threads, key=_number)

    def _barrier_is_complete(self) -> bool:
        site = self._at_barrier[0].site
        everyone = self._early_return or len(self._at_barrier) == len(self.threads)
        return everyone and all(thread.site == site for thread in self._at_barrier)

    def _release_warps(self, held: set[int]) -> list[Thread]:
        """In each warp that is not held, the lanes at the earliest call site go on."""
        ready = []
        waiting, self._at_warp = sorted(self._at_warp, key=_number), []
        for warp, members in groupby(waiting, _warp):
            lanes = list(members)
            site = None if warp in held else min(lane.site for lane in lanes)
            group = WarpGroup({lane.number % warpSize: lane.value for lane in lanes if lane.site == site})
            for lane in lanes:
                if lane.site == site:
                    lane.value = group
                    ready.append(lane)
                else:
                    self._at_warp.append(lane)
        return ready


def _number(thread: Thread) -> int:
    return thread.number


def _warp(thread: Thread) -> int:
    return thread.number // warpSize
