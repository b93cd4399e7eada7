"""The order in which a function's instructions come on the device, and the loops around each."""

from __future__ import annotations

import ast
import dis
from bisect import bisect_right
from collections.abc import Hashable, Iterator
from functools import cached_property
from types import CodeType
from typing import NamedTuple

from asc_dump.sim.python.loops.rewrite import Loop

Rank = tuple[float, float]  # the first line of a statement, and a bytecode offset for the order within it
_JUST_BEFORE = 0.5


class Statement(NamedTuple):
    line: int
    with_body: range  # the lines of its body, if it is a `with`


class FileOutline(NamedTuple):
    statements: dict[int, Statement]
    loops: list[Loop]


def statements_by_line(tree: ast.AST) -> dict[int, Statement]:
    statements: dict[int, Statement] = {}
    for node in ast.walk(tree):  # outermost first, so that each line keeps its innermost statement
        if isinstance(node, ast.stmt):
            lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            with_body = range(node.body[0].lineno, lines.stop) if isinstance(node, ast.With) else range(0)
            statements.update(dict.fromkeys(lines, Statement(node.lineno, with_body)))
    return statements


class _Instruction(NamedTuple):
    offset: int
    rank: Rank
    start: tuple[int, int]  # line and column. Python 3.10 records no columns
    end: tuple[int, int]


class Outline:
    """Ranks a function's instructions in source order.

    Offsets alone will not do: the compiler moves and copies statements.
    """

    def __init__(self, code: CodeType, file: FileOutline | None) -> None:
        self._code = code
        self._statements = file.statements if file else {}
        variables = {*code.co_varnames, *code.co_cellvars}
        own = [loop for loop in file.loops if loop.counter in variables] if file else []
        self._loops = sorted(own, key=lambda loop: loop.start)

    def rank(self, offset: int) -> Rank:
        return self._at(offset).rank

    def loops_around(self, offset: int) -> Iterator[tuple[Rank, Loop]]:
        """The loops around an instruction, outermost first. Each ranks just before its own first instruction."""
        for loop in self._loops:
            if not loop.is_comprehension:
                if loop.start[0] <= self._at(offset).start[0] <= loop.end[0]:
                    yield (loop.start[0], -_JUST_BEFORE), loop
            elif _lies_in(self._at(offset), loop):
                line, first = min(each.rank for each in self._instructions if _lies_in(each, loop))
                yield (line, first - _JUST_BEFORE), loop

    def jumps_back_over(self, offset: int) -> bool:
        """Whether the instruction is in a loop, for code that has no source."""
        return any(
            each.opcode in dis.hasjrel + dis.hasjabs
            and each.opname != "JUMP_BACKWARD_NO_INTERRUPT"  # the way back from an exception handler
            and each.argval <= offset <= each.offset
            for each in dis.get_instructions(self._code)
        )

    def _at(self, offset: int) -> _Instruction:
        return self._instructions[bisect_right(self._instructions, offset, key=lambda each: each.offset) - 1]

    @cached_property
    def _instructions(self) -> list[_Instruction]:
        instructions, first_copy, started = [], dict[Hashable, int](), set[int]()
        for offset, start, end, identity in _identified(self._code):
            line: float
            line, with_body = self._statements.get(start[0], (start[0], range(0)))
            if not started.isdisjoint(with_body):  # the call of `__exit__`, which has the line of `with`
                line = with_body.stop - _JUST_BEFORE
            started.add(start[0])
            instructions.append(
                _Instruction(offset, (line, first_copy.setdefault((line, identity), offset)), start, end)
            )
        return instructions


def _lies_in(instruction: _Instruction, loop: Loop) -> bool:
    if not hasattr(CodeType, "co_positions"):  # then the comprehension has a frame of its own
        return True
    return loop.start <= instruction.start and instruction.end <= loop.end


def _identified(code: CodeType) -> Iterator[tuple[int, tuple[int, int], tuple[int, int], Hashable]]:
    """Each instruction's offset, start and end, and a value that it shares with its copies alone."""
    lines = {start: line or 0 for start, _, line in code.co_lines()}
    line = 0
    since_line_start: tuple[Hashable, ...] = ()
    for each in dis.get_instructions(code):
        if span := getattr(each, "positions", None):
            start, end = (span.lineno or 0, span.col_offset or 0), (span.end_lineno or 0, span.end_col_offset or 0)
            # Python 3.11 moves the call of a builtin to the instruction before, once it has run a few times.
            yield each.offset, start, end, (start, end, each.opname.removeprefix("PRE"))
        else:
            if lines.get(each.offset, line) != line:
                line, since_line_start = lines[each.offset], ()
            since_line_start += (each.opname if each.opcode in dis.hasjrel + dis.hasjabs else (each.opname, each.arg),)
            yield each.offset, (line, 0), (line, 0), (line, since_line_start)
