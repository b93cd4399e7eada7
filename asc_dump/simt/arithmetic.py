"""C's casts, and the device's division by a constant."""

from __future__ import annotations

from functools import cached_property
from typing import Any, SupportsIndex

import numpy as np

from asc_dump.printf.conversion import signed


def wrapped(value: Any, dtype: np.dtype[Any]) -> Any:
    """`value` converted as C converts it: floats are truncated towards zero, and integers wrap."""
    if dtype.kind not in "iu":
        return dtype.type(float(value) if isinstance(value, int) else value)
    bits = 8 * dtype.itemsize
    return dtype.type(signed(int(value), bits) if dtype.kind == "i" else int(value) % (1 << bits))


class Cast:
    """A C type. Call it to cast a number or an array, or pass it wherever numpy takes a dtype."""

    def __init__(self, name: str) -> None:
        self._name = name

    @cached_property
    def dtype(self) -> np.dtype[Any]:
        if self._name == "bfloat16":
            import ml_dtypes  # slow to import, and few kernels need it

            bfloat: np.dtype[Any] = np.dtype(ml_dtypes.bfloat16)
            return bfloat
        return np.dtype(self._name)

    def __call__(self, value: Any = 0) -> Any:
        if type(value) is int and self.dtype.kind in "iu":
            return wrapped(value, self.dtype)
        with np.errstate(all="ignore"):
            return np.asarray(value).astype(self.dtype) if np.ndim(value) else wrapped(value, self.dtype)

    def __repr__(self) -> str:
        return self._name


half, bfloat16, float32 = Cast("half"), Cast("bfloat16"), Cast("float32")
int8, int16, int32, int64 = Cast("int8"), Cast("int16"), Cast("int32"), Cast("int64")
uint8, uint16, uint32, uint64 = Cast("uint8"), Cast("uint16"), Cast("uint32"), Cast("uint64")


def uint_div_magic(d: SupportsIndex, bits: int = 32) -> tuple[int, int]:
    """The magic number and shift with which `uint_div` divides by `d`."""
    divisor = int(d)
    if bits not in (32, 64):
        raise ValueError(f"bits must be 32 or 64, not {bits}")
    if not 0 < divisor < 1 << (bits - 1):
        raise ValueError(f"the divisor must be from 1 to 2**{bits - 1} - 1, not {divisor}")
    shift = (divisor - 1).bit_length()
    return (((1 << shift) - divisor) << bits) // divisor + 1, shift


def uint_div(n: SupportsIndex, magic: SupportsIndex, shift: SupportsIndex, bits: int = 32) -> int:
    """`n // d` for n below 2**(bits - 1). Above that the sum wraps, as on the device."""
    mask = (1 << bits) - 1
    number = int(n) & mask
    return ((number + (number * int(magic) >> bits)) & mask) >> int(shift)
