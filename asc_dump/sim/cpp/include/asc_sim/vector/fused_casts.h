// The calls that compute in the type of their sources, and cast the result to another.
#pragma once

#include "asc_sim/calls/casts.h"
#include "asc_sim/vector/arguments.h"

namespace AscendC {

#define ASC_SIM_FUSED_CAST(name)                                                                                \
    template <typename T, typename U>                                                                           \
    void name(const LocalTensor<T>& target, const LocalTensor<U>& a, const LocalTensor<U>& b, uint32_t count) { \
        using namespace asc_sim::vector;                                                                        \
        apply(FusedCast::name, operand(target), two_tensors(operand(a), operand(b)), first(count));             \
    }                                                                                                           \
    template <typename T, typename U, bool sets_mask = true>                                                    \
    void name(const LocalTensor<T>& target, const LocalTensor<U>& a, const LocalTensor<U>& b,                   \
              asc_sim::vector::Mask mask, int64_t repeats, const BinaryRepeatParams& strides) {                 \
        using namespace asc_sim::vector;                                                                        \
        apply(FusedCast::name, operand(target, strides.dstBlkStride, strides.dstRepStride),                     \
              two_tensors(a, b, strides), mask.repeated(repeats, sets_mask));                                   \
    }
ASC_SIM_FUSED_CAST(AddReluCast);
ASC_SIM_FUSED_CAST(SubReluCast);
ASC_SIM_FUSED_CAST(MulCast);
ASC_SIM_FUSED_CAST(AddDeqRelu);
#undef ASC_SIM_FUSED_CAST

template <bool sets_mask>
void AddDeqRelu(const LocalTensor<half>& target, const LocalTensor<int32_t>& a, const LocalTensor<int32_t>& b,
                asc_sim::vector::Mask mask, int64_t repeats, const BinaryRepeatParams& strides) {
    AddDeqRelu<half, int32_t, sets_mask>(target, a, b, mask, repeats, strides);
}

#define ASC_SIM_MULS_CAST(name)                                                                     \
    template <typename = BinaryDefaultType, typename = BinaryDefaultType,                           \
              const BinaryConfig& config = DEFAULT_BINARY_CONFIG>                                   \
    void name(const LocalTensor<half>& target, asc_sim::vector::TensorOrNumber<float> a,            \
              asc_sim::vector::TensorOrNumber<float> b, uint32_t count) {                           \
        using namespace asc_sim::vector;                                                            \
        apply(FusedCast::MulsCast, operand(target), tensor_and_scalar(a, b, config), first(count)); \
    }
ASC_SIM_MULS_CAST(MulsCast);
ASC_SIM_MULS_CAST(FusedMulsCast);
#undef ASC_SIM_MULS_CAST

}  // namespace AscendC
