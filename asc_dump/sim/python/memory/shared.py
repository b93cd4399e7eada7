"""One block's shared memory."""

from __future__ import annotations

import linecache
import math
import operator
import re
from collections.abc import Hashable, Iterable
from types import FrameType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.sim.limits import check_shared_memory
from asc_dump.sim.python.memory.arrays import CheckedArray, checked
from asc_dump.sim.python.memory.checker import Checker
from asc_dump.sim.python.memory.shadow import Allocation, root_of

_ASSIGNMENT = re.compile(r"(\w+) *= *(?:[^=]*, *)?(?:\w+[.(])*shared\(")

_POISON = 0xFE  # in each byte that nothing has written, as in the C++ engine


class SharedMemory:
    def __init__(self, checker: Checker | None) -> None:
        self._checker = checker
        self._arrays: dict[Hashable, Any] = {}
        self.plain_arrays: dict[int, NDArray[Any]] = {}  # by id

    def declare(self, frame: FrameType, shape: Any, dtype: Any) -> Any:
        """The same array each time that this instruction asks for this shape and type."""
        if type(shape) is not int:
            lengths = _lengths(shape)
            shape = lengths[0] if len(lengths) == 1 else lengths
        if type(dtype) is not type:  # `np.float32` and its like are quicker to look up than their dtypes
            dtype = np.dtype(dtype)
        key = id(frame.f_code), frame.f_lasti, shape, dtype
        if (array := self._arrays.get(key)) is None:
            array = self._arrays[key] = self._allocate(frame, _lengths(shape), np.dtype(dtype))
        return array

    def holds(self, array: Any) -> bool:
        return id(root_of(array._data if isinstance(array, CheckedArray) else array)) in self.plain_arrays

    def _allocate(self, frame: FrameType, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Any:
        check_shared_memory(sum(other.nbytes for other in self._arrays.values()) + math.prod(shape) * dtype.itemsize)
        array = np.empty(shape, dtype)
        array.reshape(-1).view(np.uint8).fill(_POISON)
        self.plain_arrays[id(array)] = array
        if self._checker:
            return checked(array, Allocation(array, is_shared=True), self._checker, _name(frame))
        return array


def _lengths(shape: Any) -> tuple[int, ...]:
    return tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))


def _name(frame: FrameType) -> str:
    """For messages: the variable that the line assigns, if it declares one shared array and assigns it last."""
    line = linecache.getline(frame.f_code.co_filename, frame.f_lineno)
    match = _ASSIGNMENT.search(line)
    return f"shared {match[1]}" if match and line.count("shared(") == 1 else "shared memory"
