"""Which failed asserts stopped which cores. The runtime reports an assert as a trap, and does not connect the two."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from asc_dump.analysis.faults import causes
from asc_dump.analysis.faults.folding import FaultFold
from asc_dump.analysis.faults.judging import has_timed_out, likely_cause
from asc_dump.analysis.folding import Fold
from asc_dump.analysis.verdict import Verdict
from asc_dump.records import Assert, Fault, Index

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


class _Scene(NamedTuple):
    """Where a fault or an assert happened. Thousands of faults share a few of these."""

    place: tuple[str | None, int | None]
    blocks: frozenset[Index]
    sources: frozenset[str]
    processes: frozenset[str | None]  # None for a file that is no plog, and so does not say
    on_aicpu: bool | None
    is_trap: bool = True
    is_bystander: bool = False  # only an assert of its own block says otherwise


def culprits(faults: Sequence[FaultFold], verdict: Verdict) -> list[Culprits]:
    """The asserts behind each fault.

    An assert goes to the faults it is most closely tied to, and a fault keeps its closest.
    """
    scenes = [_scene(fold.fault, fold.blocks, fold.sources) for fold in faults]
    offers: dict[_Scene, dict[_Tie, list[Fold[Assert]]]] = {scene: {} for scene in scenes}
    for key, failure in verdict.asserts.items() if faults else ():
        own = _scene(failure.first, failure.writers().get("block", ()), verdict.assert_sources[key])
        ties = [_tie(scene, own) for scene in offers]
        closest = max(ties)
        for offer, tie in zip(offers.values(), ties):
            if tie == closest != _Tie.NONE:
                offer.setdefault(tie, []).append(failure)
    closest_ties = (max(offers[scene], default=_Tie.NONE) for scene in scenes)
    return [Culprits(offers[scene].get(tie, []), tie == _Tie.PLACE) for scene, tie in zip(scenes, closest_ties)]


def _scene(record: Fault | Assert, blocks: Iterable[Index], sources: Collection[str]) -> _Scene:
    processes = frozenset(match["pid"] if match else None for match in map(PLOG_NAME.search, sources))
    where = (record.file, record.line), frozenset(blocks), frozenset(sources), processes
    if isinstance(record, Assert):
        return _Scene(*where, record.core_type == "aicpu")
    on_aicpu = record.core_type == "aicpu" if record.core_type else None
    return _Scene(*where, on_aicpu, _could_be_an_assert(record), record.role == "bystander")


def _could_be_an_assert(fault: Fault) -> bool:
    cause = likely_cause(fault)
    if has_timed_out(fault) or cause is causes.HARDWARE:
        return False
    is_trap = cause in (causes.TRAP, causes.TRAP_OR_HANG, causes.BYSTANDER)
    return is_trap or not fault.reason or "SIGABRT" in fault.reason


def _tie(fault: _Scene, failure: _Scene) -> _Tie:
    if fault.place[0] and fault.place == failure.place:
        return _Tie.PLACE
    if not fault.is_trap or fault.on_aicpu not in (None, failure.on_aicpu):
        return _Tie.NONE
    # A log folder keeps the plogs of many runs.
    if None not in fault.processes | failure.processes and fault.processes.isdisjoint(failure.processes):
        return _Tie.NONE
    if not fault.blocks.isdisjoint(failure.blocks):
        return _Tie.PLACE
    if fault.is_bystander:
        return _Tie.NONE
    return _Tie.INPUT if fault.sources.isdisjoint(failure.sources) else _Tie.FILE
