"""What a launch did wrong. Repeats from one line are folded into one finding."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from asc_dump import wording
from asc_dump.records import Index, Problem
from asc_dump.simt.sources import Place


@dataclass
class _Finding:
    message: str
    block: Index
    thread: Index
    traceback: str | None
    count: int = 0
    blocks: set[Index] = field(default_factory=set)
    threads: set[Index] = field(default_factory=set)


class Findings:
    def __init__(self) -> None:
        self._found: dict[tuple[str, Place], _Finding] = {}

    def add(
        self,
        code: str,
        place: Place,
        block: Index,
        thread: Index,
        message: Callable[[], str],
        traceback: Callable[[], str] | None = None,
    ) -> None:
        """The texts are callables because only the first of many repeats needs them."""
        if not (finding := self._found.get((code, place))):
            finding = self._found[code, place] = _Finding(message(), block, thread, traceback() if traceback else None)
        finding.count += 1
        finding.blocks.add(block)
        finding.threads.add(thread)

    def problems(self, source: str) -> list[Problem]:
        return [
            Problem(
                source=source,
                core_type="simt",
                block=finding.block,
                thread=finding.thread,
                code=code,
                message=finding.message + _repeats(finding),
                file=place.file,
                line=place.line,
                traceback=finding.traceback,
            )
            for (code, place), finding in self._found.items()
        ]


def _repeats(finding: _Finding) -> str:
    if finding.count == 1:
        return ""
    where = f"{wording.named_ranges('block', finding.blocks)} {wording.named_ranges('thread', finding.threads)}"
    return f"; {finding.count:,} times in {where}"
