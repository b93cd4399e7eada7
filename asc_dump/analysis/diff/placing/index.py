"""The language of `--at`: integer arithmetic over three names, alone or in a numpy index. It is never run as code."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Collection, Mapping
from types import EllipsisType
from typing import Any, NamedTuple

NAMES = ("block", "n", "offset")
MAX_LENGTH = 400  # which also bounds the depth of the tree and the size of the numbers

Names = Mapping[str, Any]  # integers, or arrays of them
Expression = Callable[[Names], Any]
Part = int | slice | EllipsisType

_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_TOKEN = re.compile(r"\.\.\.|\*\*|//|[\w.]+|\S")
_NUMBER = re.compile(r"0x[0-9a-f]+|[0-9]+(?:_[0-9]+)*")
_SIGNS = frozenset([*"+-*%(),:", "//", "..."])
_ADVICE = {"/": "divide with //", "**": "there are no powers", "[": "group with ( )", "]": "group with ( )"}


class Index(NamedTuple):
    text: str
    parts: tuple[Expression, ...]
    is_flat: bool  # one integer: the flat position of a tensor's first element

    def evaluate(self, names: Names) -> tuple[Part, ...]:
        """The index for one tensor's `block`, `n` and `offset`. It may raise `ZeroDivisionError`."""
        return tuple(part(names) for part in self.parts)


def parse_index(text: str, names: Collection[str] = NAMES) -> Index:
    """Parses an index that may use these `names`, in lower case. Raises `ValueError` with the cause."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"the index has {len(text):,} characters, and may have {MAX_LENGTH}")
    tokens = _TOKEN.findall(text.lower())
    if tokens[:1] == ["["] and tokens[-1] == "]":
        tokens = tokens[1:-1]
    if not tokens:
        raise ValueError("the index is empty")
    source = " ".join(_checked(token, names) for token in tokens)
    if tokens.count("(") != tokens.count(")"):
        raise ValueError("its brackets do not pair up")
    if re.search(r"[\w).] \(", source):
        raise ValueError("a bracket follows a value; write the * between them")
    try:
        statement = ast.parse(f"_[{source}]", mode="eval").body
    except (SyntaxError, MemoryError, RecursionError) as error:
        raise ValueError(
            "an operator or a value is missing; write it as block*256 + n*64, or as block, 0:32"
        ) from error
    assert isinstance(statement, ast.Subscript)
    node = statement.slice
    nodes = node.elts if isinstance(node, ast.Tuple) else [node]
    if sum(map(_is_ellipsis, nodes)) > 1:
        raise ValueError("... may stand only once")
    is_flat = not isinstance(node, ast.Tuple | ast.Slice) and not _is_ellipsis(node)
    return Index(" ".join(text.split()), tuple(map(_part, nodes)), is_flat)


def _checked(token: str, names: Collection[str]) -> str:
    if _NUMBER.fullmatch(token):
        return str(int(token, 16 if "x" in token else 10))
    if token in names or token in _SIGNS:
        return token
    if token[0].isalpha() or token[0] == "_":
        raise ValueError(f"{token!r} is not one of the names {', '.join(names)}; write constants as numbers")
    if token[0].isdigit() or token[0] == ".":
        raise ValueError(f"{token!r} is no whole number")
    raise ValueError(f"{token!r} is not allowed; {_ADVICE.get(token, 'the operators are + - * // %')}")


def _is_ellipsis(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is ...


def _part(node: ast.expr) -> Expression:
    if _is_ellipsis(node):
        return lambda names: ...
    if isinstance(node, ast.Slice):
        bounds = [bound and _arithmetic(bound) for bound in (node.lower, node.upper, node.step)]
        return lambda names: slice(*(bound and bound(names) for bound in bounds))
    return _arithmetic(node)


def _arithmetic(node: ast.expr) -> Expression:
    match node:
        case ast.Constant(value=int(number)):
            return lambda names: number
        case ast.Name(id=name):
            return operator.itemgetter(name)
        case ast.UnaryOp(op=sign, operand=operand):
            apply, only = _OPERATORS[type(sign)], _arithmetic(operand)
            return lambda names: apply(only(names))
        case ast.BinOp(left=left, op=sign, right=right):
            apply, first, second = _OPERATORS[type(sign)], _arithmetic(left), _arithmetic(right)
            return lambda names: apply(first(names), second(names))
    raise ValueError(f"{ast.unparse(node)!r} stands where a whole number should")
