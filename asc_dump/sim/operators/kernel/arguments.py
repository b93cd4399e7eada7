"""A launch's buffers in a file that the driver maps, laid out as asc_sim/ascendc/operator_driver.h reads it."""

from __future__ import annotations

import mmap
import os
import struct
from collections.abc import Sequence
from enum import IntFlag
from typing import NamedTuple

import numpy as np

from asc_dump.errors import OperatorError
from asc_dump.limits import KIB
from asc_dump.sim.cpp.request import Bytes
from asc_dump.sim.operators.definition import Parameter, Presence
from asc_dump.sim.operators.plan import Plan
from asc_dump.sim.operators.tensors import OperatorTensor, ResultTensor
from asc_dump.sim.operators.tiling import Tiling

_HEAD = struct.Struct("5Q")  # is done, blocks, dynamic UB, buffers, arguments
_BUFFER = struct.Struct("5Q88s")  # offset, size, item size, flags, pointers, name
_NULL = -1
_SHAPE_WORDS = 9  # a kernel tells a computed shape as its rank and eight lengths
# A device has room for the operator's largest tiling struct, and kernels read that before they look at the key.
_TILING_SLACK = 16 * KIB


class _Flags(IntFlag):
    HAS_VALUES = 1
    IS_RETURNED = 2
    MUST_BE_WRITTEN = 4


class _Buffer(NamedTuple):
    name: str
    size: int
    item_size: int
    values: OperatorTensor | bytes | None
    flags: _Flags = _Flags(0)
    pointers: int = 0  # its last words are numbers of buffers, which the driver turns into their addresses

    @classmethod
    def of(cls, tensor: OperatorTensor, flags: _Flags) -> _Buffer:
        values = None if tensor.values is None else tensor
        return cls(tensor.label, tensor.size, tensor.element.bits // 8, values, flags)


class KernelArguments:
    def __init__(self, plan: Plan, tiling: Tiling) -> None:
        self._plan = plan
        self._buffers: list[_Buffer] = []
        self._numbers: dict[str, int] = {}  # by name; an output in place is thus its input's buffer
        node, definition = plan.node, plan.node.definition
        arguments = [self._argument(each, node.inputs[each.name]) for each in definition.inputs]
        arguments += [self._argument(each, node.outputs[each.name]) for each in definition.outputs]
        self._computed = [each.name for each in definition.outputs if each.has_computed_shape]
        if self._computed:
            size = 8 * _SHAPE_WORDS * len(self._computed)
            arguments.append(self._add(_Buffer("the output shapes", size, 8, bytes(size), _Flags.IS_RETURNED)))
        arguments.append(self._add(_Buffer("the workspace", tiling.user_workspace, 0, None)))
        data = tiling.data + bytes(_TILING_SLACK)
        arguments.append(self._add(_Buffer("the tiling data", len(data), 0, data)))
        self._write(tiling, arguments)

    def __enter__(self) -> KernelArguments:
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.descriptor)

    def results(self) -> dict[str, list[ResultTensor]] | None:
        """The tensors of each output. None if the program did not get as far as copying them back."""
        if not _HEAD.unpack_from(self._memory.data)[0]:
            return None
        outputs = self._plan.node.outputs
        results = {
            name: [ResultTensor(each, self._data(each.label)) for each in group] for name, group in outputs.items()
        }
        for position, name in enumerate(self._computed):
            words = self._data("the output shapes").view(np.uint64)[position * _SHAPE_WORDS :].tolist()
            results[name] = [_cut_to(tuple(words[1:_SHAPE_WORDS][: words[0] & 0x7F]), each) for each in results[name]]
        return results

    def _argument(self, parameter: Parameter, tensors: Sequence[OperatorTensor]) -> int:
        flags = _Flags.IS_RETURNED if parameter.name in self._plan.node.outputs else _Flags(0)
        flags |= _Flags.MUST_BE_WRITTEN if parameter.name in self._plan.must_be_written else 0
        numbers = [self._add(_Buffer.of(tensor, flags)) for tensor in tensors]
        if parameter.presence is not Presence.LIST:
            return numbers[0] if numbers else _NULL
        # The offset of the addresses; each tensor's rank, with the count in its high half, and its axes; the addresses.
        shapes = [word for each in tensors for word in (len(tensors) << 32 | len(each.shape), *each.shape)]
        words = struct.pack(f"{1 + len(shapes) + len(numbers)}Q", 8 * (1 + len(shapes)), *shapes, *numbers)
        return self._add(_Buffer(f"the list {parameter.name}", len(words), 8, words, pointers=len(numbers)))

    def _add(self, buffer: _Buffer) -> int:
        if buffer.name not in self._numbers:
            self._numbers[buffer.name] = len(self._buffers)
            self._buffers.append(buffer)
        return self._numbers[buffer.name]

    def _write(self, tiling: Tiling, arguments: list[int]) -> None:
        table = [_HEAD.pack(0, tiling.blocks, tiling.dynamic_buffer, len(self._buffers), len(arguments))]
        end = _HEAD.size + _BUFFER.size * len(self._buffers) + 8 * len(arguments)
        self._offsets = []
        for buffer in self._buffers:
            self._offsets.append(start := end + -end % 64)
            flags = buffer.flags | (_Flags.HAS_VALUES if buffer.values is not None else 0)
            name = buffer.name.encode()[:87]
            table.append(_BUFFER.pack(start, buffer.size, buffer.item_size, flags, buffer.pointers, name))
            end = start + (buffer.size if flags else 0)
        table.append(struct.pack(f"{len(arguments)}q", *arguments))

        with open(os.memfd_create("arguments"), "r+b") as file:
            file.truncate(end)
            self._memory = np.frombuffer(mmap.mmap(file.fileno(), end), np.uint8)
            for offset, values in [(0, b"".join(table)), *zip(self._offsets, (each.values for each in self._buffers))]:
                if values is not None:
                    data = values.data() if isinstance(values, OperatorTensor) else np.frombuffer(values, np.uint8)
                    self._memory[offset : offset + len(data)] = data
            self.descriptor = os.dup(file.fileno())

    def _data(self, name: str) -> Bytes:
        number = self._numbers[name]
        return self._memory[self._offsets[number] :][: self._buffers[number].size].copy()


def _cut_to(shape: tuple[int, ...], result: ResultTensor) -> ResultTensor:
    tensor = result.tensor._replace(shape=shape)
    if tensor.elements > result.tensor.elements:
        raise OperatorError(f"the kernel gives its output the shape {list(shape)}, which is more than {result.tensor}")
    return ResultTensor(tensor, result.data[: tensor.size])
