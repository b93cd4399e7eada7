"""C++ types by the names that compilers give them, and numpy's names for the same."""

from __future__ import annotations

import importlib
import re
from typing import Any

import numpy as np

_TYPE_ARGUMENT = re.compile(r"T = (.*)\]", re.DOTALL)
_SMALL_FLOATS = {
    "Float16": "float16",
    "BFloat16": "bfloat16",
    "Float8E4M3": "float8_e4m3fn",
    "Float8E5M2": "float8_e5m2",
}
_VECTOR = re.compile(r"(u?)(char|short|int|long|longlong|float)([234])")
_SMALL_FLOAT = re.compile(r"(Pair<)?SmallFloat<(\w+)>(?: ?>)?")
_NUMBER = re.compile(r"bool|u?int(?:8|16|32|64)|float(?:16|32|64)|bfloat16|float8_e4m3fn|float8_e5m2")
_INTEGER_WORDS = frozenset({"signed", "unsigned", "char", "short", "int", "long"})


def type_name(spelling: str, size: int) -> str:
    """numpy's name for a number, such as `uint32`, that with a count for a vector (`float32x4`), and else the C++ name.

    `spelling` is what `asc_sim::type_name` returns.
    """
    match = _TYPE_ARGUMENT.search(spelling)
    name = re.sub(r"\b(?:asc_sim::)?numeric::", "", match[1] if match else spelling)
    if _INTEGER_WORDS.issuperset(name.split()):
        return f"{'u' * ('unsigned' in name)}int{8 * size}"
    if name in ("float", "double"):
        return f"float{8 * size}"
    if vector := _VECTOR.fullmatch(name):
        bits = 8 * size // (2 if vector[3] == "2" else 4)  # one of three elements is as large as one of four
        return f"{vector[1]}{'float' if vector[2] == 'float' else 'int'}{bits}x{vector[3]}"
    if (small := _SMALL_FLOAT.fullmatch(name)) and small[2] in _SMALL_FLOATS:
        return _SMALL_FLOATS[small[2]] + "x2" * bool(small[1])
    return name


def is_number(name: str) -> bool:
    return _NUMBER.fullmatch(name) is not None


def numpy_type(name: str) -> np.dtype[Any]:
    if name in ("bfloat16", "float8_e4m3fn", "float8_e5m2"):
        importlib.import_module("ml_dtypes")  # it teaches numpy these names, and is slow to load
    return np.dtype(name)
