"""Which drafts count as faults. One crash leaves core lines, a kernel line, statuses and a report in the device's log.

The most exact of them stands for the others, but only within its process: a log folder keeps weeks of runs, and last
month's crash must not hide today's.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from datetime import datetime

from asc_dump.codes.statuses import STATUSES
from asc_dump.reader.logs.faults.clues import Clue
from asc_dump.reader.logs.faults.facts import Draft
from asc_dump.reader.logs.faults.processes import ProcessSet, are_far_apart
from asc_dump.reader.logs.plog import Process


class Census:
    def __init__(self) -> None:
        self.told_by_host: dict[Hashable, Draft] = {}  # by task or core, as in a draft's `echo_of`
        self._with_cores: set[Process] = set()
        self._with_cores_in_file: dict[str, ProcessSet] = defaultdict(ProcessSet)
        self._with_cores_of_kernel: dict[str, ProcessSet] = defaultdict(ProcessSet)
        self._failed: set[Process | str] = set()  # the processes and files that have a fault
        self._times: set[datetime | None] = set()  # of the faults
        self._statuses: set[int | None] = set()  # that a fault or a note has told

    def note_failure(self, process: Process, source: str) -> None:
        self._failed.update((process, source))

    def note_core_line(self, clue: Clue) -> None:
        self._with_cores.add(clue.process)
        self._with_cores_in_file[clue.source].add(clue.process)

    def note_cores_kernel(self, core: Draft, kernel: str) -> None:
        self._with_cores_of_kernel[kernel].add(core.process)

    def count(self, drafts: list[Draft]) -> set[Draft]:
        """The drafts that count as faults. A status is judged last, since it depends on all the others."""
        faults = set()
        for draft in sorted(drafts, key=lambda draft: draft.family == "status"):
            if self._is_fault(draft):
                faults.add(draft)
                self.note_failure(draft.process, draft.fields["source"])
                self._times.add(draft.time)
                self._statuses.add(draft.fields.get("status"))
        return faults

    def news_in(self, draft: Draft) -> str | None:
        """A note on what a draft says, if it does not count as a fault and no fault says the same."""
        kernel, status = draft.fields.get("kernel"), draft.fields.get("status")
        if draft.family == "kernel" and kernel and kernel not in self._with_cores_of_kernel:
            return f"kernel {kernel} failed too, but is not counted, since no core reported it"
        if draft.family == "status" and status and draft.owner not in self._failed and status not in self._statuses:
            self._statuses.add(status)
            return f"a call failed too, with status {status} ({STATUSES[status].meaning}), but is not counted"
        return None

    def _is_fault(self, draft: Draft) -> bool:
        if draft.family == "kernel":
            return draft.fields.get("role") == "holder" or not self._has_core_line(draft)
        if draft.family == "status":
            # When one rank fails, its peers log its status too.
            is_own_failure = all(are_far_apart(draft.time, time) for time in self._times)
            return not self._times or (is_own_failure and draft.owner not in self._failed)
        return not draft.withdrawn and self.told_by_host.keys().isdisjoint(draft.echo_of)

    def _has_core_line(self, draft: Draft) -> bool:
        """Whether a core has reported this kernel's failure too.

        If the process is in doubt, a file or a kernel must be shared.
        """
        if draft.process and draft.process in self._with_cores:
            return True
        near = self._with_cores_in_file.get(draft.fields["source"])
        alike = self._with_cores_of_kernel.get(draft.fields.get("kernel", ""))
        return any(processes.may_hold(draft.process) for processes in (near, alike) if processes)
