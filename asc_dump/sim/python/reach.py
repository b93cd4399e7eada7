"""Finds every function and array that a kernel can get to, and can put something else in an array's place.

Like a garbage collector, it follows references: from arguments to their items and attributes, from an object to its
class, and from a function to its closure, its defaults and the globals that its code names.
"""

from __future__ import annotations

import array
import gc
import sys
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from enum import Enum
from functools import lru_cache, partial
from types import CodeType, FrameType, FunctionType, MemberDescriptorType, ModuleType, TracebackType
from typing import Any, NamedTuple, Protocol

import numpy as np

from asc_dump.sim.python import sources
from asc_dump.sim.python.loops.recompile import with_nested

_LEAVES = frozenset({int, float, complex, bool, str, bytes, range, type(None), *np.sctypeDict.values()})
_LEAVES |= {CodeType, FrameType, TracebackType}
_PLAIN_DEPTH = 4
_DEEPEST_TUPLE = 32  # rebuilding one recurses
_BUFFERS = array.array, bytearray, memoryview
_PLAIN_HOLDERS = {"builtins", "types", "collections", "functools", "argparse"}  # their classes only keep what they get
_COMPUTED_NAMES = {"globals", "eval", "exec"}  # code that calls these can get to any global
_NEVER_READ = {"__builtins__", "__loader__", "__spec__", "__annotations__", "pytestmark"}

Setter = Callable[[Any], None]


class Visitor(Protocol):
    def function(self, function: FunctionType) -> None:
        """Is called for each function of the user's."""

    def array(self, name: str, value: Any) -> Any:
        """Returns what is to take the array's place."""

    def fixed_array(self, name: str, value: Any) -> None:
        """An array that nothing can replace: one of another library, or one that a library's object holds."""


class _Reference(NamedTuple):
    name: str
    value: Any
    replace: Setter | None


