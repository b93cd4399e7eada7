"""numpy's slice syntax, applied to a tensor record."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from types import EllipsisType

import numpy as np

from asc_dump.limits import MAX_MISSING_SHOWN
from asc_dump.records import Tensor

Slice = tuple[int | slice | EllipsisType, ...]

_PART = re.compile(r"(?:[-+]?\d{1,18})?(?::(?:[-+]?\d{1,18})?){0,2}")


def parse_slice(text: str) -> Slice:
    parts: list[int | slice | EllipsisType] = []
    for part in text.replace(" ", "").strip("[]").removesuffix(",").split(","):
        if part == "..." and ... not in parts:
            parts.append(...)
        elif part and _PART.fullmatch(part):
            numbers = [int(number) if number else None for number in part.split(":")]
            if numbers[2:] == [0]:
                raise ValueError("a step cannot be zero")
            parts.append(slice(*numbers) if ":" in part else int(part))
        else:
            raise ValueError(f"{part!r} is no index or slice; try 0:4,::2")
    return tuple(parts)


def sliced(tensor: Tensor, index: Slice) -> Tensor:
    """The part of a tensor that `--slice` asks for. Raises `IndexError` if the slice does not suit its shape."""
    count = len(tensor.values)
    shaped = tensor.shape is not None and 0 < math.prod(tensor.shape) <= count + MAX_MISSING_SHOWN
    shape = tensor.shape if tensor.shape and shaped else (count,)
    places = np.atleast_1d(np.arange(math.prod(shape)).reshape(shape)[index])
    present = places.ravel() < count
    values = tensor.values[places.ravel()[present]]
    values.flags.writeable = False
    # A shape can only show that the last elements are missing.
    shaped = shaped and bool(present[: len(values)].all())
    return replace(
        tensor, values=values, shape=places.shape if shaped else None, size=len(values), data=None, console=None
    )
