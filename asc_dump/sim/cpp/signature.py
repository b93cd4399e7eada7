"""A C++ kernel's parameters, and whether Python's values suit them."""

from __future__ import annotations

import operator
import re
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from asc_dump.errors import BuildError
from asc_dump.sim.cpp.building.build import Executable
from asc_dump.sim.cpp.building.rewrite.kernels import functions, pointer_name
from asc_dump.sim.cpp.building.rewrite.tokens import Tokens
from asc_dump.sim.cpp.running.child import Child, Event
from asc_dump.sim.cpp.types import is_number, numpy_type, type_name

_GM_ADDR = ["__gm__", "uint8_t", "*"]


class Parameter(NamedTuple):
    label: str  # for messages
    type: str  # of the value, or of what it points to
    size: int
    is_pointer: bool
    takes_any_array: bool  # void* and GM_ADDR, which the kernel casts

    def array(self, value: Any) -> np.ndarray[Any, Any] | None:
        """The value, once it is known to suit this pointer. None stands for a null pointer."""
        if value is None:
            return None
        if not isinstance(value, np.ndarray):
            raise TypeError(f"{self.label} points to {self.type}, and takes a numpy array, not {type(value).__name__}")
        if value.dtype.hasobject or not (self.takes_any_array or self._is_type_of(value)):
            raise TypeError(f"{self.label} points to {self._described()}, and the array holds {_describe(value.dtype)}")
        if self.type.endswith("x3") and value.dtype.name == self.type[:-2] and (value.shape or (1,))[-1] % 4:
            raise TypeError(
                f"{self.label} points to {self._described()}: each has a fourth element as padding, so it takes an "
                f"array of shape (n, 4), not {value.shape}"
            )
        if not value.flags.c_contiguous:
            raise ValueError(f"{self.label} takes a contiguous array; pass np.ascontiguousarray of it")
        return value

    def value(self, value: Any) -> bytes:
        if is_number(self.type):
            return self._number(value)
        if isinstance(value, bytes) and len(value) == self.size:
            return value
        if isinstance(value, np.ndarray | np.generic) and value.nbytes == self.size and self._is_type_of(value):
            return value.tobytes()
        is_numpy = isinstance(value, np.ndarray | np.generic)
        given = f"{value.nbytes} bytes of {_describe(value.dtype)}" if is_numpy else type(value).__name__
        raise TypeError(
            f"{self.label} is {self._described()}, and takes a numpy record or bytes of that size, not {given}"
        )

    def _number(self, value: Any) -> bytes:
        dtype = numpy_type(self.type)
        is_integer = isinstance(value, int | np.integer | np.bool_)
        if "float" in self.type and (is_integer or isinstance(value, Real) or "float" in type(value).__name__):
            with np.errstate(over="ignore"):
                return np.array(float(value)).astype(dtype).tobytes()
        if not is_integer:
            raise TypeError(f"{self.label} is {self.type}, and the argument is {type(value).__name__}")
        number = operator.index(int(value))
        if dtype.kind != "b" and not np.iinfo(dtype).min <= number <= np.iinfo(dtype).max:
            raise OverflowError(f"{self.label} is {self.type}, which cannot hold {number}")
        return np.array(number, dtype).tobytes()

    def _is_type_of(self, value: Any) -> bool:
        """A vector such as float4 also takes its element's type. Of a struct, only the size is known."""
        dtype, element = value.dtype, re.sub(r"x[234]$", "", self.type)
        if is_number(element) and dtype.name == element:
            return bool(dtype.isnative)
        return not is_number(self.type) and dtype.fields is not None and dtype.itemsize == self.size

    def _described(self) -> str:
        return self.type if is_number(self.type) else f"{self.type}, of {self.size} bytes"


def read_signature(executable: Executable, kernel: str) -> list[Parameter]:
    """The types are the compiler's. The names are from the source, if just one function there can be the kernel."""
    events: list[Event] = []
    with Child(executable, []) as child:
        if status := child.listen(events.extend):
            raise BuildError(f"{executable.source} ends with status {status} before any kernel is launched")
    described = [event for event in events if event["event"] == "parameter"]
    tokens, name = Tokens(executable.preprocessed[0]), kernel.partition("<")[0].rpartition("::")[2].strip()
    written = [
        function.parameters
        for function, _ in functions(tokens)
        if function.name == name and tokens[function.end] == "{" and len(function.parameters) == len(described)
    ]
    parameters = []
    for number, event in enumerate(described):
        positions = written[0][number] if len(written) == 1 else []
        called = pointer_name(tokens, positions)
        label = f"parameter {number + 1}{f' ({called})' if called else ''} of {kernel}"
        kind = type_name(event["type"], event["size"])
        takes_any = kind == "void" or [tokens[position] for position in positions[:3]] == _GM_ADDR
        parameters.append(Parameter(label, kind, event["size"], bool(event["is_pointer"]), takes_any))
    return parameters


def _describe(dtype: np.dtype[Any]) -> str:
    return f"records of {dtype.itemsize} bytes" if dtype.fields else dtype.name if dtype.isnative else dtype.str
