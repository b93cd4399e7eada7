"""One entry of the diagnosis: what happened, why, and what to do next."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from asc_dump.analysis.faults.folding import FaultFold


@dataclass(frozen=True)
class Diagnosis:
    what: str
    next_step: str
    command: str | None = None  # takes the next step, ready to paste
    cause: str | None = None
    is_certain: bool = False  # the cause is known, and not only likely
    facts: Mapping[str, str | None] = field(default_factory=dict)  # by label; what the cause was drawn from
    details: Mapping[str, str | None] = field(default_factory=dict)  # by label; what a bug report would need
    is_failure: bool = False
    fault: FaultFold | None = None

    def rows(self) -> Iterator[tuple[str, str]]:
        """All that is known beside `what` and `command`, labelled, and the most telling first."""
        cause = {"Cause" if self.is_certain else "Likely cause": self.cause}
        rows = {**self.facts, **cause, "Next": self.next_step, **self.details}
        return ((label, text) for label, text in rows.items() if text)
