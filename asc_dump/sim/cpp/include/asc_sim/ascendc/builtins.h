// What the device's compiler predefines and production kernels rely on, though the vendor does not document it.
#pragma once

#include "asc_sim/prelude.h"

#define LAUNCH_BOUND(threads) __launch_bounds__(threads)
#define __local_mem__ __ubuf__

#ifndef __CCE_AICORE__
#define __CCE_AICORE__ 310
#endif

// As <math.h> has them, in case it is included later.
#ifndef INFINITY
#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))
#endif

inline void __syncthreads() { asc_syncthreads(); }
inline void __threadfence() { asc_threadfence(); }

template <typename T>
T __shfl(T value, int32_t source_lane, int32_t width = warpSize) {
    return asc_shfl(value, source_lane, width);
}

// It writes a cache back, and the simulated memory has none.
inline void __builtin_cce_dcci(const volatile void*, uint64_t, uint64_t) {}

// <math.h> declares these with C linkage, but no C library exports them.
extern "C" {
ASC_SIM_PURE float __expf(float x) noexcept { return expf(x); }
ASC_SIM_PURE float __logf(float x) noexcept { return logf(x); }
ASC_SIM_PURE float __floorf(float x) noexcept { return floorf(x); }
ASC_SIM_PURE float __ceilf(float x) noexcept { return ceilf(x); }
ASC_SIM_PURE float __rintf(float x) noexcept { return rintf(x); }
}
