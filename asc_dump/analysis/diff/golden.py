"""Golden data: reading it, and where each of its elements lies in a FRACTAL_NZ tensor."""

from __future__ import annotations

import math
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asc_dump.errors import InputError
from asc_dump.wire.elements import ElementType

_C0_BYTES = 32
_NZ_ROWS = 16
PADDING = -1


def load(path: str, element: ElementType, shape: tuple[int, ...] | None) -> NDArray[Any]:
    """A .npy file, known by its content, or raw bytes in the tensor's own type."""
    try:
        data = Path(path).read_bytes()
        golden = _from_npy(path, element) if data.startswith(np.lib.format.MAGIC_PREFIX) else _from_raw(data, element)
        return golden.reshape(shape) if shape else golden
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
    except (ValueError, SyntaxError, TokenError, OverflowError) as error:
        raise InputError(path, f"cannot be used as golden data: {error}") from error


def _from_npy(path: str, element: ElementType) -> NDArray[Any]:
    golden: NDArray[Any] = np.array(np.load(path, mmap_mode="r"))  # mapped first, so its header allocates nothing
    if golden.dtype.kind == "V" and golden.itemsize * 8 == element.bits:  # how numpy saves ml_dtypes' types
        return element.values(golden.tobytes()).reshape(golden.shape)
    if golden.dtype.kind not in "biufc":
        raise ValueError(f"its type {golden.dtype} is no number")
    return golden


def _from_raw(data: bytes, element: ElementType) -> NDArray[Any]:
    if len(data) * 8 % element.bits:
        raise ValueError(f"{len(data):,} bytes are not a whole number of {element.name} values")
    return element.values(data)


def nz_sources(shape: tuple[int, ...], element: ElementType) -> NDArray[np.intp]:
    """For each element of the NZ form [batch, C1, padded rows, C0] of an ND array: its flat ND index, or `PADDING`."""
    rows, columns = shape[-2:]
    c0 = element.count(_C0_BYTES)
    nd = np.arange(math.prod(shape)).reshape(math.prod(shape[:-2]), rows, columns)
    padded = np.pad(nd, ((0, 0), (0, -rows % _NZ_ROWS), (0, -columns % c0)), constant_values=PADDING)
    return padded.reshape(*padded.shape[:2], padded.shape[2] // c0, c0).transpose(0, 2, 1, 3).ravel()
