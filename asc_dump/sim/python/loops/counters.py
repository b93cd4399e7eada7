"""What rewritten code calls while it runs, to count the iterations that a plain `n += 1` cannot."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from inspect import CO_OPTIMIZED
from itertools import count
from sys import _getframe
from typing import Any

_CACHE = 0  # Python 3.11 and 3.12 rest on this opcode, after a call's own, while a Python function that it called runs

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
    # A caller that has counters, and made the call itself with no C function between, makes only one an iteration.
    if code.co_code[caller.f_lasti] == _CACHE and id(code) in loop_variables:
        return
    if (changing := loop_variables.get(id(code), ())) is None or not code.co_flags & CO_OPTIMIZED:
        return
    variables = caller.f_locals  # it keeps extra entries for as long as the frame lives
    moment = (caller.f_lasti, *map(variables.get, changing))
    last = variables.get(counter)
    variables[counter] = moment, (last[1] + 1 if last and last[0] == moment else 1)


def calls_so_far(counter: str, variables: Mapping[str, Any], offset: int) -> int:
    """What `count_call` has counted for the instruction at this offset of the frame that has these variables."""
    last = variables.get(counter)
    return last[1] if last and last[0][0] == offset else 1


def without_counters(variables: Any) -> Any:
    if type(variables) is dict and (hidden := {name for name in variables if str(name).startswith(".")}):
        return {name: value for name, value in variables.items() if name not in hidden}
    return variables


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
