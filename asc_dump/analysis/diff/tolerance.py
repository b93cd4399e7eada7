"""Whether two arrays of values agree."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

LOG_ROUNDING = 1e-6  # six decimals, then the rounding back to the tensor's type


class Tolerance(NamedTuple):
    """A value is bad if |actual - expected| > atol + rtol * |expected|."""

    rtol: float = 0.0
    atol: float = 0.0
    from_log: bool = False

    def __str__(self) -> str:
        text = f"rtol {self.rtol:g}, atol {self.atol:g}" if self.rtol or self.atol else "exact"
        return f"{text}, plus {LOG_ROUNDING:g} for a log's rounding" if self.from_log else text


# A few roundings of each type. Integers, and floats of 8 bits or fewer, whose steps are too coarse, compare exactly.
_DEFAULTS = {
    **dict.fromkeys(["float64", "complex128"], Tolerance(1e-9, 1e-12)),
    **dict.fromkeys(["float32", "complex64"], Tolerance(1e-5, 1e-6)),
    **dict.fromkeys(["float16", "complex32"], Tolerance(1e-3, 1e-4)),
    "bfloat16": Tolerance(8e-3, 1e-3),
}


class Criteria(NamedTuple):
    """What the user asked for."""

    rtol: float | None = None
    atol: float | None = None
    max_bad: float = 0.0

    def tolerance(self, dtype: str, *, from_log: bool) -> Tolerance:
        default = _DEFAULTS.get(dtype, Tolerance())
        return Tolerance(
            default.rtol if self.rtol is None else self.rtol,
            default.atol if self.atol is None else self.atol,
            from_log and ("float" in dtype or "complex" in dtype),
        )


class Errors(NamedTuple):
    """For each element. A NaN or an infinity that the other side lacks is `wild`, and bad under any tolerance."""

    bad: NDArray[np.bool_]
    wild: NDArray[np.bool_]
    absolute: NDArray[Any]
    relative: NDArray[Any]

    def part(self, rows: slice) -> Errors:
        return Errors(*(column[rows] for column in self))

    def fails(self, max_bad: float, compared: int) -> bool:
        return bool(self.wild.any() or np.count_nonzero(self.bad) > max_bad * compared)


def compare(actual: NDArray[Any], expected: NDArray[Any], tolerance: Tolerance) -> Errors:
    kinds = {side.dtype.kind for side in (actual, expected)}
    has_int64 = any(side.dtype.kind in "iu" and side.itemsize == 8 for side in (actual, expected))
    # float64 cannot tell neighbouring 64-bit integers apart.
    wide: Any = np.complex128 if "c" in kinds else np.longdouble if has_int64 else np.float64
    with np.errstate(all="ignore"):
        ours, theirs = actual.astype(wide), expected.astype(wide)
        unequal = actual != expected if kinds in ({"i"}, {"u"}) else ours != theirs
        finite = np.isfinite(ours) & np.isfinite(theirs)
        wild = unequal & ~finite & ~(np.isnan(ours) & np.isnan(theirs))
        absolute = np.where(finite, np.abs(ours - theirs), 0)
        allowed = tolerance.atol + tolerance.rtol * np.abs(theirs) + LOG_ROUNDING * tolerance.from_log
        bad = wild | (finite & unequal & ((absolute > allowed) | (allowed == 0)))
        return Errors(bad, wild, absolute, np.where(absolute > 0, absolute / np.abs(theirs), 0))
