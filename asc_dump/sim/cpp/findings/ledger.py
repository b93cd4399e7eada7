"""What a program has done wrong so far. Its events become findings when it has ended, all at once."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from asc_dump.records import Index
from asc_dump.sim.cpp.building.build import Executable
from asc_dump.sim.cpp.findings import (  # noqa: F401  (they fill MAKERS)
    arithmetic,
    calls,
    cpu_debug,
    flags,
    library,
    memory,
    moves,
    ordering,
    program,
    queues,
    registers,
)
from asc_dump.sim.cpp.findings.kinds import MAKERS, Maker
from asc_dump.sim.cpp.findings.scene import Scene, index
from asc_dump.sim.cpp.findings.source import UserSource
from asc_dump.sim.cpp.running.child import Event
from asc_dump.sim.findings import Finding
from asc_dump.sim.folding import LaunchReport


@dataclass
class _Entry:
    event: Event
    make: Maker
    count: int = 1
    blocks: set[Index] = field(default_factory=set)
    threads: set[Index] = field(default_factory=set)

    def repeat(self, times: int, blocks: list[list[int]], threads: list[list[int]]) -> None:
        self.count += times
        self.blocks.update(map(index, blocks))
        self.threads.update(map(index, threads))


class Ledger:
    def __init__(self, executable: Executable) -> None:
        self.main = 0  # the address of main, which stands in where a finding has no line of its own
        self.source = UserSource(executable.preprocessed)
        self._executable = executable
        self._entries: dict[Hashable, _Entry] = {}

    def add_event(self, event: Event, make: Maker | None = None) -> None:
        self._entries[event.get("id") or object()] = _Entry(event, make or MAKERS[event["event"]])

    def add_tally(self, tally: Event) -> None:
        """Adds the runtime's count of an event's repeats. An event that was never entered has none to add."""
        if entry := self._entries.get(tally["id"]):
            entry.repeat(tally["repeats"], tally["blocks"], tally["threads"])

    def add(self, origin: Event, kind: Callable[..., Finding], *fields: Hashable) -> None:
        """A finding that Python has made, which will be `kind(origin, *fields)`."""
        key = tuple(origin["calls"]), kind, fields
        if entry := self._entries.get(key):
            entry.repeat(1, *([origin[name]] if name in origin else [] for name in ("block", "thread")))
        else:
            self._entries[key] = _Entry({"origin": origin}, lambda scene, _: kind(scene.origin(origin), *fields))

    def write_to(self, report: LaunchReport) -> None:
        if not self._entries:
            return
        scene = Scene(self._executable, self.source, [entry.event for entry in self._entries.values()], self.main)
        for entry in self._entries.values():
            if finding := entry.make(scene, entry.event):
                report.add(finding, count=entry.count, blocks=entry.blocks, threads=entry.threads)
