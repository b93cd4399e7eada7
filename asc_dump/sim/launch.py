"""What an engine gets from the device for one launch, and what it leaves behind."""

from __future__ import annotations

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import NamedTuple

from asc_dump.sim.folding import LaunchReport
from asc_dump.sim.host import Host
from asc_dump.sim.interrupts import TimedOut, shield


class Setup(NamedTuple):
    host: Host
    checks: bool
    early_return: bool  # threads that have returned count as arrived at a barrier
    shuffler: random.Random | None  # None runs blocks and threads in order
    entry_cycle: int
    progress: Callable[[int, int], None] | None  # takes the blocks that are done, and their number


class Launch(ABC):
    """An engine subclasses this, and `Device.run` runs it."""

    def __init__(self, name: str, setup: Setup) -> None:
        self.name = name
        self.setup = setup
        self.host = setup.host
        self.report = LaunchReport()
        self.ran_kernel = True  # a C++ program is one `Launch`, and may end without launching anything
        self.asserted = False  # an assert's record was written
        self.stalled = False  # a writer waits for room in the SIMT ring
        self.dropped = 0  # records for which a vector core's ring had no room
        self.bytes_written = 0
        self.timeout: TimedOut | None = None

    @abstractmethod
    def run(self) -> None:
        """Run the blocks. `TimedOut` may be raised anywhere in here: keep it in `timeout`, and report a `Timeout`."""

    @property
    def cycle(self) -> int:
        """A repeatable stand-in for the cycle counter. It keeps events in order, and says nothing of speed."""
        return self.setup.entry_cycle + self.bytes_written

    def write_simt(self, record: bytes) -> bool:
        """Writes a thread's record. False if the ring is full for good, so that the thread would wait for ever."""
        with shield:
            if not self.host.simt.write(record):
                self.stalled = True
                return False
        self.bytes_written += len(record)
        return True

    def write_vector(self, core: int, records: Iterable[bytes]) -> None:
        """Writes a vector core's records.

        Such a core never waits, but drops a record for which its ring has no room.
        """
        ring = self.host.vector(core)
        with shield:
            for record in records:
                self.dropped += len(record) > ring.room or not ring.write(record)
                self.bytes_written += len(record)
