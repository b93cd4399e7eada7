"""A launch's findings, with the repeats from one line folded into one problem."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from asc_dump import wording
from asc_dump.records import Index, Problem
from asc_dump.sim.findings import Crash, Finding, Origin, Place, Race, UncheckedArray, Unsupported
from asc_dump.sim.messages import describe


@dataclass
class _Fold:
    first: Finding
    count: int = 0
    blocks: set[Index] = field(default_factory=set)
    threads: set[Index] = field(default_factory=set)

    def note(self, origin: Origin, count: int) -> None:
        self.count += count
        if origin.block and origin.thread:
            self.blocks.add(origin.block)
            self.threads.add(origin.thread)

    def problem(self, source: str) -> Problem:
        origin, message = self.first.origin, describe(self.first)
        if self.count > 1:
            message += f"; {self.count:,} times"
        if self.count > 1 and self.blocks:
            message += (
                f" in {wording.named_ranges('block', self.blocks)} {wording.named_ranges('thread', self.threads)}"
            )
        return Problem(
            source=source,
            core_type="simt",
            block=origin.block,
            thread=origin.thread,
            code=self.first.code,
            message=message,
            file=origin.place.file,
            line=origin.place.line,
            traceback=self.first.traceback if isinstance(self.first, Crash) else None,
        )


class Report:
    def __init__(self) -> None:
        self._folds: dict[Hashable, _Fold] = {}
        self._race_places: dict[frozenset[Place], Place] = {}

    def add(
        self, finding: Finding, *, count: int = 1, blocks: Iterable[Index] = (), threads: Iterable[Index] = ()
    ) -> None:
        """An engine that has counted the repeats itself gives their `count`, `blocks` and `threads`."""
        rival = finding.rival.place if isinstance(finding, Race) else None
        key = self._key(finding.code, finding.origin.place, rival)
        if isinstance(finding, Unsupported):
            key = key, finding.feature
        elif isinstance(finding, UncheckedArray):
            key = key, finding.is_new or finding.name  # threads may each leave a new one
        fold = self._folds.get(key) or self._folds.setdefault(key, _Fold(finding))
        fold.note(finding.origin, count)
        fold.blocks.update(blocks)
        fold.threads.update(threads)

    def add_if_repeat(self, code: str, origin: Origin, rival: Place | None = None) -> bool:
        """Count a repeat without building its finding. False if it is the first of its kind, which needs `add`."""
        if fold := self._folds.get(self._key(code, origin.place, rival)):
            fold.note(origin, 1)
        return fold is not None

    def problems(self, source: str) -> list[Problem]:
        return [fold.problem(source) for fold in self._folds.values()]

    def _key(self, code: str, place: Place, rival: Place | None) -> Hashable:
        if rival:  # two lines that race are one fault, whichever of them ran first
            place = self._race_places.setdefault(frozenset((place, rival)), place)
        return code, place
