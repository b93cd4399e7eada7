// The scalar part's fence, and the older names in AscendC::Simt for indices, launches, atomics and warps.
#pragma once

#include "asc_sim/prelude.h"

namespace AscendC {

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

template <MemDsbT memory>
void DataSyncBarrier() {
    asc_sim::fence(memory == MemDsbT::ALL || memory == MemDsbT::DDR);
}

template <typename... Arguments>
void PRINTF(const char* format, Arguments... arguments) {
    ::printf(format, arguments...);
}

namespace Simt {

using Dim3 = dim3;
using ::printf;
using AscendC::PRINTF;

template <auto function, typename... Arguments>
void VF_CALL(Dim3 threads, Arguments... arguments) {
    asc_vf_call<function>(threads, arguments...);
}

#define ASC_SIM_AXIS(name, variable)                                         \
    template <int32_t axis = 0>                                              \
    uint32_t name() {                                                        \
        static_assert(axis >= 0 && axis <= 2, "the axis must be 0, 1 or 2"); \
        return axis == 0 ? variable.x : axis == 1 ? variable.y : variable.z; \
    }
ASC_SIM_AXIS(GetThreadIdx, threadIdx);
ASC_SIM_AXIS(GetThreadNum, blockDim);
#undef ASC_SIM_AXIS

inline uint32_t GetBlockIdx() { return blockIdx.x; }
inline uint32_t GetBlockNum() { return gridDim.x; }
inline int32_t GetWarpSize() { return warpSize; }

inline void ThreadBarrier() { asc_syncthreads(); }
inline void ThreadFence() { asc_threadfence(); }

inline int32_t WarpAllSync(int32_t predicate) { return asc_all(predicate); }
inline int32_t WarpAnySync(int32_t predicate) { return asc_any(predicate); }
inline uint32_t WarpBallotSync(int32_t predicate) { return asc_ballot(predicate); }
inline uint32_t WarpActiveMask() { return asc_activemask(); }

// Whether the active lanes agree.
inline int32_t Uni(int32_t predicate) {
    uint32_t yes = asc_ballot(predicate), no = asc_ballot(!predicate);
    return yes == 0 || no == 0;
}

// The type may be given, as in AtomicAdd<int64_t>(address, 1).
#define ASC_SIM_ALIAS(name, function, First) \
    template <typename T, typename... Rest>  \
    auto name(First first, Rest... rest) {   \
        return function(first, rest...);     \
    }
ASC_SIM_ALIAS(WarpShflSync, asc_shfl, T);
ASC_SIM_ALIAS(WarpShflUpSync, asc_shfl_up, T);
ASC_SIM_ALIAS(WarpShflDownSync, asc_shfl_down, T);
ASC_SIM_ALIAS(WarpShflXorSync, asc_shfl_xor, T);
ASC_SIM_ALIAS(WarpReduceAddSync, asc_reduce_add, T);
ASC_SIM_ALIAS(WarpReduceMaxSync, asc_reduce_max, T);
ASC_SIM_ALIAS(WarpReduceMinSync, asc_reduce_min, T);
ASC_SIM_ALIAS(AtomicAdd, asc_atomic_add, T*);
ASC_SIM_ALIAS(AtomicSub, asc_atomic_sub, T*);
ASC_SIM_ALIAS(AtomicMax, asc_atomic_max, T*);
ASC_SIM_ALIAS(AtomicMin, asc_atomic_min, T*);
ASC_SIM_ALIAS(AtomicInc, asc_atomic_inc, T*);
ASC_SIM_ALIAS(AtomicDec, asc_atomic_dec, T*);
ASC_SIM_ALIAS(AtomicAnd, asc_atomic_and, T*);
ASC_SIM_ALIAS(AtomicOr, asc_atomic_or, T*);
ASC_SIM_ALIAS(AtomicXor, asc_atomic_xor, T*);
ASC_SIM_ALIAS(AtomicExch, asc_atomic_exch, T*);
ASC_SIM_ALIAS(AtomicCas, asc_atomic_cas, T*);
#undef ASC_SIM_ALIAS

}  // namespace Simt
}  // namespace AscendC
