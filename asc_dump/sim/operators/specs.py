"""A tensor as the command line spells it: `[DTYPE:]FILE`, `[DTYPE:]SHAPE`, or either of them with `SHAPE=` before."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from asc_dump.analysis.diff.arrays import files
from asc_dump.analysis.diff.arrays.array import Array, element_named, parse_element
from asc_dump.analysis.diff.placing.index import Index, parse_index
from asc_dump.errors import OperatorError
from asc_dump.sim.operators.tensors import Given, Numbers, Seeded, Shape
from asc_dump.wire.elements import ElementType

_NAME = re.compile(r"\b[a-z_]\w*")
_TIMES = re.compile(r"(?<=\d) ?[x\N{MULTIPLICATION SIGN}] ?(?=\d)")
_MOST_SEEDED_INTEGER = 100


class Spec(NamedTuple):
    text: str
    element: ElementType | None
    shape: Index | Shape | None  # an `Index` is arithmetic on the names of swept axes
    values: Array | Numbers | None

    @property
    def axis_names(self) -> set[str]:
        return set(_NAME.findall(self.shape.text)) if isinstance(self.shape, Index) else set()

    def given(self, axes: Mapping[str, int]) -> Given:
        shape = self._shape_at(self.shape, axes) if isinstance(self.shape, Index) else self.shape
        if isinstance(self.values, Array):
            return Given.of_array(self.values, self.element, shape)
        return Given(self.element, shape, self.values)

    def _shape_at(self, shape: Index, axes: Mapping[str, int]) -> Shape:
        at = "".join(f" at {name}={size}" for name, size in axes.items())
        try:
            lengths = [length for length in shape.evaluate(axes) if isinstance(length, int)]
        except ZeroDivisionError:
            raise OperatorError(f"the shape {self.text} divides by zero{at}") from None
        if min(lengths, default=0) < 0:
            raise OperatorError(f"the shape {self.text} has a negative length{at}")
        return tuple(lengths)


def parse_spec(text: str, axis_names: Collection[str]) -> Spec:
    """Raises `ValueError` with the cause, or `InputError` for a file."""
    type_name, colon, rest = text.partition(":")
    if os.path.isfile(text) or (colon and not element_named(type_name.strip()) and _is_path(type_name)):
        element, rest = None, text
    else:
        element, rest = (parse_element(type_name.strip()), rest) if colon else (None, text)
    shape_text, equals, values_text = rest.partition("=")
    try:
        shape = _shape(shape_text, axis_names)
    except ValueError:
        if not _is_path(rest if os.path.exists(rest) else shape_text):
            raise
        return Spec(text, element, None, files.load(rest))
    return Spec(text, element, shape, _values(values_text) if equals else None)


def with_seeded_values(inputs: Mapping[str, Sequence[Given]], seed: int) -> dict[str, list[Given]]:
    """The inputs, with random values where only a shape was given.

    Integers stay below the shortest axis, to be valid indices.
    """
    everything = [given for group in inputs.values() for given in group]
    shapes = [given.values.shape if isinstance(given.values, Array) else given.shape or () for given in everything]
    limit = min([_MOST_SEEDED_INTEGER, *(length for shape in shapes for length in shape if length)])

    def filled(name: str, position: int, given: Given) -> Given:
        if given.values is not None:
            return given
        return given._replace(values=Seeded((abs(seed), position, *os.fsencode(name)), limit))

    return {name: [filled(name, *each) for each in enumerate(group)] for name, group in inputs.items()}


def _is_path(text: str) -> bool:
    return os.path.exists(text) or re.search(r"\.[A-Za-z]|^[./~]", text) is not None


def _shape(text: str, axis_names: Collection[str]) -> Index | Shape:
    text = _TIMES.sub(",", text.lower()).strip()
    if re.fullmatch(r"\(\s*\)|\[\s*\]", text):
        return ()
    if not text or ":" in text or "..." in text:
        raise ValueError("expected a shape such as 8,2048, or () for a scalar")
    if unknown := [name for name in _NAME.findall(text) if name not in axis_names]:
        raise ValueError(f"{unknown[0]} is no file, and no axis that --sweep names")
    return parse_index(text, axis_names)._replace(text=text)


def _values(text: str) -> Array | Numbers:
    try:
        return Numbers(tuple(map(_number, text.strip().strip("[]()").split(","))))
    except ValueError:
        if not _is_path(text):
            raise ValueError(f"{text!r} is no file, and no list of numbers") from None
    return files.load(text)


def _number(text: str) -> float:
    """Parses a number. An integer stays one, so that it keeps all its digits."""
    text = {"true": "1", "false": "0"}.get(text.strip().lower(), text)
    return int(text) if re.fullmatch(r"\s*[-+]?\d+\s*", text) else float(text)
