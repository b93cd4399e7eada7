"""One conversion, such as `%-8.3f`: the value that it reads from a slot, and the text that it prints.

The text is glibc's, except that a conversion with no flag, width or precision prints as the CANN runtime does:
d i u x X take all 64 bits, a null %p is `0`, and %F spells `inf` and `nan` in lower case.
"""

from __future__ import annotations

import math
import struct
from typing import NamedTuple

SIGNED, UNSIGNED, FLOATS = "di", "uoxX", "fFeEgGaA"
LETTERS = SIGNED + UNSIGNED + FLOATS + "csp"
FROM_ARGUMENT = -1  # a width or precision written as `*`

Value = int | float | bytes

_NARROW_BITS = {"hh": 8, "h": 16}
_SLOT, _FLOAT32, _FLOAT64 = struct.Struct("<Q"), struct.Struct("<f4x"), struct.Struct("<d")


def signed(value: int, bits: int) -> int:
    sign = 1 << (bits - 1)
    return (value + sign) % (sign << 1) - sign


def float_of(slot: int) -> float:
    """The float in a slot. The device does not promote a float to double, so a zero high half means binary32."""
    value: float = (_FLOAT64 if slot >> 32 else _FLOAT32).unpack(_SLOT.pack(slot))[0]
    return value


class Conversion(NamedTuple):
    text: bytes  # as written, to be echoed if it cannot be printed
    flags: str
    width: int
    precision: int | None
    length: str
    letter: str

    @property
    def bare(self) -> bool:
        return len(self.text) == len(self.length) + 2

    @property
    def narrows(self) -> bool:
        """Whether only the slot's low 32 bits are printed, because C takes the argument for an int, as in `%5d`."""
        return not self.length and self.letter in SIGNED + UNSIGNED and (not self.bare or self.letter == "o")

    @property
    def bits(self) -> int:
        return 32 if self.narrows else _NARROW_BITS.get(self.length, 64)

    @property
    def stars(self) -> int:
        return (self.width == FROM_ARGUMENT) + (self.precision == FROM_ARGUMENT)

    @property
    def positive_sign(self) -> bytes:
        return b"+" if "+" in self.flags else b" " if " " in self.flags else b""

    @property
    def python_form(self) -> bytes:
        """The same conversion for Python's %, which agrees with C for finite floats under e, f and g."""
        precision = "" if self.precision is None else f".{self.precision}"
        return f"%{self.flags}{self.width or ''}{precision}{self.letter}".encode()

    @property
    def slot_code(self) -> str:
        """`struct`'s code for the part of a slot that `number` reads."""
        if self.letter not in SIGNED + UNSIGNED:
            return "Q"
        code = {8: "b7x", 16: "h6x", 32: "i4x", 64: "q"}[self.bits]
        return code if self.letter in SIGNED else code.capitalize()

    def number(self, slot: int) -> int | float:
        if self.letter in FLOATS:
            return float_of(slot)
        if self.letter in SIGNED:
            return signed(slot, self.bits)
        return slot % (1 << self.bits) if self.letter in UNSIGNED else slot

    def render(self, value: Value) -> bytes:
        if isinstance(value, bytes):
            return self._padded(value[: self.precision])
        if isinstance(value, float):
            return self._float(value)
        if self.letter == "c":
            return self._padded(bytes([value & 0xFF]))
        if self.letter == "p" and not value:
            return b"0" if self.text == b"%p" else self._padded(b"(nil)")
        return self._integer(value)

    def _padded(self, body: bytes, prefix: bytes = b"", *, zeros: bool = False) -> bytes:
        if "-" in self.flags:
            return (prefix + body).ljust(self.width)
        if zeros and "0" in self.flags:
            return prefix + body.rjust(self.width - len(prefix), b"0")
        return (prefix + body).rjust(self.width)

    def _integer(self, value: int) -> bytes:
        letter = self.letter
        digits = format(abs(value), "x" if letter == "p" else letter if letter in "oxX" else "d").encode()
        if self.precision is not None:
            digits = digits.lstrip(b"0").rjust(self.precision, b"0")
        prefix = b"" if letter in UNSIGNED else b"-" if value < 0 else self.positive_sign
        if letter == "p" or ("#" in self.flags and letter in "xX" and value):
            prefix += b"0X" if letter == "X" else b"0x"
        elif "#" in self.flags and letter == "o" and not digits.startswith(b"0"):
            digits = b"0" + digits
        return self._padded(digits, prefix, zeros=self.precision is None)

    def _float(self, value: float) -> bytes:
        finite = math.isfinite(value)
        if finite and self.letter not in "aA":
            return self.python_form % value
        sign = b"-" if math.copysign(1, value) < 0 else self.positive_sign
        if finite:
            text = self._padded(self._hexadecimal(abs(value)), sign + b"0x", zeros=True)
        else:
            text = self._padded(b"nan" if math.isnan(value) else b"inf", sign)
        return text.upper() if self.letter.isupper() and self.text != b"%F" else text

    def _hexadecimal(self, value: float) -> bytes:
        mantissa, exponent = value.hex().removeprefix("0x").split("p")
        digits = mantissa.replace(".", "")
        if self.precision is None:
            digits = digits[0] + digits[1:].rstrip("0")
        elif (dropped := len(digits) - 1 - self.precision) > 0:
            unit = 16**dropped
            kept, rest = divmod(int(digits, 16), unit)
            kept += 2 * rest + kept % 2 > unit  # ties go to even
            digits = f"{kept:0{self.precision + 1}x}"
        else:
            digits = digits.ljust(self.precision + 1, "0")
        point = "." if digits[1:] or "#" in self.flags else ""
        return f"{digits[0]}{point}{digits[1:]}p{exponent}".encode()
