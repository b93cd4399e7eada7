"""The faults of one run, pieced together from lines that repeat, interleave, and come long after one another."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from asc_dump.reader.events import Note
from asc_dump.reader.logs.faults.forms import Clue
from asc_dump.reader.logs.faults.pc import Registers
from asc_dump.reader.logs.plog import Process
from asc_dump.records import Fault
from asc_dump.statuses import STATUSES

Value = TypeVar("Value")


@dataclass(eq=False)
class Report:
    """A fault that later lines may still add to."""

    family: str
    process: Process
    fields: dict[str, Any] = field(default_factory=dict)  # of `Fault`
    registers: Registers | None = None
    withdrawn: bool = False  # it turned out to be part of another report

    def fill(self, **fields: Any) -> None:
        """What is known already stays."""
        self.fields = {name: value for name, value in fields.items() if value is not None} | self.fields


class Latest(Generic[Value]):
    """The last value that each process gave. A line of no known process goes with any."""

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


class Waiting:
    """Reports that the next line of some form will complete, if it is their process's."""

    def __init__(self) -> None:
        self._reports: dict[Process, dict[Report, None]] = {}

    def add(self, process: Process, report: Report) -> None:
        self._reports.setdefault(process, {})[report] = None

    def take(self, process: Process) -> list[Report]:
        keys = list(self._reports) if process is None else [process, None]
        return [report for key in keys for report in self._reports.pop(key, ())]

    def forget(self, reports: set[Report]) -> None:
        left = {key: [each for each in waiting if each not in reports] for key, waiting in self._reports.items()}
        self._reports = {key: dict.fromkeys(waiting) for key, waiting in left.items() if waiting}


class Reports:
    def __init__(self) -> None:
        self.without_kernel = Waiting()
        self.without_status = Waiting()
        self.without_signal = Waiting()
        self.statuses: Latest[int] = Latest()
        self._latest: dict[Hashable, Latest[Report | None]] = {}
        self._by_identity: dict[Hashable, Report] = {}
        self._untold: list[Report] = []
        self._families: set[str] = set()
        self._named: set[str | None] = set()  # the kernels of the cores that have been told
        self._told_statuses: set[int] = set()
        self._failed: set[Process] = set()  # the processes that reported more than a status

    def __len__(self) -> int:
        return len(self._untold)

    def find(self, family: str, identity: Hashable) -> Report | None:
        return self._by_identity.get((family, identity))

    def open(self, family: str, clue: Clue, identity: Hashable = None, **fields: Any) -> Report:
        """A new report, or the one with the same identity, which a repeat only adds to."""
        if not (report := self.find(family, identity)):
            report = Report(family, clue.process, {"source": clue.source, "source_line": clue.line})
            self._untold.append(report)
            self._families.add(family)
            if identity is not None:
                self._by_identity[family, identity] = report
        report.fill(**fields)
        if family != "status":
            self._failed.add(clue.process)
        self.without_status.add(clue.process, report)
        self.latest(family).set(clue.process, report)
        return report

    def latest(self, topic: Hashable) -> Latest[Report | None]:
        """The last report of a family, or on any other topic that a family keeps track of."""
        return self._latest.setdefault(topic, Latest())

    def tell(self, *, keep: int = 0) -> Iterator[Fault | Note]:
        """The faults that have not been told yet, but for the last `keep`."""
        count = max(len(self._untold) - keep, 0)
        told, self._untold = self._untold[:count], self._untold[count:]
        for waiting in (self.without_kernel, self.without_status, self.without_signal):
            waiting.forget(set(told))
        self._named.update(report.fields.get("kernel") for report in told if report.family == "core")
        for report in told:
            if self._counts(report):
                yield self._fault(report)
            elif news := self._uncounted_news(report):
                yield Note(f"{report.fields['source']}:{report.fields['source_line']}: {news}")
            else:
                continue
            if "status" in report.fields:
                self._told_statuses.add(report.fields["status"])

    def _counts(self, report: Report) -> bool:
        """A kernel line is a fault only where no core was reported, and the first status where nothing else was."""
        if report.family == "kernel":
            return "core" not in self._families
        if report.family == "status":
            return self._families == {"status"} and not self._told_statuses
        return not report.withdrawn

    def _uncounted_news(self, report: Report) -> str | None:
        """What no fault tells. It may be today's hang, in a folder that keeps last week's crash."""
        kernel, status = report.fields.get("kernel"), report.fields.get("status")
        if report.family == "kernel" and kernel and kernel not in self._named:
            return f"kernel {kernel} failed too, but is not counted, since no core reported it"
        is_apart = report.process is not None and report.process not in self._failed
        if report.family == "status" and status and is_apart and status not in self._told_statuses:
            return f"a call failed too, with status {status} ({STATUSES[status].meaning}), but is not counted"
        return None

    def _fault(self, report: Report) -> Fault:
        report.fill(status=self.statuses.get(report.process))
        if report.registers:
            report.fill(unit=report.registers.unit(), pc_offset=report.registers.pc_offset())
        return Fault(message=_message(report.fields), **report.fields)


def _message(fields: dict[str, Any]) -> str:
    """It names no core or block, so that cores which failed alike have the same one."""
    subject = f"kernel {fields['kernel']}" if "kernel" in fields else "a kernel"
    status = f" with status {fields['status']} ({STATUSES[fields['status']].meaning})" if "status" in fields else ""
    return f"{subject} failed{status}" + (f": {fields['reason']}" if "reason" in fields else "")
