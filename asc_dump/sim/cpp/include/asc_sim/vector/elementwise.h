// The overloads of each row of calls/operations.inc: one with a count, and one with a mask and repeats.
#pragma once

#include "asc_sim/vector/masks.h"

namespace AscendC {

#define ASC_SIM_UNARY(name)                                                                                            \
    template <typename T, const auto&... config>                                                                       \
    void name(const LocalTensor<T>& target, const LocalTensor<T>& source, int32_t count) {                             \
        using namespace asc_sim::vector;                                                                               \
        apply(Operation::name, operand(target), operand(source), nullptr, first(count));                               \
    }                                                                                                                  \
    template <typename T, bool sets_mask = true, const auto & ... config>                                              \
    void name(const LocalTensor<T>& target, const LocalTensor<T>& source, asc_sim::vector::Mask mask, int64_t repeats, \
              const UnaryRepeatParams& strides) {                                                                      \
        using namespace asc_sim::vector;                                                                               \
        apply(Operation::name, operand(target, strides.dstBlkStride, strides.dstRepStride),                            \
              operand(source, strides.srcBlkStride, strides.srcRepStride), nullptr,                                    \
              mask.repeated(repeats, sets_mask));                                                                      \
    }

// The arguments after the name declare the template's types. `Source` is T, unless the target may be the wider.
#define ASC_SIM_TWO_TENSORS(name, Source, ...)                                                                       \
    template <__VA_ARGS__, const auto&... config>                                                                    \
    void name(const LocalTensor<T>& target, const LocalTensor<Source>& a, const LocalTensor<Source>& b,              \
              int32_t count) {                                                                                       \
        using namespace asc_sim::vector;                                                                             \
        Operand second = operand(b);                                                                                 \
        apply(Operation::name, operand(target), operand(a), &second, first(count));                                  \
    }                                                                                                                \
    template <__VA_ARGS__, bool sets_mask = true, const auto & ... config>                                           \
    void name(const LocalTensor<T>& target, const LocalTensor<Source>& a, const LocalTensor<Source>& b,              \
              asc_sim::vector::Mask mask, int64_t repeats, const BinaryRepeatParams& strides) {                      \
        using namespace asc_sim::vector;                                                                             \
        Operand second = operand(b, strides.src1BlkStride, strides.src1RepStride);                                   \
        apply(Operation::name, operand(target, strides.dstBlkStride, strides.dstRepStride),                          \
              operand(a, strides.src0BlkStride, strides.src0RepStride), &second, mask.repeated(repeats, sets_mask)); \
    }

#define ASC_SIM_TENSOR_AND_SCALAR(name, Source, ...)                                                          \
    template <__VA_ARGS__, bool /*sets_mask*/ = true>                                                         \
    void name(const LocalTensor<T>& target, const LocalTensor<Source>& source, asc_sim::Plain<Source> scalar, \
              int32_t count) {                                                                                \
        using namespace asc_sim::vector;                                                                      \
        apply(Operation::name, operand(target), operand(source), scalar_of(scalar), first(count));            \
    }                                                                                                         \
    template <__VA_ARGS__, bool sets_mask = true>                                                             \
    void name(const LocalTensor<T>& target, const LocalTensor<Source>& source, asc_sim::Plain<Source> scalar, \
              asc_sim::vector::Mask mask, int64_t repeats, const UnaryRepeatParams& strides) {                \
        using namespace asc_sim::vector;                                                                      \
        apply(Operation::name, operand(target, strides.dstBlkStride, strides.dstRepStride),                   \
              operand(source, strides.srcBlkStride, strides.srcRepStride), scalar_of(scalar),                 \
              mask.repeated(repeats, sets_mask));                                                             \
    }

#define ASC_SIM_BINARY(name) ASC_SIM_TWO_TENSORS(name, T, typename T)
#define ASC_SIM_BINARY_INTO(name) ASC_SIM_TWO_TENSORS(name, U, typename T, typename U)
#define ASC_SIM_WITH_SCALAR(name) ASC_SIM_TENSOR_AND_SCALAR(name, T, typename T)
#define ASC_SIM_WITH_SCALAR_INTO(name) ASC_SIM_TENSOR_AND_SCALAR(name, U, typename T, typename U)

#define ASC_SIM_OPERATION(name, form, ...) ASC_SIM_##form(name)
#include "asc_sim/calls/operations.inc"
#undef ASC_SIM_OPERATION

template <typename T>
void Duplicate(const LocalTensor<T>& target, asc_sim::Plain<T> value, int32_t count) {
    using namespace asc_sim::vector;
    duplicate(operand(target), scalar_of(value), first(count));
}

template <typename T, bool sets_mask = true>
void Duplicate(const LocalTensor<T>& target, asc_sim::Plain<T> value, asc_sim::vector::Mask mask, int64_t repeats,
               uint16_t block_stride, uint8_t repeat_stride) {
    using namespace asc_sim::vector;
    duplicate(operand(target, block_stride, repeat_stride), scalar_of(value), mask.repeated(repeats, sets_mask));
}

}  // namespace AscendC
