"""Indexing a kernel's array when checks are on: each access is bounds-checked, and told to the checker."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain
from sys import _getframe
from types import FrameType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.sim.findings import Element
from asc_dump.sim.python.memory.bounds import OutOfBounds, Reach, open_axes, reach
from asc_dump.sim.python.memory.checker import Checker
from asc_dump.sim.python.memory.shadow import Allocation, address

_INTEGERS = frozenset({int, *(np.dtype(letter).type for letter in np.typecodes["AllInteger"])})
_MANY = 64  # from this many elements on, numpy is quicker than a loop


def _raise(error: Any) -> None:
    raise error


def _names_fields(index: Any) -> bool:
    return isinstance(index[0] if type(index) is list and index else index, str)


def _as_index(part: Any) -> Any:
    if isinstance(part, list):
        return np.asarray(part, None if part else np.intp)
    return np.array(part) if isinstance(part, CheckedElements) else part


class CheckedElements:
    """An array that checks each index, and tells the checker of each element that is read or written."""

    def __init__(self, original: NDArray[Any], allocation: Allocation, checker: Checker, name: str) -> None:
        self._allocation = allocation
        self._checker = checker
        self._load = checker.load
        self._name = name
        self._whole: CheckedElements | None = None  # the array that has the name, if this is a view
        self._overhang: OutOfBounds | None = None  # the slice that made this view asked for more than there is
        self._open_axes: frozenset[int] = frozenset()  # along these; not known after a reshape or a transpose
        self._take(original)

    def _take(self, original: NDArray[Any]) -> None:
        self._original = original
        self._data = data = np.asarray(original)
        self._itemsize = size = data.itemsize or 1
        self._offset = address(data) - self._allocation.start
        self._shadow = self._allocation.shadow(data, self._offset)
        # An element of a structure array is itself a view, of its fields.
        self._dimensions = -1 if data.dtype.names else data.ndim
        # A plain index into one dimension is nearly every access, and takes the short way.
        self._first = self._offset // size
        is_simple = self._dimensions == 1 and not data.strides[0] % size
        self._length, self._step = (len(data), data.strides[0] // size) if is_simple else (0, 0)
        self._index_is_cell = (self._first, self._step) == (0, 1)

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int and index >= 0 and index < self._length:
            cell: Any = index if self._index_is_cell else self._first + index * self._step
        elif (cell := self._cell(index)) is None:
            return self._load_many(index, _getframe(1))
        load = self._load  # quicker than calling it as a method, which it is not
        load(self, self._shadow, cell, _getframe(1))
        return self._data[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        if type(index) is int and index >= 0 and index < self._length:
            cell: Any = index if self._index_is_cell else self._first + index * self._step
        elif (cell := self._cell(index)) is None:
            self._store_many(index, value, _getframe(1))
            return
        data, shadow = self._data, self._shadow
        if shadow.write[cell] > (self._checker.epoch if shadow.is_shared else 0) or shadow.is_unusual:
            old = data.item(index)
            data[index] = value
            new = data.item(index)
            unchanged = old == new or (old != old and new != new)
        else:  # no earlier write can race with this one, so its value does not matter
            data[index] = value
            unchanged = False
        self._checker.store(self, shadow, cell, _getframe(1), unchanged)

    def __len__(self) -> int:
        return self._length or len(self._data)

    def __iter__(self) -> Iterator[Any]:
        # No generator: its frame would stand between each access and the kernel's line.
        fields = None if self._data.ndim else self._data.dtype.names
        return self._then_overhang(map(self.__getitem__, fields or range(len(self))))

    def update(
        self,
        index: Any,
        change: Callable[[Any], Any],
        frame: FrameType,
        *,
        uses_old: bool,
        swaps: bool,
        is_tested: bool,
    ) -> tuple[Any, bool]:
        """An atomic operation. Returns the old value, and whether it has changed."""
        if (cell := self._cell(index)) is None:
            self._select(index)  # it may be out of bounds
            raise TypeError(f"an atomic needs the index of one element of {self._name}, of shape {self._data.shape}")
        old = self._data[index]
        self._data[index] = change(old)
        changes = bool(self._data[index] != old)
        self._checker.atomic(
            self, self._shadow, cell, frame, uses_old=uses_old, swaps=swaps, changes=changes, is_tested=is_tested
        )
        return old, changes

    def as_volatile(self) -> Any:
        view = self._view(self._data)
        view._load, view._name, view._overhang = self._checker.volatile_load, self._name, self._overhang
        return view

    def element(self, cell: int) -> Element:
        """The element at a shadow cell, by its index in the whole array unless this view's elements differ in size."""
        named = self._whole if self._whole is not None and self._whole._shadow is self._shadow else self
        return Element(named._name, tuple(np.argwhere(np.atleast_1d(named._cells((...,))) == cell)[0].tolist()))

    @property
    def _whole_name(self) -> str:
        return self._name.removesuffix("[...]")

    def _then_overhang(self, elements: Iterator[Any]) -> Iterator[Any]:
        return chain(elements, map(_raise, [self._overhang])) if self._overhang else elements

    def _cell(self, index: Any) -> int | None:
        """The shadow cell, if the index names exactly one element, counted from the start."""
        parts, data, offset = index if type(index) is tuple else (index,), self._data, self._offset
        if len(parts) != self._dimensions:
            return None
        for part, length, stride in zip(parts, data.shape, data.strides):
            if type(part) not in _INTEGERS:
                return None
            if not 0 <= (position := int(part)) < length:
                return None
            offset += position * stride
        return offset // self._itemsize

    def _cells(self, parts: tuple[Any, ...]) -> NDArray[np.intp]:
        data = self._data
        if len(parts) == data.ndim and all(isinstance(part, np.ndarray) and part.dtype.kind in "iu" for part in parts):
            steps = [part.astype(np.intp) * stride for part, stride in zip(parts, data.strides)]
        else:
            axes = np.ix_(*(np.arange(length) * stride for length, stride in zip(data.shape, data.strides)))
            steps = [np.broadcast_to(axis, data.shape)[parts] for axis in axes]
        return np.asarray(sum(steps, np.array(self._offset)) // self._itemsize)

    def _is_view(self, result: Any) -> bool:
        return isinstance(result, np.ndarray) and (not result.size or np.may_share_memory(result, self._data))

    def _view(self, data: NDArray[Any]) -> Any:
        view = self._class_for(data)(data, self._allocation, self._checker, f"{self._whole_name}[...]")
        view._load, view._whole = self._load, self if self._whole is None else self._whole
        return view

    @staticmethod
    def _class_for(data: NDArray[Any]) -> type[CheckedElements]:
        return CheckedElements

    def _select(self, index: Any) -> Any:
        """A checked view for a basic index, or else the index as a tuple that numpy takes."""
        if self._data.dtype.names and _names_fields(index):
            return self._view(self._data[index])
        parts = index if type(index) is tuple else (index,)
        parts = tuple(map(_as_index, parts))
        if any(isinstance(part, bool | np.bool_) for part in parts):
            raise TypeError(f"numpy takes a bool index into {self._name} as a mask, not as 0 or 1; write int(...)")
        extent = reach(parts, self._data.shape)
        if extent is Reach.OUTSIDE:
            raise OutOfBounds(self._name, parts, self._data.shape)
        selected = self._data[parts]
        if not self._is_view(selected := self._data[(*parts, ...)] if isinstance(selected, np.void) else selected):
            return parts
        view = self._view(selected)
        if extent is Reach.OVERHANGING or self._overhang:
            view._open_axes = open_axes(parts, self._data.shape, self._open_axes)
        if extent is Reach.OVERHANGING:
            view._overhang = OutOfBounds(self._name, parts, self._data.shape)
        elif view._open_axes or all(part is ... or (type(part) is slice and part == slice(None)) for part in parts):
            view._overhang = self._overhang
        return view

    def _field_or(self, index: Any) -> Any:
        """The index, or if it is a number into a single structure, the name of that field."""
        fields = None if self._data.ndim else self._data.dtype.names
        return fields[index] if fields and type(index) in _INTEGERS else index

    def _load_many(self, index: Any, frame: FrameType) -> Any:
        selected = self._select(index := self._field_or(index))
        if isinstance(selected, tuple):
            self._note_loads(selected, frame)
            return self._data[selected]
        if isinstance(index, str) and selected._dimensions == 0:  # one field of one structure
            selected._note_loads((...,), frame)
            return selected._data[()]
        return selected

    def _store_many(self, index: Any, value: Any, frame: FrameType) -> None:
        selected = self._select(self._field_or(index))
        array, parts = (self, selected) if isinstance(selected, tuple) else (selected, (...,))
        if array._overhang and array is not self:
            raise array._overhang
        old = np.array(array._data[parts])
        array._data[parts] = np.array(value) if isinstance(value, CheckedElements) else value
        new = array._data[parts]
        unchanged = (old == new) | ((old != old) & (new != new))
        for cell, same in zip(array._cells(parts).ravel().tolist(), np.ravel(unchanged).tolist()):
            self._checker.store(array, array._shadow, cell, frame, same)

    def _note_loads(self, parts: tuple[Any, ...], frame: FrameType) -> None:
        cells = self._cells(parts).ravel()
        if cells.size >= _MANY and self._load == self._checker.load:
            cells = self._checker.load_quiet_cells(self._shadow, cells, frame)
        for cell in cells.tolist():
            self._load(self, self._shadow, cell, frame)
