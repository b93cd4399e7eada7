"""Which failed asserts stopped which cores. The runtime reports an assert as a trap, and does not connect the two."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from asc_dump.analysis.faults import causes
from asc_dump.analysis.faults.folding import FaultFold
from asc_dump.analysis.folding import Fold
from asc_dump.records import Assert


class Culprits(NamedTuple):
    asserts: list[Fold[Assert]]
    is_certain: bool  # they share a block or a line with the fault; otherwise they are only in the same input


def culprits(faults: Sequence[FaultFold], asserts: Sequence[Fold[Assert]]) -> list[Culprits]:
    """Those of each fault. An assert that is tied to one fault is not blamed for another as well."""
    tied = [[failure for failure in asserts if _is_tied(fold, failure)] for fold in faults]
    taken = {id(failure) for failures in tied for failure in failures}
    free = [failure for failure in asserts if id(failure) not in taken]
    return [
        Culprits(own, True) if own else Culprits([failure for failure in free if _could_stop(fold, failure)], False)
        for fold, own in zip(faults, tied)
    ]


def _is_tied(fold: FaultFold, failure: Fold[Assert]) -> bool:
    fault, first = fold.fault, failure.first
    if fault.file and (fault.file, fault.line) == (first.file, first.line):
        return True
    return _could_stop(fold, failure) and not fold.blocks.isdisjoint(failure.writers().get("block", ()))


def _could_stop(fold: FaultFold, failure: Fold[Assert]) -> bool:
    fault = fold.fault
    if (fault.core_type == "aicpu") != (failure.first.core_type == "aicpu") and fault.core_type:
        return False
    if causes.has_timed_out(fault):
        return False
    return not fault.reason or "SIGABRT" in fault.reason or causes.likely_cause(fault) is causes.TRAP
