"""Choosing the types of a call. A definition allows them column by column, so each choice narrows the next."""

from __future__ import annotations

from collections.abc import Iterable

from asc_dump.sim.operators.definition import PLAIN_FORMAT, Definition, Parameter, either
from asc_dump.wire.elements import ElementType


class TypeChoice:
    def __init__(self, definition: Definition) -> None:
        self._definition = definition
        self._chosen: dict[str, ElementType] = {}
        parameters = (*definition.inputs, *definition.outputs)

        def special_formats(column: int) -> int:
            return sum(each.format_in(column) != PLAIN_FORMAT for each in parameters)

        self._columns = sorted(range(definition.columns), key=special_formats)

    @property
    def column(self) -> int:
        """The first column of the definition that suits every choice so far. One with plain formats is preferred."""
        return self._columns[0]

    def allowed(self, parameter: Parameter) -> list[ElementType]:
        if leader := self._chosen.get(parameter.type_follows):
            return [leader]
        return list(dict.fromkeys(element for column in self._columns for element in parameter.types_in(column)))

    def require(self, parameter: Parameter, element: ElementType) -> ElementType:
        if element not in (allowed := self.allowed(parameter)):
            others = ", ".join(f"{name} as {chosen.name}" for name, chosen in self._chosen.items())
            condition = f" with {others}" if element in parameter.types or parameter.type_follows else ""
            raise self._definition.error(
                f"{parameter.name} is {element.name}, but{condition} it must be {either(allowed)}"
            )
        if parameter.type_follows not in self._chosen:
            self._columns = [column for column in self._columns if element in parameter.types_in(column)]
        self._chosen[parameter.name] = element
        return element

    def prefer(self, parameter: Parameter, wishes: Iterable[ElementType | None] = ()) -> ElementType:
        """The first of the wishes that is allowed, or else the first type that is."""
        if not (allowed := self.allowed(parameter)):
            raise self._definition.error(f"the definition gives {parameter.name} no type that can be simulated")
        return self.require(parameter, next((wish for wish in wishes if wish and wish in allowed), allowed[0]))
