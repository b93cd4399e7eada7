"""Whether the user's code tests a value that it reads. Only such a read can be waiting for a flag.

A read is tested if it stands in a condition, if it is assigned to something that a condition of its function depends
on, or if its function was called from such a place.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FrameType
from typing import NamedTuple

from asc_dump.sim.python import sources


class _Span(NamedTuple):
    start: tuple[int, int]  # line and column
    end: tuple[int, int]


class Conditions:
    def __init__(self, entry: CodeType) -> None:
        self._entry = entry  # the scheduler's frame, below the kernel's
        # By the id of some code and an offset in it. Each answer holds its code, so that the id is not used again.
        self._known: dict[tuple[int, int], tuple[bool, CodeType]] = {}

    def is_tested(self, frame: FrameType | None) -> bool:
        """Whether the value that this frame is now reading goes into a condition."""
        while frame and (code := frame.f_code) is not self._entry:
            key = id(code), frame.f_lasti
            if (self._known.get(key) or self._known.setdefault(key, (_is_in_tested_span(frame), code)))[0]:
                return True
            frame = frame.f_back
        return False


def _is_in_tested_span(frame: FrameType) -> bool:
    code = frame.f_code
    if sources.is_ours(code.co_filename):
        return False
    if not (source := sources.text_of(code.co_filename)):
        return True  # it may be a poll, which must not be called a race
    if span := sources.span_of(code, frame.f_lasti):
        return any(tested.start <= span[0] < tested.end for tested in _tested_spans(source))
    return any(tested.start[0] <= frame.f_lineno <= tested.end[0] for tested in _tested_spans(source))


@lru_cache(maxsize=16)
def _tested_spans(source: str) -> list[_Span]:
    spans = [_span(test, test) for node in sources.nodes(source, ast.AST) for test in _conditions(node)]
    for function in sources.nodes(source, ast.FunctionDef):
        spans += _assignments_to_tested(function)
    return spans


def _assignments_to_tested(function: ast.FunctionDef) -> Iterator[_Span]:
    """The assignments that a condition depends on. In `a = x[0]; b = a + 1; if b: ...`, that is both."""
    nodes = list(ast.walk(function))
    tested = {variable for node in nodes for test in _conditions(node) for variable in _variables(test, ast.Load)}
    assignments = [(node, *parts) for node in nodes if (parts := _targets_and_value(node))]
    while found := [each for each in assignments if each[1] & tested]:
        assignments = [each for each in assignments if each not in found]
        for node, _, value in found:
            tested |= _variables(value, ast.Load)
            yield _span(node, value)


def _conditions(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.If(test=test) | ast.While(test=test) | ast.IfExp(test=test) | ast.Match(subject=test):
            return [test]
        case ast.comprehension(ifs=tests):
            return tests
    return []


def _targets_and_value(node: ast.AST) -> tuple[set[str], ast.expr] | None:
    match node:
        case ast.Assign(targets=targets, value=value):
            return set().union(*(_variables(target, ast.Store) for target in targets)), value
        case ast.AugAssign() | ast.AnnAssign() | ast.NamedExpr() if node.value:
            return _variables(node.target, ast.Store), node.value
        case ast.For(target=target, iter=items):
            return _variables(target, ast.Store), items
    return None


def _variables(expression: ast.expr, use: type[ast.expr_context]) -> set[str]:
    """The variables that an expression loads or stores, as they are written: `ready`, `self.state` or `seen[0]`."""
    return {ast.unparse(node) for node in ast.walk(expression) if isinstance(getattr(node, "ctx", None), use)}


def _span(first: ast.AST, last: ast.expr) -> _Span:
    assert isinstance(first, ast.stmt | ast.expr)
    return _Span((first.lineno, first.col_offset), (last.end_lineno or 0, last.end_col_offset or 0))
