"""Ctrl-C and timeouts. They stop a kernel anywhere, except in the middle of a write to a ring."""

from __future__ import annotations

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class TimedOut(BaseException):
    """The time limit has run out. It is no `Exception`, so that a kernel's own handlers let it through."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"still running after the limit of {seconds:g} s")
        self.seconds = seconds
        self.reported = False


class _Shield:
    """A `with` block that Ctrl-C or a timeout cannot break into. They are raised when it ends."""

    def __init__(self) -> None:
        self._depth = 0
        self._waiting: BaseException | None = None

    def __enter__(self) -> None:
        self._depth += 1

    def __exit__(self, kind: Any, *_: object) -> None:
        self._depth -= 1
        if self._waiting and not self._depth:
            interrupt, self._waiting = self._waiting, None
            raise interrupt

    def deliver(self, interrupt: BaseException) -> None:
        if not self._depth:
            raise interrupt
        self._waiting = interrupt


shield = _Shield()


@contextmanager
def _handling(number: signal.Signals, interrupt: BaseException) -> Iterator[None]:
    previous = signal.signal(number, lambda *_: shield.deliver(interrupt.with_traceback(None)))
    try:
        yield
    finally:
        signal.signal(number, previous)


@contextmanager
def stop_signals() -> Iterator[None]:
    """Ctrl-C, and the SIGTERM with which a CI system cancels a job."""
    with _handling(signal.SIGINT, KeyboardInterrupt()), _handling(signal.SIGTERM, KeyboardInterrupt()):
        yield


@contextmanager
def deadline(seconds: float | None) -> Iterator[None]:
    """Raises `TimedOut` after `seconds`, and again each second if it is caught. Main thread only."""
    if seconds is None:
        yield
        return
    with _handling(signal.SIGALRM, TimedOut(seconds)):
        outer = signal.setitimer(signal.ITIMER_REAL, seconds, 1.0)  # such as a test runner's
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, *outer)


@contextmanager
def deadline_paused() -> Iterator[None]:
    """Stops the clock of `deadline`, as for a build in the middle of a run, whose time is not the kernel's."""
    remaining = signal.setitimer(signal.ITIMER_REAL, 0)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *remaining)
