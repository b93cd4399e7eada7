"""The faults of one run, pieced together from lines that repeat, interleave, and come long after one another."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any

from asc_dump.reader.events import Note
from asc_dump.reader.logs.faults.clues import Clue
from asc_dump.reader.logs.faults.counting import Census
from asc_dump.reader.logs.faults.facts import Launch, Report
from asc_dump.reader.logs.faults.processes import Latest, ReusedPids, Waiting
from asc_dump.reader.logs.faults.roles import assign_roles
from asc_dump.records import Fault


class Reports:
    def __init__(self) -> None:
        self.census = Census()
        self.pids = ReusedPids()
        self.without_kernel: Waiting[Report] = Waiting()
        self.without_status: Waiting[Report] = Waiting()
        self.without_signal: Waiting[Report] = Waiting()
        self.statuses: Latest[int] = Latest()
        self.device_task: Clue | None = None  # the line that the device's own log has above a task's cores
        self.hardware_events: dict[bytes | str, str] = {}  # by owner
        self.reasons: dict[tuple[bytes | str, str | None], str] = {}  # a 950's, by owner and error code
        self._launches: Latest[Launch] = Latest()
        self._latest: dict[Hashable, Latest[Report | None]] = {}
        self._by_identity: dict[Hashable, Report] = {}
        self._untold: list[Report] = []

    def __len__(self) -> int:
        return len(self._untold)

    def find(self, family: str, identity: Hashable) -> Report | None:
        return self._by_identity.get((family, identity))

    def open(self, family: str, clue: Clue, identity: Hashable = None, **fields: Any) -> Report:
        """A new report, or the one with the same identity, which a repeat only adds to."""
        if not (report := self.find(family, identity)):
            place = {"source": clue.source, "source_line": clue.line}
            report = Report(family=family, process=clue.process, fields=place)
            self._untold.append(report)
            if identity is not None:
                self._by_identity[family, identity] = report
        report.fill(**{"time": clue.time} | fields)
        if family != "status":
            self.census.note_failure(clue.process, clue.source)
        self.without_status.add(clue.process, report)
        self.latest(family).set(clue.process, report)
        return report

    def latest(self, topic: Hashable) -> Latest[Report | None]:
        """The last report of a family, or on any other topic that a family keeps track of."""
        return self._latest.setdefault(topic, Latest())

    def add_to_launch(self, clue: Clue, report: Report) -> Launch:
        """Joins a draft to its launch.

        A launch's lines are those of its cores, and then the one that names its kernel.
        """
        if not report.launch:
            current = self._launches.get(clue.process)
            report.launch = current if current and not current.is_named else Launch()
        report.launch.has_report = True
        report.launch.fill(time=clue.time)
        self._launches.set(clue.process, report.launch)
        return report.launch

    def describe_launch(self, clue: Clue, **fields: Any) -> Launch:
        """Adds facts to a launch.

        They come before or after its kernel line. If it has them already, they open the next launch.
        """
        launch = self._launches.get(clue.process)
        if not launch or (launch.is_named and not launch.fields.keys().isdisjoint(fields)):
            self._launches.set(clue.process, launch := Launch())
        launch.fill(**fields)
        return launch

    def tell(self, *, keep: int = 0) -> Iterator[Fault | Note]:
        """The faults that have not been told yet, but for the last `keep`."""
        count = max(len(self._untold) - keep, 0)
        told, self._untold = self._untold[:count], self._untold[count:]
        for waiting in (self.without_kernel, self.without_status, self.without_signal):
            waiting.forget(set(told))
        for report in told:
            self._complete(report)
            if report.family == "device" and not report.withdrawn:
                self._add_to_hosts_report(report)
        assign_roles(told)
        faults = self.census.count(told)
        for report in told:
            if report in faults:
                yield report.fault()
            elif news := self.census.news_in(report):
                yield Note(f"{report.fields['source']}:{report.fields['source_line']}: {news}")

    def _add_to_hosts_report(self, from_device: Report) -> None:
        """Adds the error code and pc from the device's own log to the host's draft, since older host logs lack them."""
        for key in from_device.echo_of:
            if from_host := self.census.told_by_host.get(key):
                from_host.fill(error_code=from_device.fields["error_code"])
                from_host.registers = from_host.registers or from_device.registers

    def _complete(self, report: Report) -> None:
        """Add what other lines of its launch and its process have told."""
        if report.launch:
            # A launch's reason and block are those of a core whose core line is missing, so no other core takes them.
            unwanted = ("reason", "block") if report.family == "core" else ()
            report.fill(**{name: value for name, value in report.launch.fields.items() if name not in unwanted})
        report.fill(
            status=self.statuses.get(report.process),
            reason=self.reasons.get((report.owner, report.fields.get("error_code"))),
            hardware_event=self.hardware_events.get(report.owner),
        )
