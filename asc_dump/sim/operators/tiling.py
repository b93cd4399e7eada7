"""What a tiling function decided, and the structs that give its bytes their names."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from asc_dump.analysis.explanation import Place
from asc_dump.limits import MIB

SYSTEM_WORKSPACE = 16 * MIB  # a tiling function asks for this, and then for the kernel's own bytes

_NUMPY_NAMES = {"float": "float32", "double": "float64", "half": "float16", "bool": "uint8"}

FieldValue = int | float | list[int | float]


class Tiling(NamedTuple):
    key: int
    blocks: int
    dynamic_buffer: int  # bytes of UB for a kernel with SIMT threads
    workspace: int  # as it was asked for
    data: bytes
    has_written_data: bool  # perhaps without telling its size
    struct_name: str  # of a plain struct, if `GetTilingData` was used
    # The lines of the tiling function that set these, where it has.
    key_line: Place | None
    blocks_line: Place | None
    workspace_line: Place | None
    data_line: Place | None

    @property
    def lacks_system_workspace(self) -> bool:
        return 0 < self.workspace < SYSTEM_WORKSPACE

    @property
    def user_workspace(self) -> int:
        return self.workspace if self.workspace < SYSTEM_WORKSPACE else self.workspace - SYSTEM_WORKSPACE


class TilingField(NamedTuple):
    name: str
    type: str | Struct  # a number's is spelt as in a kernel, such as `uint32_t`
    offset: int
    item_size: int
    length: int  # 0 unless it is an array


class Struct(NamedTuple):
    name: str
    size: int
    fields: tuple[TilingField, ...]

    @classmethod
    def from_described(cls, described: Mapping[str, Any]) -> Struct:
        fields = (
            TilingField(
                field["name"],
                field["type"] if isinstance(field["type"], str) else cls.from_described(field["type"]),
                field["offset"],
                field["item_size"],
                field["count"],
            )
            for field in described["fields"]
        )
        return cls(described["name"], described["size"], tuple(fields))

    def read(self, data: bytes) -> Iterator[tuple[str, FieldValue]]:
        """Each number and array of numbers, with a name such as `tile` or `inner.rows`."""
        for field in self.fields:
            own = data[field.offset :][: field.item_size * max(field.length, 1)]
            if isinstance(field.type, str):
                numbers = _numbers(field.type, field.item_size, own)
                yield field.name, numbers if field.length else numbers[0]
                continue
            for position in range(max(field.length, 1)):
                prefix = f"{field.name}[{position}]" if field.length else field.name
                for name, value in field.type.read(own[position * field.item_size :]):
                    yield f"{prefix}.{name}", value


def _numbers(type_name: str, item_size: int, data: bytes) -> list[int | float]:
    name = _NUMPY_NAMES.get(type_name, type_name.removesuffix("_t"))
    if name.startswith("float"):
        return [float(str(number)) for number in np.frombuffer(data, name)]  # the shortest digits of its own type
    items = (data[start : start + item_size] for start in range(0, len(data), item_size))
    return [int.from_bytes(item, "little", signed=name.startswith("int")) for item in items]
