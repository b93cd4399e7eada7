"""The user's source code: which frames are theirs, and what stands on a line."""

from __future__ import annotations

import ast
import linecache
import os
import sys
import sysconfig
import traceback
from functools import lru_cache
from itertools import groupby, islice, takewhile
from types import CodeType, FrameType
from typing import Any, TypeVar

import numpy as np

import asc_dump
from asc_dump.sim.findings import Place

_PACKAGE = os.path.dirname(asc_dump.__file__) + os.sep
_GENERATED = "<frozen ", "<string>"  # the second holds the methods of named tuples and dataclasses
_LIBRARIES = (_PACKAGE, *_GENERATED, sysconfig.get_path("stdlib") + os.sep, os.path.dirname(np.__file__) + os.sep)
_INSTALLED = {"site-packages", "dist-packages"}

_Node = TypeVar("_Node", bound=ast.AST)


@lru_cache(maxsize=4096)
def is_users(file: str) -> bool:
    return not file.startswith(_LIBRARIES) and _INSTALLED.isdisjoint(file.split(os.sep))


def is_ours(file: str) -> bool:
    return file.startswith(_PACKAGE)


def is_kernel_module(names: dict[str, Any], kernel_package: str) -> bool:
    """Whether a module is the user's, or an installed one that is in the kernel's package or uses the kernel API."""
    if not isinstance(file := names.get("__file__"), str):  # typed in or made by `exec`, unless it is built in
        return not getattr(names.get("__spec__"), "origin", None)
    if is_users(file) or is_ours(file):
        return not is_ours(file)
    name = str(names.get("__name__"))
    return name.partition(".")[0] == kernel_package or _uses_the_api(name, len(names))


@lru_cache(maxsize=1024)
def _uses_the_api(module: str, _size: int) -> bool:
    api = sys.modules["asc_dump.simt"]
    wanted = {id(api), *(id(value) for value in vars(api).values() if callable(value)), id(api.threadIdx)}
    return not wanted.isdisjoint(map(id, getattr(sys.modules.get(module), "__dict__", {}).values()))


def users_frame(frame: FrameType) -> FrameType:
    """The nearest caller that is the user's code; for a kernel installed as a library, the nearest that is not ours."""
    fallback = None
    for caller, _ in traceback.walk_stack(frame):
        if is_users(caller.f_code.co_filename):
            return caller
        if not fallback and not is_ours(caller.f_code.co_filename):
            fallback = caller
    return fallback or frame


def callers(entry: CodeType, place: Place) -> tuple[Place, ...]:
    """The calls that led to `place`, which is running, from the function that `entry` called."""
    return call_chain([place, *_stack(sys._getframe(1), entry)])[1]


def calls_of(frame: FrameType | None, entry: CodeType) -> tuple[Place, tuple[Place, ...]]:
    """`call_chain` for a thread that waits in this frame."""
    return call_chain(_stack(frame, entry))


def _stack(frame: FrameType | None, entry: CodeType) -> list[Place]:
    frames = takewhile(lambda pair: pair[0].f_code is not entry, traceback.walk_stack(frame))
    return [place_of(frame, line) for frame, line in frames]


def call_chain(places: list[Place]) -> tuple[Place, tuple[Place, ...]]:
    """A stack's innermost place that is not ours, and the user's calls that led there."""
    first, *rest = [place for place in places if not is_ours(place.file)] or places
    # In some Pythons a comprehension has a frame of its own, on the line of its caller.
    _, *calls = (place for place, _ in groupby([first, *(place for place in rest if is_users(place.file))]))
    return first, tuple(calls)


def place_of(frame: FrameType, line: int | None = None) -> Place:
    return Place(frame.f_code.co_filename, line or frame.f_lineno, frame.f_code.co_name)


def span_of(code: CodeType, offset: int) -> tuple[tuple[int, int], tuple[int, int]] | None:
    """Where the expression at a bytecode offset starts and ends, as lines and columns. Python 3.10 does not know."""
    if positions := getattr(code, "co_positions", None):
        line, end_line, column, end_column = next(islice(positions(), offset // 2, None))
        if column is not None:
            return (line, column), (end_line, end_column)
    return None


def _users_frames(error: BaseException) -> list[tuple[FrameType, int]]:
    frames = [pair for pair in traceback.walk_tb(error.__traceback__) if not is_ours(pair[0].f_code.co_filename)]
    return [pair for pair in frames if is_users(pair[0].f_code.co_filename)] or frames


def raised_at(error: BaseException) -> Place | None:
    return next((place_of(frame, line) for frame, line in reversed(_users_frames(error))), None)


def calls_to(error: BaseException) -> tuple[Place, ...]:
    """The user's calls that led to `raised_at`, innermost first."""
    places = [place_of(frame, line) for frame, line in reversed(_users_frames(error))]
    return call_chain(places)[1] if places else ()


def exception_text(error: BaseException) -> str:
    return f"{type(error).__name__}: {str(error).strip()}".removesuffix(": ")


def users_traceback(error: BaseException) -> str:
    frames = traceback.StackSummary.extract(iter(_users_frames(error))).format()
    return "".join(["Traceback (most recent call last):\n", *frames, exception_text(error)])


@lru_cache(maxsize=16)
def nodes(source: str, kind: type[_Node]) -> list[_Node]:
    try:
        return [node for node in ast.walk(ast.parse(source)) if isinstance(node, kind)]
    except SyntaxError:  # the file was edited after it was loaded
        return []


def text_of(file: str) -> str:
    linecache.checkcache(file)
    return "".join(linecache.getlines(file))


@lru_cache(maxsize=1024)
def asserted_condition(code: CodeType, place: Place, offset: int) -> str | None:
    """The source text of the condition that failed there: `?` without the source, None if no assert is there."""
    if is_ours(place.file):
        return None
    source, span = text_of(place.file), span_of(code, offset)
    end = span[1] if span else (0, 0)
    asserts = [node for node in nodes(source, ast.Assert) if node.lineno <= place.line <= (node.end_lineno or 0)]
    if not asserts:
        return None if source else "?"
    node = next((node for node in asserts if (node.end_lineno or 0, node.end_col_offset or 0) >= end), asserts[-1])
    text = ast.get_source_segment(source, node.test) or "?"
    return ast.unparse(node.test) if "\n" in text else text
