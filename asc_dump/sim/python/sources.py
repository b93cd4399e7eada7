"""The user's source code: which frames are theirs, and what stands on a line."""

from __future__ import annotations

import ast
import linecache
import os
import sysconfig
import traceback
from functools import lru_cache
from itertools import islice, takewhile
from types import CodeType, FrameType

import asc_dump
from asc_dump.sim.findings import Place

_PACKAGE = os.path.dirname(asc_dump.__file__) + os.sep
_GENERATED = "<frozen ", "<string>"  # the second holds the methods of named tuples and dataclasses
_LIBRARIES = (_PACKAGE, *_GENERATED, *(sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib")))


def is_users(file: str) -> bool:
    return not file.startswith(_LIBRARIES)


def users_frame(frame: FrameType) -> FrameType:
    """The nearest caller that is the user's code; for a kernel installed as a library, the nearest that is not ours."""
    fallback = None
    for caller, _ in traceback.walk_stack(frame):
        if is_users(caller.f_code.co_filename):
            return caller
        if not fallback and not caller.f_code.co_filename.startswith(_PACKAGE):
            fallback = caller
    return fallback or frame


def place_of(frame: FrameType) -> Place:
    return Place(frame.f_code.co_filename, frame.f_lineno)


def line_at(code: CodeType, offset: int) -> int:
    return next((line for start, end, line in code.co_lines() if start <= offset < end and line), code.co_firstlineno)


def end_of(code: CodeType, offset: int) -> tuple[int, int]:
    """The line and column where the expression at a bytecode offset ends."""
    if positions := getattr(code, "co_positions", None):
        _, line, _, column = next(islice(positions(), offset // 2, None))
        return line or 0, column or 0
    # Python 3.10 records no columns, so the distance into the line's bytecode stands in.
    earlier = [(start, line) for start, _, line in code.co_lines() if start <= offset]
    *_, (start, line) = takewhile(lambda entry: entry[1] == earlier[-1][1], reversed(earlier))
    return line or 0, offset - start


def _users_frames(error: BaseException) -> list[tuple[FrameType, int]]:
    frames = [
        pair for pair in traceback.walk_tb(error.__traceback__) if not pair[0].f_code.co_filename.startswith(_PACKAGE)
    ]
    return [pair for pair in frames if is_users(pair[0].f_code.co_filename)] or frames


def raised_at(error: BaseException) -> Place | None:
    return next((Place(frame.f_code.co_filename, line) for frame, line in reversed(_users_frames(error))), None)


def exception_text(error: BaseException) -> str:
    return f"{type(error).__name__}: {str(error).strip()}".removesuffix(": ")


def users_traceback(error: BaseException) -> str:
    frames = traceback.StackSummary.extract(iter(_users_frames(error))).format()
    return "".join(["Traceback (most recent call last):\n", *frames, exception_text(error)])


@lru_cache(maxsize=16)
def _parse(source: str) -> list[ast.stmt]:
    try:
        return [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt)]
    except SyntaxError:  # the file was edited after it was loaded
        return []


def _source(file: str) -> str:
    linecache.checkcache(file)
    return "".join(linecache.getlines(file))


def statements(file: str) -> list[ast.stmt]:
    """Outermost first; none if the source cannot be had."""
    return _parse(_source(file))


def _around(place: Place) -> list[ast.stmt]:
    return [node for node in statements(place.file) if node.lineno <= place.line <= (node.end_lineno or 0)]


@lru_cache(maxsize=1024)
def asserted_condition(code: CodeType, place: Place, offset: int) -> str | None:
    """The source text of the condition that failed there: `?` without the source, None if no assert is there."""
    if place.file.startswith(_PACKAGE):
        return None
    source, end = _source(place.file), end_of(code, offset)
    asserts = [node for node in _around(place) if isinstance(node, ast.Assert)]
    if not asserts:
        return None if source else "?"
    node = next((node for node in asserts if (node.end_lineno or 0, node.end_col_offset or 0) >= end), asserts[-1])
    text = ast.get_source_segment(source, node.test) or "?"
    return ast.unparse(node.test) if "\n" in text else text


def enclosing_loops(place: Place) -> list[int]:
    """The first line of each loop around a place, outermost first."""
    return [node.lineno for node in _around(place) if isinstance(node, ast.For | ast.While)]
