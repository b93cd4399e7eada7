"""The operator's call that the command line asks for."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import click

from asc_dump.analysis.diff.arrays import files
from asc_dump.analysis.diff.arrays.array import Array
from asc_dump.analysis.diff.tolerance import Criteria
from asc_dump.sim.operators.definition import Definition
from asc_dump.sim.operators.plan import Call
from asc_dump.sim.operators.specs import Spec, parse_spec, with_seeded_values

_Value = TypeVar("_Value")


class Request:
    """Reads the options and their files, which is done before the slow build."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self.ranges: dict[str, range] = _unique("--sweep", options["sweep"])
        self.inputs = _grouped("--input", options["input"], self._spec)
        self.shapes = _grouped("--shape", options["shape"], self._spec)
        self.goldens = _grouped("--golden", options["golden"], files.load)
        self.saves = _grouped("--save", options["save"], str)
        self.criteria = Criteria(options["rtol"], options["atol"], options["max_bad"], cann=bool(options["tolerance"]))
        self._attributes: dict[str, str] = _unique("--attr", options["attr"])
        self._seed = options["seed"] or 0
        self._specs = [spec for group in (*self.inputs.values(), *self.shapes.values()) for spec in group]
        self._check()

    @property
    def is_sweep(self) -> bool:
        return any(sizes.stop - sizes.start > 1 for sizes in self.ranges.values())

    @property
    def files_read(self) -> list[str]:
        goldens = [golden for group in self.goldens.values() for golden in group]
        names = [array.name for array in (*(spec.values for spec in self._specs), *goldens) if isinstance(array, Array)]
        return [name if os.path.exists(name) else name.rpartition(":")[0] for name in names]

    def call_at(self, definition: Definition, axes: Mapping[str, int]) -> Call:
        inputs, outputs = (
            {name: [spec.given(axes) for spec in group] for name, group in specs.items()}
            for specs in (self.inputs, self.shapes)
        )
        declared = {attribute.name: attribute for attribute in definition.attributes}
        attributes = {
            name: declared[name].parse(text) if name in declared else text for name, text in self._attributes.items()
        }
        return Call(with_seeded_values(inputs, self._seed), attributes, outputs, self.goldens, "--shape {}=SHAPE")

    def _spec(self, text: str) -> Spec:
        return parse_spec(text, self.ranges)

    def _check(self) -> None:
        if unused := set(self.ranges).difference(*(spec.axis_names for spec in self._specs)):
            name = min(unused)
            raise click.UsageError(f"no shape has the axis {name} of --sweep; use it as in --input x=8,{name}")
        if self.is_sweep and (self.goldens or self.saves):
            raise click.UsageError("--golden and --save are for one size, so they do not go with a --sweep of several")
        if not self.goldens and self.criteria != Criteria(None, None, 0, cann=False):
            raise click.UsageError("--rtol, --atol, --max-bad and --tolerance are for --golden")
        paths = [os.path.realpath(path) for group in self.saves.values() for path in group]
        if len(set(paths)) < len(paths) or set(paths).intersection(map(os.path.realpath, self.files_read)):
            raise click.UsageError("--save names a file that another option names too, which it would replace")


def _grouped(option: str, pairs: Iterable[tuple[str, str]], parse: Callable[[str], _Value]) -> dict[str, list[_Value]]:
    """The values of a `NAME=VALUE` option, by name. A name is repeated to give a list of tensors."""
    groups = defaultdict(list)
    for name, text in pairs:
        try:
            if not text:
                raise ValueError("it has no value")
            groups[name].append(parse(text))
        except ValueError as error:
            raise click.UsageError(f"{option} {name}={text}: {error}") from None
    return dict(groups)


def _unique(option: str, pairs: Iterable[tuple[str, _Value]]) -> dict[str, _Value]:
    values: dict[str, _Value] = {}
    for name, value in pairs:
        if values.setdefault(name, value) != value:
            raise click.UsageError(f"{option} gives {name} twice")
    return values
