"""For one launch, the user's functions have counters in their loops and their arrays are checked."""

from __future__ import annotations

import builtins
import inspect
import sys
from collections.abc import Callable
from functools import partial
from types import CodeType, FunctionType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.sim.findings import Fence
from asc_dump.sim.python.loops.recompile import as_kernel, with_counters
from asc_dump.sim.python.memory.arrays import CheckedArray, checked
from asc_dump.sim.python.memory.checker import Checker
from asc_dump.sim.python.memory.shadow import Allocation, root_of
from asc_dump.sim.python.reach import ReferenceWalk, names_in, with_items
from asc_dump.sim.python.scheduler import KernelCall

_PLAIN_ARRAYS = np.ndarray, np.recarray, np.memmap  # other subclasses have behaviour that a checked array lacks


OnUnchecked = Callable[[str, Any, bool], None]  # takes an array's name, the array, and whether the launch made it


class Loan:
    """Puts checked arrays and counting functions in place of the user's own. `give_back` undoes that."""

    def __init__(self, checker: Checker | None, on_unchecked: OnUnchecked) -> None:
        self._checker = checker
        self._on_unchecked = on_unchecked
        self._codes: dict[FunctionType, CodeType] = {}
        self._allocations: dict[tuple[int, int], Allocation] = {}
        self._known: dict[int, Any] = {}  # every array that was there before, by id
        self._arguments: set[int] = set()
        self._package = ""
        self._walk = ReferenceWalk(self, self._package)
        self._import = builtins.__import__

    def take(self, function: Any, arguments: inspect.BoundArguments) -> KernelCall:
        """Returns the kernel's call, with all that it can reach prepared."""
        self._package = (getattr(unwrapped(function), "__module__", None) or "").partition(".")[0]
        self._walk = ReferenceWalk(self, self._package)
        self._arguments = with_items(arguments.arguments.values())
        bound = inspect.BoundArguments(arguments.signature, arguments.arguments.copy())
        kernel_form = as_kernel(function) if type(function) is FunctionType else None
        *values, function = self._walk.follow([*bound.arguments.items(), ("the kernel", function)])
        bound.arguments.update(zip(bound.arguments, values))
        builtins.__import__ = self._import_and_take
        if kernel_form:
            original, function = function, FunctionType(kernel_form, function.__globals__, closure=function.__closure__)
            function.__defaults__, function.__kwdefaults__ = original.__defaults__, original.__kwdefaults__
        yields = bool(kernel_form and kernel_form.co_flags & inspect.CO_GENERATOR)
        return KernelCall(partial(function, *bound.args, **bound.kwargs), yields)

    def reaches_a_fence(self) -> bool:
        """Whether the kernel may call `asc_threadfence` or `asc_threadfence_block`, under any name."""
        functions = (holder for _, holder in self._walk.holders.values() if type(holder) is FunctionType)
        names = (name for function in functions for name in (function.__name__, *names_in(function.__code__)))
        return not {fence.value for fence in Fence}.isdisjoint(names)

    def arrays(self) -> list[NDArray[Any]]:
        """The numpy arrays that the kernel can reach."""
        return [data for data in map(_plain, self._known.values()) if isinstance(data, np.ndarray)]

    def give_back(self) -> None:
        builtins.__import__ = self._import
        for function, code in self._codes.items():
            function.__code__ = code
        if self._checker:
            # A second walk, since the kernel may have moved an array, or kept a view of one.
            walk = ReferenceWalk(_Unwrapper(self._known, self._on_unchecked), self._package)
            walk.restore(self._walk.originals.values())
            walk.follow(self._walk.holders.values())

    def function(self, function: FunctionType) -> None:
        if code := with_counters(function):
            self._codes[function], function.__code__ = function.__code__, code

    def array(self, name: str, value: Any) -> Any:
        self._known[id(value)] = value
        if not self._checker:
            return value
        data = _plain(value)
        if not (type(data) in _PLAIN_ARRAYS or (isinstance(data, np.ndarray) and id(value) in self._arguments)):
            self._on_unchecked(name, value, False)
            return value
        allocation = Allocation(root_of(data))
        # Arrays that share memory share its shadow.
        allocation = self._allocations.setdefault((allocation.start, allocation.size), allocation)
        return checked(data, allocation, self._checker, name)

    def fixed_array(self, name: str, value: Any) -> None:
        if self._checker:
            self._known[id(value)] = value
            self._on_unchecked(name, value, False)

    def _import_and_take(self, name: str, *args: Any, **options: Any) -> Any:
        """Stands in for `import` during a launch, so that modules which the kernel imports are prepared too."""
        loaded = len(sys.modules)
        module = self._import(name, *args, **options)
        new = list(sys.modules.items())[loaded:] if len(sys.modules) > loaded else []
        self._walk.follow([(getattr(module, "__name__", name), module), *new])
        return module


class _Unwrapper:
    def __init__(self, known: dict[int, Any], on_unchecked: OnUnchecked) -> None:
        self._known = known
        self._on_unchecked = on_unchecked

    def function(self, function: FunctionType) -> None:
        pass

    def array(self, name: str, value: Any) -> Any:
        self.fixed_array(name, value)
        return _plain(value)

    def fixed_array(self, name: str, value: Any) -> None:
        if not isinstance(value, CheckedArray) and id(value) not in self._known:
            self._on_unchecked(name, value, True)


def unwrapped(function: Any) -> Any:
    """What the user wrote, under decorators and `partial`."""
    return unwrapped(function.func) if isinstance(function, partial) else inspect.unwrap(function)


def _plain(value: Any) -> Any:
    return value._original if isinstance(value, CheckedArray) else value
