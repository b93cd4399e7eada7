"""Questions about a line of the user's C++ that the running program cannot answer. They are judged from its tokens."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from asc_dump.sim.cpp.building.diagnostics import file_name
from asc_dump.sim.cpp.building.rewrite.kernels import BEFORE_OTHER_BRACKETS
from asc_dump.sim.cpp.building.rewrite.tokens import Tokens
from asc_dump.sim.findings import Place

_CONTROL = frozenset({"if", "while", "switch", "for"})
_BEFORE_STATEMENTS = frozenset({";", "{", "}", ":", "else", "do"})
_BEFORE_EXPRESSIONS = frozenset({"return", "else", "do"})
_POINTER_QUALIFIERS = frozenset({"const", "volatile", "__restrict", "__restrict__"})
_USES_ITS_POINTER = re.compile(r"asc_atomic_\w+|Atomic[A-Z]\w+|asc_(?:ldcg|ldca|stcg|stwt)")
_SET_UP_THEIR_FIRST_ARGUMENT = frozenset({"InitBuffer", "InitBufPool", "PopStackBuffer"})
_END_OF_NAME = re.compile(r"\w|]")


class _Function(NamedTuple):
    body: range
    name: str
    start: int  # of its declaration


class _Unit:
    """One preprocessed file."""

    def __init__(self, preprocessed: str) -> None:
        self.tokens = Tokens(preprocessed)
        self.positions: dict[Place, list[int]] = {}
        name_of = lru_cache(file_name)
        for position, (file, line) in enumerate(self.tokens.lines()):
            self.positions.setdefault(Place(name_of(file), line), []).append(position)

    @cached_property
    def _functions(self) -> list[_Function]:
        """The file's functions, in order. A lambda or a local class counts as a part of the function around it."""
        tokens, found = self.tokens, list[_Function]()
        for statement in tokens.statements():
            if tokens[statement.end] != "{" or (found and statement.end in found[-1].body):
                continue
            openers = [position for position in statement.parts if tokens[position] == "("]
            if openers := [position for position in openers if tokens[position - 1] not in BEFORE_OTHER_BRACKETS]:
                name = tokens[openers[0] - 1]
                found.append(
                    _Function(tokens.span(statement.end), name if name.isidentifier() else "", statement.parts[0])
                )
        return found

    def function_at(self, position: int) -> _Function | None:
        number = bisect_right(self._functions, position, key=lambda function: function.body.start)
        return self._functions[number - 1] if number and position in self._functions[number - 1].body else None

    def tested_positions(self, body: range) -> set[int]:
        """The tokens of each expression that can read memory and decides a branch, by itself or through variables."""
        tokens, tested = self.tokens, set[int]()
        assigned: dict[str, list[range]] = {}
        for name, value in self._assignments(body):
            assigned.setdefault(name, []).append(value)
        deciding = list(self._conditions(body))
        while deciding:
            expression = deciding.pop()
            if any(map(self._may_read_memory, expression)):
                tested.update(expression)
            deciding += [value for position in expression for value in assigned.pop(tokens[position], [])]
        return tested

    def _conditions(self, body: range) -> Iterator[range]:
        tokens = self.tokens
        for position in body:
            if tokens[position] in _CONTROL and tokens[position + 1] == "(":
                yield tokens.span(position + 1)[1:-1]
            elif tokens[position] == "?":
                yield range(self._start_of_expression(position), position)

    def _assignments(self, body: range) -> Iterator[tuple[str, range]]:
        tokens = self.tokens
        for position in body:
            if tokens[position] != "=" or "=" in (tokens[position - 1], tokens[position + 1]):
                continue
            target = position - 1 - (tokens[position - 1] in "+-*/|&^" and tokens.is_unspaced(position))
            while tokens[target] == "]" or tokens[target - 1] == ".":
                target = tokens.partner.get(target, target) - 1 if tokens[target] == "]" else target - 2
            ends = (end for end in tokens.outermost(position, body.stop) if tokens[end] in ";,)}")
            if tokens[target].isidentifier():
                yield tokens[target], range(position, next(ends, body.stop))

    def _start_of_expression(self, position: int) -> int:
        tokens = self.tokens
        while position and tokens[position - 1] not in ";,({}":
            position = min(position - 1, tokens.partner.get(position - 1, position))
        return position

    def _may_read_memory(self, position: int) -> bool:
        tokens, word = self.tokens, self.tokens[position]
        is_call = word == "(" and (tokens[position - 1].isidentifier() or tokens[position - 1] == ">")
        return word in ("[", "->") or is_call or self.is_unary(position, "*") or word in self._volatile_names

    @cached_property
    def _volatile_names(self) -> set[str]:
        """The names that are declared `volatile`, and every reference, which may be volatile through `auto`."""
        tokens, names = self.tokens, set[str]()
        for position, word in enumerate(tokens.words):
            if word == "volatile":
                later = (tokens[at] for at in tokens.outermost(position, len(tokens.words)))
                declaration = list(takewhile(lambda word: word not in ";{}", later))
                if ")" in declaration:  # a parameter, or a cast
                    declaration = list(takewhile(lambda word: word not in ",)", declaration))
                names.update(name for name, after in pairwise([*declaration, ""]) if after in ("", ",", "=", "["))
            elif word == "&" and tokens[position + 2] == "=":
                names.add(tokens[position + 1])
        return {name for name in names if name.isidentifier()}

    def set_up_names(self, positions: list[int]) -> Iterator[str]:
        """The first arguments of `InitBuffer` and its like."""
        tokens = self.tokens
        for position in self._from_start_of_statement(positions):
            if tokens[position] in _SET_UP_THEIR_FIRST_ARGUMENT:
                opener = next((at for at in range(position, len(tokens.words)) if tokens[at] == "("), position)
                ends = (at for at in tokens.outermost(opener + 1, len(tokens.words)) if tokens[at] in ",)")
                yield self._spelling(range(opener + 1, next(ends, opener)))

    def initialized_names(self, positions: list[int]) -> Iterator[str]:
        """The names that a line initializes, as in `tile = ...` or `LocalTensor<T> tile(...)`."""
        tokens = self.tokens
        for position in self._from_start_of_statement(positions):
            if tokens[position] == "=" != tokens[position + 1] and _END_OF_NAME.match(tokens[position - 1]):
                name = tokens.partner.get(position - 1, position) - 1 if tokens[position - 1] == "]" else position - 1
                yield self._spelling(range(name, position))
            elif tokens[position - 1] == ">" and tokens[position].isidentifier() and tokens[position + 1] in "({":
                yield tokens[position]
                later = tokens.partner.get(position + 1, position) + 2  # as in `LocalTensor<T> a(...), b(...)`
                if tokens[later - 1] == "," and tokens[later].isidentifier() and tokens[later + 1] in "({":
                    yield tokens[later]

    def _from_start_of_statement(self, positions: list[int]) -> range:
        start = positions[0]
        while start and self.tokens[start - 1] not in ";{}":
            start -= 1
        return range(start, positions[-1] + 1)

    def _spelling(self, positions: range) -> str:
        return "".join(self.tokens[position] for position in positions).removeprefix("this->")

    def drops_value(self, call: int) -> bool:
        """Whether a call is a statement of its own, or is cast to `void`."""
        tokens = self.tokens
        if tokens[call - 1] != ")":
            return tokens[call - 1] in _BEFORE_STATEMENTS
        opener = tokens.partner.get(call - 1, call)
        return tokens[opener - 1] in {*_CONTROL, "constexpr"} or tokens[call - 2] == "void"

    def start_of_indexed(self, bracket: int) -> int:
        """Where `tile.rows[i][j]` starts, given any of its brackets."""
        tokens = self.tokens
        position = min(bracket, tokens.partner.get(bracket, bracket))
        while True:
            if tokens[position - 1] == "]" and position - 1 in tokens.partner:
                position = tokens.partner[position - 1]
            elif tokens[position - 1] == ")" and tokens[position] in ("[", ".", "->"):
                position = min(position - 1, tokens.partner.get(position - 1, position))
            elif tokens[position - 1] in (".", "->", "::") or (
                tokens[position] in ("[", "(", ".", "->", "::") and tokens[position - 1].isidentifier()
            ):
                position -= 1
            else:
                return position

    def may_be_address(self, start: int) -> bool:
        """Whether the element of an array that is named from here on may be left unused."""
        tokens = self.tokens
        if tokens[start - 1] == "=":  # as in `float* row = tile[i]`
            return self._declares_pointer(start - 2)
        while tokens[start - 1] == "(" and not _END_OF_NAME.match(tokens[start - 2]):
            start -= 1
        is_used_at_once = tokens[start - 2] == "(" and _USES_ITS_POINTER.fullmatch(tokens[start - 3])
        return self.is_unary(start - 1, "&") and not is_used_at_once

    def indexes_pointer(self, start: int) -> bool:
        """Whether this is `x[i]` alone, and its function declares `x` as a pointer. Such an index has no bound."""
        tokens, function = self.tokens, self.function_at(start)
        if not function or tokens[start + 1] != "[" or tokens[tokens.span(start + 1).stop] in ("[", ".", "->"):
            return False
        return any(tokens[at] == tokens[start] and self._declares_pointer(at) for at in range(function.start, start))

    def _declares_pointer(self, name: int) -> bool:
        tokens, star = self.tokens, name - 1
        while tokens[star] in _POINTER_QUALIFIERS:
            star -= 1
        follows_type = tokens[star - 1].isidentifier() and tokens[star - 1] not in _BEFORE_EXPRESSIONS
        return tokens[star] == "*" and (follows_type or tokens[star - 1] == ">") and tokens[name + 1] != "["

    def is_unary(self, position: int, operator: str) -> bool:
        """After `)` it may be either, and is taken for unary, as after a cast."""
        before = self.tokens[position - 1]
        is_after_operand = (before[:1].isalnum() or before[:1] in ("_", "]")) and before != "return"
        is_second_half = before == operator == "&" and self.tokens.is_unspaced(position)
        return self.tokens[position] == operator and not is_after_operand and not is_second_half


