"""Calling an operator's inference and tiling functions. cpp/host/server/calls.h reads these requests."""

from __future__ import annotations

import signal
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from asc_dump.analysis.explanation import Place
from asc_dump.errors import OperatorError, RefusedInput
from asc_dump.render.explanation import location
from asc_dump.sim.chips import Chip
from asc_dump.sim.operators.attributes import Attribute
from asc_dump.sim.operators.definition import Definition, Described, Parameter
from asc_dump.sim.operators.host.build import HostProgram
from asc_dump.sim.operators.host.debug_info import crash_places
from asc_dump.sim.operators.host.server import Reply, Server
from asc_dump.sim.operators.tensors import OperatorTensor, Shape
from asc_dump.sim.operators.tiling import Struct, Tiling
from asc_dump.wire.elements import ElementType, by_code

Tensors = Mapping[str, Sequence[OperatorTensor]]  # by parameter; one that is absent has none

_ITEM_TYPES = {"bool": "?", "int": "<i8", "float": "<f4"}
_SIGNAL_CAUSES: dict[int, str] = {
    signal.SIGFPE: "an integer division by zero",
    signal.SIGSEGV: "a null or wild pointer",
    signal.SIGABRT: "a failed assert or an uncaught exception",
}
_MOST_QUOTED_LINES = 20


class Node(NamedTuple):
    """One use of an operator, as its host code sees it."""

    definition: Definition
    column: int
    inputs: Tensors
    outputs: Tensors
    attributes: Mapping[str, Any]

    def described(self, *, with_outputs: bool) -> str:
        groups = [*self.inputs.values(), *(self.outputs.values() if with_outputs else ())]
        return " ".join(dict.fromkeys(str(tensor) for tensors in groups for tensor in tensors)) or "no input"


class HostCrash(OperatorError):
    def __init__(self, message: str, heading: str, places: list[Place]) -> None:
        super().__init__(message)
        self.heading = heading
        self.places = places  # innermost first


class HostCode:
    def __init__(self, program: HostProgram) -> None:
        self.program = program
        self._server = Server(program.path)
        reply = self._server.ask("describe")
        if reply.status or not reply.fields:
            raise self._crash("the operator's definition", reply, "")
        self.operators: dict[str, Described] = {each["name"]: each for each in reply.fields["operators"]}
        self.tiling_classes = {
            each["registered_as"]: Struct.from_described(each["struct"]) for each in reply.fields["tiling_classes"]
        }

    def infer_types(self, chip: Chip, node: Node) -> list[ElementType]:
        """The element type of each tensor of `node.outputs`, by the operator's own inference."""
        return list(map(by_code, self._call("types", "InferDataType", chip, node).fields["types"]))

    def infer_shapes(self, chip: Chip, node: Node) -> list[Shape | None]:
        """The shape of each tensor of `node.outputs`, by the operator's own inference.

        One that it leaves open is None.
        """
        shapes = self._call("shapes", "InferShape", chip, node).fields["shapes"]
        return [None if shape is None or min(shape, default=0) < 0 else tuple(shape) for shape in shapes]

    def tile(self, chip: Chip, node: Node) -> tuple[Tiling, str]:
        """Calls the tiling function. Returns its result, and what it printed."""
        reply = self._call("tile", "the tiling function", chip, node)
        fields = reply.fields
        fields.update({name: _place(value) for name, value in fields.items() if name.endswith("_line")})
        fields["data"] = fields["data"].encode("latin-1")
        return Tiling(**fields), reply.printed

    def _call(self, job: str, function: str, chip: Chip, node: Node) -> Reply:
        reply = self._server.ask(" ".join(map(str, [job, *_words(chip, node)])))
        if reply.fields and not (reply.status or reply.fields.get("refused")):
            return reply
        shapes, usage = node.described(with_outputs=job == "tile"), node.definition.usage()
        if not reply.fields.get("refused"):
            raise self._crash(function, reply, f" for {shapes}", usage)
        opening = f"{function} refuses {shapes}{':' if reply.printed.strip() else ', and gives no reason'}"
        printed = _quoted(reply.printed)
        reason = " ".join([opening, *map(str.strip, printed[:1])])
        raise RefusedInput("\n".join([opening, *printed, *self.program.left_out, usage]), reason)

    def _crash(self, function: str, reply: Reply, circumstances: str, *more: str) -> HostCrash:
        if reply.status < 0:
            cause = _SIGNAL_CAUSES.get(-reply.status) or signal.strsignal(-reply.status)
            heading = f"{function} crashed, by {cause}"
        else:
            heading = f"{function} called exit({reply.status})"
        places = crash_places(self.program.path, reply.fields.get("calls", []))
        where = f"{location(places[0])}: " if places else ""
        lines = [f"{where}{heading}{circumstances and ','}{circumstances}", *_quoted(reply.printed), *more]
        return HostCrash("\n".join(lines), heading, places)


def _place(described: Mapping[str, Any] | None) -> Place | None:
    if not described:
        return None
    return Place(described["file"].encode("latin-1").decode(errors="surrogateescape"), described["line"])


def _quoted(printed: str) -> list[str]:
    """The last lines that the host code printed, which are nearest to the cause."""
    lines = [f"  {line}" for line in printed.splitlines() if line.strip()]
    if (earlier := len(lines) - _MOST_QUOTED_LINES) > 0:
        return [f"  [{earlier:,} earlier lines are left out]", *lines[earlier:]]
    return lines


def _words(chip: Chip, node: Node) -> Iterator[object]:
    definition = node.definition
    yield from (chip.arch, chip.vector_cores, chip.cube_cores, chip.usable_buffer, definition.name)
    for parameters, tensors in ((definition.inputs, node.inputs), (definition.outputs, node.outputs)):
        yield len(parameters)
        for parameter in parameters:
            yield len(tensors[parameter.name])
            for tensor in tensors[parameter.name]:
                yield from _tensor_words(parameter, node.column, tensor)
    yield len(definition.attributes)
    for attribute in definition.attributes:
        yield attribute.depth
        yield from _attribute_words(attribute, node.attributes[attribute.name], attribute.depth)


def _tensor_words(parameter: Parameter, column: int, tensor: OperatorTensor) -> Iterator[object]:
    yield from (tensor.element.code, parameter.format_in(column), len(tensor.shape), *tensor.shape)
    yield _hex(tensor.data().tobytes()) if parameter.is_read_by_host and tensor.values is not None else "-"


def _attribute_words(attribute: Attribute, value: Any, depth: int) -> Iterator[object]:
    if depth:
        yield len(value)
    if depth > 1:
        for inner in value:
            yield from _attribute_words(attribute, inner, depth - 1)
    elif attribute.kind == "string":
        yield _hex(value.encode(errors="surrogateescape"))
    else:
        with np.errstate(over="ignore"):
            yield _hex(np.array(value, _ITEM_TYPES[attribute.item_kind]).tobytes())


def _hex(data: bytes) -> str:
    return f"x{data.hex()}"
