"""An array that is decoded a chunk at a time, and how one whose file names no type gets one."""

from __future__ import annotations

import math
import sys
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump.analysis.diff.arrays.memory import Memory
from asc_dump.errors import InputError
from asc_dump.wire.elements import BY_NAME, UNKNOWN, ElementType

Positions = NDArray[np.int64]

# What C, torch and ml_dtypes call our types.
_ALIASES = {
    "float": "float32",
    "half": "float16",
    "double": "float64",
    "fp32": "float32",
    "fp16": "float16",
    "bf16": "bfloat16",
    "e5m2": "float8_e5m2",
    "e4m3": "float8_e4m3fn",
    "e4m3fn": "float8_e4m3fn",
    "e8m0": "float8_e8m0",
    "float8_e8m0fnu": "float8_e8m0",
    "float4_e2m1fn": "float4_e2m1",
}
TYPE_NAMES = [name for name in BY_NAME if name != UNKNOWN.name]


def element_named(name: str) -> ElementType | None:
    name = name.lower().rpartition(".")[2].removesuffix("_t")
    return BY_NAME.get(_ALIASES.get(name, name))


def parse_element(name: str) -> ElementType:
    if not (element := element_named(name)):
        raise ValueError(f"{name!r} is not one of {', '.join(TYPE_NAMES)}")
    return element


def is_narrow_float(element: ElementType) -> bool:
    """bfloat16, or a float of 8 bits or fewer: numpy has none of them."""
    return element.dtype == "<f4" and element.bits < 32


class CellKind(Enum):
    """What each of an array's cells holds."""

    VALUES = auto()  # an element, in numpy's own type
    CODES = auto()  # an element's bits
    PAIRS = auto()  # the bits of two 4-bit elements, the first in the low half
    BYTES = auto()  # a byte of a raw file, whose type is not yet known


