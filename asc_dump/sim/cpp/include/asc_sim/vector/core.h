// What a kernel can ask about the core that it runs on, and the macros that choose code by core or by build.
#pragma once

#include "asc_sim/calls/control.h"
#include "asc_sim/prelude.h"
#include "asc_sim/vector/constants.h"

// Every simulated core is a vector core.
#define __DAV_VEC__ 1
#if __NPU_ARCH__ == 2201
#define __DAV_C220_VEC__ 1
#else
#define __DAV_C310__ 1
#define __DAV_C310_VEC__ 1
#endif

#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)
#define ASCEND_IS_NOT_AIV constexpr(false)
#define ASCEND_IS_NOT_AIC constexpr(true)
#define ASCEND_IS_AICORE constexpr(false)  // a chip whose cube and vector units share a core

// As in a build for a device, these check nothing.
#define ASSERT(...)
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define KERNEL_LOG(...)

namespace AscendC {

inline constexpr int32_t MIX = 0, AIC = 1, AIV = 2;

inline int64_t GetSubBlockIdx() { return 0; }
inline int64_t GetSubBlockNum() { return 1; }
inline int64_t GetTaskRatio() { return 1; }
inline int64_t GetTaskRation() { return GetTaskRatio(); }
inline int64_t GetSystemCycle() { return clock(); }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint32_t GetUBSizeInBytes() { return __NPU_ARCH__ == 2201 ? 0 : TOTAL_UB_SIZE; }

// A kernel with SIMT threads has only what its launch asks for.
inline uint32_t GetRuntimeUBSize() {
    uint32_t asked = asc_sim::vector::asked_buffer_size();
    return asked && asked < GetUBSizeInBytes() ? asked : GetUBSizeInBytes();
}

enum class EngineType : int32_t { AIC = 1, AIV };

// It calls the function on that kind of core only.
template <EngineType engine, auto function, typename... Arguments>
void Async([[maybe_unused]] Arguments... arguments) {
    if constexpr (engine == EngineType::AIV) {
        function(arguments...);
    }
}

[[noreturn]] inline void Trap() { asc_sim::fail("the kernel called Trap()"); }

}  // namespace AscendC

inline constexpr int32_t g_coreType = AscendC::AIV;
