"""Compiles a function again, with counters. Its source is used only if it compiles to the very code that is loaded."""

from __future__ import annotations
import __future__

import ast
import linecache
import warnings
import weakref
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from asc_dump.sim.python import sources
from asc_dump.sim.python.loops import counters
from asc_dump.sim.python.loops.outline import FileOutline, statements_by_line
from asc_dump.sim.python.loops.rewrite import COUNTERS_MODULE, Rewriter
from asc_dump.sim.python.loops.stepwise import KernelRewriter

_files: dict[int, FileOutline] = {}  # by the id of each code object that has counters


class _Loading(NamedTuple):
    """How a file's text became code."""

    file: str
    flags: int
    pytest: Any  # the module that rewrote its asserts, if one did
    pytest_config: Any


class _Recompiled(NamedTuple):
    code: CodeType
    source: str


def outline_of_file(code: CodeType) -> FileOutline | None:
    """The statements and loops of a recompiled function's file. None for code that was not recompiled."""
    return _files.get(id(code))


def with_counters(function: FunctionType) -> CodeType | None:
    """The function's code with loop counters.

    None if it has no source, or the source has changed since it was loaded.
    """
    if outline_of_file(function.__code__):
        return function.__code__
    found = _recompiled(function.__code__, _loading(function))
    return found and found.code


def as_kernel(function: FunctionType) -> CodeType | None:
    """The code that the scheduler starts: with counters, and a generator if it may wait at a barrier itself."""
    found = _recompiled(function.__code__, loading := _loading(function))
    return found and _kernel_form(found, loading)


def _loading(function: FunctionType) -> _Loading:
    code, names = function.__code__, function.__globals__
    linecache.lazycache(code.co_filename, names)  # a module in a zip file has its source from its loader
    pytest = names.get("@pytest_ar")
    config = getattr(names.get("__loader__"), "config", None) if pytest else None
    return _Loading(code.co_filename, code.co_flags & __future__.annotations.compiler_flag, pytest, config)


@lru_cache(maxsize=4096)
def _recompiled(code: CodeType, loading: _Loading) -> _Recompiled | None:
    source = sources.text_of(loading.file)
    # A notebook compiles each statement of a cell by itself, which can give other bytecode.
    for only_line in (None, code.co_firstlineno):
        if counted := _counted_by_plain(source, loading, only_line).get(code):
            return _Recompiled(counted, source)
    return None


@lru_cache(maxsize=64)
def _counted_by_plain(source: str, loading: _Loading, only_line: int | None) -> dict[CodeType, CodeType]:
    before = _functions(source, loading, only_line, None)
    after = _functions(source, loading, only_line, Rewriter())
    pairs = (zip(plain, after[key]) for key, plain in before.items() if len(plain) == len(after.get(key, ())))
    return dict(chain.from_iterable(pairs))


@lru_cache(maxsize=1024)
def _kernel_form(found: _Recompiled, loading: _Loading) -> CodeType | None:
    name, line = key = found.code.co_name, found.code.co_firstlineno
    if name == "<lambda>":
        return None
    return next(iter(_functions(found.source, loading, line, KernelRewriter(name, line)).get(key, ())), None)


def _functions(
    source: str, loading: _Loading, only_line: int | None, rewriter: Rewriter | None
) -> dict[tuple[str, int], list[CodeType]]:
    """Compile a file, or one of its statements. Only lambdas can share a name and a line, and they keep their order."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # they were shown when the file was loaded
        try:
            tree = ast.parse(source)
            if only_line:
                tree.body = [node for node in tree.body if (node.end_lineno or 0) >= only_line][:1]
            statements = statements_by_line(tree) if rewriter else {}
            if loading.pytest:
                loading.pytest.rewrite_asserts(tree, source.encode(), loading.file, loading.pytest_config)
            tree = rewriter.visit(tree) if rewriter else tree
            flags = loading.flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            module = compile(tree, loading.file, "exec", flags, dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError):  # edited since, or nested past the compiler's limit
            return {}
    functions: dict[tuple[str, int], list[CodeType]] = {}
    for code in with_nested(_linked(module, FileOutline(statements, rewriter.loops)) if rewriter else module):
        functions.setdefault((code.co_name, code.co_firstlineno), []).append(code)
    return functions


def _linked(code: CodeType, outline: FileOutline) -> CodeType:
    """The code and all that is nested in it, joined to `counters` and known to have them."""

    def link(constant: Any) -> Any:
        if isinstance(constant, CodeType):
            return _linked(constant, outline)
        return counters if isinstance(constant, str) and constant == COUNTERS_MODULE else constant

    code = code.replace(co_consts=tuple(map(link, code.co_consts)))
    variables = dict.fromkeys((*code.co_varnames, *code.co_cellvars))
    _files[id(code)] = outline
    counters.loop_variables[id(code)] = tuple(name for name in variables if name.startswith((".loop", ".clauses")))
    weakref.finalize(code, _forget, id(code))
    return code


def _forget(code_id: int) -> None:
    del _files[code_id], counters.loop_variables[code_id]


def with_nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from with_nested(constant)
