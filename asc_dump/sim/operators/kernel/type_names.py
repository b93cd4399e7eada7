"""How a kernel's build names each element type."""

from __future__ import annotations

from typing import NamedTuple

from asc_dump.wire.elements import BY_NAME


class TypeNames(NamedTuple):
    macro: str  # the value of ORIG_DTYPE_X
    cpp: str  # the value of DTYPE_X


_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
_NAMES = {
    **{name: (f"DT_{name.upper()}", f"{name}_t") for name in _INTEGERS},
    "bool": ("DT_BOOL", "bool"),
    "int4": ("DT_INT4", "AscendC::int4b_t"),
    "float16": ("DT_FLOAT16", "half"),
    "float32": ("DT_FLOAT", "float"),
    "float64": ("DT_DOUBLE", "double"),
    "bfloat16": ("DT_BF16", "bfloat16_t"),
    "complex32": ("DT_COMPLEX32", "complex32"),
    "complex64": ("DT_COMPLEX64", "complex64"),
    "complex128": ("DT_COMPLEX128", "complex128"),
    "hifloat8": ("DT_HIFLOAT8", "hifloat8_t"),
    "float8_e5m2": ("DT_FLOAT8_E5M2", "fp8_e5m2_t"),
    "float8_e4m3fn": ("DT_FLOAT8_E4M3FN", "fp8_e4m3fn_t"),
    "float8_e8m0": ("DT_FLOAT8_E8M0", "fp8_e8m0_t"),
    "float4_e2m1": ("DT_FLOAT4_E2M1", "fp4x2_e2m1_t"),
    "float4_e1m2": ("DT_FLOAT4_E1M2", "fp4x2_e1m2_t"),
}
TYPE_NAMES = {BY_NAME[name].code: TypeNames(*names) for name, names in _NAMES.items()}  # by the type's number
