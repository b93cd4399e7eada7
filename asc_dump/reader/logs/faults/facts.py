"""A fault and its launch, while they are pieced together."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from asc_dump.codes.statuses import STATUSES
from asc_dump.reader.logs.faults.pc import Registers
from asc_dump.reader.logs.plog import Process
from asc_dump.records import Fault


@dataclass(eq=False, kw_only=True)
class Facts:
    fields: dict[str, Any] = field(default_factory=dict)  # of `Fault`, but `time` is a datetime

    def fill(self, **fields: Any) -> None:
        """Sets the fields that are not known yet."""
        self.fields = {name: value for name, value in fields.items() if value is not None} | self.fields


@dataclass(eq=False, kw_only=True)
class Launch(Facts):
    """What the runtime tells once of a launch that failed, however many of its cores did."""

    is_named: bool = False  # its kernel line has come, so a draft that is new belongs to another launch
    has_draft: bool = False


@dataclass(eq=False, kw_only=True)
class Draft(Facts):
    """A fault that later lines may still add to."""

    family: str
    process: Process
    launch: Launch | None = None
    registers: Registers | None = None
    withdrawn: bool = False  # it turned out to be no fault, or part of another
    echo_of: list[Hashable] = field(
        default_factory=list
    )  # in the device's log: its task and core, as a host's has them

    @property
    def owner(self) -> bytes | str:
        """The process, or else the file: all that is known of who wrote the lines."""
        return self.process or str(self.fields["source"])

    @property
    def time(self) -> datetime | None:
        return self.fields.get("time")

    def fault(self) -> Fault:
        if self.registers:
            self.fill(unit=self.registers.unit(), pc_offset=self.registers.pc_offset())
        fields: dict[str, Any] = self.fields | {"time": str(self.time) if self.time else None}
        return Fault(message=_message(fields), **fields)


def _message(fields: dict[str, Any]) -> str:
    """The fault's message. It names no core or block, so that cores which failed alike have the same one."""
    subject = f"kernel {fields['kernel']}" if "kernel" in fields else "a kernel"
    status = f" with status {fields['status']} ({STATUSES[fields['status']].meaning})" if "status" in fields else ""
    return f"{subject} failed{status}" + (f": {fields['reason']}" if "reason" in fields else "")
