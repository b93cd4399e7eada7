"""What a program has done wrong so far. Lines are looked up when it has ended, since each look-up is slow to start."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from asc_dump.records import Index
from asc_dump.sim.cpp.building.build import Executable
from asc_dump.sim.cpp.running.child import Event
from asc_dump.sim.cpp.running.events import Translator, index
from asc_dump.sim.findings import Finding
from asc_dump.sim.report import Report


@dataclass
class _Entry:
    event: Event
    count: int = 1
    blocks: set[Index] = field(default_factory=set)
    threads: set[Index] = field(default_factory=set)

    def repeat(self, times: int, blocks: list[list[int]], threads: list[list[int]]) -> None:
        self.count += times
        self.blocks.update(map(index, blocks))
        self.threads.update(map(index, threads))


class Ledger:
    def __init__(self) -> None:
        self.main = 0  # the address of main, which stands in where a finding has no line of its own
        self._entries: dict[Hashable, _Entry] = {}

    def add_event(self, event: Event) -> None:
        self._entries[event.get("id") or object()] = _Entry(event)

    def add_tally(self, tally: Event) -> None:
        self._entries[tally["id"]].repeat(tally["repeats"], tally["blocks"], tally["threads"])

    def add(self, origin: Event, kind: Callable[..., Finding], *fields: Hashable) -> None:
        """A finding that Python has made, which will be `kind(origin, *fields)`."""
        key = tuple(origin["calls"]), kind, fields
        if key not in self._entries:
            self._entries[key] = _Entry({"event": "finding", "origin": origin, "make": lambda at: kind(at, *fields)})
        elif "block" in origin:
            self._entries[key].repeat(1, [origin["block"]], [origin["thread"]])
        else:
            self._entries[key].repeat(1, [], [])

    def write_to(self, report: Report, executable: Executable) -> None:
        translator = Translator(executable, [entry.event for entry in self._entries.values()], self.main)
        for entry in self._entries.values():
            if not translator.is_padding(entry.event):
                report.add(
                    translator.finding(entry.event), count=entry.count, blocks=entry.blocks, threads=entry.threads
                )
