"""What a kernel gets in place of a numpy array when checks are on: the rest of numpy, on top of checked indexing."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter, methodcaller
from types import FrameType
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from asc_dump.sim.python.bounds import OutOfBounds, Reach, open_axes_after, reach
from asc_dump.sim.python.checker import Checker
from asc_dump.sim.python.elementwise import CheckedElements
from asc_dump.sim.python.memory import Allocation, root_of
from asc_dump.sim.python.sources import users_frame

# numpy's attributes, methods and functions, by what they do to the array. Any other reads every element.
_LAYOUT = {"shape", "dtype", "size", "ndim", "itemsize", "nbytes", "strides", "flags"}
_LAYOUT |= {"empty_like", "zeros_like", "ones_like", "full_like"}
_VIEWS = {"T", "real", "imag", "reshape", "ravel", "view", "transpose", "squeeze", "swapaxes", "moveaxis", "diagonal"}
_VIEWS |= {"flip", "expand_dims", "atleast_1d", "atleast_2d", "atleast_3d", "split", "array_split"}
_IN_PLACE_METHODS = frozenset({"sort", "partition"})


def _caller() -> FrameType:
    return users_frame(sys._getframe(1))


def _plain(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_plain, value))
    return np.asarray(value) if isinstance(value, CheckedArray) else value


class CheckedArray(CheckedElements, NDArrayOperatorsMixin):
    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        """Handing the array to numpy reads all of it. A write to the result would go unchecked, so it is refused."""
        if self._overhang:
            raise self._overhang
        self._note_loads((...,), _caller())
        values = np.array(self._data, dtype)
        values.flags.writeable = bool(copy)
        return values

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, out: Any = None, **options: Any) -> Any:
        if method == "at" and isinstance(inputs[0], CheckedArray):
            raise TypeError(f"np.{ufunc.__name__}.at is not checked in a kernel; use an atomic")
        return _call(getattr(ufunc, method), *inputs, **options, **({"out": out[0]} if out else {}))

    def __array_function__(self, function: Callable[..., Any], _: Any, args: tuple[Any, ...], options: Any) -> Any:
        if args and args[0] is self:
            if function is np.copyto:
                return self._rewrite(lambda values: function(values, *_plain(args[1:]), **options))
            if function is np.take:
                return self.take(*args[1:], **options)
            if function.__name__ in _LAYOUT | _VIEWS:
                return self._derived(function.__name__, lambda data: function(data, *args[1:], **options))
        return _call(function, *args, **options)

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name in (self._data.dtype.names or ()):
            return self._load_many(name, _caller())
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"an array has no attribute {name!r}")
        if name in _IN_PLACE_METHODS:
            return lambda *args, **options: self._rewrite(
                lambda values: getattr(values, name)(*args, **options), reads=True
            )
        if name not in _LAYOUT | _VIEWS:
            attribute = getattr(np.asarray(self), name)
            return partial(_call, attribute) if callable(attribute) else attribute
        if callable(getattr(self._data, name)):
            return lambda *args, **options: self._derived(name, methodcaller(name, *args, **options))
        return self._derived(name, attrgetter(name))

    def __setattr__(self, name: str, value: Any) -> None:
        if name[0] == "_":
            object.__setattr__(self, name, value)
        elif name in (self._data.dtype.names or ()):
            self._store_many(name, value, _caller())
        else:
            raise AttributeError(f"a kernel cannot set an array's {name}")

    def __copy__(self) -> NDArray[Any]:
        return np.array(self)

    def __deepcopy__(self, _: object) -> NDArray[Any]:
        return np.array(self)

    def __bool__(self) -> bool:
        return bool(np.asarray(self))

    def __index__(self) -> int:
        return np.asarray(self).__index__()

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __repr__(self) -> str:
        return repr(self._data)

    @property
    def flat(self) -> Any:
        return self._derived("flat", np.ravel) if self._data.flags.c_contiguous else _Flat(self)

    def fill(self, value: Any) -> None:
        self._store_many(..., value, _caller())

    def item(self, *index: Any) -> Any:
        if not index:
            return np.asarray(self).item()
        parts = index[0] if type(index[0]) is tuple else index
        return (self._load_many(parts, _caller()) if len(parts) > 1 else _Flat(self)[parts[0]]).item()

    def take(self, indices: Any, axis: int | None = None, *args: Any, **options: Any) -> Any:
        if args or options:
            return _call(np.take, np.asarray(self), indices, axis, *args, **options)
        if axis is None:
            return _Flat(self)[np.asarray(indices)]
        return self._load_many((*[slice(None)] * range(self.ndim)[axis], np.asarray(indices)), _caller())

    def _rewrite(self, change: Callable[[NDArray[Any]], object], *, reads: bool = False) -> None:
        values = np.array(self) if reads else self._data.copy()
        change(values)
        self._store_many(..., values, _caller())

    def _derived(self, name: str, operation: Callable[[NDArray[Any]], Any]) -> Any:
        result = operation(self._data)
        if name in _LAYOUT:
            return result
        if isinstance(result, list):
            return [self._derived_view(part) for part in result]
        view = self._derived_view(result)
        if self._open_axes:
            view._open_axes = open_axes_after(operation, self._data, self._open_axes, result)
        return view

    def _derived_view(self, result: Any) -> Any:
        if not self._is_view(result):
            np.asarray(self)  # numpy had to copy, which reads every element
            return result
        view = self._view(result)
        if self._overhang:
            view._overhang = self._overhang
        return view


def _call(function: Callable[..., Any], *args: Any, **options: Any) -> Any:
    """Call numpy on plain values, and store the result if it is meant for a checked array."""
    target = options.pop("out") if isinstance(options.get("out"), CheckedArray) else None
    call = partial(function, *_plain(args), **{name: _plain(value) for name, value in options.items()})
    if target is None:
        return call()
    target._rewrite(lambda values: call(out=values))
    return target


class _Flat:
    """An array's elements by one index, also where no one-dimensional view could cover them."""

    def __init__(self, array: CheckedArray) -> None:
        self._array = array

    def __len__(self) -> int:
        return int(self._array.size)

    def __iter__(self) -> Iterator[Any]:
        elements = map(self.__getitem__, range(len(self)))
        return self._array._then_overhang(elements) if self._array._open_axes else elements

    def __getitem__(self, index: Any) -> Any:
        return self._array._load_many(self._coordinates(index), _caller())

    def __setitem__(self, index: Any, value: Any) -> None:
        self._array._store_many(self._coordinates(index), value, _caller())

    def _coordinates(self, index: Any) -> tuple[Any, ...]:
        if reach((index,), (len(self),)) is Reach.OUTSIDE:
            raise OutOfBounds(f"{self._array._name}.flat", (index,), (len(self),))
        return tuple(np.unravel_index(index, self._array.shape))


def checked_arguments(checker: Checker, arguments: dict[str, Any]) -> dict[str, Any]:
    """Arrays, also inside tuples, lists and dicts, become checked. Arguments that share memory share its shadow."""
    allocations: dict[tuple[int, int], Allocation] = {}

    def wrap(name: str, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            allocation = Allocation(root_of(value))
            allocation = allocations.setdefault((allocation.start, allocation.size), allocation)
            return CheckedArray(np.asarray(value), allocation, checker, name)
        if not isinstance(value, tuple | list | dict):
            return value
        items = dict(value) if isinstance(value, dict) else dict(enumerate(value))
        wrapped = {key: wrap(f"{name}[{key!r}]", item) for key, item in items.items()}
        if all(wrapped[key] is item for key, item in items.items()):
            return value
        return wrapped if isinstance(value, dict) else getattr(value, "_make", type(value))(wrapped.values())

    return {name: wrap(name, value) for name, value in arguments.items()}
