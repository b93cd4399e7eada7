"""The built-in variables that tell a thread where it is."""

from __future__ import annotations

from collections.abc import Iterator

from asc_dump.sim.limits import WARP_SIZE, Dim3

warpSize = WARP_SIZE
dim3 = Dim3


class BuiltIn:
    """`threadIdx` or one of its like. There is one object of each, which the scheduler sets for every thread's turn."""

    __slots__ = ("x", "y", "z")

    def __init__(self) -> None:
        self.x = self.y = self.z = 0

    def __iter__(self) -> Iterator[int]:
        return iter((self.x, self.y, self.z))

    def __repr__(self) -> str:
        return repr(Dim3(*self))


threadIdx, blockIdx, blockDim, gridDim = BuiltIn(), BuiltIn(), BuiltIn(), BuiltIn()
