"""What an operator's `OpDef` declares for one chip."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from typing import Any, NamedTuple

from asc_dump.errors import LaunchError, OperatorError
from asc_dump.sim.chips import Chip, chip_named
from asc_dump.sim.operators.attributes import Attribute
from asc_dump.wire.elements import UNKNOWN, ElementType, by_code

Described = Mapping[str, Any]  # as cpp/host/server/describe.h writes it

PLAIN_FORMAT = "ND"


class Presence(IntEnum):
    OPTIONAL = 1
    REQUIRED = 2
    LIST = 3


class Parameter(NamedTuple):
    """An input or an output. Its lists of types and formats have a column for each build of the kernel."""

    name: str
    presence: Presence
    types: tuple[ElementType, ...]
    combines_freely: bool  # any of its types goes with any column
    formats: tuple[str, ...]
    type_follows: str  # the name of an input, or nothing
    shape_follows: str
    initial_values: tuple[float, ...]
    is_read_by_host: bool
    has_computed_shape: bool  # the kernel tells it, so the buffer is as large as it can get

    def types_in(self, column: int) -> list[ElementType]:
        types = self.types if self.combines_freely or len(self.types) == 1 else self.types[column : column + 1]
        return [element for element in types if element is not UNKNOWN]

    def format_in(self, column: int) -> str:
        return _in_column(self.formats, column) or PLAIN_FORMAT

    def initial_value_in(self, column: int) -> float | None:
        value: float | None = _in_column(self.initial_values, column)
        return value


class Definition(NamedTuple):
    name: str
    inputs: tuple[Parameter, ...]
    outputs: tuple[Parameter, ...]
    attributes: tuple[Attribute, ...]
    chip_name: str | None  # as `AddConfig` spells it; None if it does not name this chip
    settings: dict[str, str]  # from `ExtendCfgInfo`
    has_tiling: bool
    infers_shapes: bool
    infers_types: bool
    launches_for_empty_outputs: bool

    @property
    def columns(self) -> int:
        return max([1, *(len(each.types) for each in (*self.inputs, *self.outputs) if not each.combines_freely)])

    def is_in_place(self, output: Parameter) -> bool:
        return any(each.name == output.name for each in self.inputs)

    def error(self, cause: str) -> OperatorError:
        return OperatorError(f"{cause}\n{self.usage()}")

    def usage(self) -> str:
        lines = [f"input {self._described(each)}" for each in self.inputs]
        lines += [f"output {self._described(each, self.is_in_place(each))}" for each in self.outputs]
        for attribute in self.attributes:
            default = "" if attribute.default is None else f", by default {json.dumps(attribute.default)}"
            lines.append(f"attribute {attribute.name}: {attribute.kind}{default}")
        return "\n  ".join([f"{self.name} takes:", *lines])

    @staticmethod
    def _described(parameter: Parameter, is_in_place: bool = False) -> str:
        marks = {Presence.OPTIONAL: " (optional)", Presence.LIST: " (a list)"}
        mark = " (in place)" if is_in_place else marks.get(parameter.presence, "")
        types = f"the type of {parameter.type_follows}" if parameter.type_follows else either(parameter.types)
        return f"{parameter.name}{mark}: {types}"


def either(types: Iterable[ElementType]) -> str:
    *others, last = dict.fromkeys(element.name for element in types if element is not UNKNOWN) or ["no known type"]
    return f"{', '.join(others)} or {last}" if others else last


def chips_of(described: Described) -> dict[str, Chip | None]:
    """The operator's chips, in order, by the names that `AddConfig` was given. One that cannot be simulated is None."""
    chips: dict[str, Chip | None] = dict.fromkeys(config["chip"] for config in described["configs"])
    for name in chips:
        with suppress(LaunchError):
            chips[name] = chip_named(name)
    return chips


def read_definition(described: Described, chip: Chip) -> Definition:
    chips = chips_of(described)
    no_config: Described = {"chip": None, "inputs": [], "outputs": [], "settings": []}
    config = next((config for config in described["configs"] if chips[config["chip"]] == chip), no_config)
    inputs = _parameters(described["inputs"], config["inputs"])
    outputs = _parameters(described["outputs"], config["outputs"])
    for position in set(described["inputs_read"]).intersection(range(len(inputs))):
        inputs[position] = inputs[position]._replace(is_read_by_host=True)
    for position in set(described["outputs_computed"]).intersection(range(len(outputs))):
        outputs[position] = outputs[position]._replace(has_computed_shape=True)
    return Definition(
        described["name"],
        tuple(inputs),
        tuple(outputs),
        tuple(map(Attribute.from_described, described["attributes"])),
        config["chip"],
        dict(config["settings"]),
        described["has_tiling"],
        described["infers_shapes"],
        described["infers_types"],
        described["launches_for_empty_outputs"],
    )


def _parameters(general: Sequence[Described], for_chip: Sequence[Described]) -> list[Parameter]:
    """The inputs or outputs for one chip. What its configuration declares replaces what the operator does."""
    changes = {each["name"]: {key: value for key, value in each.items() if value} for each in for_chip}
    return [_parameter({**each, **changes.get(each["name"], {})}) for each in general]


def _parameter(described: Described) -> Parameter:
    formats = [name.removeprefix("FORMAT_") for name in described["formats"]]
    if described["formats_combine_freely"]:
        formats = [PLAIN_FORMAT] if PLAIN_FORMAT in formats else formats[:1]
    return Parameter(
        described["name"],
        Presence(described["presence"]) if described["presence"] in set(Presence) else Presence.REQUIRED,
        tuple(map(by_code, described["types"])),
        described["combine_freely"],
        tuple(formats),
        described["type_follows"],
        described["shape_follows"],
        tuple(described["initial_values"]),
        described["is_read_by_host"],
        described["has_computed_shape"],
    )


def _in_column(values: Sequence[Any], column: int) -> Any:
    """A list's value in a column. A list that is too short goes on with its last value."""
    return values[min(column, len(values) - 1)] if values else None
