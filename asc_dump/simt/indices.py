"""Launch dimensions, and the built-in variables that tell a thread where it is."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from asc_dump.records import Index

warpSize = 32


class Dim3(NamedTuple):
    x: int
    y: int = 1
    z: int = 1


dim3 = Dim3


def positions(extent: Dim3) -> list[Index]:
    """Every index, x first, then y, then z."""
    return [(x, y, z) for z, y, x in product(*map(range, reversed(extent)))]


class BuiltIn:
    """One object for the whole program. The scheduler sets it whenever another thread gets its turn."""

    __slots__ = ("x", "y", "z")

    def __init__(self) -> None:
        self.x = self.y = self.z = 0

    def __iter__(self) -> Iterator[int]:
        return iter((self.x, self.y, self.z))

    def __repr__(self) -> str:
        return repr(Dim3(*self))


threadIdx, blockIdx, blockDim, gridDim = BuiltIn(), BuiltIn(), BuiltIn(), BuiltIn()
