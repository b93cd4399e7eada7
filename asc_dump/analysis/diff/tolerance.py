"""Whether two arrays of values agree."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump.analysis.diff.arrays.array import is_narrow_float
from asc_dump.wire.elements import ElementType


class Precision(NamedTuple):
    """How a floating-point type spaces its values."""

    fraction_bits: int
    least_exponent: int  # of its normal values

    @property
    def smallest(self) -> float:
        return math.ldexp(1, self.least_exponent - self.fraction_bits)

    def ulp(self, magnitude: NDArray[Any]) -> NDArray[Any]:
        """The unit in the last place: the step between neighbouring values of this magnitude."""
        _, exponents = np.frexp(np.maximum(magnitude, math.ldexp(1, self.least_exponent)))
        steps: NDArray[Any] = np.ldexp(1.0, exponents - 1 - self.fraction_bits)
        return steps


_FLOAT64, _FLOAT32, _FLOAT16 = Precision(52, -1022), Precision(23, -126), Precision(10, -14)
_BFLOAT16, _E4M3, _E5M2 = Precision(7, -126), Precision(3, -6), Precision(2, -14)

_CANN_BAD_SHARE = 0.01
_CANN_ULPS = 32


class Cap(NamedTuple):
    """The vendor's limit on each single error. An error must exceed both parts to break it."""

    absolute: float
    precision: Precision

    def __str__(self) -> str:
        return f"{self.absolute:g} and {_CANN_ULPS} units in the last place"

    def at(self, magnitude: NDArray[Any]) -> NDArray[Any]:
        caps: NDArray[Any] = np.maximum(self.absolute, _CANN_ULPS * self.precision.ulp(magnitude))
        return caps


class Tolerance(NamedTuple):
    """A value is bad if |actual - expected| > atol + rtol * |expected|, or if it breaks the cap."""

    rtol: float = 0.0
    atol: float = 0.0
    rounding: float = 0.0  # what a log may have added to each error
    bad_share: float = 0.0  # of the values, which may be bad
    cap: Cap | None = None

    def __str__(self) -> str:
        text = f"rtol {self.rtol:g}, atol {self.atol:g}" if self.rtol or self.atol else "exact"
        if self.cap:
            text = (
                f"cann, rtol and atol {self.rtol:.3g} for {1 - self.bad_share:.0%}, and no error over both {self.cap}"
            )
        return f"{text}, plus {self.rounding:g} for a log's rounding" if self.rounding else text


class _Default(NamedTuple):
    rtol: float
    atol: float  # for values of magnitude 1 or more
    precision: Precision

    def atol_for(self, magnitude: float) -> float:
        """The default atol for expected values of this mean size.

        It shrinks by powers of ten, so that zeros do not pass.
        """
        if not 0 < magnitude <= _FULL_ATOL_ABOVE:
            return self.atol
        # Among a type's smallest values the step no longer shrinks, and rounding costs more than `rtol` allows.
        step = self.precision.smallest
        rounding = min(max(magnitude, step) / 2, 2 * step)
        return max(self.atol * 10.0 ** math.ceil(math.log10(magnitude)), rounding)


_FULL_ATOL_ABOVE = 0.1

# A few roundings of each type. Integers, and floats of 8 bits or fewer, whose steps are too coarse, compare exactly.
_DEFAULTS = {
    **dict.fromkeys(["float64", "complex128"], _Default(1e-9, 1e-12, _FLOAT64)),
    **dict.fromkeys(["float32", "complex64"], _Default(1e-5, 1e-6, _FLOAT32)),
    **dict.fromkeys(["float16", "complex32"], _Default(1e-3, 1e-4, _FLOAT16)),
    "bfloat16": _Default(8e-3, 1e-3, _BFLOAT16),
}

# The vendor's mixed tolerance standard for operators: the value of both rtol and atol, and the cap.
_CANN = {
    "float32": (2**-13, Cap(0.01, _FLOAT32)),
    "float16": (2**-10, Cap(0.1, _FLOAT16)),
    "bfloat16": (2**-7, Cap(0.1, _BFLOAT16)),
    "float8_e4m3fn": (2**-3, Cap(1, _E4M3)),
    "float8_e5m2": (2**-2, Cap(1, _E5M2)),
}


