"""The result of a comparison."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump.analysis.diff.tolerance import Tolerance
from asc_dump.records import Index


class Mismatch(NamedTuple):
    """The bad elements of one tensor."""

    coordinates: tuple[int, ...]  # of the first, in the tensor's shape or the golden data's
    actual: int | float | complex
    expected: int | float | complex
    max_abs_error: float
    max_rel_error: float
    picture: NDArray[np.bool_]  # which elements are bad, in the shape that the coordinates refer to


@dataclass(frozen=True)
class Difference:
    message: str
    count: int
    desc: int | None = None
    block: Index | None = None
    occurrence: int | None = None
    thread: Index | None = None
    first: int | None = None
    mismatch: Mismatch | None = None
    step: float = math.inf  # earlier in its block is earlier in the report


@dataclass
class Comparison:
    differences: list[Difference] = field(default_factory=list)
    tolerances: dict[str, Tolerance] = field(default_factory=dict)  # by element type
    blocks: dict[int, dict[Index, bool]] = field(default_factory=lambda: defaultdict(dict))  # by desc: agrees?
    tensors: int = 0
    elements: int = 0
    excused: int = 0  # bad elements that --max-bad lets pass
    messages: int = 0
    doubtful_lines: list[bytes] = field(default_factory=list)  # in only one of two logs, and maybe no kernel's

    def note(self, desc: int, block: Index, difference: Difference | None) -> None:
        self.blocks[desc][block] = self.blocks[desc].get(block, True) and difference is None
        if difference:
            self.differences.append(difference)

    def in_order(self) -> list[Difference]:
        return sorted(self.differences, key=lambda difference: (difference.step, difference.block or ()))
