"""From preprocessed Ascend C to plain C++, as a pure function. Every token stays on its line.

Text that is not understood is left as it is, so that the compiler reports it.
"""

from __future__ import annotations

from asc_dump.sim.cpp.building.rewrite.kernels import rewrite_kernels, rewrite_launches
from asc_dump.sim.cpp.building.rewrite.local_arrays import rewrite_local_arrays
from asc_dump.sim.cpp.building.rewrite.loops import rewrite_loops
from asc_dump.sim.cpp.building.rewrite.register_calls import rewrite_register_calls
from asc_dump.sim.cpp.building.rewrite.shared import rewrite_shared_variables
from asc_dump.sim.cpp.building.rewrite.tokens import Tokens
from asc_dump.sim.cpp.building.rewrite.vector_functions import rewrite_vector_functions

# g++ expands these in place, with no hook. The library's functions are wrapped.
_BUILTINS = {f"__builtin_{name}": f"::{name}" for name in ("memcpy", "memmove", "memset", "memcmp")}


def rewrite(preprocessed: str) -> str:
    tokens = Tokens(preprocessed)
    tokens.output = [_BUILTINS.get(word, word) for word in tokens.output]
    rewrite_loops(tokens)
    rewrite_shared_variables(tokens)
    rewrite_local_arrays(tokens)
    rewrite_kernels(tokens)
    rewrite_vector_functions(tokens)
    rewrite_launches(tokens)
    rewrite_register_calls(tokens)
    return tokens.joined()
