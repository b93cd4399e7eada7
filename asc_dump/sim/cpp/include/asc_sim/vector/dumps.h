// What scalar code can write to its core's ring, besides printf's messages.
#pragma once

#include "asc_sim/calls/copies.h"
#include "asc_sim/vector/tensors.h"

namespace asc_sim::vector {

#if defined(ASCENDC_DUMP) && !ASCENDC_DUMP
constexpr bool are_dumps_on = false;
#else
constexpr bool are_dumps_on = true;
#endif

}  // namespace asc_sim::vector

// Like a device's, it needs -D ASCENDC_TIME_STAMP_ON.
inline void asc_time_stamp([[maybe_unused]] uint32_t desc) {
#ifdef ASCENDC_TIME_STAMP_ON
    asc_sim::vector::time_stamp(desc);
#endif
}

namespace AscendC {

inline void PrintTimeStamp(uint32_t desc) { asc_time_stamp(desc); }

template <typename T>
void DumpTensor(const LocalTensor<T>& tensor, uint32_t desc, uint32_t count, const ShapeInfo& info = {}) {
    using namespace asc_sim::vector;
    if (are_dumps_on) {
        dump_tensor(tensor.local.data, &tensor.local, type_of<T>, desc, count, info.shape, info.shapeDim);
    }
}

template <typename T>
void DumpTensor(const GlobalTensor<T>& tensor, uint32_t desc, uint32_t count, const ShapeInfo& info = {}) {
    using namespace asc_sim::vector;
    if (are_dumps_on) {
        dump_tensor(tensor.GetPhyAddr(), nullptr, type_of<T>, desc, count, info.shape, info.shapeDim);
    }
}

template <typename T, template <typename> class Tensor>
void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t desc, uint32_t offset, uint32_t count) {
    DumpTensor(tensor[offset], desc, count);
}

}  // namespace AscendC