class Criteria(NamedTuple):
    """The user's options for tolerance."""

    rtol: float | None = None
    atol: float | None = None
    max_bad: float = 0.0
    cann: bool = False

    def tolerance(self, dtype: str, magnitude: Callable[[], float], *, rounding: float) -> Tolerance:
        """The tolerance for one element type.

        `magnitude` reads the expected values, so it is called only if it is needed.
        """
        if self.cann and dtype in _CANN:
            limit, cap = _CANN[dtype]
            return Tolerance(limit, limit, rounding, _CANN_BAD_SHARE, cap)
        rtol, atol = self.rtol, self.atol
        if default := _DEFAULTS.get(dtype):
            rtol = default.rtol if rtol is None else rtol
            atol = default.atol_for(magnitude()) if atol is None else atol
        return Tolerance(rtol or 0.0, atol or 0.0, rounding, self.max_bad)


def magnitude_of(chunks: Iterable[NDArray[Any]], size: int) -> float:
    """The mean of |value| over those of at most `size` values that are finite and not zero.

    Reading stops once the mean is sure to be large enough for the full atol, which usual values soon show.
    """
    total, count = 0.0, 0
    for values in chunks:
        with np.errstate(all="ignore"):
            magnitudes = np.abs(values.astype(np.result_type(values, np.float64)))
            magnitudes = magnitudes[np.isfinite(magnitudes)]
            total += float(magnitudes.sum())
        count += int(np.count_nonzero(magnitudes))
        if total > _FULL_ATOL_ABOVE * size:
            break
    return total / max(count, 1)


class Errors(NamedTuple):
    """Each element's error. A NaN or an infinity that the other side lacks is `wild`, and bad under any tolerance."""

    bad: NDArray[np.bool_]
    wild: NDArray[np.bool_]
    over_cap: NDArray[np.bool_]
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
        bad = absolute > tolerance.rtol * magnitude + (tolerance.atol + tolerance.rounding)
        if kinds in ({"i"}, {"u"}) and not (tolerance.rtol or tolerance.atol):
            bad = actual != expected  # for machines whose long double is a double
        over_cap = none = np.zeros(len(bad), bool)
        if tolerance.cap:
            over_cap = absolute > tolerance.cap.at(magnitude) + tolerance.rounding
            bad |= over_cap
        if np.isfinite(absolute).all():
            return Errors(bad, none, over_cap, absolute, magnitude)
        finite = np.isfinite(ours) & np.isfinite(theirs)
        wild = ~finite & (ours != theirs) & ~(np.isnan(ours) & np.isnan(theirs))
        absolute, magnitude = np.where(finite, absolute, 0), np.where(finite, magnitude, 1)
        return Errors(wild | (finite & bad), wild, finite & over_cap, absolute, magnitude)


def agree(actual: NDArray[Any], expected: NDArray[Any], tolerance: Tolerance) -> NDArray[np.bool_]:
    return ~errors_of(actual, expected, tolerance).bad


@dataclass
class Tally:
    """The errors of all that passes or fails together: a golden array, or one tensor of two runs."""

    tolerance: Tolerance
    compared: int = 0
    bad: int = 0
    inexcusable: int = 0  # wild, or over the cap

    def add(self, actual: NDArray[Any], expected: NDArray[Any]) -> NDArray[np.bool_] | None:
        """Counts some more elements. Returns a mask of the bad ones, or None if there are none."""
        self.compared += len(actual)
        if actual.dtype == expected.dtype and actual.tobytes() == expected.tobytes():
            return None
        errors = errors_of(actual, expected, self.tolerance)
        if bad := int(np.count_nonzero(errors.bad)):
            self.bad += bad
            self.inexcusable += int(np.count_nonzero(errors.wild | errors.over_cap))
        return errors.bad if bad else None

    @property
    def has_too_many_bad(self) -> bool:
        return self.bad > self.tolerance.bad_share * self.compared

    @property
    def fails(self) -> bool:
        return bool(self.inexcusable) or self.has_too_many_bad


def rounded_to_type(values: NDArray[Any], element: ElementType) -> NDArray[Any]:
    """Rounds a log's decimals to the nearest values that the element type can hold, for types that numpy lacks."""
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
