"""Sets aside the templates and inline functions that do not compile, so that only a use of one stops the build.

A kernel's headers often hold code for other chips or for the cube unit, with names that we lack. Nothing that is set
aside can be used unnoticed: a function's new body fails to link, and a class's new member fails to compile.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from asc_dump.sim.cpp.building.diagnostics import errors, file_name
from asc_dump.sim.cpp.building.rewrite.kernels import BEFORE_OTHER_BRACKETS
from asc_dump.sim.cpp.building.rewrite.tokens import Tokens

_CLASS_KEYS = frozenset({"class", "struct", "union"})
_LABELS = frozenset({"public", "protected", "private"})
_UNLINKED = re.compile(r"asc_sim::set_aside<(\d+)>")


class _Declaration(NamedTuple):
    """One declaration in a namespace or a class, by the positions of its tokens."""

    whole: range
    head: list[str]  # its outermost words before the body, without a template's parameters
    body: range  # with the braces; it is empty if there is none
    is_template: bool


class SetAside:
    """Keeps the errors of all that it has set aside, in all the files of a program."""

    def __init__(self) -> None:
        self._errors: list[list[str]] = []

    def without_faulty_code(self, preprocessed: str, messages: str) -> str | None:
        """The text without the code that has these errors. None if an error lies in code that must compile."""
        tokens = Tokens(preprocessed)
        tokens.output = tokens.words.copy()
        on_line: dict[tuple[str, int], int] = {}
        for position, line in enumerate(tokens.lines()):
            on_line[line] = position if tokens[position] not in "{};" else on_line.get(line, position)
        positions = {(file_name(file), line): position for (file, line), position in on_line.items()}
        faulty: dict[tuple[range, str], list[str]] = {}
        for place, error in errors(messages):
            if place not in positions or not (edit := _edit(tokens, range(len(tokens.words)), positions[place])):
                return None
            faulty.setdefault(edit, []).append(error)
        for (stretch, replacement), its_errors in faulty.items():
            tokens.erase(stretch)
            tokens.output[stretch.start] = replacement.replace("#", str(len(self._errors)))
            self._errors.append(its_errors)
        return tokens.joined() if faulty else None

    def errors_of_used_code(self, linker_messages: str) -> str:
        numbers = sorted(set(map(int, _UNLINKED.findall(linker_messages))))
        return "\n".join(error for number in numbers for error in self._errors[number])


def _edit(tokens: Tokens, scope: range, position: int, *, in_template: bool = False) -> tuple[range, str] | None:
    """What to replace, and with what, for an error at this position. A `#` stands for the edit's number."""
    found = next((declaration for declaration in _declarations(tokens, scope) if position in declaration.whole), None)
    if not found:
        return None
    head, is_in_body, is_template = found.head, position in found.body, in_template or found.is_template
    if "(" not in head and ("namespace" in head or head[:1] == ["extern"] or _CLASS_KEYS.intersection(head)):
        return _edit(tokens, found.body[1:-1], position, in_template=is_template) if is_in_body else None
    if "(" not in head:
        return (found.whole, "struct asc_sim_lacks_#; asc_sim_lacks_# asc_sim_lack_#;") if in_template else None
    if is_in_body and (is_template or "inline" in head) and "__global__" not in head:
        return found.body, "{ ::asc_sim::set_aside<#>(); }"
    # No call can match parameters whose types are unknown.
    return (found.whole, "") if is_template and not is_in_body else None


def _declarations(tokens: Tokens, scope: range) -> Iterator[_Declaration]:
    start, head, angles, is_template = scope.start, list[str](), 0, False
    for position in tokens.outermost(scope.start, scope.stop):
        word, before, span = tokens[position], tokens[position - 1], tokens.span(position)
        is_template |= word == "template"
        if angles or (word == "<" and before == "template"):
            angles += tokens.angle(position)
            continue
        initializes_member = ":" in head and "(" in head and before not in (")", "}")
        is_body = word == "{" and not initializes_member and head[-1:] != ["="]
        if is_body or word == ";" or (word == ":" and before in _LABELS):
            yield _Declaration(range(start, span.stop), head, span if is_body else range(0), is_template)
            start, head, is_template = span.stop, [], False
        elif word != "(" or before not in BEFORE_OTHER_BRACKETS:
            head.append(word)
