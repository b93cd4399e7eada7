// Loads and stores, under their newer names and their older ones.
#pragma once

#include "asc_sim/registers/types.h"

namespace AscendC {

enum class SpecialPurposeReg { AR };

template <SpecialPurposeReg>
int64_t GetSpr() {
    return asc_sim::registers::squeezed_so_far();
}

template <SpecialPurposeReg>
void ClearSpr() {
    asc_sim::registers::restart_squeezing();
}

namespace Reg {

using AscendC::ClearSpr, AscendC::GetSpr;

enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };

}  // namespace Reg
}  // namespace AscendC

namespace asc_sim::registers {

template <typename T>
ASC_SIM_PURE T* after(T* pointer, int64_t bytes) {
    return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(pointer) + bytes);
}

// The address that a call with a stride uses. It adds the stride before the access, or to the pointer after it.
template <AscendC::Reg::PostLiteral mode, typename T>
ASC_SIM_PURE T* stepped(T*& pointer, int64_t bytes) {
    T* before = pointer;
    if constexpr (mode == AscendC::Reg::PostLiteral::POST_MODE_UPDATE) {
        pointer = after(pointer, bytes);
        return before;
    }
    return after(pointer, bytes);
}

}  // namespace asc_sim::registers

namespace AscendC::Reg {

#include "asc_sim/registers/loads.inc"
#include "asc_sim/registers/stores.inc"

template <typename T = DefaultType, typename R>
void Load(R& target, T* source) {
    asc_sim::registers::load_unaligned(asc_sim::registers::operand(target), nullptr, source, 0);
}

template <typename T = DefaultType, typename R>
void Store(T* target, const R& source, uint32_t count = asc_sim::registers::register_size / sizeof(T)) {
    asc_sim::registers::store_unaligned(target, asc_sim::registers::operand(source), nullptr, count * sizeof(T));
}

// No function can forward template arguments that mix types and values, so the same text is read again.
#define LoadAlign DataCopy
#define StoreAlign DataCopy
#define LoadUnAlign DataCopyUnAlign
#define StoreUnAlign DataCopyUnAlign
#define LoadUnAlignPre DataCopyUnAlignPre
#define StoreUnAlignPost DataCopyUnAlignPost
#define Gather DataCopyGather
#define GatherB DataCopyGatherB
#define Scatter DataCopyScatter
#include "asc_sim/registers/loads.inc"
#include "asc_sim/registers/stores.inc"
#undef LoadAlign
#undef StoreAlign
#undef LoadUnAlign
#undef StoreUnAlign
#undef LoadUnAlignPre
#undef StoreUnAlignPost
#undef Gather
#undef GatherB
#undef Scatter

}  // namespace AscendC::Reg
