"""Telling a thread that waits for another from one that only reads a lot, and a deadlock from a long wait."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FrameType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.sim.python import sources

_POLLS_BEFORE_GIVING_WAY = 64
_TURNS_BEFORE_WAITING = 64  # for a thread whose variables change while it polls, such as a count of its tries
_MOST_STATES = 1024
_VAIN_TURNS = 128  # so that a wait can give up, even if no variable of its own counts the tries


class Poller:
    """One thread's polls since its last atomic that changed something.

    A poll is a volatile read, or an atomic that changes nothing.
    """

    def __init__(self) -> None:
        self.is_repeating = False  # it has given way before at the same line, with the same numbers in its variables
        self._polls = 0
        self._turn = 0
        self._turns_given_up = 0
        self._states: set[int] = set()

    @property
    def is_waiting(self) -> bool:
        return self.is_repeating or self._turns_given_up >= _TURNS_BEFORE_WAITING

    def must_give_way(self, turn: int, *, is_tested: bool) -> bool:
        """Counts a poll, and says whether to let other threads run.

        Polls in a condition add up over turns, since their loop may hold a barrier.
        """
        self._polls = self._polls + 1 if is_tested or turn == self._turn else 1
        self._turn = turn
        return self._polls >= _POLLS_BEFORE_GIVING_WAY

    def note_giving_way(self, frame: FrameType, entry: CodeType) -> None:
        """Notes where the thread stands and what its variables hold. `entry` is the code that called the kernel."""
        state = hash(tuple(_state(frame, entry)))
        self.is_repeating = state in self._states
        if len(self._states) >= _MOST_STATES:
            self._states.clear()
        self._states.add(state)
        self._polls = 0
        self._turns_given_up += 1


def _state(frame: FrameType | None, entry: CodeType) -> Iterator[object]:
    while frame and frame.f_code is not entry:
        if not sources.is_ours(frame.f_code.co_filename):
            yield id(frame.f_code), frame.f_lineno
            for name, value in frame.f_locals.items():
                # The names of our own loop counters start with a dot.
                if not name.startswith(".") and issubclass(type(value), int | float | np.number):
                    yield value
        frame = frame.f_back


class DeadlockWatch:
    """Detects a deadlock: every waiting block only repeats its polls for a while, and no array changes meanwhile."""

    def __init__(self, arrays: Callable[[], Iterable[NDArray[Any]]]) -> None:
        self._arrays = arrays
        self._vain_runs = self._vain_turns = 0
        self._checksums: list[int] | None = None

    def note_progress(self) -> None:
        self._vain_runs = self._vain_turns = 0
        self._checksums = None

    def is_deadlock(self, polling_threads: int, waiting_blocks: int) -> bool:
        """Call it after each run of a block that made no progress."""
        self._vain_runs += 1
        self._vain_turns += polling_threads
        if self._vain_runs < waiting_blocks or self._vain_turns < _VAIN_TURNS:
            return False
        self._vain_runs = self._vain_turns = 0
        before, self._checksums = self._checksums, [zlib.crc32(array.tobytes()) for array in self._arrays()]
        return before == self._checksums
