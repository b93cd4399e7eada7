"""The result of a comparison."""

from __future__ import annotations

import math
import operator
import pickle
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from enum import IntEnum
from typing import NamedTuple

from asc_dump.analysis.diff.coverage import Picture
from asc_dump.analysis.diff.tiles import Tile
from asc_dump.analysis.diff.tolerance import Tolerance
from asc_dump.analysis.verdict import Verdict
from asc_dump.codes.exits import Exit
from asc_dump.columns.sort import Sorter
from asc_dump.reader.messages import NO_INDEX
from asc_dump.records import Index

Number = int | float | complex

_LAST_STEP = 1 << 32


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
        if tile.header.desc is not None:
            details |= {"desc": tile.header.desc, "block": (tile.block, 0, 0), "occurrence": tile.occurrence}
        return cls(message, count, step=tile.step, **details)  # type: ignore[arg-type]

    @property
    def rank(self) -> tuple[float, tuple[int, ...]]:
        return self.step, self.block or ()


_fields_of = operator.attrgetter(*(field.name for field in fields(Difference)))


class Differences:
    """The differences found, which come out earliest first. There may be millions, so they wait on disk."""

    def __init__(self) -> None:
        self.patterns: Counter[str] = Counter()
        self._count = 0
        self._rows = Sorter(lambda table: [table["step"], *table["block"].T, table["number"]])

    def append(self, difference: Difference) -> None:
        rank = {"step": min(difference.step, _LAST_STEP), "block": difference.block or NO_INDEX}
        self._rows.add_row({**rank, "number": self._count, "fields": pickle.dumps(_fields_of(difference))})
        self._count += 1
        if difference.pattern:
            self.patterns[difference.pattern] += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Difference]:
        for table in self._rows:
            yield from (Difference(*pickle.loads(row)) for row in table["fields"].tolist())  # our own bytes


class Outcome(IntEnum):
    """What the comparison made of one tensor. If it is noted twice, the greater value stands."""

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
    picture: Picture | None  # None if all of it was compared, and agrees


@dataclass
class Comparison:
    """All that a comparison has found so far, from which the report is made."""

    differences: Differences = field(default_factory=Differences)
    # By element type: each tolerance that was used, and for which descs.
    tolerances: dict[str, dict[Tolerance, set[int | None]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(set))
    )
    # By desc and block: the `Outcome` of each occurrence.
    outcomes: dict[int, dict[int, bytearray]] = field(default_factory=lambda: defaultdict(dict))
    coverages: list[Coverage] = field(default_factory=list)
    earliest: tuple[Difference, Picture] | None = None  # the first tensor with bad elements, and their map
    warnings: list[str] = field(default_factory=list)
    hidden: Counter[int | None] = field(default_factory=Counter)  # by desc: values that a log's shapes leave out
    is_of_arrays: bool = False
    tensors: int = 0
    elements: int = 0
    excused: int = 0  # bad elements that --max-bad or the vendor's rule lets pass
    messages: int = 0
    doubtful_lines: int = 0  # lines that only one of two logs has, and that may be another program's
    first_doubtful_line: bytes = b""

    def note(self, tile: Tile, outcome: Outcome) -> None:
        if tile.header.desc is not None:
            row = self.outcomes[tile.header.desc].setdefault(tile.block, bytearray())
            row += bytes(max(0, tile.occurrence + 1 - len(row)))
            row[tile.occurrence] = max(row[tile.occurrence], outcome)

    def reject(self, tile: Tile, message: str, count: int, outcome: Outcome = Outcome.DIFFERS) -> None:
        self.note(tile, outcome)
        self.differences.append(Difference.about(tile, message, count))

    def picture_of(self, difference: Difference) -> Picture | None:
        """The map of a difference's bad elements. Only the earliest difference has one."""
        earliest, picture = self.earliest or (difference, None)
        return picture if (earliest.rank, earliest.message) == (difference.rank, difference.message) else None

    @property
    def is_empty(self) -> bool:
        return not (self.differences or self.elements or self.messages)

    def exit_code(self, inputs: Verdict) -> Exit:
        """A difference fails the run, and so does a comparison that found nothing to compare."""
        if self.differences:
            return Exit.FAILED
        return inputs.exit_code() or (Exit.FAILED if self.is_empty else Exit.OK)
