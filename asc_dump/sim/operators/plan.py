"""From what the user gave to a whole call: every tensor's type and shape, every attribute, and the tiling."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from asc_dump import wording
from asc_dump.analysis.diff.arrays.array import Array
from asc_dump.errors import OperatorError
from asc_dump.limits import MIB
from asc_dump.sim.chips import Chip
from asc_dump.sim.operators.definition import Definition, Parameter, Presence
from asc_dump.sim.operators.host.calls import HostCode, Node, Tensors
from asc_dump.sim.operators.tensors import Given, Numbers, OperatorTensor, Shape
from asc_dump.sim.operators.tiling import Tiling
from asc_dump.sim.operators.type_choice import TypeChoice
from asc_dump.wire.elements import ElementType

MOST_BYTES = 4096 * MIB  # of one launch's tensors and workspace
MOST_AXES = 25


class Call(NamedTuple):
    inputs: Mapping[str, Sequence[Given]]
    attributes: Mapping[str, Any]
    outputs: Mapping[str, Sequence[Given]]
    golden: Mapping[str, Sequence[Array]]  # each gives an output's shape and type, where nothing else does
    how_to_give_shape: str  # for a message, with `{}` for the output's name


class Plan(NamedTuple):
    node: Node
    must_be_written: frozenset[str]  # the names of outputs
    tiling: Tiling | None  # None if all outputs are empty, for which the vendor's runtime calls nothing
    printed: str  # by the tiling function


class _Slot(NamedTuple):
    """One tensor of an output."""

    parameter: Parameter
    label: str
    given: Given
    golden: Array | None
    twin: OperatorTensor | None  # the input that it is, if it is in place


class Planner:
    def __init__(self, host: HostCode, definition: Definition, chip: Chip, call: Call) -> None:
        self._host, self._definition, self._chip, self._call = host, definition, chip, call
        self._types = TypeChoice(definition)

    def plan(self) -> Plan:
        """Works out the whole call.

        Raises `OperatorError`: a `RefusedInput` or `HostCrash` if host code is the cause.
        """
        self._check_names()
        self._attributes = self._attribute_values()
        self._inputs = self._input_tensors()
        _check_size(self._inputs.values())
        slots = list(self._slots())
        elements = self._output_types(slots)
        shapes = self._output_shapes(slots, elements)
        node = self._node(
            (slot, self._output(slot, element, shape))
            for slot, element, shape in zip(slots, elements, shapes)
            if shape is not None
        )
        tensors = [*node.inputs.values(), *node.outputs.values()]
        _check_size(tensors)
        is_empty = bool(slots) and not any(tensor.elements for group in node.outputs.values() for tensor in group)
        if is_empty and not self._definition.launches_for_empty_outputs:
            return Plan(node, frozenset(), None, "")
        tiling, printed = self._host.tile(self._chip, node)
        _check_size(tensors, tiling.user_workspace)
        return Plan(node, frozenset(slot.parameter.name for slot in slots if _must_be_written(slot)), tiling, printed)

    def _check_names(self) -> None:
        call, definition = self._call, self._definition
        groups = (
            ("input", definition.inputs, call.inputs),
            ("output", definition.outputs, call.outputs),
            ("output", definition.outputs, call.golden),
        )
        for noun, parameters, given in groups:
            by_name = {parameter.name: parameter for parameter in parameters}
            for name, values in given.items():
                if name not in by_name:
                    raise definition.error(f"there is no {noun} called {name}")
                if len(values) > 1 and by_name[name].presence is not Presence.LIST:
                    raise definition.error(f"the {noun} {name} is one tensor, and is given {len(values)}")
        needed = (each.name for each in definition.inputs if each.presence is not Presence.OPTIONAL)
        if missing := [name for name in needed if not call.inputs.get(name)]:
            raise definition.error(f"no value is given for the input{'s' * (len(missing) > 1)} {', '.join(missing)}")

    def _attribute_values(self) -> dict[str, Any]:
        declared = {attribute.name: attribute for attribute in self._definition.attributes}
        if unknown := [name for name in self._call.attributes if name not in declared]:
            raise self._definition.error(f"there is no attribute called {unknown[0]}")
        values = {}
        for name, attribute in declared.items():
            if (value := self._call.attributes.get(name, attribute.default)) is None:
                raise self._definition.error(f"no value is given for the attribute {name}")
            try:
                values[name] = attribute.checked(value)
            except ValueError as error:
                raise self._definition.error(str(error)) from None
        return values

    def _input_tensors(self) -> Tensors:
        """The inputs, each with a type.

        Types that the user gave are settled first, since they narrow the choice for the others.
        """
        call, definition = self._call, self._definition
        for parameters, given in ((definition.inputs, call.inputs), (definition.outputs, call.outputs)):
            for parameter in parameters:
                for each in given.get(parameter.name, ()):
                    if each.element:
                        self._types.require(parameter, each.element)
        inputs = {}
        for parameter in definition.inputs:
            group = call.inputs.get(parameter.name, ())
            inputs[parameter.name] = [
                OperatorTensor.of(_label(parameter, position), each, each.element or self._types.prefer(parameter))
                for position, each in enumerate(group)
            ]
        return inputs

    def _slots(self) -> Iterator[_Slot]:
        """Each tensor of each output.

        A list of outputs is as long as the first list of inputs, unless the user says otherwise.
        """
        lists = [self._inputs[each.name] for each in self._definition.inputs if each.presence is Presence.LIST]
        for parameter in self._definition.outputs:
            given, golden = self._call.outputs.get(parameter.name, ()), self._call.golden.get(parameter.name, ())
            twins = self._inputs.get(parameter.name)
            if twins is not None:
                if given:
                    raise self._definition.error(f"{parameter.name} is changed in place, so the input gives its shape")
                count = len(twins)
            elif parameter.presence is Presence.LIST:
                count = len(given) or (len(lists[0]) if lists else len(golden)) or 1
            else:
                count = 1
            if len(golden) > count:
                raise self._definition.error(f"{parameter.name} has {count} tensors, and {len(golden)} golden arrays")
            for position in range(count):
                yield _Slot(
                    parameter,
                    _label(parameter, position),
                    given[position] if position < len(given) else Given(),
                    golden[position] if position < len(golden) else None,
                    twins[position] if twins else None,
                )

    def _output_types(self, slots: list[_Slot]) -> list[ElementType]:
        told = [slot.twin.element if slot.twin else slot.given.element for slot in slots]
        inferred: Sequence[ElementType | None] = [None] * len(slots)
        choices = [[element] if element else self._types.allowed(slot.parameter) for slot, element in zip(slots, told)]
        if self._definition.infers_types and all(choices) and any(len(each) > 1 for each in choices):
            first_choices = [each[0] for each in choices]
            inferred = self._host.infer_types(self._chip, self._node_before_inference(slots, first_choices))
        return [
            element or self._types.prefer(slot.parameter, [wish, slot.golden.element if slot.golden else None])
            for slot, element, wish in zip(slots, told, inferred)
        ]

    def _output_shapes(self, slots: list[_Slot], elements: list[ElementType]) -> list[Shape | None]:
        """The shape of each output tensor.

        It is None for an optional output that nothing gives a shape, which is then absent.
        """
        shapes = [self._known_shape(slot, element) for slot, element in zip(slots, elements)]
        if None in shapes and self._definition.infers_shapes:
            inferred = self._host.infer_shapes(self._chip, self._node_before_inference(slots, elements))
            shapes = [found if shape is None else shape for shape, found in zip(shapes, inferred)]
        for position, (slot, element) in enumerate(zip(slots, elements)):
            if shapes[position] is None and slot.golden:
                shapes[position] = slot.golden.typed(None, element).shape
            if shapes[position] is None and slot.parameter.presence is not Presence.OPTIONAL:
                cause = "InferShape leaves it open" if self._definition.infers_shapes else "there is no InferShape"
                advice = self._call.how_to_give_shape.format(slot.parameter.name)
                raise self._definition.error(f"the shape of {slot.label} is not known, since {cause}; give {advice}")
        return shapes

    def _known_shape(self, slot: _Slot, element: ElementType) -> Shape | None:
        if slot.twin:
            return slot.twin.shape
        if slot.given.shape is not None or slot.given.values is not None:
            return OperatorTensor.of(slot.label, slot.given, element).shape
        leaders = self._inputs.get(slot.parameter.shape_follows)
        return leaders[0].shape if leaders and slot.parameter.presence is not Presence.LIST else None

    def _output(self, slot: _Slot, element: ElementType, shape: Shape) -> OperatorTensor:
        if slot.twin:
            return slot.twin
        initial = slot.parameter.initial_value_in(self._types.column)
        values = slot.given.values if initial is None else Numbers((initial,))
        return OperatorTensor.of(slot.label, Given(element, shape, values), element)

    def _node_before_inference(self, slots: list[_Slot], elements: list[ElementType]) -> Node:
        return self._node(
            (slot, OperatorTensor(slot.label, element, (), None)) for slot, element in zip(slots, elements)
        )

    def _node(self, tensors: Iterable[tuple[_Slot, OperatorTensor]]) -> Node:
        outputs: dict[str, list[OperatorTensor]] = {parameter.name: [] for parameter in self._definition.outputs}
        for slot, tensor in tensors:
            outputs[slot.parameter.name].append(tensor)
        return Node(self._definition, self._types.column, self._inputs, outputs, self._attributes)


def _label(parameter: Parameter, position: int) -> str:
    return f"{parameter.name}[{position}]" if parameter.presence is Presence.LIST else parameter.name


def _must_be_written(slot: _Slot) -> bool:
    """Whether the kernel must write all of an output. It may pass over an optional one that nobody asked for."""
    is_asked_for = slot.parameter.presence is not Presence.OPTIONAL or slot.given.shape is not None or slot.golden
    return bool(is_asked_for) and not slot.parameter.has_computed_shape


def _check_size(groups: Iterable[Sequence[OperatorTensor]], workspace: int = 0) -> None:
    tensors = {tensor.label: tensor for group in groups for tensor in group}.values()
    for tensor in tensors:
        if len(tensor.shape) > MOST_AXES or max(tensor.shape, default=0) >= 1 << 63:
            raise OperatorError(f"{tensor} has more than the {MOST_AXES} axes of 63 bits that a shape can have")
    if (total := sum(tensor.size for tensor in tensors) + workspace) > MOST_BYTES:
        shown = " ".join(map(str, tensors)) + f" and a workspace of {wording.size(workspace)}" * bool(workspace)
        raise OperatorError(f"{shown} need {wording.size(total)}, and a launch may have {wording.size(MOST_BYTES)}")
