// The atomics that the 950's scalar code can do on global memory. Each returns the old value.
#pragma once

#include "asc_sim/ascendc/simt_threads.h"
#include "asc_sim/calls/control.h"

namespace AscendC {

#if __NPU_ARCH__ == 2201
#define ASC_SIM_SCALAR_ATOMIC(name)                     \
    template <typename T, typename... Operands>         \
    T name(T*, Operands...) {                           \
        asc_sim::vector::require_950("scalar atomics"); \
        __builtin_unreachable();                        \
    }
#else
// They are the very functions of SIMT threads, so that a kernel can use both namespaces.
#define ASC_SIM_SCALAR_ATOMIC(name) using Simt::name
#endif
ASC_SIM_SCALAR_ATOMIC(AtomicAdd);
ASC_SIM_SCALAR_ATOMIC(AtomicMax);
ASC_SIM_SCALAR_ATOMIC(AtomicMin);
ASC_SIM_SCALAR_ATOMIC(AtomicCas);
ASC_SIM_SCALAR_ATOMIC(AtomicExch);
#undef ASC_SIM_SCALAR_ATOMIC

}  // namespace AscendC
