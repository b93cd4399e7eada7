"""An operator's tensors, and where their values come from."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from asc_dump import wording
from asc_dump.analysis.diff.arrays.array import Array, CellKind, from_bytes
from asc_dump.errors import OperatorError
from asc_dump.sim.cpp.request import Bytes, bytes_of
from asc_dump.sim.cpp.types import is_number, numpy_type
from asc_dump.wire.elements import ElementType

Shape = tuple[int, ...]


class Seeded(NamedTuple):
    """Floats from -1 to 1, and integers from 0 to just below `integer_limit`."""

    seed: tuple[int, ...]
    integer_limit: int


class Numbers(NamedTuple):
    """Values that the user listed: one for each element, or one for all."""

    values: tuple[float, ...]


Values = Array | Seeded | Numbers


class Given(NamedTuple):
    """As much as the user has said about a tensor."""

    element: ElementType | None = None
    shape: Shape | None = None
    values: Values | None = None

    @classmethod
    def of_array(cls, array: Array, element: ElementType | None = None, shape: Shape | None = None) -> Given:
        """`element` and `shape` say how to read it, where the user has told."""
        if element:
            array = array.typed(element, None)
            if array.element is not element:
                raise OperatorError(f"{array.name} holds {array.element.name}, not {element.name}")
        return cls(array.element if array.is_typed else None, shape, array)


class OperatorTensor(NamedTuple):
    label: str  # its parameter's name, with its position if that is a list
    element: ElementType
    shape: Shape
    values: Values | None  # None for an output that starts with no values

    @classmethod
    def of(cls, label: str, given: Given, element: ElementType) -> OperatorTensor:
        """`given` has a shape, or an array that has one."""
        values, shape = given.values, given.shape
        if isinstance(values, Array):
            values = values.typed(element, None)
            shape = values.shape if shape is None else shape
        assert shape is not None
        if isinstance(values, Array | Numbers):
            count = values.size if isinstance(values, Array) else len(values.values)
            if count != math.prod(shape) and not (isinstance(values, Numbers) and count == 1):
                raise OperatorError(f"{label} has the shape {list(shape)}, but {wording.count(count, 'value')}")
        return cls(label, element, shape, values)

    def __str__(self) -> str:
        return f"{self.label}={self.element.name}:{','.join(map(str, self.shape)) or '()'}"

    @property
    def elements(self) -> int:
        return math.prod(self.shape)

    @property
    def size(self) -> int:
        return self.element.size(self.elements)

    def data(self) -> Bytes:
        """The tensor's bytes, as the device lays them out."""
        if isinstance(self.values, Array):
            return _array_bytes(self.values)
        if isinstance(self.values, Seeded):
            return _seeded_bytes(self.element, self.elements, self.values)
        assert self.values
        return _encoded(self.element, np.broadcast_to(self._checked(self.values), self.elements))

    def _checked(self, numbers: Numbers) -> NDArray[Any]:
        dtype = np.dtype(self.element.dtype)
        if dtype.kind not in "iub":
            return np.array(numbers.values, float)
        least, most = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        for value in numbers.values:
            if not least <= value <= most or value != int(value):
                raise OperatorError(f"{self.label} is {self.element.name}, which cannot hold {value}")
        return np.array(numbers.values, dtype)


class ResultTensor(NamedTuple):
    """A tensor after the launch."""

    tensor: OperatorTensor
    data: Bytes

    @classmethod
    def empty(cls, tensor: OperatorTensor) -> ResultTensor:
        return cls(tensor, np.zeros(0, np.uint8))

    def as_array(self) -> Array:
        """The tensor as an array that `diff` can compare."""
        return from_bytes(self.tensor.label, self.data, self.tensor.element, self.tensor.shape or (1,))

    def as_numpy(self) -> NDArray[Any]:
        """The tensor as a numpy array. A type that neither numpy nor ml_dtypes has is widened."""
        element = self.tensor.element
        if is_number(element.name):
            return self.data.view(numpy_type(element.name)).reshape(self.tensor.shape)
        return element.values(self.data.tobytes())[: self.tensor.elements].reshape(self.tensor.shape).copy()


def _array_bytes(array: Array) -> Bytes:
    cells = np.ascontiguousarray(array.cells, array.cells.dtype.newbyteorder("<"))
    if array.holds is CellKind.VALUES:
        return bytes_of(cells.astype(array.element.dtype, copy=False))
    return _packed(array.element, bytes_of(cells)) if array.holds is CellKind.CODES else bytes_of(cells)


def _seeded_bytes(element: ElementType, count: int, seeded: Seeded) -> Bytes:
    random, kind = np.random.default_rng(seeded.seed), np.dtype(element.dtype).kind
    if kind == "b":
        return bytes_of(random.integers(0, 2, count, np.uint8))
    if kind in "iu":
        return _encoded(element, random.integers(0, min(seeded.integer_limit, 1 << element.bits - 1), count, np.uint8))
    floats = random.random(2 * count if kind == "c" else count, np.float32) * 2 - 1
    return _encoded(element, floats.view(np.complex64) if kind == "c" else floats)


def _encoded(element: ElementType, numbers: NDArray[Any]) -> Bytes:
    with np.errstate(over="ignore"):
        if element.name == "complex32":
            return bytes_of(numbers.astype(np.complex64).view(np.float32).astype(np.float16))
        if is_number(element.name) or not element.value_of:
            return bytes_of(numbers.astype(numpy_type(element.name)))
    # Any other type has at most 256 codes, of which the nearest is taken.
    table = np.array([element.value_of(code) for code in range(1 << element.bits)], float)
    codes = np.flatnonzero(np.isfinite(table))
    codes = codes[np.argsort(table[codes])]
    halfway = (table[codes[1:]] + table[codes[:-1]]) / 2
    return _packed(element, codes[np.searchsorted(halfway, numbers)].astype(np.uint8))


def _packed(element: ElementType, codes: Bytes) -> Bytes:
    """Two 4-bit codes share a byte, the first in its low half."""
    if element.bits != 4:
        return codes
    padded = np.append(codes, np.zeros(len(codes) % 2, np.uint8))
    return bytes_of(padded[::2] & 15 | padded[1::2] << 4)
