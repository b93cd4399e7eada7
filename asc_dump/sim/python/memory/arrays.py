"""What a kernel gets in place of a numpy array when checks are on: the rest of numpy, on top of checked indexing."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter, methodcaller
from types import FrameType
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from asc_dump.sim.python.memory.bounds import OutOfBounds, Reach, reach
from asc_dump.sim.python.memory.checker import Checker
from asc_dump.sim.python.memory.elementwise import CheckedElements
from asc_dump.sim.python.memory.shadow import Allocation
from asc_dump.sim.python.sources import users_frame

# numpy's attributes, methods and functions, by what they do to the array. Any other reads every element.
_LAYOUT = {"shape", "dtype", "size", "ndim", "itemsize", "nbytes", "strides", "flags"}
_LAYOUT |= {"empty_like", "zeros_like", "ones_like", "full_like"}
_VIEWS = {"T", "real", "imag", "reshape", "ravel", "view", "transpose", "squeeze", "swapaxes", "moveaxis", "diagonal"}
_VIEWS |= {"flip", "expand_dims", "atleast_1d", "atleast_2d", "atleast_3d", "split", "array_split"}
_VIEWS |= {"mT", "flipud", "fliplr", "rot90", "hsplit", "vsplit", "dsplit", "broadcast_to", "sliding_window_view"}
_RAW_MEMORY = frozenset({"ctypes", "data"})
_IN_PLACE_METHODS = frozenset({"sort", "partition"})


def checked(data: NDArray[Any], allocation: Allocation, checker: Checker, name: str) -> CheckedArray:
    return CheckedArray._class_for(data)(data, allocation, checker, name)


def _caller() -> FrameType:
    return users_frame(sys._getframe(1))


def _plain(value: Any, where: Any = True) -> Any:
    if isinstance(value, list | tuple | deque):
        return (tuple if isinstance(value, tuple) else list)(map(_plain, value))
    if not isinstance(value, CheckedArray):
        return value
    return value._read(where)


class CheckedArray(CheckedElements, NDArrayOperatorsMixin):
    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """Claims to be `np.ndarray`, so that the user's `isinstance` gives the same with checks as without."""
        return np.ndarray

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return self._read().astype(dtype or self._data.dtype, copy=bool(copy))

    def __bytes__(self) -> bytes:
        return self._read().tobytes()

    def __dlpack__(self, **options: Any) -> Any:
        return self._raw().__dlpack__(**options)

    def __dlpack_device__(self) -> Any:
        return self._data.__dlpack_device__()

    def __reduce_ex__(self, protocol: Any) -> Any:
        return np.array, (self._read().copy(order="K"),)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method == "at" and inputs[0] is self:
            return self._update_at(ufunc, *_plain(inputs[1:]))
        return _call(ufunc if method == "__call__" else getattr(ufunc, method), *inputs, **options)

    def __array_function__(self, function: Callable[..., Any], _: Any, args: tuple[Any, ...], options: Any) -> Any:
        if function is np.copyto:
            return _copy_to(*args, **options)
        if function in (np.shares_memory, np.may_share_memory):  # copies would never overlap
            return function(*(value._data if isinstance(value, CheckedArray) else value for value in args), **options)
        if args and args[0] is self:
            if function in (np.take, np.put):
                return getattr(self, function.__name__)(*args[1:], **options)
            if function.__name__ in _LAYOUT | _VIEWS:
                return self._derived(function.__name__, lambda data: function(data, *args[1:], **options))
        return _call(function, *args, **options)

    def __copy__(self) -> NDArray[Any]:
        return np.array(self)

    def __deepcopy__(self, _: object) -> NDArray[Any]:
        return np.array(self)

    def __contains__(self, value: Any) -> bool:
        return _plain(value) in self._read()

    def __bool__(self) -> bool:
        return bool(self._read())

    def __index__(self) -> int:
        return self._read().__index__()

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __repr__(self) -> str:
        return repr(self._data)

    def __str__(self) -> str:
        return str(self._data)

    def __format__(self, specification: str) -> str:
        return format(self._data, specification)

    @property
    def flat(self) -> Any:
        return self._derived("flat", np.ravel) if self._data.flags.c_contiguous else _Flat(self)

    @flat.setter
    def flat(self, values: Any) -> None:
        self._write(np.resize(_plain(values), self._data.shape))

    @property
    def base(self) -> Any:
        base, whole = self._original.base, self._whole
        if base is None:
            return None
        return whole if whole is not None and whole._original is base else self._raw(base)

    def setflags(self, *args: Any, **options: Any) -> None:
        self._data.setflags(*args, **options)

    def fill(self, value: Any) -> None:
        self._store_many(..., value, _caller())

    def item(self, *index: Any) -> Any:
        if not index:
            return self._read().item()
        parts = index[0] if type(index[0]) is tuple else index
        return (self._load_many(parts, _caller()) if len(parts) > 1 else _Flat(self)[parts[0]]).item()

    def take(self, indices: Any, axis: int | None = None, *args: Any, **options: Any) -> Any:
        if args or options:
            return _call(np.take, self._read(), indices, axis, *args, **options)
        if axis is None:
            return _Flat(self)[np.asarray(indices)]
        return self._load_many((*[slice(None)] * range(self._data.ndim)[axis], np.asarray(indices)), _caller())

    def put(self, indices: Any, values: Any, mode: Any = "raise") -> None:
        positions = np.ravel(_plain(indices))
        if mode != "raise":
            positions = np.ravel_multi_index((positions,), (self._data.size,), mode)
        _Flat(self)[positions] = np.resize(_plain(values), positions.shape)

    @staticmethod
    def _class_for(data: NDArray[Any]) -> type[CheckedArray]:
        return _CheckedStructures if data.dtype.names else CheckedArray

    def _attribute(self, name: str) -> Any:
        """An attribute of `np.ndarray` that this class does not define itself."""
        if name in _RAW_MEMORY:
            return getattr(self._raw(), name)
        if name in _IN_PLACE_METHODS:
            return lambda *args, **options: self._change(methodcaller(name, *args, **options))
        if callable(getattr(self._data, name)):
            if name in _VIEWS:
                return lambda *args, **options: self._derived(name, methodcaller(name, *args, **options))
            return partial(_call, getattr(np.ndarray, name), self)
        return self._derived(name, attrgetter(name)) if name in _LAYOUT | _VIEWS else getattr(self._read(), name)

    def _set_attribute(self, value: Any, name: str) -> None:
        if name in _VIEWS:  # `real` and `imag`
            getattr(self, name)[...] = value
        else:
            setattr(self._original, name, value)
            self._take(self._original)

    def _note_read(self, where: Any) -> None:
        """Tells the checker of a read of the elements that the mask selects."""
        if self._overhang:
            raise self._overhang
        self._note_loads((self._under(where),), _caller())

    def _read(self, where: Any = True) -> NDArray[Any]:
        """Reads the values, as a read-only copy, so that a write to it fails instead of being lost."""
        self._note_read(where)
        values = self._data.copy(order="K")
        values.flags.writeable = False
        return values

    def _raw(self, memory: NDArray[Any] | None = None) -> NDArray[Any]:
        """The unchecked memory, as for `ctypes`. The user is warned that accesses to it are not seen."""
        self._checker.warn_of_raw_use(self._whole_name, _caller())
        return self._data if memory is None else memory

    def _write(self, values: NDArray[Any], where: Any = True) -> None:
        if self._overhang:
            raise self._overhang
        self._store_many(selected := self._under(where), values[selected], _caller())

    def _under(self, where: Any) -> Any:
        """The index of the elements that a mask selects, where the two are broadcast together."""
        if where is True:
            return ...
        shape = self._data.shape
        positions, mask = np.broadcast_arrays(np.arange(self._data.size).reshape(shape), np.asarray(where, bool))
        selected = np.zeros(shape, bool)
        selected.flat[positions[mask]] = True
        return selected

    def _change(self, change: Callable[[NDArray[Any]], object]) -> None:
        change(values := self._read().copy())
        self._write(values)

    def _update_at(self, ufunc: np.ufunc, index: Any, *operands: Any) -> None:
        _plain(self._load_many(index, _caller()))
        ufunc.at(values := self._data.copy(), index, *operands)
        self._store_many(index, values[index], _caller())

    def _derived(self, name: str, operation: Callable[[NDArray[Any]], Any]) -> Any:
        result = operation(self._data)
        if name in _LAYOUT:
            return result
        return list(map(self._derived_view, result)) if isinstance(result, list) else self._derived_view(result)

    def _derived_view(self, result: Any) -> Any:
        if not self._is_view(result):
            self._read()  # numpy had to copy, which reads every element
            return result
        view = self._view(result)
        view._overhang = self._overhang
        return view


