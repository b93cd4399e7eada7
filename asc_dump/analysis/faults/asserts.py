"""Which failed asserts stopped which cores. The runtime reports an assert as a trap, and does not connect the two."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from asc_dump.analysis.faults import causes
from asc_dump.analysis.faults.folding import FaultFold
from asc_dump.analysis.folding import Fold
from asc_dump.analysis.verdict import Verdict
from asc_dump.records import Assert

PLOG_NAME = re.compile(r"plog-(?P<pid>\d+)_(?P<time>\d+)\.log$")


class _Tie(IntEnum):
    """How closely an assert is tied to a fault."""

    NONE = 0
    INPUT = 1  # they were read together
    FILE = 2
    PLACE = 3  # they share a block or a source line


class Culprits(NamedTuple):
    asserts: list[Fold[Assert]]
    is_certain: bool


def culprits(faults: Sequence[FaultFold], verdict: Verdict) -> list[Culprits]:
    """Each assert goes to the faults that it is tied to most closely, and each fault keeps its closest asserts."""
    offers: list[list[tuple[_Tie, Fold[Assert]]]] = [[] for _ in faults]
    for key, failure in verdict.asserts.items():
        ties = [_tie(fold, failure, verdict.assert_sources[key]) for fold in faults]
        closest = max(ties, default=_Tie.NONE)
        for offer, tie in zip(offers, ties):
            if tie == closest != _Tie.NONE:
                offer.append((tie, failure))
    found = []
    for offer in offers:
        closest = max((tie for tie, _ in offer), default=_Tie.NONE)
        found.append(Culprits([failure for tie, failure in offer if tie == closest], closest == _Tie.PLACE))
    return found


def _tie(fold: FaultFold, failure: Fold[Assert], sources: set[str]) -> _Tie:
    fault, first = fold.fault, failure.first
    if fault.file and (fault.file, fault.line) == (first.file, first.line):
        return _Tie.PLACE
    if not _could_stop(fold, failure) or not _could_share_a_process(fold.sources, sources):
        return _Tie.NONE
    if not fold.blocks.isdisjoint(failure.writers().get("block", ())):
        return _Tie.PLACE
    return _Tie.INPUT if sources.isdisjoint(fold.sources) else _Tie.FILE


def _could_share_a_process(*sides: Iterable[str]) -> bool:
    """A log folder keeps the plogs of many runs. Any other file does not say whose it is."""
    ours, theirs = ({match and match["pid"] for match in map(PLOG_NAME.search, sources)} for sources in sides)
    return None in ours | theirs or not ours.isdisjoint(theirs)


def _could_stop(fold: FaultFold, failure: Fold[Assert]) -> bool:
    fault = fold.fault
    if (fault.core_type == "aicpu") != (failure.first.core_type == "aicpu") and fault.core_type:
        return False
    if causes.has_timed_out(fault):
        return False
    return not fault.reason or "SIGABRT" in fault.reason or causes.likely_cause(fault) is causes.TRAP
