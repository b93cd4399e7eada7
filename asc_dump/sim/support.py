"""What the simulator runs although the device lacks it. Each function gives the fields of an `Unsupported`, or None."""

from __future__ import annotations

from asc_dump.sim.limits import Dim3

_INTEGERS = ("int32", "uint32", "int64", "uint64")
_PAIRS = ("float16x2", "bfloat16x2")  # C++ only
_NO_RESULT = ("float16", "bfloat16")  # their pairs do return the old value
_ATOMIC_TYPES = {
    **dict.fromkeys(("add", "max", "min"), (*_INTEGERS, "float32", "float16", "bfloat16")),
    **dict.fromkeys(("sub", "exch", "cas"), (*_INTEGERS, "float32")),
    **dict.fromkeys(("and", "or", "xor"), _INTEGERS),
    **dict.fromkeys(("inc", "dec"), ("uint32", "uint64")),
}


def atomic_lacks(operation: str, type_name: str, *, in_shared_memory: bool) -> tuple[str, str] | None:
    feature, types = f"asc_atomic_{operation} on {type_name}", _ATOMIC_TYPES[operation]
    if type_name not in types and not (type_name in _PAIRS and "float32" in types):
        return feature, f"it takes {', '.join(types)}"
    if in_shared_memory and type_name.endswith("64"):
        return f"{feature} in shared memory", "64-bit atomics work in global memory only"
    return None


def atomic_result_lacks(operation: str, type_name: str) -> tuple[str, str] | None:
    """What the device lacks if the kernel uses the value that this atomic returns."""
    if type_name not in _NO_RESULT or type_name not in _ATOMIC_TYPES[operation]:
        return None
    return (
        f"exact result from asc_atomic_{operation} on {type_name}",
        "the update is right, but the value that it returns must not be used; float32 has no such limit",
    )


def vf_call_lacks(grid: Dim3) -> tuple[str, str] | None:
    return ("grid of several dimensions in asc_vf_call", "its blocks lie along x") if grid.y * grid.z > 1 else None
