// What the device's compiler predefines and production kernels rely on, though the vendor does not document it.
#pragma once

#include <stdlib.h>  // for abs

#include "asc_sim/calls/buffers.h"
#include "asc_sim/prelude.h"

#define LAUNCH_BOUND(threads) __launch_bounds__(threads)
#define __local_mem__ __ubuf__
#define __tiling_data_ptr__
#define __bf16 bfloat16_t

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

#ifndef __CCE_AICORE__
#define __CCE_AICORE__ (__NPU_ARCH__ == 2201 ? 220 : 310)
#endif

// As <math.h> has them, in case it is included later.
#ifndef INFINITY
#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))
#endif

using float16_t = half;
using float32_t = float;

extern const uint32_t block_idx asm("asc_sim_block_index");
extern const uint32_t block_num asm("asc_sim_grid_shape");

ASC_SIM_PURE int64_t clz(uint64_t bits) { return __clz(static_cast<long long>(bits)); }
ASC_SIM_PURE int64_t bcnt1(uint64_t bits) { return __popc(bits); }

inline void __syncthreads() { asc_syncthreads(); }
inline void __threadfence() { asc_threadfence(); }

template <typename T>
T __shfl(T value, int32_t source_lane, int32_t width = warpSize) {
    return asc_shfl(value, source_lane, width);
}

inline void __builtin_cce_dcci(const volatile void* line, uint64_t is_entire_cache, uint64_t) {
    asc_sim::vector::flush_data_cache(is_entire_cache ? nullptr : const_cast<const void*>(line));
}

// <math.h> declares these with C linkage, but no C library exports them.
extern "C" {
ASC_SIM_PURE float __expf(float x) noexcept { return expf(x); }
ASC_SIM_PURE float __logf(float x) noexcept { return logf(x); }
ASC_SIM_PURE float __floorf(float x) noexcept { return floorf(x); }
ASC_SIM_PURE float __ceilf(float x) noexcept { return ceilf(x); }
ASC_SIM_PURE float __rintf(float x) noexcept { return rintf(x); }
}