# Properties, and no `__getattr__`: a class that has one is slow to find any attribute, and indexing needs several.
for _name in dir(np.ndarray):
    if not _name.startswith("_") and _name not in vars(CheckedArray):
        _get = attrgetter(f"_data.{_name}") if _name in _LAYOUT else methodcaller("_attribute", _name)
        setattr(CheckedArray, _name, property(_get, partial(CheckedArray._set_attribute, name=_name)))


class _CheckedStructures(CheckedArray):
    """Fields are also attributes, as those of a record array are, and come before numpy's of the same name."""

    def __getattribute__(self, name: str) -> Any:
        if name[0] != "_" and name in (self._data.dtype.names or ()):
            return self._load_many(name, _caller())
        return super().__getattribute__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name[0] == "_":
            super().__setattr__(name, value)
        elif name in (self._data.dtype.names or ()):
            self._store_many(name, value, _caller())
        else:
            raise AttributeError(f"{self._name} has no field {name!r}")


def _call(function: Callable[..., Any], *args: Any, **options: Any) -> Any:
    """Call numpy on plain values, and store the results that are meant for checked arrays."""
    out = options.pop("out", None)
    options = {name: _plain(value) for name, value in options.items()}
    where = options.get("where", True)
    values = [_plain(value, where) for value in args]
    if out is None:
        return function(*values, **options)
    targets = out if type(out) is tuple else (out,)
    copies = tuple(target._data.copy() if isinstance(target, CheckedArray) else target for target in targets)
    results = function(*values, **options, out=copies if type(out) is tuple else copies[0])
    for target, copy in zip(targets, copies):
        if copy is not target:
            target._write(copy, where if isinstance(function, np.ufunc) else True)  # a reduction masks only its input
    if len(targets) == 1:
        return targets[0]
    return tuple(result if target is None else target for target, result in zip(targets, results))


def _copy_to(dst: Any, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
    where = _plain(where)
    values = dst._data.copy() if isinstance(dst, CheckedArray) else dst
    np.copyto(values, _plain(src, where), casting, where)
    if values is not dst:
        dst._write(values, where)


class _Flat:
    """An array's elements by one index, also where no one-dimensional view could cover them."""

    def __init__(self, array: CheckedArray) -> None:
        self._array = array

    def __len__(self) -> int:
        return self._array._data.size

    def __iter__(self) -> Iterator[Any]:
        return self._array._then_overhang(map(self.__getitem__, range(len(self))))

    def __getitem__(self, index: Any) -> Any:
        return self._array._load_many(self._coordinates(index), _caller())

    def __setitem__(self, index: Any, value: Any) -> None:
        self._array._store_many(self._coordinates(index), value, _caller())

    def _coordinates(self, index: Any) -> tuple[Any, ...]:
        if reach((index,), (len(self),)) is Reach.OUTSIDE:
            raise OutOfBounds(f"{self._array._name}.flat", (index,), (len(self),))
        if isinstance(index, slice):
            index = np.arange(*index.indices(len(self)))
        return tuple(np.unravel_index(index, self._array._data.shape))
