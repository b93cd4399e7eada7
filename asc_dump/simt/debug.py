"""A kernel's debug output: printf to the SIMT ring, tensors and timestamps to the ring of the block's vector core."""

from __future__ import annotations

import sys
from functools import lru_cache
from typing import Any

import numpy as np

from asc_dump.errors import LaunchError
from asc_dump.sim.arguments import FLOAT, INTEGER, STRING, complaints
from asc_dump.sim.findings import BadFormat
from asc_dump.sim.python.launch import current
from asc_dump.sim.python.sources import place_of
from asc_dump.wire import codes, elements, encode
from asc_dump.wire.schemas import MAX_DIMS

_ML_DTYPES_NAMES = {"float8_e8m0fnu": "float8_e8m0", "float4_e2m1fn": "float4_e2m1"}


@lru_cache
def _category(kind: type) -> str:
    if issubclass(kind, str | bytes):
        return STRING
    if issubclass(kind, int | np.integer | np.bool_):
        return INTEGER
    if issubclass(kind, float) or (issubclass(kind, np.generic) and "float" in kind.__name__):
        return FLOAT
    raise TypeError(f"printf takes integers, floats and strings, not {kind.__name__}")


def _c_string(text: str | bytes) -> bytes:
    return (text.encode(errors="surrogateescape") if isinstance(text, str) else bytes(text)).partition(b"\0")[0]


def _slot(value: Any, category: str) -> encode.Slot:
    if category is INTEGER:
        return int(value) % (1 << 64)
    return int.from_bytes(np.float32(value).tobytes(), "little") if category is FLOAT else _c_string(value)


def printf(fmt: str | bytes, *args: Any) -> None:
    """C's printf. Floats are stored as C float, and integers keep their low 64 bits."""
    launch, form = current("printf"), _c_string(fmt)
    categories = tuple(map(_category, map(type, args)))
    slots = list(map(_slot, args, categories))
    launch.write_message(codes.SIMT_PRINTF, form, slots)
    if found := complaints(form, categories, slots):
        launch.report.add(BadFormat(launch.origin(place_of(sys._getframe(1))), form, found))


def dump_tensor(array: Any, desc: int, position: str = "UB") -> None:
    """DumpTensor. `desc` is a tag of your choice. An array of two or more dimensions keeps its shape."""
    launch, values = current("dump_tensor"), np.asarray(array)
    name = _ML_DTYPES_NAMES.get(values.dtype.name, values.dtype.name)
    if name not in elements.BY_NAME:
        raise TypeError(f"dump_tensor: the device has no tensors of type {values.dtype}")
    if values.ndim > MAX_DIMS:
        raise LaunchError(f"dump_tensor: {values.ndim} dimensions are over the limit of {MAX_DIMS}")
    if position not in codes.POSITIONS:
        raise ValueError(f"dump_tensor: position must be one of {', '.join(codes.POSITIONS)}")
    element = elements.BY_NAME[name]
    data = (
        values.astype(values.dtype.newbyteorder("<")).tobytes() if values.dtype.byteorder == ">" else values.tobytes()
    )
    if element.bits == 4:
        if values.size % 2:
            raise ValueError("dump_tensor: 4-bit values pack in pairs, so their number must be even")
        nibbles = np.frombuffer(data, np.uint8) & 0xF
        data = (nibbles[0::2] | nibbles[1::2] << 4).tobytes()
    fields = {"dataType": element.code, "desc": int(desc) % (1 << 32), "position": codes.POSITIONS.index(position)}
    room = launch.host.vector(launch.block_number).room
    launch.write_vector(
        launch.block_number,
        encode.tensor(data, values.shape if values.ndim > 1 else (), room, blockIdx=launch.block_number, **fields),
    )


def timestamp(desc: int) -> None:
    """Record the simulated cycle counter, with the line number as pc. Ids up to 0xFFFF belong to the vendor."""
    launch = current("timestamp")
    ring = launch.host.vector(launch.block_number)
    entry, stamps = launch.setup.entry_cycle, [(int(desc) % (1 << 32), launch.cycle)]
    if ring.core not in launch.stamped_cores:
        launch.stamped_cores.add(ring.core)
        stamps.insert(0, (0, entry))
    fields = {"blockIdx": launch.block_number, "pc": sys._getframe(1).f_lineno, "entry": entry}
    launch.write_vector(launch.block_number, [encode.timestamp(descId=tag, cycle=at, **fields) for tag, at in stamps])
