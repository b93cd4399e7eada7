"""Where a kernel finds the vendor's headers.

kernel_operator.h has all of the vendor's library. Kernels also include its parts, under hundreds of names. The files
that forward those names are written into the cache.
"""

from __future__ import annotations

from pathlib import Path

from asc_dump.sim.cpp.building.generated import generated_folder
from asc_dump.sim.cpp.building.runtime import INCLUDE

_LIBRARY = {
    "activation": """geglu gelu logsoftmax reglu sigmoid silu simplesoftmax simple_softmax softmax softmaxgrad
        softmax_grad swiglu swish""",
    "index": "arithprogression",
    "math": """acos acosh asin asinh atan atanh axpy bitwise_and bitwise_not bitwise_or bitwise_xor ceil clamp cos cosh
        cumsum digamma erf erfc exp floor fma fmod frac hypot is_finite is_inf is_nan lgamma log logical_and
        logical_ands logical_not logical_or logical_ors logical_xor philox power rint round sign sin sincos sinh tan
        tanh trunc where xor""",
    "normalization": "layernorm normalize rmsnorm welfordfinalize",
    "pad": "broadcast pad",
    "reduce": "mean reduce sum",
    "select": "selectwithbytesmask",
    "sigmoid": "sigmoid",
    "sort": "sort topk",
    "utils": "init_global_memory",
}


def header_flags() -> list[str]:
    """For the preprocessor. The forwarders come last, so that they hide none of the user's headers."""
    return ["-isystem", str(INCLUDE), "-idirafter", str(_forwarders()), "-include", "asc_sim/prelude.h"]


def _forwarders() -> Path:
    def write(folder: Path) -> None:
        for group, parts in _LIBRARY.items():
            (folder / group).mkdir()
            for part in parts.split():
                for name in f"{part}.h", f"kernel_operator_{part}_intf.h":
                    (folder / group / name).write_text('#include "kernel_operator.h"\n')
        for root in "lib", "adv_api":
            (folder / root).symlink_to(".")

    return generated_folder("library-headers", [repr(_LIBRARY)], write)
