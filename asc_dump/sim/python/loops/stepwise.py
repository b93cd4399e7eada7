"""A faster way for a kernel's own body to wait at a barrier: it becomes a generator, which yields its position.

Resuming a generator takes a fraction of the time of finding a position from frames and switching greenlets. Barriers
in helpers, and all warp operations, still take that way.
"""

from __future__ import annotations

import ast
from typing import Any

from asc_dump.sim.python.loops.rewrite import Rewriter, assign, at, counters_attribute, first_line, loop_counter

_CALLEE = ".callee"


class KernelRewriter(Rewriter):
    def __init__(self, name: str, line: int) -> None:
        super().__init__()
        self._kernel = name, line

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        if (node.name, first_line(node)) != self._kernel:
            return super().visit_FunctionDef(node)
        node.body = _Barriers().statements(node.body)
        return self.rewrite_function(node, counts_calls=False)  # only the scheduler calls this form


class _Barriers:
    """`f()` becomes `if f is asc_syncthreads: yield line, column, *iterations` and `else: f()`."""

    def __init__(self) -> None:
        self._counters: list[str] = []

    def statements(self, block: list[ast.stmt]) -> list[ast.stmt]:
        return [new for statement in block for new in self._statement(statement)]

    def _statement(self, node: Any) -> list[ast.stmt]:
        # Not inside `with` or `try`: a generator moves between greenlets, and is dropped if the launch fails.
        if isinstance(node, ast.If):
            node.body, node.orelse = self.statements(node.body), self.statements(node.orelse)
        elif isinstance(node, ast.For | ast.While):
            self._counters.append(loop_counter(node))
            node.body = self.statements(node.body)
            self._counters.pop()
        elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call) and not call.args + call.keywords:
            counts = [ast.Name(counter, ast.Load()) for counter in self._counters]
            position = ast.Tuple([ast.Constant(node.lineno), ast.Constant(node.col_offset), *counts], ast.Load())
            callee, call.func = assign(_CALLEE, call.func), ast.Name(_CALLEE, ast.Load())
            is_barrier = ast.Compare(call.func, [ast.Is()], [counters_attribute("barrier")])
            return [at(callee, node), at(ast.If(is_barrier, [ast.Expr(ast.Yield(position))], [node]), node)]
        return [node]
