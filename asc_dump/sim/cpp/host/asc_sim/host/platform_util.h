// Short ways to ask a tiling context about the chip.
#pragma once

#include "asc_sim/host/contexts.h"
#include "asc_sim/host/log.h"

namespace Ops::Base {

using AnyContext = const gert::ExtendedKernelContext*;

inline uint32_t GetAivCoreNum(AnyContext) { return asc_sim::platform().vector_cores; }
inline uint32_t GetAicCoreNum(AnyContext) { return asc_sim::platform().cube_cores; }
inline uint32_t GetUbSize(AnyContext) { return asc_sim::platform().usable_buffer; }
inline uint32_t GetUbBlockSize(AnyContext) { return 32; }
inline uint32_t GetVRegSize(AnyContext) { return 256; }
inline uint32_t GetCacheLineSize(AnyContext) { return 256; }
inline uint32_t GetSectorCacheLineSize(AnyContext) { return 128; }
inline uint32_t GetNddmaDcacheSize(AnyContext) { return 8 << 10; }
inline uint32_t GetSimtMaxThreadNum(AnyContext) { return 2048; }
inline uint32_t GetSimtMaxDCacheSize(AnyContext) { return 128 << 10; }

inline uint32_t GetWorkspaceSize(AnyContext) {
    return platform_ascendc::PlatformAscendCManager::GetInstance()->GetLibApiWorkSpaceSize();
}

}  // namespace Ops::Base
