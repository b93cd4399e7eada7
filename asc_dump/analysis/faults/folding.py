"""Cores that failed alike, as one entry."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable

from asc_dump.analysis.folding import ProblemFold
from asc_dump.records import Fault, Index, Problem


def likeness(fault: Fault) -> Hashable:
    """What faults are folded by: one kernel, place and reason, on whichever device and core."""
    place = fault.core_type, fault.pc_offset, fault.file, fault.line
    return fault.kernel, *place, fault.reason or fault.error_code, fault.status, fault.role, bool(fault.hardware_event)


class FaultFold(ProblemFold):
    def __init__(self, first: Fault) -> None:
        super().__init__(first)
        self.fault = first
        self.newest = first  # a log folder may hold the same crash from many runs
        self.blocks: set[Index] = set()
        self.sub_blocks: set[int] = set()  # which of a mixed block's vector cores
        self.cores: dict[int | None, set[int]] = defaultdict(set)  # by device; a device may name no core
        self.sources: dict[str, int | None] = {}  # each log's first line of them
        self._place(first)

    def add(self, record: Problem) -> None:
        assert isinstance(record, Fault)
        super().add(record)
        self._place(record)
        if (record.time or "") > (self.newest.time or ""):
            self.newest = record

    def _place(self, fault: Fault) -> None:
        self.sources.setdefault(fault.source, fault.source_line)
        if fault.block:
            self.blocks.add(fault.block)
        if fault.sub_block is not None:
            self.sub_blocks.add(fault.sub_block)
        if fault.core is not None or fault.device is not None:
            self.cores[fault.device].update([] if fault.core is None else [fault.core])
