"""What the simulator tells a person about one finding, as data. `render/explanation.py` lays it out."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from asc_dump.records import Index, Problem


@dataclass(frozen=True, slots=True)
class Place:
    """A line of source. Two functions on one line, such as a lambda and its caller, are the same place."""

    file: str
    line: int
    function: str | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Origin(NamedTuple):
    """Who was where: a SIMT thread, a pipe of a block on a vector core, or host code, which has no block."""

    place: Place
    block: Index | None = None
    thread: Index | None = None
    callers: tuple[Place, ...] = ()  # the calls that led to `place`, innermost first
    pipe: str | None = None  # such as `MTE2`
    call: str | None = None  # what the pipe runs, such as `DataCopy`


class Step(NamedTuple):
    """One access or wait. The report shows its source line under the label."""

    origin: Origin
    label: str  # such as `block 0 thread 32 writes tile[32]`


class NoteTable(NamedTuple):
    """A note in columns, such as buffers and their sizes."""

    title: str
    rows: tuple[tuple[str, ...], ...]


class Explanation(NamedTuple):
    """What happened, who did it where, and the likely fix. Each text is a phrase with no full stop."""

    heading: str  # what happened, in about 50 characters
    steps: tuple[Step, ...] = ()
    notes: tuple[str | NoteTable, ...] = ()
    fix: str | None = None  # the likely cure


@dataclass(frozen=True, kw_only=True, repr=False)
class ExplainedProblem(Problem):
    """A finding or a warning of the simulator."""

    allowed: bool | None = None  # True if a comment in the source has made it a warning
    axes: dict[str, int] | None = field(default=None, compare=False)  # in a sweep, the smallest size that has it
    tiling: dict[str, Any] | None = field(default=None, compare=False, repr=False)  # of an operator project's launch
    explanation: Explanation = field(repr=False)
    source_lines: dict[Place, str] = field(repr=False, compare=False)  # each step's source line, as it read at the time
    identity: Hashable = field(repr=False)  # equal for the same fault in another launch