class Array(NamedTuple):
    name: str
    cells: NDArray[Any]
    holds: CellKind
    element: ElementType  # UNKNOWN until `typed`, if the file does not say
    shape: tuple[int, ...]
    memory: Memory | None = None
    has_borrowed_type: bool = False  # it has taken the other side's type

    @property
    def size(self) -> int:
        return self.cells.size * (2 if self.holds is CellKind.PAIRS else 1)

    @property
    def is_typed(self) -> bool:
        return self.holds is CellKind.VALUES or self.element is not UNKNOWN

    def take(self, positions: Positions) -> NDArray[Any]:
        """The values at some flat positions, counted in C order."""
        if self.holds is not CellKind.PAIRS:
            return self._decode(self._cells_at(positions))
        both = self.element.values(self._cells_at(positions >> 1).tobytes())
        return both[np.arange(0, len(both), 2) + (positions & 1)]

    def read(self, start: int, stop: int) -> NDArray[Any]:
        """`take` for consecutive positions, which is quicker."""
        if self.holds is CellKind.PAIRS or not self.cells.flags.c_contiguous:
            return self.take(np.arange(start, stop))
        if self.memory:
            self.memory.used((stop - start) * self.cells.itemsize)
        return self._decode(self.cells.reshape(-1)[start:stop])

    def _cells_at(self, positions: Positions) -> NDArray[Any]:
        cells = self.cells
        if not cells.flags.c_contiguous:
            if not cells.flags.f_contiguous:
                return np.asarray(cells.flat[positions])
            positions = np.asarray(
                np.ravel_multi_index(np.unravel_index(positions, cells.shape), cells.shape, order="F")
            )
            cells = cells.T
        return self.memory.gather(cells.reshape(-1), positions) if self.memory else cells.reshape(-1)[positions]

    def _decode(self, cells: NDArray[Any]) -> NDArray[Any]:
        if self.holds is CellKind.VALUES:
            return cells
        values = self.element.values(cells.astype(cells.dtype.newbyteorder("<"), copy=False).tobytes())
        return values[::2] if self.element.bits == 4 else values

    def typed(self, given: ElementType | None, other: ElementType | None) -> Array:
        """The array with an element type.

        If its file names none, it takes the one `given`, or else the `other` side's.
        """
        if self.is_typed:
            return self.beside(other).beside(given)
        return self._of_type(given or other)._replace(has_borrowed_type=not given)

    def _of_type(self, element: ElementType | None) -> Array:
        if self.holds is CellKind.BYTES and element:
            if self.cells.size * 8 % element.bits:
                raise InputError(self.name, f"{self.size:,} bytes are not a whole number of {element.name} values")
            return from_bytes(self.name, self.cells, element, (element.count(self.size),), self.memory)
        if self.holds is CellKind.CODES and element and element.value_of:
            return self._replace(element=element)
        what = "raw bytes" if self.holds is CellKind.BYTES else "1-byte elements whose type numpy did not save"
        raise InputError(self.name, f"it holds {what}, so name their type with --dtype")

    def beside(self, element: ElementType | None) -> Array:
        """The array as it is read beside this type: numpy users save bfloat16 and 8-bit floats as integers."""
        are_integers = self.holds is CellKind.VALUES and self.cells.dtype.kind in "iu"
        if element and are_integers and is_narrow_float(element) and element.bits == self.cells.itemsize * 8:
            return self._replace(holds=CellKind.CODES, element=element)
        return self

    def reshaped(self, shape: tuple[int, ...] | None) -> Array:
        if not shape:
            return self
        known = math.prod(length for length in shape if length != -1)
        full = tuple(self.size // max(known, 1) if length == -1 else length for length in shape)
        if math.prod(full) != self.size or min(full) < 0 or shape.count(-1) > 1:
            raise InputError(
                self.name, f"its {self.size:,} {self.element.name} values do not fit the shape {list(shape)}"
            )
        return self._replace(shape=full)


def from_bytes(
    name: str, data: NDArray[np.uint8], element: ElementType, shape: tuple[int, ...], memory: Memory | None = None
) -> Array:
    """An array over bytes that hold its elements end to end, as on the device."""
    if element.bits == 4:
        return Array(name, data, CellKind.PAIRS, element, shape, memory)
    if element.value_of or np.dtype(element.dtype).itemsize * 8 != element.bits:
        return Array(name, data.view(f"<u{element.bits // 8}"), CellKind.CODES, element, shape, memory)
    return Array(name, data.view(element.dtype), CellKind.VALUES, element, shape, memory)


def from_numpy(name: str, array: NDArray[Any], memory: Memory | None = None) -> Array:
    """Wraps a numpy array of numbers, which may also have a type from ml_dtypes or en_dtypes."""
    dtype, shape = array.dtype, array.shape or (1,)
    element = element_named(dtype.name)
    if dtype.type.__module__ != "numpy":
        if not element:
            return from_numpy(name, array.astype(np.complex64 if "complex" in dtype.name else np.float32))
    elif dtype.kind in "biufc":
        widest = BY_NAME["complex128" if dtype.kind == "c" else "float64"]
        return Array(name, array, CellKind.VALUES, element or widest, shape, memory)
    elif dtype.kind == "V" and not dtype.names and dtype.itemsize in (1, 2):
        # np.save keeps only the width of an added type. Just one of them is two bytes wide.
        element = BY_NAME["bfloat16"] if dtype.itemsize == 2 else UNKNOWN
    else:
        raise InputError(name, f"its type {dtype} is no number")
    return Array(name, array.view(f"<u{dtype.itemsize}"), CellKind.CODES, element, shape, memory)


def from_torch(name: str, tensor: Any) -> Array:
    torch = sys.modules["torch"]
    if tensor.is_meta or tensor.is_nested:
        raise InputError(name, "a meta tensor has no values, and a nested one no shape, so neither can be compared")
    tensor = tensor.detach().cpu().to_dense()
    tensor = tensor.dequantize() if tensor.is_quantized else tensor.resolve_conj().resolve_neg()
    shape, type_name = tuple(tensor.shape) or (1,), str(tensor.dtype)
    if type_name.endswith("_x2"):  # two 4-bit floats a cell
        shape, type_name = (*shape[:-1], shape[-1] * 2), type_name.removesuffix("_x2")
    if not (element := element_named(type_name)):
        return from_torch(name, tensor.float())
    return from_bytes(name, tensor.contiguous().reshape(-1).view(torch.uint8).numpy(), element, shape)


def from_object(name: str, value: object) -> Array:
    """A numpy array, a torch tensor, raw bytes, or anything of which numpy can make an array."""
    if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
        return from_torch(name, value)
    if isinstance(value, bytes | bytearray):
        return raw(name, Memory(bytes(value)))
    try:
        array = np.asarray(value)
    except ValueError as error:  # rows of different lengths, for one
        raise InputError(name, f"numpy can make no array of it: {error}") from error
    return from_numpy(name, array)


def raw(name: str, memory: Memory) -> Array:
    return Array(name, np.frombuffer(memory.data, np.uint8), CellKind.BYTES, UNKNOWN, (len(memory.data),), memory)
