"""`asc_dump.compare`: the `diff` command for Python and pytest."""

from __future__ import annotations

import math
import operator
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypeVar

from asc_dump.analysis.diff.arrays.array import from_object, parse_element
from asc_dump.analysis.diff.capture import Capture
from asc_dump.analysis.diff.differences import Comparison, Difference
from asc_dump.analysis.diff.golden import Options, parse_at
from asc_dump.analysis.diff.inputs import Side, compare_inputs
from asc_dump.analysis.diff.placing.target import MOST_C0, TensorLayout
from asc_dump.analysis.diff.tolerance import Criteria
from asc_dump.analysis.selection import IndexSet, Selection
from asc_dump.analysis.verdict import Verdict
from asc_dump.codes.exits import Exit
from asc_dump.errors import InputError, UsageError
from asc_dump.reader.decoding.decoder import decode
from asc_dump.reader.inputs.paths import read_paths
from asc_dump.reader.messages import Messages
from asc_dump.records import Record
from asc_dump.render import problems
from asc_dump.render.diff import report
from asc_dump.wire.codes import CORE_TYPES

__all__ = ["Difference", "Result", "compare"]

_Parsed = TypeVar("_Parsed")


class Result:
    """What `compare` found. It prints as the report, and is true if `ok`."""

    def __init__(self, comparison: Comparison, inputs: Verdict) -> None:
        self._comparison = comparison
        self._inputs = inputs
        self.ok: bool = comparison.exit_code(inputs) == Exit.OK
        """Something was compared, all of it agrees, and no input has a failed assert or damage."""
        self.differences: list[Difference] = list(comparison.differences)
        self.warnings: list[str] = comparison.warnings

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        remarks = [
            *map(problems.describe, self._inputs.problems.values()),
            *(f"{fold.first.source}: {fold.first.text.strip()}" for fold in self._inputs.asserts.values()),
            *self.warnings,
            report.summary(self._comparison),
        ]
        return report.as_text(self._comparison, remarks)


def compare(
    actual: Any,
    expected: Any = None,
    *,
    golden: Mapping[int, Any] | None = None,
    at: str | int | Mapping[int, str | int] | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    max_bad: float = 0.0,
    tolerance: Literal["cann"] | None = None,
    dtype: Any = None,
    shape: int | Sequence[int] | None = None,
    layout: Literal["nd", "nz"] = "nd",
    c0: int | None = None,
    core_type: str | None = None,
    block: int | str | Iterable[int] | None = None,
    occurrence: int | str | Iterable[int] | None = None,
) -> Result:
    """Compare a dump with another or with `golden` data by desc, or compare two arrays.

    Each input is a path, a numpy array or a torch tensor, and each keyword is the option of `diff` of that name.
    An input that cannot be used raises `InputError`, and a wrong argument raises `UsageError`.
    """
    for name, value, most in (("rtol", rtol, math.inf), ("atol", atol, math.inf), ("max_bad", max_bad, 1)):
        if value is not None and not (isinstance(value, SupportsFloat) and 0 <= value <= most and math.isfinite(value)):
            raise UsageError(f"{name}: {value!r} is no number from 0 to {most:g}")
    choices = {
        "tolerance": (tolerance, "cann"),
        "layout": (layout, "nd nz"),
        "core_type": (core_type, " ".join(CORE_TYPES)),
    }
    for name, (word, words) in choices.items():
        if word is not None and word not in words.split():
            raise UsageError(f"{name}: {word!r} is not one of {', '.join(words.split())}")
    if c0 is not None and c0 not in range(1, MOST_C0 + 1):
        raise UsageError(f"c0: {c0!r} is no whole number from 1 to {MOST_C0}")
    if not (golden is None or (isinstance(golden, Mapping) and all(isinstance(key, SupportsIndex) for key in golden))):
        raise UsageError("golden: expected arrays or paths by the number of their desc, such as {2: array}")
    indices: Mapping[Any, str | int] = at if isinstance(at, Mapping) else {} if at is None else {None: at}
    options = Options(
        Criteria(rtol, atol, max_bad, cann=tolerance == "cann"),
        {desc: _parsed("at", parse_at, str(index)) for desc, index in indices.items()},
        None if dtype is None else _parsed("dtype", parse_element, getattr(dtype, "__name__", str(dtype))),
        None if shape is None else _shape(shape),
        TensorLayout(layout == "nz", c0),
        _numbers("occurrence", occurrence),
    )
    inputs = Verdict()
    selection = Selection(blocks=_numbers("block", block), core_types=frozenset([core_type]) if core_type else None)

    def read(path: str) -> Capture:
        capture = Capture(selection)
        for item in decode(read_paths([path])):
            if isinstance(item, InputError):
                raise item
            inputs.add(item)
            capture.add(item, selection.passing(item, capture.buffer) if isinstance(item, Record | Messages) else None)
        return capture

    arrays = [(int(desc), _side(f"golden[{desc}]", array)) for desc, array in (golden or {}).items()]
    sides = _side("actual", actual), None if expected is None else _side("expected", expected)
    return Result(compare_inputs(*sides, arrays, options, read), inputs)


def _side(name: str, value: object) -> Side:
    return os.fsdecode(value) if isinstance(value, str | os.PathLike) else from_object(name, value)


def _shape(shape: int | Sequence[int]) -> tuple[int, ...]:
    try:
        return tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))
    except TypeError:
        raise UsageError(f"shape: expected lengths such as (20, 40), not {shape!r}") from None


def _parsed(name: str, parse: Callable[[str], _Parsed], text: str) -> _Parsed:
    try:
        return parse(text)
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from None


def _numbers(name: str, numbers: int | str | Iterable[int] | None) -> IndexSet | None:
    if numbers is None:
        return None
    text = (
        ",".join(map(str, numbers)) if isinstance(numbers, Iterable) and not isinstance(numbers, str) else str(numbers)
    )
    return _parsed(name, lambda text: IndexSet.parse(text, axes=1), text)
