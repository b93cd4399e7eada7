"""Which iteration of each loop a thread is in.

On the device, lanes that skip a warp operation in one iteration do not join the others from their next one. Python
does not say how far a loop has got, so this counts with a trace function, for the kernels that could notice.
"""

from __future__ import annotations

import ast
import builtins
import gc
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

from asc_dump.sim.python import sources
from asc_dump.sim.python.arrays import CheckedArray

_WARP_MODULE = "asc_dump.simt.warp"
_DIVERGING = ast.If | ast.IfExp | ast.BoolOp | ast.For | ast.While | ast.Match | ast.Try
_OPAQUE = FunctionType | ModuleType | CheckedArray
_NESTING = 5  # an object, its class, that one's dictionary, a static method, and its function


class _Loop(NamedTuple):
    header: range  # of lines
    body: range


def _may_diverge(node: ast.AST) -> bool:
    """A branch may also lie in a helper."""
    if not isinstance(node, ast.Call):
        return isinstance(node, _DIVERGING)
    name = ast.unparse(node.func)
    is_library = name.startswith(("np.", "math.")) or hasattr(builtins, name)
    return not (is_library or name.removeprefix("simt.") in sys.modules["asc_dump.simt"].__all__)


@lru_cache(maxsize=1024)
def _diverging_loops(code: CodeType, file: str) -> tuple[_Loop, ...]:
    """The loops in which lanes can take different ways."""
    lines = {line for *_, line in code.co_lines()}
    return tuple(
        _Loop(range(loop.lineno, max(first, loop.lineno + 1)), range(first, (loop.body[-1].end_lineno or first) + 1))
        for loop in (sources.statements(file) if sources.is_users(file) else [])
        if isinstance(loop, ast.For | ast.While)
        and not lines.isdisjoint(range(loop.lineno, (first := loop.body[0].lineno) + 1))
        and any(_may_diverge(node) for statement in loop.body for node in ast.walk(statement))
    )


class _Counter:
    """One frame's trace function. Each step from a loop's body back to its header begins an iteration."""

    def __init__(self, loops: dict[int, _Loop]) -> None:
        self.counts: dict[int, int] = {}
        self._loops = loops  # by each line of their headers
        self._previous = 0

    def __call__(self, frame: FrameType, event: str, _: object) -> _Counter:
        if event == "line":
            line = frame.f_lineno
            if loop := self._loops.get(line):
                if self._previous in loop.body:
                    self.counts[loop.header.start] = self.counts.get(loop.header.start, 0) + 1
                elif self._previous not in loop.header:
                    self.counts[loop.header.start] = 0
            self._previous = line
        return self


def iteration(frame: FrameType, loop_line: int) -> int:
    counter = frame.f_trace
    return counter.counts.get(loop_line, 0) if isinstance(counter, _Counter) else 0


def _with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested(constant)


def _functions_in(values: list[Any]) -> Iterator[FunctionType]:
    """Also those inside classes, objects, containers and wrappers such as `partial`."""
    for _ in range(_NESTING):
        yield from (value for value in values if isinstance(value, FunctionType))
        holders = {id(value): value for value in filter(gc.is_tracked, values) if not isinstance(value, _OPAQUE)}
        values = gc.get_referents(*holders.values())


def _reachable(roots: Iterable[Any]) -> set[FunctionType]:
    """These functions, and those that the user's functions among them name or close over."""
    found: set[FunctionType] = set()
    pending = list(_functions_in(list(roots)))
    while pending:
        if (function := pending.pop()) in found:
            continue
        found.add(function)
        if sources.is_users(function.__code__.co_filename):
            names = {name for code in _with_nested(function.__code__) for name in code.co_names}
            values = [function.__globals__.get(name) for name in names]
            for cell in function.__closure__ or ():
                with suppress(ValueError):  # not assigned yet
                    values.append(cell.cell_contents)
            modules = [vars(value) for value in values if isinstance(value, ModuleType)]
            values += [module.get(name) for module in modules for name in names]
            pending += _functions_in([*values, function.__defaults__, function.__kwdefaults__])
    return found


@contextmanager
def counting(roots: Iterable[Any]) -> Iterator[bool]:
    """Count iterations if the code that `roots` lead to has both a warp operation and a diverging loop."""
    functions = _reachable(roots)
    codes = [code for function in functions for code in _with_nested(function.__code__)]
    uses_warps = any(function.__module__ == _WARP_MODULE for function in functions)
    loops = {
        id(code): {line: loop for loop in found for line in loop.header}
        for code in codes
        if uses_warps and (found := _diverging_loops(code, code.co_filename))
    }
    if not loops:
        yield False
        return
    previous = sys.gettrace()
    sys.settrace(lambda frame, *_: _Counter(loops[id(frame.f_code)]) if id(frame.f_code) in loops else None)
    try:
        yield True
    finally:
        sys.settrace(previous)
