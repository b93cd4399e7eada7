"""Which iteration of each loop a thread is in.

On the device, lanes that skip a warp operation in one iteration do not join the others from their next one. Python
does not say how far a loop has got, so this counts with a trace function, for the kernels that could notice.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from asc_dump.simt import sources

_WARP_MODULE = "asc_dump.simt.warp"
_DIVERGING = ast.If | ast.IfExp | ast.BoolOp | ast.For | ast.While | ast.Match | ast.Try


@lru_cache(maxsize=1024)
def _diverging_loops(code: CodeType, file: str) -> dict[int, int]:
    """The first and last line of each loop in which lanes can take different ways."""
    lines = {line for *_, line in code.co_lines()}
    return {
        loop.lineno: loop.end_lineno or loop.lineno
        for loop in (sources.statements(file) if sources.is_users(file) else [])
        if isinstance(loop, ast.For | ast.While)
        and loop.lineno in lines
        and any(isinstance(node, _DIVERGING) for statement in loop.body for node in ast.walk(statement))
    }


class _Counter:
    """One frame's trace function. A loop's first line runs once for each iteration."""

    def __init__(self, loops: dict[int, int]) -> None:
        self.counts: dict[int, int] = {}
        self._loops = loops
        self._previous = 0

    def __call__(self, frame: FrameType, event: str, _: object) -> _Counter:
        if event == "line":
            line = frame.f_lineno
            if line in self._loops:
                self.counts[line] = self.counts.get(line, 0) + 1 if line <= self._previous <= self._loops[line] else 0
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


def _reachable(roots: Iterable[Any]) -> set[FunctionType]:
    """These functions, and those that the user's functions among them name or close over."""
    found: set[FunctionType] = set()
    pending = list(roots)
    while pending:
        function = pending.pop()
        if isinstance(function, type):
            pending += [value for value in vars(function).values() if isinstance(value, FunctionType)]
        if not isinstance(function, FunctionType) or function in found:
            continue
        found.add(function)
        if sources.is_users(function.__code__.co_filename):
            names = {name for code in _with_nested(function.__code__) for name in code.co_names}
            values = [function.__globals__.get(name) for name in names]
            for cell in function.__closure__ or ():
                with suppress(ValueError):  # not assigned yet
                    values.append(cell.cell_contents)
            modules = [vars(value) for value in values if isinstance(value, ModuleType)]
            pending += [*values, *(module.get(name) for module in modules for name in names)]
    return found


@contextmanager
def counting(roots: Iterable[Any]) -> Iterator[bool]:
    """Count iterations if the code that `roots` lead to has both a warp operation and a diverging loop."""
    functions = _reachable(roots)
    codes = [code for function in functions for code in _with_nested(function.__code__)]
    uses_warps = any(function.__module__ == _WARP_MODULE for function in functions)
    loops = {id(code): found for code in codes if uses_warps and (found := _diverging_loops(code, code.co_filename))}
    if not loops:
        yield False
        return
    previous = sys.gettrace()
    sys.settrace(lambda frame, *_: _Counter(loops[id(frame.f_code)]) if id(frame.f_code) in loops else None)
    try:
        yield True
    finally:
        sys.settrace(previous)
