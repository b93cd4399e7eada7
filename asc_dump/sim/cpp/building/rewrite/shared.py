"""Turns each `__ubuf__` variable into a static reference to the block's shared memory.

`__ubuf__ float tile[8];` becomes `typedef float T[8]; static auto& tile = asc_sim::shared<T>("tile");`.
The keyword also marks pointers and casts, which are each thread's own and only lose it.
"""

from __future__ import annotations

from typing import NamedTuple

from asc_dump.sim.cpp.building.rewrite.tokens import Statement, Tokens

TYPE_PREFIX = "asc_sim_type_"  # a shared variable is declared anew as a type, with this before its name
_NOT_VARIABLES = frozenset({"typedef", "using", "template", "return", "operator", "auto"})
_STORAGE = frozenset({"static", "extern", "inline"})
_BEFORE_TYPES = _STORAGE | {"const", "volatile", "typedef", "typename"}
_ATTRIBUTES = frozenset({"__attribute__", "alignas"})  # every shared array starts on a page
_INDIRECTIONS = ("*", "&")
_INITIALIZED = 'static_assert(false, "a __ubuf__ variable cannot have an initializer"); '


class _Declarator(NamedTuple):
    start: int  # after the specifiers or the comma
    name: int
    is_shared: bool
    has_initializer: bool


def rewrite_shared_variables(tokens: Tokens) -> None:
    declared: set[tuple[int, str]] = set()
    keywords = _Keywords(tokens)
    for statement in tokens.statements():
        if marked := [position for position in statement.parts if position in keywords]:
            labels = [position for position in statement.parts if tokens[position] == ":" and position < marked[0]]
            parts = [position for position in statement.parts if not labels or position > labels[-1]]
            keywords.note_aliases(statement._replace(parts=parts))
            _rewrite(tokens, statement._replace(parts=parts), keywords, declared)


class _Keywords:
    """The positions of `__ubuf__`, and of the type aliases that stand for it."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._alias_scopes: dict[str, list[range]] = {}

    def __contains__(self, position: int) -> bool:
        word = self._tokens[position]
        if word not in self._alias_scopes:
            return word == "__ubuf__"
        before = self._tokens[position - 1]
        if before in (*_INDIRECTIONS, ".", "->") or (before.isidentifier() and before not in _BEFORE_TYPES):
            return False  # another thing of the same name
        return before == "::" or any(position in scope for scope in self._alias_scopes[word])

    def note_aliases(self, statement: Statement) -> None:
        """Notes aliases of shared types, such as `using Tile = __ubuf__ float[64]`, but not those of pointers."""
        tokens, names = self._tokens, []
        words = [tokens[position] for position in statement.parts]
        if "using" in words and words[words.index("using") + 2 :][:1] == ["="]:
            name = statement.parts[words.index("using") + 1]
            aliased = tokens.split_at_commas(statement.parts[words.index("using") + 3 :])[0]
            last_star = max((position for position in aliased if tokens[position] in _INDIRECTIONS), default=0)
            names = [name] * any(position in self for position in aliased if position > last_star)
        elif "typedef" in words:
            items = tokens.split_at_commas(position for position in statement.parts if tokens[position] != "typedef")
            names = [declarator.name for declarator in _declarators(tokens, items, self) if declarator.is_shared]
        for name in names:
            end = tokens.partner.get(statement.scope, len(tokens.words))
            self._alias_scopes.setdefault(tokens[name], []).append(range(statement.end, end))


def _rewrite(tokens: Tokens, statement: Statement, keywords: _Keywords, declared: set[tuple[int, str]]) -> None:
    attributes = _attributes(tokens, statement.parts)
    items = tokens.split_at_commas(position for position in statement.parts if position not in attributes)
    declarators = _declarators(tokens, items, keywords)
    if not any(declarator.is_shared for declarator in declarators):
        return
    first = statement.parts[0]
    if (
        any(declarator.is_shared and declarator.has_initializer for declarator in declarators)
        or tokens[statement.end] == "{"
    ):
        tokens.output[first] = _INITIALIZED + tokens.output[first]
        return
    is_extern = any(tokens[position] == "extern" for position in items[0])
    tokens.erase(attributes | {position for position in items[0] if tokens[position] in _STORAGE})
    specifiers = tokens.text(range(first, declarators[0].start))
    ends = [*(declarator.start - 1 for declarator in declarators[1:]), statement.end]
    for declarator, end in zip(declarators, ends):
        name, is_first = tokens[declarator.name], declarator is declarators[0]
        tokens.output[end] = ";"
        if declarator.is_shared:
            tokens.output[declarator.name] = f"{TYPE_PREFIX}{name}"
            if not (is_extern and (statement.scope, name) in declared):
                tokens.output[end] += f' static auto& {name} = ::asc_sim::shared<{TYPE_PREFIX}{name}>("{name}");'
            declared.add((statement.scope, name))
        start = first if is_first else declarator.start
        opening = "typedef " * declarator.is_shared + ("" if is_first else f"{specifiers} ")
        tokens.output[start] = f" {opening}{tokens.output[start]}"


def _attributes(tokens: Tokens, parts: list[int]) -> set[int]:
    found: set[int] = set()
    for position in parts:
        if tokens[position] in _ATTRIBUTES and tokens[position + 1] == "(":
            found.update([position], tokens.span(position + 1))
        elif tokens[position] == tokens[position + 1] == "[":
            found.update(tokens.span(position))
    return found


def _declarators(tokens: Tokens, items: list[list[int]], keywords: _Keywords) -> list[_Declarator]:
    """Empty unless the statement declares variables, and nothing else."""
    if _NOT_VARIABLES.intersection(tokens[position] for position in items[0]):
        return []
    found: list[_Declarator] = []
    base_is_shared = False
    for item in items:
        words = [tokens[position] for position in item]
        has_initializer = "=" in words
        words = words[: words.index("=")] if has_initializer else words
        while words and words[-1] == "[":
            words.pop()
        if not words or not words[-1].isidentifier() or words[-1] == "__ubuf__":
            return []
        indirections = [number for number, word in enumerate(words) if word in _INDIRECTIONS]
        start = 0 if found else min(indirections, default=len(words) - 1)
        is_keyword = [position in keywords for position in item[: len(words) - 1]]
        base_is_shared |= any(is_keyword[:start])
        is_shared = any(is_keyword[indirections[-1] :]) if indirections else base_is_shared
        found.append(_Declarator(item[start], item[len(words) - 1], is_shared, has_initializer))
    return found
