"""Lines of several processes interleave, and only those of one process belong together.

A line names its process by PID, by rank, or not at all. One that names none may be any process's.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from datetime import datetime, timedelta
from typing import Generic, TypeVar

from asc_dump.reader.logs.plog import Process

Value = TypeVar("Value")
Key = TypeVar("Key", bound=Hashable)

_ANOTHER_RUN = timedelta(hours=1)


def are_far_apart(one: datetime | None, other: datetime | None) -> bool:
    """Whether two lines are known to lie too far apart to tell of one failure."""
    return one is not None and other is not None and abs(one - other) >= _ANOTHER_RUN


def _naming(process: Process) -> str | None:
    return None if process is None else "rank" if process.startswith(b"[") else "pid"


def are_distinct(one: Process, other: Process) -> bool:
    """Whether two processes are known to differ.

    A plog gives a PID and an exception a rank, so those two may be the same.
    """
    return one != other and _naming(one) == _naming(other)


class ProcessSet:
    def __init__(self) -> None:
        self._members: set[Process] = set()
        self._namings: set[str | None] = set()

    def add(self, process: Process) -> None:
        self._members.add(process)
        self._namings.add(_naming(process))

    def may_hold(self, process: Process) -> bool:
        """Whether some member is not distinct from the process."""
        return process in self._members or bool(self._namings - {_naming(process)})


class ReusedPids:
    """Tells apart processes with one PID, as runs in a container have.

    One that comes back in another file, much later, is new.
    """

    def __init__(self) -> None:
        self._starts: dict[bytes, list[datetime]] = defaultdict(list)  # of each process that has had the PID
        self._by_file: dict[tuple[bytes, str], bytes] = {}
        self._first_of_rank: dict[bytes, bytes] = {}

    def with_pid(self, process: Process, pid: bytes) -> bytes:
        """The process of a line in an exception that names this PID. Each run has the same ranks, but new PIDs."""
        if process is None:
            return pid
        is_later_run = _naming(process) == "rank" and self._first_of_rank.setdefault(process, pid) != pid
        return process + pid if is_later_run else process

    def tell_apart(self, process: Process, source: str, time: datetime | None) -> Process:
        """The first process with a PID keeps it as its name, and later ones are numbered."""
        if process is None:
            return None
        if time and (process, source) not in self._by_file:
            starts = self._starts[process]
            if all(are_far_apart(start, time) for start in starts):
                starts.append(time)
            number = next(number for number, start in enumerate(starts) if not are_far_apart(start, time))
            self._by_file[process, source] = b"%b#%d" % (process, number) if number else process
        return self._by_file.get((process, source), process)


class Latest(Generic[Value]):
    """The last value that each process gave."""

    def __init__(self) -> None:
        self._last: Value | None = None
        self._of_no_one: Value | None = None
        self._since: dict[Process, Value] = {}  # the values that came after that one

    def set(self, process: Process, value: Value) -> None:
        self._last = value
        if process is None:
            self._of_no_one, self._since = value, {}
        else:
            self._since[process] = value

    def get(self, process: Process) -> Value | None:
        return self._last if process is None else self._since.get(process, self._of_no_one)


class OpenDrafts(Generic[Key]):
    """Drafts that the next line of some form will complete, if it is their process's."""

    def __init__(self) -> None:
        self._drafts: dict[Process, dict[Key, None]] = {}

    def add(self, process: Process, draft: Key) -> None:
        self._drafts.setdefault(process, {})[draft] = None

    def take(self, process: Process) -> list[Key]:
        keys = list(self._drafts) if process is None else [process, None]
        return [draft for key in keys for draft in self._drafts.pop(key, ())]

    def forget(self, drafts: set[Key]) -> None:
        left = {key: [each for each in waiting if each not in drafts] for key, waiting in self._drafts.items()}
        self._drafts = {key: dict.fromkeys(waiting) for key, waiting in left.items() if waiting}
