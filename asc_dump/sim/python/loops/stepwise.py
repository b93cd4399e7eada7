"""A faster way for a kernel's own body to wait at a barrier: it becomes a generator, which yields its position.

Resuming a generator takes a fraction of the time of finding a position from frames and switching greenlets. Barriers
in helpers, and all warp operations, still take that way.
"""

from __future__ import annotations

import ast
from itertools import count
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
        node.body = _Barriers(sum(isinstance(part, ast.Expr) for part in ast.walk(node))).statements(node.body)
        return self.rewrite_function(node, counts_calls=False)  # only the scheduler calls this form


class _Barriers:
    """`f()` becomes `if f is asc_syncthreads: yield position` and `else: f()`."""

    def __init__(self, most_sites: int) -> None:
        self._most_sites = most_sites
        self._sites = count()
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
            callee, call.func = assign(_CALLEE, call.func), ast.Name(_CALLEE, ast.Load())
            is_barrier = ast.Compare(call.func, [ast.Is()], [counters_attribute("barrier")])
            wait = ast.Expr(ast.Yield(self._next_position()))
            return [at(callee, node), at(ast.If(is_barrier, [wait], [node]), node)]
        return [node]

    def _next_position(self) -> ast.expr:
        """The expression that the next barrier yields, which names its call and iteration.

        A number is quicker than a tuple.
        """
        position: ast.expr = ast.Constant(next(self._sites))
        counts = [ast.Name(counter, ast.Load()) for counter in self._counters]
        if counts:
            innermost = ast.BinOp(counts.pop(), ast.Mult(), ast.Constant(self._most_sites))
            position = ast.BinOp(innermost, ast.Add(), position)
        return ast.Tuple([position, *counts], ast.Load()) if counts else position
