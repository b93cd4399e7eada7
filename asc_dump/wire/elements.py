"""Tensor element types, and their bytes as numpy values. Types that numpy lacks are widened without loss."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


def _minifloat(code: int, exponent_bits: int, mantissa_bits: int, bias: int) -> float:
    mantissa = code % (1 << mantissa_bits) / (1 << mantissa_bits)
    exponent = (code >> mantissa_bits) % (1 << exponent_bits)
    magnitude = math.ldexp(1 + mantissa, exponent - bias) if exponent else math.ldexp(mantissa, 1 - bias)
    return -magnitude if code >> (exponent_bits + mantissa_bits) else magnitude


def _e5m2(code: int) -> float:
    value = _minifloat(code, 5, 2, bias=15)
    return value if code & 0x7F < 0x7C else math.nan if code & 3 else math.copysign(math.inf, value)


def _e4m3fn(code: int) -> float:
    return math.nan if code & 0x7F == 0x7F else _minifloat(code, 4, 3, bias=7)


def _e8m0(code: int) -> float:
    return math.nan if code == 0xFF else math.ldexp(1, code - 127)


def _hifloat8(code: int) -> float:
    """After the sign, a prefix says how many bits the exponent has. Its top bit is a sign, and a 1 is implied."""
    special = {0x00: 0.0, 0x80: math.nan, 0x6F: math.inf, 0xEF: -math.inf}
    if code in special:
        return special[code]
    sign, bits = -1 if code & 0x80 else 1, f"{code & 0x7F:07b}"
    for prefix, exponent_bits in (("11", 4), ("10", 3), ("01", 2), ("001", 1), ("0001", 0)):
        if bits.startswith(prefix):
            rest = bits.removeprefix(prefix)
            exponent, mantissa = rest[:exponent_bits], rest[exponent_bits:]
            power = int("1" + exponent[1:], 2) * (-1 if exponent[0] == "1" else 1) if exponent else 0
            return sign * math.ldexp(1 + int(mantissa, 2) / (1 << len(mantissa)), power)
    return math.ldexp(sign, int(bits, 2) - 23)


class ElementType(NamedTuple):
    code: int
    name: str
    bits: int
    dtype: str  # numpy's type for the values
    value_of: Callable[[int], float] | None = None  # for the types that are decoded by table

    def count(self, size: int) -> int:
        """How many elements `size` bytes hold."""
        return size * 8 // self.bits

    def size(self, count: int) -> int:
        """How many bytes `count` elements take."""
        return -(-count * self.bits // 8)

    def values(self, data: bytes) -> NDArray[Any]:
        """The whole elements of `data`, read-only."""
        raw = np.frombuffer(data, np.uint8, self.size(self.count(len(data))))
        values: NDArray[Any]
        if self.value_of:
            values = _table(self)[raw].ravel()
        elif self.name == "bfloat16":
            values = (raw.view("<u2").astype(np.uint32) << 16).view(np.float32)
            values[np.isnan(values)] = np.nan  # the runtime shows this type's NaN without a sign
        elif self.name == "complex32":
            values = raw.view("<f2").astype(np.float32).view(np.complex64)
        else:
            values = raw.view(self.dtype)
        values.flags.writeable = False
        return values


@cache
def _table(element: ElementType) -> NDArray[Any]:
    """The values of each byte: one, or two with the low nibble first."""
    assert element.value_of
    by_code = np.array([element.value_of(code) for code in range(1 << element.bits)], element.dtype)
    byte = np.arange(256)
    return by_code if element.bits == 8 else np.stack([by_code[byte & 15], by_code[byte >> 4]], axis=1)


UNKNOWN = ElementType(42, "unknown", 8, "u1")
_TYPES = (
    ElementType(0, "float32", 32, "<f4"),
    ElementType(1, "float16", 16, "<f2"),
    ElementType(2, "int8", 8, "i1"),
    ElementType(3, "int32", 32, "<i4"),
    ElementType(4, "uint8", 8, "u1"),
    ElementType(6, "int16", 16, "<i2"),
    ElementType(7, "uint16", 16, "<u2"),
    ElementType(8, "uint32", 32, "<u4"),
    ElementType(9, "int64", 64, "<i8"),
    ElementType(10, "uint64", 64, "<u8"),
    ElementType(11, "float64", 64, "<f8"),
    ElementType(12, "bool", 8, "?", bool),
    ElementType(16, "complex64", 64, "<c8"),
    ElementType(17, "complex128", 128, "<c16"),
    ElementType(27, "bfloat16", 16, "<f4"),
    ElementType(29, "int4", 4, "i1", lambda code: (code ^ 8) - 8),
    ElementType(33, "complex32", 32, "<c8"),
    ElementType(34, "hifloat8", 8, "<f4", _hifloat8),
    ElementType(35, "float8_e5m2", 8, "<f4", _e5m2),
    ElementType(36, "float8_e4m3fn", 8, "<f4", _e4m3fn),
    ElementType(37, "float8_e8m0", 8, "<f4", _e8m0),
    ElementType(40, "float4_e2m1", 4, "<f4", lambda code: _minifloat(code, 2, 1, bias=1)),
    ElementType(41, "float4_e1m2", 4, "<f4", lambda code: _minifloat(code, 1, 2, bias=1)),
    UNKNOWN,
)
BY_NAME = {element.name: element for element in _TYPES}
_BY_CODE = {element.code: element for element in _TYPES}


def by_code(code: int) -> ElementType:
    return _BY_CODE.get(code, UNKNOWN)
