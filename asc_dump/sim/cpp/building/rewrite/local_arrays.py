"""Adds two checks to each array that a device function declares.

`float a[320];` gains a call of `note_local_arrays` with the size of `a`, and of the other large arrays in scope. They
may not fit the device's stack. The size of a frame would not do, since unoptimised code keeps on the stack what a
device keeps in registers.

`a[i]` becomes `a[not_at_end<320>(i)]`. include/asc_sim/array_ends.h says why.
"""

from __future__ import annotations

from itertools import takewhile

from asc_dump.sim.cpp.building.rewrite.shared import TYPE_PREFIX
from asc_dump.sim.cpp.building.rewrite.tokens import DEVICE_FUNCTION_MARKERS, Statement, Tokens

_FITS_REGISTERS = 128  # bytes
_OPENS_BLOCK = frozenset({"if", "else", "for", "while", "do", "switch", "case", "default", "try"})
# A constant table needs no stack, and nor do registers.
_NOT_ON_STACK = frozenset({"static", "extern", "const", "constexpr", "__ubuf__", "RegTensor", "MaskReg"})
_DECLARE_TYPES = frozenset({"typedef", "using"})
_BEFORE_MEMBERS = frozenset({".", "->", "::"})
_NOT_TYPES = frozenset({"return", "else", "do", "delete", "goto", "case", "throw"})


def rewrite_local_arrays(tokens: Tokens) -> None:
    arrays_in_scope: dict[int, list[str]] = {}  # for each `{` of a device function
    uses: set[int] = set()
    for statement in tokens.statements():
        words = [tokens[position] for position in statement.parts]
        arrays = arrays_in_scope.get(statement.scope)
        if tokens[statement.end] == "{" and "(" in words and DEVICE_FUNCTION_MARKERS.intersection(words):
            arrays_in_scope[statement.end] = []
        elif arrays is None:
            continue
        elif tokens[statement.end] == "{" and (not words or words[0] in _OPENS_BLOCK):
            arrays_in_scope[statement.end] = list(arrays)
        elif "[" in words and _DECLARE_TYPES.isdisjoint(words) and (names := _declared_arrays(tokens, statement)):
            rest_of_scope = range(statement.end, tokens.span(statement.scope)[-1])
            uses.update(position for position in rest_of_scope if tokens[position] in names)
            if _NOT_ON_STACK.isdisjoint(words) and not _is_shared(tokens, statement):
                arrays += names
                _add_note(tokens, statement, names, arrays)
    for position in uses:
        _check_last_index(tokens, position)


def _declared_arrays(tokens: Tokens, statement: Statement) -> list[str]:
    names = []
    for number, item in enumerate(tokens.split_at_commas(statement.parts)):
        words = [tokens[position] for position in item]
        declarator = words[: min(words.index(mark) if mark in words else len(words) for mark in "[=")]
        is_declaration = all(word.isidentifier() or word in ("::", ">", "*") for word in declarator)
        has_type = len(declarator) > 1 and declarator[0] not in {*_NOT_TYPES, "*"} and declarator[-2] != "::"
        if not is_declaration or not (number or has_type):
            return []
        if declarator and words[len(declarator) :][:1] == ["["] and declarator[-1].isidentifier():
            names.append(declarator[-1])
    return names


def _is_shared(tokens: Tokens, statement: Statement) -> bool:
    """Whether an array is shared, by the name that shared.py gave it. An alias may hide its `__ubuf__`."""
    return any(TYPE_PREFIX in tokens.output[position] for position in statement.parts)


def _add_note(tokens: Tokens, statement: Statement, new: list[str], in_scope: list[str]) -> None:
    ends = tokens.outermost(statement.end, tokens.span(statement.scope)[-1])
    if (end := next((position for position in ends if tokens[position] == ";"), None)) is not None:
        is_large = " || ".join(f"sizeof {name} > {_FITS_REGISTERS}" for name in new)
        size = " + ".join(f"(sizeof {name} > {_FITS_REGISTERS} ? sizeof {name} : 0)" for name in in_scope[-16:])
        tokens.output[end] += (
            f" if (({is_large}) && !__builtin_is_constant_evaluated()) ::asc_sim::note_local_arrays({size});"
        )


def _check_last_index(tokens: Tokens, name: int) -> None:
    before = name - 1
    while tokens[before] == "(":
        before -= 1
    if tokens[name - 1] in _BEFORE_MEMBERS or tokens[before] == "&":
        return
    brackets = list(takewhile(lambda position: tokens[position] == "[", tokens.outermost(name + 1, len(tokens.words))))
    if brackets and (closer := tokens.span(brackets[-1])[-1]) > brackets[-1] + 1:
        row = tokens[name] + "[0]" * (len(brackets) - 1)
        tokens.output[brackets[-1]] += f"::asc_sim::not_at_end<decltype(::asc_sim::length_of({row}))::value>(("
        tokens.output[closer] = "))" + tokens.output[closer]
