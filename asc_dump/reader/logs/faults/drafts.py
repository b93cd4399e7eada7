"""The faults of one run, pieced together from lines that repeat, interleave, and come long after one another."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any

from asc_dump.reader.events import Note
from asc_dump.reader.logs.faults.clues import Clue
from asc_dump.reader.logs.faults.counting import Census
from asc_dump.reader.logs.faults.facts import Draft, Launch
from asc_dump.reader.logs.faults.processes import Latest, OpenDrafts, ReusedPids
from asc_dump.reader.logs.faults.roles import assign_roles
from asc_dump.records import Fault


class Drafts:
    def __init__(self) -> None:
        self.census = Census()
        self.pids = ReusedPids()
        self.without_kernel: OpenDrafts[Draft] = OpenDrafts()
        self.without_status: OpenDrafts[Draft] = OpenDrafts()
        self.without_signal: OpenDrafts[Draft] = OpenDrafts()
        self.statuses: Latest[int] = Latest()
        self.device_task: Clue | None = None  # the line that the device's own log has above a task's cores
        self.hardware_events: dict[bytes | str, str] = {}  # by owner
        self.reasons: dict[tuple[bytes | str, str | None], str] = {}  # a 950's, by owner and error code
        self._launches: Latest[Launch] = Latest()
        self._latest: dict[Hashable, Latest[Draft | None]] = {}
        self._by_identity: dict[Hashable, Draft] = {}
        self._untold: list[Draft] = []

    def __len__(self) -> int:
        return len(self._untold)

    def find(self, family: str, identity: Hashable) -> Draft | None:
        return self._by_identity.get((family, identity))

    def open(self, family: str, clue: Clue, identity: Hashable = None, **fields: Any) -> Draft:
        """A new draft, or the one with the same identity, which a repeat only adds to."""
        if not (draft := self.find(family, identity)):
            place = {"source": clue.source, "source_line": clue.line}
            draft = Draft(family=family, process=clue.process, fields=place)
            self._untold.append(draft)
            if identity is not None:
                self._by_identity[family, identity] = draft
        draft.fill(**{"time": clue.time} | fields)
        if family != "status":
            self.census.note_failure(clue.process, clue.source)
        self.without_status.add(clue.process, draft)
        self.latest(family).set(clue.process, draft)
        return draft

    def latest(self, topic: Hashable) -> Latest[Draft | None]:
        """The last draft of a family, or on any other topic that a family keeps track of."""
        return self._latest.setdefault(topic, Latest())

    def add_to_launch(self, clue: Clue, draft: Draft) -> Launch:
        """Joins a draft to its launch.

        A launch's lines are those of its cores, and then the one that names its kernel.
        """
        if not draft.launch:
            current = self._launches.get(clue.process)
            draft.launch = current if current and not current.is_named else Launch()
        draft.launch.has_draft = True
        draft.launch.fill(time=clue.time)
        self._launches.set(clue.process, draft.launch)
        return draft.launch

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
        for draft in told:
            self._complete(draft)
            if draft.family == "device" and not draft.withdrawn:
                self._add_to_hosts_draft(draft)
        assign_roles(told)
        faults = self.census.count(told)
        for draft in told:
            if draft in faults:
                yield draft.fault()
            elif news := self.census.news_in(draft):
                yield Note(f"{draft.fields['source']}:{draft.fields['source_line']}: {news}")

    def _add_to_hosts_draft(self, from_device: Draft) -> None:
        """Adds the error code and pc from the device's own log to the host's draft, since older host logs lack them."""
        for key in from_device.echo_of:
            if from_host := self.census.told_by_host.get(key):
                from_host.fill(error_code=from_device.fields["error_code"])
                from_host.registers = from_host.registers or from_device.registers

    def _complete(self, draft: Draft) -> None:
        """Add what other lines of its launch and its process have told."""
        if draft.launch:
            # A launch's reason and block are those of a core whose core line is missing, so no other core takes them.
            unwanted = ("reason", "block") if draft.family == "core" else ()
            draft.fill(**{name: value for name, value in draft.launch.fields.items() if name not in unwanted})
        draft.fill(
            status=self.statuses.get(draft.process),
            reason=self.reasons.get((draft.owner, draft.fields.get("error_code"))),
            hardware_event=self.hardware_events.get(draft.owner),
        )
