"""Kernels and their launches, as include/asc_sim/launch.h takes them.

`k<<<a, b>>>(x)` becomes `(Launch(a, b), k(x))`, a plain call on the host. The body of a `__global__` function
becomes a lambda, which the function hands to the runtime for every thread to run.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from asc_dump.sim.cpp.building.rewrite.tokens import BOUND_MARKERS, MARKERS, Statement, Tokens

_QUALIFIERS = MARKERS | {"const", "volatile", "__restrict", "__restrict__"}
BEFORE_OTHER_BRACKETS = BOUND_MARKERS | {"__attribute__", "alignas", "decltype"}
_BEFORE_EXPRESSIONS = frozenset({"return", "else", "do", "if", "for", "while", "switch", "constexpr"})
# In a lambda these would name the lambda.
_OWN_NAMES = {"__func__": "asc_sim_name", "__FUNCTION__": "asc_sim_name", "__PRETTY_FUNCTION__": "asc_sim_signature"}
_DECLARE_OWN_NAMES = "static const char *const asc_sim_name = __func__, *const asc_sim_signature = __PRETTY_FUNCTION__;"

_DEFAULT_BOUND = "::asc_sim::bound_by_launch_bounds()"
_BOTH_BOUNDS = '[] { static_assert(false, "give a kernel __launch_bounds__ or __maxnreg__, not both"); return 0u; }()'


class Function(NamedTuple):
    """A declaration or definition that is marked `__global__` or `__simt_vf__`."""

    name: str
    markers: frozenset[str]
    parameters: list[list[int]]  # each without its default value
    end: int  # its `{` or `;`


def functions(tokens: Tokens) -> Iterator[tuple[Function, Statement]]:
    for statement in tokens.statements():
        words = [tokens[position] for position in statement.parts]
        if not (marked := [number for number, word in enumerate(words) if word in ("__global__", "__simt_vf__")]):
            continue
        for opener in statement.parts[marked[0] :]:
            if tokens[opener] == "(" and tokens[opener - 1] not in BEFORE_OTHER_BRACKETS:
                items = tokens.split_at_commas(tokens.outermost(opener + 1, tokens.span(opener)[-1]))
                parameters = [_without_default(tokens, item) for item in items if item]
                yield Function(tokens[opener - 1], MARKERS.intersection(words), parameters, statement.end), statement
                break


def rewrite_kernels(tokens: Tokens) -> None:
    declared_bounds: dict[str, str] = {}
    for function, statement in functions(tokens):
        bound = _take_launch_bound(tokens, statement.parts)
        if tokens[function.end] == ";":
            declared_bounds[function.name] = bound or declared_bounds.get(function.name, "")
        elif function.end in tokens.partner:
            _rewrite_body(tokens, function, bound or declared_bounds.get(function.name, ""))
    _take_launch_bound(tokens, range(len(tokens.words)))  # on any other function it means nothing


def _without_default(tokens: Tokens, parameter: list[int]) -> list[int]:
    words = [tokens[position] for position in parameter]
    return parameter[: words.index("=")] if "=" in words else parameter


def _take_launch_bound(tokens: Tokens, positions: list[int] | range) -> str:
    """The expression for the most threads that these qualifiers allow, or nothing if there are none."""
    bounds = {}
    for position in positions:
        if tokens[position] in BOUND_MARKERS and tokens[position + 1] == "(":
            brackets = tokens.span(position + 1)
            commas = [comma for comma in tokens.outermost(brackets[1], brackets[-1]) if tokens[comma] == ","]
            first_argument = tokens.text(range(brackets[1], [*commas, brackets[-1]][0]))
            bounds[tokens[position]] = f"::asc_sim::bound_by_{tokens[position].strip('_')}<({first_argument})>()"
            tokens.erase(brackets)
    return _BOTH_BOUNDS if len(bounds) > 1 else "".join(bounds.values())


def _rewrite_body(tokens: Tokens, function: Function, bound: str) -> None:
    pointers = filter(None, (pointer_name(tokens, parameter) for parameter in function.parameters))
    arguments = ", ".join(f'::asc_sim::argument("{name}", {name}, 0)' for name in pointers)
    may_have_pipes = str(
        not function.markers.isdisjoint({"__vector__", "__aicore__"}) and "__global__" in function.markers
    )
    kernel = f"{{{bound or _DEFAULT_BOUND}, {may_have_pipes.lower()}, {{{arguments}}}}}"
    if "__global__" not in function.markers:
        tokens.output[function.end] += f" if (!::asc_sim::enter_vf({kernel})) return;"
        return
    body = tokens.span(function.end)
    for position in body:
        tokens.output[position] = _OWN_NAMES.get(tokens[position], tokens.output[position])
    tokens.output[body[0]] = f"{{ {_DECLARE_OWN_NAMES} ::asc_sim::launch({kernel}, ::asc_sim::closure([=]() mutable {{"
    tokens.output[body[-1]] = "})); }"


def pointer_name(tokens: Tokens, parameter: list[int]) -> str | None:
    """Only after a `*` is a word sure to be the parameter's name, and not its type."""
    words = [word for position in parameter if (word := tokens[position]) not in _QUALIFIERS]
    return words[-1] if words[-2:-1] == ["*"] and words[-1].isidentifier() else None


def rewrite_launches(tokens: Tokens) -> None:
    """One pass: a launch ends at the first `>>>(` within the same brackets as its `<<<`."""
    openings: list[int | None] = [None]  # for each bracket that is open
    previous_end = -1
    for position, word in enumerate(tokens.words):
        ahead = tokens.words[position : position + 4] if word in "<>" else []
        if ahead[:3] == ["<"] * 3 and tokens[position - 1] != "operator":
            openings[-1] = position
        elif ahead == [">", ">", ">", "("] and (opening := openings[-1]) is not None and position + 3 in tokens.partner:
            start = _start_of_callee(tokens, opening - 1, previous_end)
            configuration = tokens.text(range(opening + 3, position))
            tokens.erase(range(opening, position + 3))
            tokens.output[start] = f"(::asc_sim::Launch({configuration}), {tokens.output[start]}"
            tokens.output[tokens.partner[position + 3]] += ")"
            openings[-1], previous_end = None, position + 2
        elif tokens.partner.get(position, position) > position:
            openings.append(None)
        elif position in tokens.partner:
            openings.pop()


def _start_of_callee(tokens: Tokens, position: int, limit: int) -> int:
    """Walks back over such as `ns::k<T, 4>`, `table[i]` or `(*pointer)`, and never as far as `limit`."""
    while position > limit + 1:
        word = tokens[position]
        position = (
            _opening_angle(tokens, position, limit)
            if word == ">"
            else min(position, tokens.partner.get(position, position))
        )
        before = tokens[position - 1]
        follows_name = before == ">" or (before.isidentifier() and before not in _BEFORE_EXPRESSIONS)
        joins = word in (">", "]", ".", "->") or before in ("::", ".", "->", "template")
        if not (joins or (word in (")", "::") and follows_name)):
            break
        position -= 1
    return max(position, limit + 1)


def _opening_angle(tokens: Tokens, position: int, limit: int) -> int:
    depth = 1
    while depth and position > limit + 1:
        position = min(position - 1, tokens.partner.get(position - 1, position))
        depth -= tokens.angle(position)
    return position
