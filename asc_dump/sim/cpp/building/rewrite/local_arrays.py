"""Tells the runtime of a device function's large arrays, which may not fit the device's stack.

`float a[320];` gains a call of `note_local_arrays` with the size of `a`, and of the other large arrays in scope.
The size of a frame would not do, since unoptimised code keeps on the stack what a device keeps in registers.
"""

from __future__ import annotations

from asc_dump.sim.cpp.building.rewrite.tokens import DEVICE_FUNCTION_MARKERS, Statement, Tokens

_FITS_REGISTERS = 128  # bytes
_OPENS_BLOCK = frozenset({"if", "else", "for", "while", "do", "switch", "case", "default", "try"})
# A constant table needs no stack, and nor do registers.
_NOT_ON_STACK = frozenset(
    {"static", "extern", "const", "constexpr", "typedef", "using", "__ubuf__", "RegTensor", "MaskReg"}
)
_NOT_TYPES = frozenset({"return", "else", "do", "delete", "goto", "case", "throw"})


def rewrite_local_arrays(tokens: Tokens) -> None:
    arrays_in_scope: dict[int, list[str]] = {}  # for each `{` of a device function
    for statement in tokens.statements():
        words = [tokens[position] for position in statement.parts]
        arrays = arrays_in_scope.get(statement.scope)
        if tokens[statement.end] == "{" and "(" in words and DEVICE_FUNCTION_MARKERS.intersection(words):
            arrays_in_scope[statement.end] = []
        elif arrays is None:
            continue
        elif tokens[statement.end] == "{" and (not words or words[0] in _OPENS_BLOCK):
            arrays_in_scope[statement.end] = list(arrays)
        elif "[" in words and _NOT_ON_STACK.isdisjoint(words) and (names := _declared_arrays(tokens, statement)):
            arrays += names
            _add_note(tokens, statement, names, arrays)


def _declared_arrays(tokens: Tokens, statement: Statement) -> list[str]:
    names = []
    for number, item in enumerate(tokens.split_at_commas(statement.parts)):
        words = [tokens[position] for position in item]
        declarator = words[: min(words.index(mark) if mark in words else len(words) for mark in "[=")]
        is_declaration = all(word.isidentifier() or word in ("::", ">", "*") for word in declarator)
        has_type = len(declarator) > 1 and declarator[0] not in {*_NOT_TYPES, "*"} and declarator[-2] != "::"
        if not is_declaration or not (number or has_type):
            return []
        # A shared array whose type is an alias has been given another name.
        if declarator and words[len(declarator) :][:1] == ["["] and declarator[-1].isidentifier():
            names += [declarator[-1]] * ("asc_sim_type_" not in tokens.output[item[len(declarator) - 1]])
    return names


def _add_note(tokens: Tokens, statement: Statement, new: list[str], in_scope: list[str]) -> None:
    ends = tokens.outermost(statement.end, tokens.span(statement.scope)[-1])
    if (end := next((position for position in ends if tokens[position] == ";"), None)) is not None:
        is_large = " || ".join(f"sizeof {name} > {_FITS_REGISTERS}" for name in new)
        size = " + ".join(f"(sizeof {name} > {_FITS_REGISTERS} ? sizeof {name} : 0)" for name in in_scope[-16:])
        tokens.output[end] += (
            f" if (({is_large}) && !__builtin_is_constant_evaluated()) ::asc_sim::note_local_arrays({size});"
        )
