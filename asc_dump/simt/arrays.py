"""What a kernel gets in place of a numpy array when checks are on. It tells the checker of every access."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from asc_dump.simt.bounds import OutOfBounds, is_outside
from asc_dump.simt.checker import Checker, Shadow
from asc_dump.simt.sources import users_frame

_LAYOUT = frozenset({"shape", "dtype", "size", "ndim", "itemsize", "nbytes", "strides"})
_VIEW_METHODS = frozenset({"reshape", "ravel", "view", "transpose", "squeeze", "swapaxes"})
_INTEGERS = frozenset({int, *(np.dtype(letter).type for letter in np.typecodes["AllInteger"])})


def _address(data: NDArray[Any]) -> int:
    address: int = data.__array_interface__["data"][0]
    return address


class Allocation:
    """The memory under an array and all its views, with a shadow for each element size that it is seen in."""

    def __init__(self, checker: Checker, root: NDArray[Any], *, starts_unwritten: bool = False) -> None:
        self.checker = checker
        self._root = root
        reaches = [stride * (length - 1) for stride, length in zip(root.strides, root.shape)]
        self.start = _address(root) + sum(min(reach, 0) for reach in reaches)
        self.size = sum(map(abs, reaches)) + root.itemsize
        self._starts_unwritten = starts_unwritten
        self._shadows: dict[int, Shadow] = {}

    def shadow(self, itemsize: int) -> Shadow:
        if itemsize not in self._shadows:
            # Shadows do not see each other's writes, so with two of them nothing is known to be unwritten.
            for shadow in self._shadows.values():
                shadow.starts_unwritten = False
            unwritten = self._starts_unwritten and not self._shadows
            self._shadows[itemsize] = Shadow(self.size // itemsize + 1, starts_unwritten=unwritten)
        return self._shadows[itemsize]


class CheckedArray(NDArrayOperatorsMixin):
    __slots__ = ("_allocation", "_checker", "_data", "_itemsize", "_length", "_name", "_offset", "_shadow", "_step")

    def __init__(self, data: NDArray[Any], allocation: Allocation, name: str) -> None:
        self._data = data
        self._allocation = allocation
        self._name = name
        self._checker = allocation.checker
        self._itemsize = data.itemsize or 1
        self._shadow = allocation.shadow(self._itemsize)
        self._offset = _address(data) - allocation.start
        # A plain index into one dimension is nearly every access, and takes the short way.
        self._length, self._step = (len(data), data.strides[0]) if data.ndim == 1 else (0, 0)

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int and 0 <= index < self._length:
            cell: int | None = (self._offset + index * self._step) // self._itemsize
        else:
            cell = self._cell(index)
        if cell is None:
            return self._load_many(index, sys._getframe(1))
        self._checker.load(self, self._shadow, cell, sys._getframe(1))
        return self._data[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        if type(index) is int and 0 <= index < self._length:
            cell: int | None = (self._offset + index * self._step) // self._itemsize
        else:
            cell = self._cell(index)
        if cell is None:
            self._store_many(index, value, sys._getframe(1))
            return
        data = self._data
        before = data.item(index)
        data[index] = value
        self._checker.store(self, self._shadow, cell, sys._getframe(1), before == data.item(index))

    def __len__(self) -> int:
        return len(self._data)

    def __iter__(self) -> Iterator[Any]:
        for index in range(len(self)):
            if (cell := self._cell(index)) is not None:
                self._checker.load(self, self._shadow, cell, sys._getframe(1))
            yield self[index] if cell is None else self._data[index]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        """Handing the array to numpy reads all of it. The copy is the thread's own."""
        self._load_cells(self._cells(...), users_frame(sys._getframe(1)))
        return np.array(self._data, dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, out: Any = None, **options: Any) -> Any:
        if method == "at":
            return NotImplemented  # it would update a copy
        operands = [np.asarray(value) if isinstance(value, CheckedArray) else value for value in inputs]
        if not (out and isinstance(out[0], CheckedArray)):
            return getattr(ufunc, method)(*operands, **options, **({"out": out} if out else {}))
        result = getattr(ufunc, method)(*operands, out=out[0]._data.copy(), **options)
        out[0]._store_many(..., result, users_frame(sys._getframe(1)))
        return out[0]

    def __getattr__(self, name: str) -> Any:
        """The rest of an ndarray: its layout is free, a view stays checked, and anything else reads every element."""
        if name in _LAYOUT:
            return getattr(self._data, name)
        if name in _VIEW_METHODS:
            return lambda *args, **options: self._derived(getattr(self._data, name)(*args, **options))
        if name in ("T", "real", "imag"):
            return self._derived(getattr(self._data, name))
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"an array has no attribute {name!r}")
        values = np.asarray(self)
        values.flags.writeable = False  # an in-place method would change only the copy
        return getattr(values, name)

    def __bool__(self) -> bool:
        return bool(np.asarray(self))

    def __repr__(self) -> str:
        return repr(self._data)

    @property
    def flat(self) -> Any:
        return self.reshape(-1)

    def fill(self, value: Any) -> None:
        self._store_many(..., value, sys._getframe(1))

    def update(self, index: Any, change: Callable[[Any], Any], frame: FrameType, *, uses_old: bool) -> Any:
        """An atomic operation. Returns the old value."""
        if (cell := self._cell(index)) is None:
            raise TypeError(f"an atomic needs the index of one element of {self._name}, of shape {self._data.shape}")
        self._checker.atomic(self, self._shadow, cell, frame, uses_old=uses_old)
        old = self._data[index]
        self._data[index] = change(old)
        return old

    def element_name(self, cell: int) -> str:
        index = np.argwhere(np.atleast_1d(self._cells(...)) == cell)[0]
        return f"{self._name}[{', '.join(map(str, index))}]"

    def _cell(self, index: Any) -> int | None:
        """The shadow cell, if the index names exactly one element."""
        parts, data, offset = index if type(index) is tuple else (index,), self._data, self._offset
        if len(parts) != data.ndim:
            return None
        for part, length, stride in zip(parts, data.shape, data.strides):
            if type(part) not in _INTEGERS:
                return None
            if not 0 <= part < length:
                raise OutOfBounds(self._name, parts, data.shape)
            offset += int(part) * stride
        return offset // self._itemsize

    def _cells(self, index: Any) -> NDArray[np.intp]:
        data = self._data
        steps = np.ix_(*(np.arange(length) * stride for length, stride in zip(data.shape, data.strides)))
        offsets = sum((np.broadcast_to(step, data.shape)[index] for step in steps), np.array(self._offset))
        return np.asarray(offsets // self._itemsize)

    def _checked(self, index: Any, *, storing: bool) -> tuple[Any, ...]:
        parts = index if type(index) is tuple else (index,)
        parts = tuple(np.asarray(part) if isinstance(part, CheckedArray | list) else part for part in parts)
        if is_outside(parts, self._data.shape, storing=storing):
            raise OutOfBounds(self._name, parts, self._data.shape)
        return parts

    def _is_view(self, result: Any) -> bool:
        return isinstance(result, np.ndarray) and (not result.size or np.may_share_memory(result, self._data))

    def _derived(self, result: NDArray[Any]) -> Any:
        if self._is_view(result):
            return CheckedArray(result, self._allocation, self._name.removesuffix("[...]") + "[...]")
        np.asarray(self)  # numpy had to copy, which reads every element
        return result

    def _load_many(self, index: Any, frame: FrameType) -> Any:
        parts = index if isinstance(index, str) else self._checked(index, storing=False)
        result = self._data[parts]
        if self._is_view(result):
            return self._derived(result)
        self._load_cells(self._cells(parts), frame)
        return result

    def _load_cells(self, cells: NDArray[np.intp], frame: FrameType) -> None:
        for cell in cells.ravel().tolist():
            self._checker.load(self, self._shadow, cell, frame)

    def _store_many(self, index: Any, value: Any, frame: FrameType) -> None:
        parts = index if isinstance(index, str) else self._checked(index, storing=True)
        target = self._data[parts]
        before = np.array(target)
        self._data[parts] = np.asarray(value) if isinstance(value, CheckedArray) else value
        # Cells come from the view where there is one, so the cost follows its size and not the array's.
        array, within = (self._derived(target), ...) if self._is_view(target) else (self, parts)
        for cell, unchanged in zip(
            array._cells(within).ravel().tolist(), np.ravel(before == self._data[parts]).tolist()
        ):
            self._checker.store(array, array._shadow, cell, frame, unchanged)


def checked_arguments(checker: Checker, arguments: dict[str, Any]) -> dict[str, Any]:
    """Arrays, also inside tuples, lists and dicts, become checked. Arguments that share memory share its shadow."""
    allocations: dict[int, Allocation] = {}

    def wrap(name: str, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            root = value
            while isinstance(root.base, np.ndarray):
                root = root.base
            if id(root) not in allocations:
                allocations[id(root)] = Allocation(checker, root)
            return CheckedArray(value, allocations[id(root)], name)
        if not isinstance(value, tuple | list | dict):
            return value
        items = dict(value) if isinstance(value, dict) else dict(enumerate(value))
        wrapped = {key: wrap(f"{name}[{key!r}]", item) for key, item in items.items()}
        if all(wrapped[key] is item for key, item in items.items()):
            return value
        return wrapped if isinstance(value, dict) else getattr(value, "_make", type(value))(wrapped.values())

    return {name: wrap(name, value) for name, value in arguments.items()}
