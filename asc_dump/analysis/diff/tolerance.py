"""Whether two arrays of values agree."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump.analysis.diff.arrays.array import is_narrow_float
from asc_dump.wire.elements import ElementType

LOG_ROUNDING = 1e-6  # six decimals, then the rounding back to the tensor's type
_CANN_FLOOR = 1e-7  # added to |expected|, so that a relative error is finite
_CANN_PEAK = 10  # the largest relative error may be this many times the limit on their mean
_CANN_LIMITS = {"float32": 2**-13, "float16": 2**-10, "bfloat16": 2**-7, "float8_e4m3fn": 2**-3, "float8_e5m2": 2**-2}


class Tolerance(NamedTuple):
    """A value is bad if |actual - expected| > atol + rtol * |expected|."""

    rtol: float = 0.0
    atol: float = 0.0
    from_log: bool = False
    mean_limit: float | None = None  # the vendor's rule also bounds the mean relative error

    def __str__(self) -> str:
        if self.mean_limit:
            text = f"cann, relative error below {self.mean_limit:.3g} on average and {self.rtol:.3g} at most"
        else:
            text = f"rtol {self.rtol:g}, atol {self.atol:g}" if self.rtol or self.atol else "exact"
        return f"{text}, plus {LOG_ROUNDING:g} for a log's rounding" if self.from_log else text

    def relative(self, limit: float) -> Tolerance:
        """This, with the vendor's relative error held below `limit`."""
        return self._replace(rtol=limit, atol=limit * _CANN_FLOOR)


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
    cann: bool = False

    def tolerance(self, dtype: str, *, from_log: bool) -> Tolerance:
        from_log = from_log and ("float" in dtype or "complex" in dtype)
        if self.cann and (limit := _CANN_LIMITS.get(dtype)):
            return Tolerance(from_log=from_log, mean_limit=limit).relative(_CANN_PEAK * limit)
        default = _DEFAULTS.get(dtype, Tolerance())
        rtol, atol = default.rtol if self.rtol is None else self.rtol, default.atol if self.atol is None else self.atol
        return Tolerance(rtol, atol, from_log)


class Errors(NamedTuple):
    """For each element. A NaN or an infinity that the other side lacks is `wild`, and bad under any tolerance."""

    bad: NDArray[np.bool_]
    wild: NDArray[np.bool_]
    absolute: NDArray[Any]
    magnitude: NDArray[Any]  # of the expected value

    @property
    def relative(self) -> NDArray[Any]:
        with np.errstate(all="ignore"):
            return np.where(self.absolute > 0, self.absolute / self.magnitude, 0)


def errors_of(actual: NDArray[Any], expected: NDArray[Any], tolerance: Tolerance) -> Errors:
    kinds = {actual.dtype.kind, expected.dtype.kind}
    has_int64 = any(side.dtype.kind in "iu" and side.itemsize == 8 for side in (actual, expected))
    # float64 cannot tell neighbouring 64-bit integers apart.
    wide: Any = np.complex128 if "c" in kinds else np.longdouble if has_int64 else np.float64
    with np.errstate(all="ignore"):
        ours, theirs = actual.astype(wide), expected.astype(wide)
        absolute, magnitude = np.abs(ours - theirs), np.abs(theirs)
        allowed = tolerance.rtol * magnitude + (tolerance.atol + LOG_ROUNDING * tolerance.from_log)
        bad = absolute >= allowed if tolerance.mean_limit else absolute > allowed
        if kinds in ({"i"}, {"u"}) and not (tolerance.rtol or tolerance.atol):
            bad = actual != expected  # for machines whose long double is a double
        if np.isfinite(absolute).all():
            return Errors(bad, np.zeros(len(bad), bool), absolute, magnitude)
        finite = np.isfinite(ours) & np.isfinite(theirs)
        wild = ~finite & (ours != theirs) & ~(np.isnan(ours) & np.isnan(theirs))
        return Errors(wild | (finite & bad), wild, np.where(finite, absolute, 0), np.where(finite, magnitude, 1))


def agree(actual: NDArray[Any], expected: NDArray[Any], tolerance: Tolerance) -> NDArray[np.bool_]:
    return ~errors_of(actual, expected, tolerance).bad


@dataclass
class Tally:
    """The errors of all that passes or fails together: a golden array, or one tensor of two runs."""

    tolerance: Tolerance
    compared: int = 0
    bad: int = 0
    wild: int = 0
    _relative: float = 0.0

    def add(self, actual: NDArray[Any], expected: NDArray[Any]) -> NDArray[np.bool_] | None:
        """Returns which of these are bad, if any are."""
        self.compared += len(actual)
        if actual.dtype == expected.dtype and actual.tobytes() == expected.tobytes():
            return None
        errors = errors_of(actual, expected, self.tolerance)
        if self.tolerance.mean_limit:
            beyond_rounding = np.maximum(errors.absolute - LOG_ROUNDING * self.tolerance.from_log, 0)
            with np.errstate(over="ignore"):
                self._relative += float((beyond_rounding / (errors.magnitude + _CANN_FLOOR)).sum())
        if bad := int(np.count_nonzero(errors.bad)):
            self.bad += bad
            self.wild += int(np.count_nonzero(errors.wild))
        return errors.bad if bad else None

    @property
    def mean(self) -> float:
        return self._relative / max(self.compared, 1)

    def fails(self, max_bad: float) -> bool:
        limit = self.tolerance.mean_limit
        return bool(self.wild or self.bad > max_bad * self.compared or (limit and self.mean >= limit))


def rounded_to_type(values: NDArray[Any], element: ElementType) -> NDArray[Any]:
    """The nearest that the type can hold. A log's six decimals fall between the values of a type that numpy lacks."""
    if element.name == "complex32":
        with np.errstate(over="ignore"):
            return np.ascontiguousarray(values).view("<f4").astype("<f2").astype("<f4").view("<c8")
    if not is_narrow_float(element):
        return values
    levels, borders = _levels(element)
    return np.where(np.isfinite(values), levels[borders.searchsorted(values)], values)


@cache
def _levels(element: ElementType) -> tuple[NDArray[Any], NDArray[Any]]:
    """Every finite value of a type in order, and the points halfway between them."""
    width = max(element.bits, 8)
    values = element.values(np.arange(1 << width, dtype=f"<u{width // 8}").tobytes())
    levels = np.unique(values[np.isfinite(values)]) + np.float32(0)  # the sum turns -0 into 0
    return levels, (levels[1:].astype(np.float64) + levels[:-1]) / 2
