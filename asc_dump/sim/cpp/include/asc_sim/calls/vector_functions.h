// Where a vector function starts and ends. All that it does is one call on pipe V.
#pragma once

#include "asc_sim/numeric/attributes.h"

namespace asc_sim::registers {

#pragma GCC visibility push(default)
void enter_function();
void leave_function();
bool is_in_function();
#pragma GCC visibility pop

// One lives through each `__simd_vf__` body, `__VEC_SCOPE__` block and asc_vf_call. They may be nested.
struct FunctionScope {
    ASC_SIM_IN_CALLER FunctionScope() { enter_function(); }
    ASC_SIM_IN_CALLER ~FunctionScope() { leave_function(); }
    FunctionScope(const FunctionScope&) = delete;
};

}  // namespace asc_sim::registers
