"""Adds the counters to a module's syntax tree. New nodes take the place of the user's, so tracebacks stay the same."""

from __future__ import annotations

import ast
import sys
from typing import Any, NamedTuple, TypeVar

# Stands for the module `counters` until the code is compiled. A global name could clash with one of the user's.
COUNTERS_MODULE = "\0counters"

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_Node = TypeVar("_Node", bound=ast.AST)


class Loop(NamedTuple):
    counter: str  # the name of its variable, which no identifier can have
    start: tuple[int, int]  # line and column
    end: tuple[int, int]
    is_comprehension: bool


def first_line(function: ast.FunctionDef | ast.AsyncFunctionDef) -> int:
    """A function's first line as `co_firstlineno` has it, which is that of its first decorator."""
    return min(part.lineno for part in (function, *function.decorator_list))


def loop_counter(loop: ast.stmt) -> str:
    return f".loop {loop.lineno}"


def call_counter(function: str, line: int) -> str:
    """The variable, in the caller's frame, that counts the calls of a function."""
    return f".calls of {function} {line}"


class Rewriter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.loops: list[Loop] = []
        self._in_function = False

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        return self._visit_scope(node, is_function=False)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        return self.rewrite_function(node, counts_calls=True)

    visit_AsyncFunctionDef = visit_FunctionDef

    def rewrite_function(self, node: ast.FunctionDef | ast.AsyncFunctionDef, *, counts_calls: bool) -> ast.AST:
        """The body becomes `count_call(...); body`."""
        self._visit_scope(node, is_function=True)
        first = 1 if ast.get_docstring(node) is not None else 0
        body = node.body[first:] or [at(ast.Pass(), node.body[0])]
        if counts_calls:
            count = _counters("count_call", ast.Constant(call_counter(node.name, first_line(node))))
            body.insert(0, at(ast.Expr(count), body[0]))
        if sys.version_info < (3, 11):
            # This compiler copies a short last statement into each branch before it, and records no columns by which
            # the copies could be known as one call. It leaves the statement alone if a `finally` follows.
            body = [at(_try(body, finally_=assign(".done", ast.Constant(0))), node)]
        node.body[first:] = body
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        """The body becomes `(count_call(...), body)[1]`."""
        self.generic_visit(node)
        count = _counters("count_call", ast.Constant(call_counter("<lambda>", node.lineno)))
        node.body = at(ast.Subscript(ast.Tuple([count, node.body], ast.Load()), ast.Constant(1), ast.Load()), node)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """`locals()` and `vars()` do not show the counters."""
        self.generic_visit(node)
        if isinstance(node.func, ast.Name) and node.func.id in ("locals", "vars") and not node.args:
            return at(_counters("without_counters", node), node)
        return node

    def visit_For(self, node: ast.For | ast.AsyncFor | ast.While) -> Any:
        """The loop becomes `n = 1` and `for ...: try: body; finally: n += 1`."""
        self.generic_visit(node)
        if not self._in_function:
            return node
        counter = self._add_loop(loop_counter(node), node, node.body[-1])
        advance = ast.AugAssign(_store(counter), ast.Add(), ast.Constant(1))
        # With `continue`, the compiler makes no second copy of a while loop's condition at its end.
        node.body = [at(_try(node.body, finally_=advance), node), at(ast.Continue(), node)]
        if sys.version_info < (3, 11):
            # This interpreter handles no signal just before a `try`, so a timeout could never end `while True: pass`.
            node.body.insert(0, at(assign(".done", ast.Constant(0)), node))
        return [at(assign(counter, ast.Constant(1)), node), node]

    visit_AsyncFor = visit_While = visit_For

    def visit_ListComp(self, node: Comprehension) -> ast.AST:
        """`for a in A for b in B` becomes
        `for c in [Clauses(A)] for _, a in c.first for _, b in c.counted(1, B)`.
        """
        self.generic_visit(node)
        if any(clause.is_async for clause in node.generators):
            return node
        counter = self._add_loop(f".clauses {node.lineno}:{node.col_offset}", node, node)
        first = node.generators[0].iter
        opening = ast.comprehension(_store(counter), ast.Tuple([_counters("Clauses", first)], ast.Load()), [], 0)
        for depth, clause in enumerate(node.generators):
            items: ast.expr = ast.Attribute(ast.Name(counter, ast.Load()), "counted" if depth else "first", ast.Load())
            if depth:
                items = ast.Call(items, [ast.Constant(depth), clause.iter], [])
            clause.target = at(ast.Tuple([_store(f"{counter} step"), clause.target], ast.Store()), clause.target)
            clause.iter = at(items, clause.iter)
        node.generators.insert(0, at(opening, first))
        return node

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def _visit_scope(self, node: ast.AST, *, is_function: bool) -> ast.AST:
        outer, self._in_function = self._in_function, is_function
        self.generic_visit(node)
        self._in_function = outer
        return node

    def _add_loop(self, counter: str, first: ast.stmt | ast.expr, last: ast.stmt | ast.expr) -> str:
        start, end = (first.lineno, first.col_offset), (last.end_lineno or last.lineno, last.end_col_offset or 0)
        self.loops.append(Loop(counter, start, end, isinstance(first, ast.expr)))
        return counter


def at(new: _Node, old: ast.stmt | ast.expr) -> _Node:
    """Put the parts of `new` that have no place yet where `old` starts."""
    for node in ast.walk(new):
        if isinstance(node, ast.stmt | ast.expr) and not hasattr(node, "lineno"):
            node.lineno = node.end_lineno = old.lineno
            node.col_offset = node.end_col_offset = old.col_offset
    return new


def _store(name: str) -> ast.Name:
    return ast.Name(name, ast.Store())


def assign(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([_store(name)], value)


def _try(body: list[ast.stmt], *, finally_: ast.stmt) -> ast.Try:
    return ast.Try(body, [], [], [finally_])


def counters_attribute(name: str) -> ast.Attribute:
    return ast.Attribute(ast.Constant(COUNTERS_MODULE), name, ast.Load())


def _counters(function: str, argument: ast.expr) -> ast.Call:
    return ast.Call(counters_attribute(function), [argument], [])
