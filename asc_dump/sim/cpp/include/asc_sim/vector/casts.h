// The calls that change a tensor's element type, and the scales that some of them apply.
#pragma once

#include "asc_sim/calls/casts.h"
#include "asc_sim/vector/masks.h"

namespace AscendC {

template <typename T, typename U>
void Cast(const LocalTensor<T>& target, const LocalTensor<U>& source, RoundMode mode, uint32_t count) {
    using namespace asc_sim::vector;
    cast(operand(target), operand(source), mode, first(count));
}

template <typename T, typename U, bool sets_mask = true>
void Cast(const LocalTensor<T>& target, const LocalTensor<U>& source, RoundMode mode, asc_sim::vector::Mask mask,
          int64_t repeats, const UnaryRepeatParams& strides) {
    using namespace asc_sim::vector;
    cast(operand(target, strides.dstBlkStride, strides.dstRepStride),
         operand(source, strides.srcBlkStride, strides.srcRepStride), mode, mask.repeated(repeats, sets_mask));
}

template <typename T, RoundMode mode>
void Truncate(const LocalTensor<T>& target, const LocalTensor<T>& source, uint32_t count) {
    using namespace asc_sim::vector;
    round_to_whole(operand(target), operand(source), mode, first(count));
}

inline constexpr int32_t VDEQ_TENSOR_SIZE = asc_sim::vector::Quantization::per_table;

struct VdeqInfo {
    VdeqInfo() {}
    VdeqInfo(const float scales[], const int16_t offsets[], const bool are_signed[]) {
        __builtin_memcpy(vdeqScale, scales, sizeof vdeqScale);
        __builtin_memcpy(vdeqOffset, offsets, sizeof vdeqOffset);
        __builtin_memcpy(vdeqSignMode, are_signed, sizeof vdeqSignMode);
    }

    float vdeqScale[VDEQ_TENSOR_SIZE] = {};
    int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
    bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

inline void SetDeqScale(half scale) { asc_sim::vector::set_scale(scale); }

inline void SetDeqScale(float scale, int16_t offset, bool is_signed) {
    asc_sim::vector::set_quantization({scale, 0, offset, is_signed, 0});
}

// As on a device, it is scalar code that fills the table.
template <typename T>
void SetDeqScale(const LocalTensor<T>& table, const VdeqInfo& info) {
    using namespace asc_sim::vector;
    for (int lane = 0; lane < VDEQ_TENSOR_SIZE; ++lane) {
        Quantization entry{info.vdeqScale[lane], 0, info.vdeqOffset[lane], info.vdeqSignMode[lane], 0};
        table.SetValue(lane, asc_sim::to_word(entry));
    }
    set_quantization_table(table.local);
}

#define ASC_SIM_QUANTIZE(name)                                                                                         \
    template <typename T, typename U, bool uses_table = true, bool fills_high_half = true>                             \
    void name(const LocalTensor<T>& target, const LocalTensor<U>& source, uint32_t count) {                            \
        using namespace asc_sim::vector;                                                                               \
        quantize(operand(target), operand(source), first(count), uses_table, fills_high_half);                         \
    }                                                                                                                  \
    template <typename T, typename U, bool sets_mask = true, bool uses_table = true, bool fills_high_half = true>      \
    void name(const LocalTensor<T>& target, const LocalTensor<U>& source, asc_sim::vector::Mask mask, int64_t repeats, \
              const UnaryRepeatParams& strides) {                                                                      \
        using namespace asc_sim::vector;                                                                               \
        quantize(operand(target, strides.dstBlkStride, strides.dstRepStride),                                          \
                 operand(source, strides.srcBlkStride, strides.srcRepStride), mask.repeated(repeats, sets_mask),       \
                 uses_table, fills_high_half);                                                                         \
    }
ASC_SIM_QUANTIZE(CastDequant);
ASC_SIM_QUANTIZE(CastDeq);
#undef ASC_SIM_QUANTIZE

}  // namespace AscendC
