"""What rewritten code calls while it runs, to count the iterations that a plain `n += 1` cannot."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from inspect import CO_OPTIMIZED
from itertools import count
from sys import _getframe
from typing import Any

# By the id of a code object: its variables that change with each iteration, or None if its calls need no counting.
loop_variables: dict[int, tuple[str, ...] | None] = {}
barrier: object = None  # `asc_syncthreads`, which the kernel API puts here


def count_call(counter: str) -> None:
    """Count the calls that come from one instruction in one iteration: `list(map(vote, ...))` is a loop too."""
    try:
        caller = _getframe(2)
    except ValueError:  # the function is the first of a thread or a greenlet
        return
    code = caller.f_code
    if (changing := loop_variables.get(id(code), ())) is None or not code.co_flags & CO_OPTIMIZED:
        return
    variables = caller.f_locals  # it keeps extra entries for as long as the frame lives
    moment = (caller.f_lasti, *map(variables.get, changing)) if changing else caller.f_lasti
    last = variables.get(counter)
    variables[counter] = moment, (last[1] + 1 if last and last[0] == moment else 1)


class Clauses:
    """How far each `for` of one comprehension has got. A clause's count goes up before its next item is fetched."""

    __slots__ = ("first", "iterations")

    def __init__(self, first: Iterable[Any]) -> None:
        self.iterations: list[int] = []  # outermost first, and only of the clauses that are running
        self.first = self.counted(0, first)

    def counted(self, depth: int, items: Iterable[Any]) -> Iterator[tuple[object, Any]]:
        # Not one generator around `items`, whose frame would then stand between the user's line and an array's read.
        return zip(_steps(self.iterations, depth), items)


def _steps(iterations: list[int], depth: int) -> Iterator[object]:
    for iteration in count(1):
        iterations[depth:] = [iteration]
        yield tuple(iterations)