class ReferenceWalk:
    def __init__(self, visitor: Visitor, kernel_package: str) -> None:
        self.holders: dict[int, tuple[str, Any]] = {}  # all that was looked into, with its name, by id
        self.originals: dict[int, tuple[Any, Any]] = {}  # by id: a copy made to replace something in it, and its source
        self._visitor = visitor
        self._kernel_package = kernel_package
        self._replaced: dict[int, tuple[Any, Any]] = {}
        self._pending: deque[tuple[str, Any, bool]] = deque()
        self._nesting = 0

    def follow(self, roots: Iterable[tuple[str, Any]]) -> list[Any]:
        """Visits all that the roots lead to, and returns them or their replacements.

        It goes breadth first, so that an array gets its shortest name.
        """
        replaced = [self._visit(name, value, is_replaceable=True, in_library=False) for name, value in roots]
        while self._pending:
            self._look_into(*self._pending.popleft())
        return replaced

    def restore(self, copies: Iterable[tuple[Any, Any]]) -> None:
        """Wherever one of these copies is met, put its source back."""
        self._replaced.update((id(copy), (copy, source)) for copy, source in copies)

    def _visit(self, name: str, value: Any, *, is_replaceable: bool, in_library: bool) -> Any:
        kind = type(value)
        if kind in _LEAVES:
            return value
        if issubclass(kind, np.ndarray) and value.dtype == object and id(value) not in self.holders:
            self.holders[id(value)] = name, value
            self._pending.append((name, value, in_library))
        if issubclass(kind, np.ndarray) or (_is_other_array(kind) and not self._is_users_class(kind)):
            if not is_replaceable:
                self._visitor.fixed_array(name, value)
                return value
            return self._once(value, partial(self._visitor.array, name))
        if is_replaceable and issubclass(kind, tuple | partial) and self._nesting < _DEEPEST_TUPLE:
            return self._once(value, partial(self._rebuilt, name))
        if id(value) not in self.holders:
            is_own = issubclass(kind, FunctionType | ModuleType | type) or self._is_users_class(kind)
            # A library's object is looked into, but not the ones inside it: those lead to the whole program.
            if is_own or not in_library or kind.__module__ in _PLAIN_HOLDERS:
                self.holders[id(value)] = name, value
                self._pending.append((name, value, in_library and not is_own))
        return value

    def _once(self, value: Any, replace: Callable[[Any], Any]) -> Any:
        if id(value) not in self._replaced:
            self._replaced[id(value)] = value, value  # in case it contains itself
            new = replace(value)
            # Two functions may name one global, and the second then finds the replacement.
            self._replaced[id(value)], self._replaced[id(new)] = (value, new), (new, new)
        return self._replaced[id(value)][1]

    def _rebuilt(self, name: str, value: Any) -> Any:
        """Visits the items of a tuple or a `partial`.

        Those cannot be changed, so a copy is returned if an item is replaced.
        """
        visit = partial(self._visit, is_replaceable=True, in_library=False)
        items = value.args if isinstance(value, partial) else value
        self._nesting += 1
        new = [visit(item_name, item) for item_name, item, _ in _items(name, items)] or items
        self._nesting -= 1
        if attributes := _own_attributes(value):
            visit(name, attributes)
        if isinstance(value, partial):
            visit(name, value.func)
            visit(name, value.keywords)
        else:
            visit(type(value).__name__, type(value))
        if all(a is b for a, b in zip(new, items)):
            return value
        if isinstance(value, partial):
            copy: Any = partial(value.func, *new)
            copy.__setstate__((value.func, tuple(new), value.keywords, vars(value)))
        else:
            copy = tuple.__new__(type(value), new)
            if attributes is not None:
                object.__setattr__(copy, "__dict__", attributes)
        self.originals[id(copy)] = copy, value
        return copy

    def _look_into(self, name: str, holder: Any, in_library: bool) -> None:
        kind = type(holder)
        if kind is FunctionType:
            is_users = self._is_users(holder.__globals__)
            references, in_library = _of_function(holder, with_globals=is_users), not is_users
            if is_users:
                self._visitor.function(holder)
        elif issubclass(kind, ModuleType):
            references = _attributes(f"{name}.", vars(holder)) if self._is_users(vars(holder)) else iter(())
        elif issubclass(kind, type):
            references = _of_class(holder) if self._is_users_class(holder) else iter(())
        elif issubclass(kind, np.ndarray):
            references = (_Reference(f"{name}[...]", item, None) for item in np.asarray(holder).flat)
        else:
            references = _of_object(name, holder)
            is_container = issubclass(kind, dict | list) or kind.__module__ in _PLAIN_HOLDERS
            in_library |= not (is_container or self._is_users_class(kind))
        for path, value, replace in list(references):
            new = self._visit(path, value, is_replaceable=bool(replace) and not in_library, in_library=in_library)
            if replace and new is not value:
                replace(new)

    def _is_users(self, module: dict[str, Any]) -> bool:
        return sources.is_kernel_module(module, self._kernel_package)

    def _is_users_class(self, kind: type) -> bool:
        if kind.__module__ == "builtins":  # also that of a class made by `exec`
            return "__dict__" in vars(kind) and "__weakref__" in vars(kind)
        module = sys.modules.get(kind.__module__)
        return module is None or self._is_users(vars(module))


def with_items(values: Iterable[Any]) -> set[int]:
    """The ids of these values, and of what their tuples, lists and dicts hold."""
    found, unseen = set[int](), list(values)
    while unseen:
        if id(value := unseen.pop()) not in found and issubclass(type(value), tuple | list | dict):
            unseen += (item.value for item in _items("", value))
        found.add(id(value))
    return found


def _is_other_array(kind: type) -> bool:
    is_array = any("__array__" in vars(base) for base in kind.__mro__) and not issubclass(kind, np.generic | type)
    return is_array or issubclass(kind, _BUFFERS)


@lru_cache(maxsize=4096)
def names_in(code: CodeType) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for nested in with_nested(code) for name in nested.co_names))


