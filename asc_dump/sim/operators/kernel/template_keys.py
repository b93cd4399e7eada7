"""Unpacking a tiling key into the template arguments of a kernel, as its `ASCENDC_TPL` macros declare them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from asc_dump.sim.operators.kernel.type_names import TYPE_NAMES

_MACRO = re.compile(r"ASCENDC_TPL_(\w+?)_(?:DECL|SEL)\s*\((.*)\)", re.DOTALL)
_INTEGER = re.compile(r"(?i)[(\s]*(0x[0-9a-f]+|\d+)[ul]*[)\s]*")
_NAMED_NUMBERS = {"false": 0, "true": 1} | {f"C_{names.macro}": code for code, names in TYPE_NAMES.items()}
_LIST = 1  # ASCENDC_TPL_UI_LIST; the other two kinds start with ranges


class Variant(NamedTuple):
    """One build of a kernel."""

    arguments: dict[str, str]  # by the parameter's name, as C++
    tiling_struct: str | None
    kernel_type: int | None


class NoSuchVariant(Exception):
    """The kernel has no build for a tiling key. The exception's argument says why."""


class _Macro(NamedTuple):
    kind: str  # such as `UINT`
    arguments: list[str]


def variant_of(key: int, declarations: str, selections: str) -> Variant:
    """The texts are the arguments of `ASCENDC_TPL_ARGS_DECL`, after the operator's name, and of `ASCENDC_TPL_SEL`.

    Raises `ValueError` if they cannot be read.
    """
    values: dict[str, int] = {}
    arguments: dict[str, str] = {}
    kernel_type = None
    for kind, (name, *declared) in _macros(declarations):
        bits = _number(declared[0]) if kind == "UINT" else 1 if kind == "BOOL" else 8
        key, value = divmod(key, 1 << bits)
        if kind == "UINT":
            choices = _uint_choices(declared[1:])
            if value >= len(choices):
                raise NoSuchVariant(f"it picks choice {value} of {name}, which has {len(choices)}")
            value = choices[value]
        if kind == "DATATYPE" and value not in TYPE_NAMES:
            raise NoSuchVariant(f"it gives {name} the number {value}, which is no type")
        values[name], arguments[name] = value, TYPE_NAMES[value].cpp if kind == "DATATYPE" else str(value)
        kernel_type = value if kind == "KERNEL_TYPE" else kernel_type
    if key:
        raise NoSuchVariant("it has more bits than ASCENDC_TPL_ARGS_DECL declares")
    for selection in _macros(selections):
        parts = list(_macros(",".join(selection.arguments)))
        if all(_admits(part, values) for part in parts):
            extras = {part.kind: part.arguments[0] for part in parts}
            kernel_type = _number(extras["KERNEL_TYPE"]) if "KERNEL_TYPE" in extras else kernel_type
            return Variant(arguments, extras.get("TILING_STRUCT"), kernel_type)
    if selections:
        shown = ", ".join(f"{name}={argument}" for name, argument in arguments.items())
        raise NoSuchVariant(f"it means {shown}, which ASCENDC_TPL_SEL does not select")
    return Variant(arguments, None, kernel_type)


def split_arguments(text: str) -> Iterator[str]:
    """Splits a macro's arguments, at the commas that no brackets enclose."""
    depth = start = 0
    for position, character in enumerate(f"{text},"):
        depth += (character == "(") - (character == ")")
        if character == "," and not depth:
            if argument := text[start:position].strip():
                yield argument
            start = position + 1


def _macros(text: str) -> Iterator[_Macro]:
    for call in split_arguments(text):
        if not (match := _MACRO.fullmatch(call)):
            raise ValueError(f"{call} is no ASCENDC_TPL macro")
        yield _Macro(match[1], list(split_arguments(match[2])))


def _admits(selected: _Macro, values: dict[str, int]) -> bool:
    name, *listed = selected.arguments
    if name not in values:
        return True
    if selected.kind == "UINT":
        return values[name] in _uint_choices(listed)
    numbers = [_number(word) for word in listed if _INTEGER.fullmatch(word) or word in _NAMED_NUMBERS]
    return values[name] in numbers or not numbers  # a format has a name that is not known here


def _uint_choices(words: list[str]) -> list[int]:
    kind, *numbers = map(_number, words)
    if kind == _LIST:
        return numbers
    end = 1 + 2 * numbers[0]
    ranges = zip(numbers[1:end:2], numbers[2:end:2])
    return [*(value for first, last in ranges for value in range(first, last + 1)), *numbers[end:]]


def _number(word: str) -> int:
    if match := _INTEGER.fullmatch(word):
        return int(match[1], 16 if "x" in match[1].lower() else 10)
    if word in _NAMED_NUMBERS:
        return _NAMED_NUMBERS[word]
    raise ValueError(f"{word} is no number; the vendor's build, too, takes only numbers and macros of them here")
