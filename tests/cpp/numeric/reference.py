"""Inputs that try rounding hard, and the results that they should give."""

import itertools
import math

import ml_dtypes
import numpy as np

from tests.cpp.numeric.elementwise import dtype_of, every_value

INF, NAN = math.inf, math.nan
HALVES = {"half": "half2", "bfloat16_t": "bfloat16x2_t"}
INTEGERS = {"int": "int", "uint": "unsigned", "ll": "long long", "ull": "unsigned long long"}
FLOATS = {"float": "float", "half": "half", "bfloat16": "bfloat16_t"}


WHOLE = {
    "rn": np.rint,
    "rz": np.trunc,
    "rd": np.floor,
    "ru": np.ceil,
    "rna": lambda x: np.trunc(x + np.copysign(0.5, x) * (np.abs(x - np.trunc(x)) >= 0.5)),
    "ro": lambda x: np.where((x == np.trunc(x)) | np.isinf(x), x, 2 * np.floor(x / 2) + 1),
}
MODES = ["rn", "rz", "rd", "ru", "rna"]


def rounded(values, type_name, mode="rn", saturate=False):
    """Rounding by its definition. A long double holds every input exactly."""
    info = ml_dtypes.finfo(dtype_of(type_name))
    exact = values.astype(np.longdouble if values.dtype.kind in "iu" else np.float64)
    step = np.ldexp(exact.dtype.type(1), np.maximum(np.frexp(exact)[1] - 1, info.minexp) - info.nmant)
    result = WHOLE[mode](exact / step) * step
    result = np.where(
        np.abs(result) > float(info.max), np.copysign(float(info.max) if saturate else INF, exact), result
    )
    return np.where(np.isnan(exact), 0, result) if saturate else result


def samples(type_name):
    """Every value of a small type. Of a large one: each tie of the small types, its neighbours, and random bits."""
    dtype = dtype_of(type_name)
    if dtype.itemsize <= 2:
        return every_value(type_name)
    noise = np.frombuffer(np.random.default_rng(0).bytes(4096 * dtype.itemsize), dtype)
    if dtype.kind == "f":
        ladders = [np.unique(every_value(small).astype(np.float64)) for small in HALVES]
        ties = np.concatenate([*((x[1:] + x[:-1]) / 2 for x in ladders), *ladders, [65520, -65520, 0.0, -0.0]]).astype(
            dtype
        )
        return np.concatenate([noise, ties, np.nextafter(ties, INF), np.nextafter(ties, -INF)], dtype=dtype)
    bits = 8 * dtype.itemsize
    terms = itertools.product((1, -1), range(bits), range(bits), (-1, 0, 1))
    near_ties = [sign * ((1 << high) + (1 << low) + nudge) % (1 << bits) for sign, high, low, nudge in terms]
    return np.concatenate([noise, np.array(near_ties, f"u{dtype.itemsize}").view(dtype)])


def operands(type_name, count):
    """Every value against shuffled others, then every combination of the special ones."""
    special = [0.0, -0.0, 1, -1, INF, -INF, NAN, float(ml_dtypes.finfo(dtype_of(type_name)).max)]
    grids = np.meshgrid(*[np.array(special).astype(dtype_of(type_name))] * count)
    shuffle = np.random.default_rng(1).permutation
    return [np.concatenate([shuffle(every_value(type_name)), grid.ravel()]) for grid in grids]


def wide(arrays):
    return [x.astype(np.float64) for x in arrays]