class UserSource:
    def __init__(self, preprocessed: Sequence[str]) -> None:
        self._preprocessed = preprocessed

    @cached_property
    def _units(self) -> list[_Unit]:
        return [_Unit(text) for text in self._preprocessed]

    def _on_line(self, place: Place) -> Iterator[tuple[_Unit, int]]:
        for unit in self._units:
            if place in unit.positions:
                yield from ((unit, position) for position in unit.positions[place])
                return

    def function_at(self, place: Place) -> str | None:
        functions = (unit.function_at(position) for unit, position in self._on_line(place))
        return next((function.name for function in functions if function and function.name), None)

    def tests_value(self, calls: Sequence[Place]) -> bool:
        """Whether what is read here, or by a call from one of the later places, decides a branch."""
        for place in calls:
            positions = list(self._on_line(place))
            bodies = {(unit, function.body) for unit, at in positions if (function := unit.function_at(at))}
            if any(not unit.tested_positions(body).isdisjoint(at for _, at in positions) for unit, body in bodies):
                return True
        return False

    def only_takes_address(self, place: Place) -> bool:
        """Whether an index on this line may be that of `&array[index]` or `array + index`, which reads nothing."""
        positions = list(self._on_line(place))
        indexed = [(unit, unit.start_of_indexed(at)) for unit, at in positions if unit.tokens[at] in ("[", "]")]
        arrays = [(unit, start) for unit, start in indexed if not unit.indexes_pointer(start)]
        return bool(positions) and (not arrays or any(unit.may_be_address(start) for unit, start in arrays))

    def uses_result(self, calls: Sequence[Place], callee: str) -> bool:
        """Whether the value of a call is used. `callee` is a pattern for its name."""
        for place in calls:
            starts = []
            for unit, position in self._on_line(place):
                if re.search(callee, unit.tokens[position]) and unit.tokens[position + 1] in ("(", "<"):
                    while unit.tokens[position - 1] in ("::", ".", "->"):
                        position -= 1 + unit.tokens[position - 2].isidentifier()
                    starts.append((unit, position))
            if {unit.tokens[start - 1] for unit, start in starts} != {"return"}:
                return bool(starts) and not any(unit.drops_value(start) for unit, start in starts)
            callee = f"^{re.escape(place.function or '')}$"
        return False

    def buffer_made_at(self, place: Place) -> str | None:
        """`xQueue` for `InitBuffer(xQueue, ...)`, and `tile` for `tile = ...` or `LocalTensor<T> tile(...)`."""
        if not (unit := next((unit for unit, _ in self._on_line(place)), None)):
            return None
        names = set(unit.set_up_names(unit.positions[place])) or set(unit.initialized_names(unit.positions[place]))
        return names.pop() if len(names) == 1 else None

    def indexed_names(self, place: Place) -> set[str]:
        positions = self._on_line(place)
        return {
            word for unit, at in positions if (word := unit.tokens[at]).isidentifier() and unit.tokens[at + 1] == "["
        }
