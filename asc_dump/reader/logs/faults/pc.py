"""Which instruction failed. The reported pc has run past it, but the failing unit's register kept some of its bits."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

_LARGEST_KERNEL = 64 << 20  # a pc further from the start lies in other code, which the kernel jumped to


def low_bits(pc: int) -> int:
    """The low 48 bits of a pc, which are its address."""
    return pc & (1 << 48) - 1


class Bits(NamedTuple):
    """`width` bits of a register, from bit `first` on, are those of the pc from bit `target` on."""

    register: str
    first: int
    width: int
    target: int


class CoreUnit(NamedTuple):
    name: str
    errors: str  # the numbers of its error bits or codes
    pc_bits: tuple[Bits, ...]

    def has(self, error: int) -> bool:
        spans = (span.split("-") for span in self.errors.split())
        return any(int(span[0]) <= error <= int(span[-1]) for span in spans)


def _two_bytes(register: str, second: int) -> tuple[Bits, ...]:
    return Bits(register, 0, 8, 2), Bits(register, second, 8, 10)


# Where several units report an error, the earlier one here is blamed.
_A2_UNITS = (
    CoreUnit("cube", "9-19 114-115 126 142", _two_bytes("cube", 24)),
    CoreUnit("ccu", "2-8 64 72 78 94-98 112 120-123 127 133-135 139-140", _two_bytes("ccu", 23)),
    CoreUnit("mte", "21-48 73-74 80-93 110-111 113 116-119 124-125 128-132 137-138 144", _two_bytes("mte", 32)),
    CoreUnit("vec", "49-62 65-71 75-77 160-190", _two_bytes("vec", 32)),
    CoreUnit("fixp", "100-108 141 143", (Bits("fixp_error0", 0, 8, 2), Bits("fixp_error1", 0, 8, 10))),
)
_950_UNITS = (
    CoreUnit("su", "256-319", (Bits("su", 0, 16, 2),)),
    CoreUnit("mte", "64-127", (Bits("mte", 0, 16, 2),)),
    CoreUnit("vec", f"320-{1 << 64}", (Bits("vec", 32, 32, 0),)),
    CoreUnit("cube", "0-63", (Bits("cube", 32, 16, 2),)),
    CoreUnit("l1", "128-191", (Bits("l1", 32, 16, 2),)),
)


@dataclass
class Registers:
    """What a core's report prints. The chips before A2 are given no `errors`, so their pc stays as it is."""

    start: int
    current: int
    values: dict[str, int]  # each unit's error info
    errors: set[int] = field(default_factory=set)  # A2 and A3: the bits that are set; 950: the codes

    @property
    def lists_codes(self) -> bool:
        """Whether `errors` has codes, and not bits.

        So it is on the 950 and later chips, which are known by their unit `su`.
        """
        return "su" in self.values

    def add_mask(self, mask: int) -> None:
        self.errors.update(bit for bit in range(mask.bit_length()) if mask >> bit & 1)

    def unit(self) -> str | None:
        return unit.name if (unit := self._failed_unit()) else None

    def pc_offset(self) -> int | None:
        start, current = low_bits(self.start), low_bits(self.current)
        if not 0 <= current - start <= _LARGEST_KERNEL:
            return None
        corrected, unit = current, self._failed_unit()
        if unit and all(bits.register in self.values for bits in unit.pc_bits):
            for register, first, width, target in unit.pc_bits:
                mask = (1 << width) - 1
                corrected = corrected & ~(mask << target) | (self.values[register] >> first & mask) << target
        return (corrected if corrected >= start else current) - start

    def _failed_unit(self) -> CoreUnit | None:
        if self.lists_codes:
            return next((unit for unit in _950_UNITS if any(map(unit.has, self.errors))), None)
        # The mask is read a 32-bit word at a time, from its low end.
        blamed = [(bit // 32, order) for bit in self.errors for order, unit in enumerate(_A2_UNITS) if unit.has(bit)]
        return _A2_UNITS[min(blamed)[1]] if blamed else None