def _of_function(function: FunctionType, *, with_globals: bool) -> Iterator[_Reference]:
    code, module = function.__code__, function.__globals__
    for name, cell in zip(code.co_freevars, function.__closure__ or ()):
        with suppress(ValueError):  # not assigned yet
            yield _Reference(name, cell.cell_contents, partial(setattr, cell, "cell_contents"))
    if with_globals:
        names = names_in(code)
        yield from _attributes("", module, names if _COMPUTED_NAMES.isdisjoint(names) else None)
    for name, value in zip(code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1]):
        yield _Reference(name, value, lambda _: None)  # only to name it; the tuple below is what is replaced
    yield _Reference(f"{code.co_name}.__defaults__", function.__defaults__, partial(setattr, function, "__defaults__"))
    yield from _attributes("", function.__kwdefaults__ or {})
    yield from _attributes(f"{code.co_name}.", vars(function))


def _of_class(kind: type) -> Iterator[_Reference]:
    for base in kind.__bases__:
        yield _Reference(base.__name__, base, None)
    for name, value in vars(kind).items():
        if name not in _NEVER_READ:
            yield _Reference(f"{kind.__name__}.{name}", value, partial(type.__setattr__, kind, name))


def _of_object(name: str, holder: Any) -> Iterator[_Reference]:
    """What an object refers to. None of its own methods runs, so a frozen dataclass or a property is no obstacle."""
    kind = type(holder)
    references = list(_items(name, holder)) if issubclass(kind, dict | list | deque) else []
    attributes = _own_attributes(holder)
    references += _attributes(f"{name}.", attributes or {})
    for base in kind.__mro__:
        for slot in vars(base).values() if "__slots__" in vars(base) else ():
            if type(slot) is MemberDescriptorType:
                with suppress(AttributeError):  # not assigned yet
                    value = slot.__get__(holder)
                    references.append(_Reference(f"{name}.{slot.__name__}", value, partial(slot.__set__, holder)))
    yield from references
    yield _Reference(kind.__name__, kind, None)
    if issubclass(kind, dict) and not _are_plain_data(dict.keys(holder)):
        yield from (_Reference(f"a key of {name}", key, None) for key in dict.keys(holder))
    if not issubclass(kind, dict | list | deque):
        # What only an object written in C knows of: a method's function, a property's, a generator's variables.
        named = {id(attributes), *(id(reference.value) for reference in references)}
        yield from (_Reference(name, value, None) for value in gc.get_referents(holder) if id(value) not in named)


def _own_attributes(holder: Any) -> dict[str, Any] | None:
    with suppress(AttributeError):
        attributes: dict[str, Any] = object.__getattribute__(holder, "__dict__")
        return attributes
    return None


def _items(name: str, container: Any) -> Iterator[_Reference]:
    base: Any = next(base for base in (dict, list, deque, tuple) if issubclass(type(container), base))
    if _are_plain_data(dict.values(container) if base is dict else list(base.__iter__(container))):
        return
    fields = getattr(type(container), "_fields", None)
    for key, item in dict.items(container) if base is dict else enumerate(base.__iter__(container)):
        path = f"{name}.{fields[key]}" if fields else f"{name}[{_spelled(key)}]"
        yield _Reference(path, item, None if base is tuple else partial(base.__setitem__, container, key))


def _spelled(key: Any) -> str:
    """A key as it appears in an array's name. No `__repr__` of the user's is run."""
    if isinstance(key, Enum):
        return f"{type(key).__name__}.{key._name_}"
    return repr(key) if _are_plain_data([key]) else "..."


def _are_plain_data(values: Collection[Any]) -> bool:
    """Whether these are only numbers and strings, perhaps in nested lists. Even a large table is tested quickly."""
    for _ in range(_PLAIN_DEPTH):
        if not (kinds := set(map(type, values)) - _LEAVES):
            return True
        if not kinds <= {list, tuple, dict}:
            break
        values = gc.get_referents(*dict(zip(map(id, values), values)).values())
    return False


def _attributes(prefix: str, namespace: dict[str, Any], names: Iterable[str] | None = None) -> Iterator[_Reference]:
    for name in namespace if names is None else names:
        if name in namespace and name not in _NEVER_READ:
            yield _Reference(f"{prefix}{name}", namespace[name], partial(namespace.__setitem__, name))
