"""What the user's code does with a value that it gets from a call, as its source shows."""

from __future__ import annotations

import ast
from enum import Enum, auto
from functools import lru_cache
from types import CodeType, FrameType

from asc_dump.sim.python import sources

_Function = ast.FunctionDef | ast.AsyncFunctionDef


class _Fate(Enum):
    USED = auto()
    RETURNED = auto()
    DROPPED = auto()


def result_is_used(callee: FrameType, entry: CodeType) -> bool:
    """Whether a caller uses the result of the function that runs in `callee`. False if there is no source to tell by.

    `entry` is the code that called the kernel.
    """
    while (caller := callee.f_back) and caller.f_code is not entry:
        fate = _fate_of_call(caller.f_code, caller.f_code.co_filename, caller.f_lineno, callee.f_code.co_name)
        if fate is not _Fate.RETURNED:
            return fate is _Fate.USED
        callee = caller
    return False


@lru_cache(maxsize=1024)
def _fate_of_call(_code: CodeType, file: str, line: int, name: str) -> _Fate:
    """What becomes of the result of calling `name` on a line.

    `_code` keeps two versions of a file apart in the cache.
    """
    parents = _parents(sources.text_of(file))
    calls = [node for node in parents if isinstance(node, ast.Call) and node.lineno <= line <= (node.end_lineno or 0)]
    if named := [call for call in calls if ast.unparse(call.func).rpartition(".")[2] == name]:
        return min((_fate(call, parents) for call in named), key=lambda fate: fate.value)
    # The function goes by another name here, so any of the line's calls may be the one. Assume the most harmless.
    return max((_fate(call, parents) for call in calls), key=lambda fate: fate.value, default=_Fate.DROPPED)


def _fate(value: ast.AST, parents: dict[ast.AST, ast.AST]) -> _Fate:
    match parent := parents[value]:
        case ast.Expr():
            return _Fate.DROPPED
        case ast.Return() | ast.Lambda():
            return _Fate.RETURNED
        case ast.IfExp(test=test) if value is not test:
            return _fate(parent, parents)
        case ast.BoolOp(values=[*_, last]) if value is last:
            return _fate(parent, parents)
        case ast.ListComp() | ast.List() | ast.Tuple():
            return _fate(parent, parents)
        case ast.Assign(targets=[ast.Name(id=name)]):
            scope: ast.AST = parent
            while not isinstance(scope, _Function | ast.Module):
                scope = parents[scope]
            names = (node for node in ast.walk(scope) if isinstance(node, ast.Name) and node.id == name)
            return _Fate.USED if any(isinstance(node.ctx, ast.Load) for node in names) else _Fate.DROPPED
    return _Fate.USED


@lru_cache(maxsize=16)
def _parents(source: str) -> dict[ast.AST, ast.AST]:
    return {child: node for node in sources.nodes(source, ast.AST) for child in ast.iter_child_nodes(node)}
