"""Some cores and kernels fail only because another did."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable
from datetime import datetime, timedelta

from asc_dump.reader.logs.faults.facts import Draft

_NO_ERROR = re.compile(r"\s*".join("timeoutortrap"), re.IGNORECASE)  # the reason of a core with no error bit set
_ANOTHER_LAUNCH = timedelta(seconds=10)  # the runtime reports all the cores of one launch at once


def assign_roles(drafts: list[Draft]) -> None:
    """A `bystander` was stopped with another core that had a real error. A `waiter` had no core to run on."""
    cores = [draft for draft in drafts if draft.family == "core" and "reason" in draft.fields]
    stopped = [core for core in cores if _NO_ERROR.match(core.fields["reason"])]
    broken_at: dict[Hashable, set[datetime | None]] = defaultdict(set)
    for core in set(cores).difference(stopped):
        broken_at[_launch(core)].add(core.time)
    for core in stopped:
        if any(_may_share_a_launch(core.time, time) for time in broken_at[_launch(core)]):
            core.fill(role="bystander")

    kernels = [draft for draft in drafts if draft.family == "kernel"]
    held = {_device(kernel) for kernel in kernels if kernel.fields.get("role") == "holder"}
    for kernel in kernels:
        if _device(kernel) in held:
            kernel.fill(role="waiter")


def _may_share_a_launch(one: datetime | None, other: datetime | None) -> bool:
    return one is None or other is None or abs(one - other) < _ANOTHER_LAUNCH


def _device(draft: Draft) -> Hashable:
    return draft.owner, draft.fields.get("device")


def _launch(core: Draft) -> Hashable:
    return _device(core), core.fields.get("kernel"), core.fields.get("status")
