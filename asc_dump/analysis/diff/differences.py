"""The result of a comparison."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from asc_dump.analysis.diff.coverage import Picture
from asc_dump.analysis.diff.tiles import Tile
from asc_dump.analysis.diff.tolerance import Tolerance
from asc_dump.analysis.verdict import Verdict
from asc_dump.exits import Exit
from asc_dump.records import Index

Number = int | float | complex


@dataclass(frozen=True, slots=True)
class Difference:
    """One tensor, array or writer of messages that differs. What does not apply is None."""

    message: str
    count: int  # bad elements, or messages
    desc: int | None = None
    block: Index | None = None
    occurrence: int | None = None
    thread: Index | None = None
    first: int | None = None  # the flat index in the tensor of its first bad element
    coordinates: tuple[int, ...] | None = None  # of that element, in the golden or expected array
    actual: Number | None = None
    expected: Number | None = None
    max_abs_error: float | None = None
    max_rel_error: float | None = None
    pattern: str | None = None
    step: float = field(default=math.inf, repr=False)  # earlier in its block is earlier in the report

    @classmethod
    def about(cls, tile: Tile, message: str, count: int, **details: object) -> Difference:
        if tile.form.desc is not None:
            details |= {"desc": tile.form.desc, "block": (tile.block, 0, 0), "occurrence": tile.occurrence}
        return cls(message, count, step=tile.step, **details)  # type: ignore[arg-type]

    @property
    def rank(self) -> tuple[float, tuple[int, ...]]:
        return self.step, self.block or ()


class Outcome(IntEnum):
    """Of one tensor. Where there are two for it, the greater stands."""

    FILTERED = 0
    AGREES = 1
    DIFFERS = 2
    MISSING = 3


class Coverage(NamedTuple):
    """How much of one golden array was compared."""

    desc: int | None
    name: str
    size: int
    covered: int
    padding: int  # dumped elements that have no place in it
    at: str | None  # the index that placed the tensors
    is_filtered: bool
    picture: Picture | None  # unless all of it agrees


@dataclass
class Comparison:
    differences: list[Difference] = field(default_factory=list)
    tolerances: dict[str, Tolerance] = field(default_factory=dict)  # by element type
    # By desc and block: the `Outcome` of each occurrence.
    outcomes: dict[int, dict[int, bytearray]] = field(default_factory=lambda: defaultdict(dict))
    coverages: list[Coverage] = field(default_factory=list)
    earliest: tuple[Difference, Picture] | None = None  # of the tensors with bad elements, and those elements
    warnings: list[str] = field(default_factory=list)
    hidden: Counter[int | None] = field(default_factory=Counter)  # by desc: values that a log's shapes leave out
    is_of_arrays: bool = False
    tensors: int = 0
    elements: int = 0
    excused: int = 0  # bad elements that --max-bad lets pass
    messages: int = 0
    doubtful_lines: list[bytes] = field(default_factory=list)  # in only one of two logs, and maybe no kernel's

    def note(self, tile: Tile, outcome: Outcome) -> None:
        if tile.form.desc is not None:
            row = self.outcomes[tile.form.desc].setdefault(tile.block, bytearray())
            row += bytes(max(0, tile.occurrence + 1 - len(row)))
            row[tile.occurrence] = max(row[tile.occurrence], outcome)

    def reject(self, tile: Tile, message: str, count: int, outcome: Outcome = Outcome.DIFFERS) -> None:
        self.note(tile, outcome)
        self.differences.append(Difference.about(tile, message, count))

    def in_order(self) -> list[Difference]:
        return sorted(self.differences, key=lambda difference: difference.rank)

    @property
    def is_empty(self) -> bool:
        return not (self.differences or self.elements or self.messages)

    def exit_code(self, inputs: Verdict) -> Exit:
        """To compare nothing is no success."""
        if self.differences:
            return Exit.FAILED
        return inputs.exit_code() or (Exit.FAILED if self.is_empty else Exit.OK)
