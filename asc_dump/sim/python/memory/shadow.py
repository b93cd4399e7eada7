"""The shadow of an array: the last few accesses to each element. Views of one array share it."""

from __future__ import annotations

import array
import math
import mmap
import weakref
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.sim.python.memory.crowds import Crowds

_SLOTS = 11
_MOST_LISTED_CELLS = 2048  # longer lists take more time to make, in every block, than they are likely to save


def address(data: NDArray[Any]) -> int:
    first: int = data.__array_interface__["data"][0]
    return first


def root_of(data: NDArray[Any]) -> NDArray[Any]:
    """The owner of the memory, which a window or `frombuffer` reaches only through other objects."""
    owner: Any = data
    while (base := owner.obj if isinstance(owner, memoryview) else getattr(owner, "base", None)) is not None:
        owner = base
        data = owner if isinstance(owner, np.ndarray) else data
    return np.frombuffer(owner, np.uint8) if isinstance(owner, bytearray | mmap.mmap | array.array) else data


class Allocation:
    """The memory under an array and all its views, with a shadow for each element size that it is seen in."""

    def __init__(self, root: NDArray[Any], *, is_shared: bool = False) -> None:
        reaches = [stride * (length - 1) for stride, length in zip(root.strides, root.shape)]
        self.start = address(root) + sum(min(reach, 0) for reach in reaches)
        self.size = sum(map(abs, reaches)) + root.itemsize
        self.is_shared = is_shared  # then it starts unwritten, and only one block sees it
        self._shadows: dict[int, Shadow] = {}

    def shadow(self, data: NDArray[Any], offset: int) -> Shadow:
        """The shadow for a view that starts `offset` bytes in."""
        size = data.itemsize or 1
        if size not in self._shadows:
            self._shadows[size] = Shadow(self, size)
            for shadow in self._shadows.values():
                shadow.is_unusual |= len(self._shadows) > 1
        shadow = self._shadows[size]
        if math.gcd(offset, *data.strides) % size:
            shadow.is_aligned = False
        return shadow

    def overlapping(self, start: int, size: int) -> Iterator[tuple[Shadow, int]]:
        """The cells of other sizes that share bytes with an element."""
        for other, shadow in self._shadows.items():
            if other != size and shadow.is_aligned:
                for cell in range(start // other, min((start + size - 1) // other + 1, len(shadow.write))):
                    yield shadow, cell

    def is_written(self, start: int, stop: int) -> bool:
        """Whether any of these bytes was written, as an element of any size."""
        return any(
            any(slot[start // size : (stop - 1) // size + 1])
            for size, shadow in self._shadows.items()
            for slot in (shadow.write, shadow.atomic)
        )


class Shadow:
    """A few earlier accesses to each element: enough to find any that conflicts with a new one."""

    def __init__(self, allocation: Allocation, itemsize: int) -> None:
        self.is_shared = allocation.is_shared
        self.is_unusual = False  # it has atomics or volatile reads, or is also seen in elements of another size
        self.has_loads = self.has_stores = False  # most arrays get only one kind, and need no look at the other's slots
        self.is_aligned = True  # if not, as in a packed structure, a cell does not say which bytes an element has
        self.key = object()  # for records that outlive a block, and must not keep its shared memory's shadow
        self.more_reads: Crowds = {}
        self.more_volatile_reads: Crowds = {}
        self._allocation = weakref.proxy(allocation)
        self._itemsize = itemsize
        cells = allocation.size // itemsize
        if self.is_shared and cells <= _MOST_LISTED_CELLS:  # used over and over, and a list is the quickest to index
            self._keep([[0] * (cells + 1) for _ in range(_SLOTS)])
        else:  # separate arrays, since pages that are never touched take no memory
            self._keep([np.zeros(cells + 1, np.int64).data for _ in range(_SLOTS)])

    def use_arrays(self) -> None:
        """From now on numpy can change the slots in place."""
        if type(self.write) is list:
            self._keep([np.array(slot, np.int64).data for slot in self._slots])

    def _keep(self, slots: list[Any]) -> None:
        self._slots = slots
        # The last; an earlier one of that value; of another.
        self.write, self.same_write, self.replaced_write = slots[:3]
        self.read, self.other_read, self.atomic, self.other_atomic = slots[3:7]
        self.poll, self.other_poll = slots[7:9]  # tested volatile reads, and atomics that changed nothing
        self.volatile_read, self.other_volatile_read = slots[9:]  # untested ones, which race with stores only

    def overlapping(self, cell: int) -> Iterable[tuple[Shadow, int]]:
        return self._allocation.overlapping(cell * self._itemsize, self._itemsize) if self.is_aligned else ()

    def is_written(self, cell: int) -> bool:
        return bool(self._allocation.is_written(cell * self._itemsize, (cell + 1) * self._itemsize))
