// The overloads of each row of calls/operations.inc: one with a count, and one with a mask and repeats.
//
// Kernels also pass `Add` or `Exp` as a pointer to a function, so some overloads have the vendor's exact parameters.
#pragma once

#include "asc_sim/vector/arguments.h"
#include "asc_sim/vector/precision.h"

namespace AscendC {

#define ASC_SIM_UNARY(name)                                                                                            \
    template <typename T, const auto&... config>                                                                       \
    void name(const LocalTensor<T>& target, const LocalTensor<T>& source, const int32_t& count) {                      \
        using namespace asc_sim::vector;                                                                               \
        apply(Operation::name, operand(target), operand(source), first(count));                                        \
    }                                                                                                                  \
    template <typename T, bool sets_mask = true, const auto & ... config>                                              \
    void name(const LocalTensor<T>& target, const LocalTensor<T>& source, asc_sim::vector::Mask mask, int64_t repeats, \
              const UnaryRepeatParams& strides) {                                                                      \
        using namespace asc_sim::vector;                                                                               \
        apply(Operation::name, operand(target, strides.dstBlkStride, strides.dstRepStride),                            \
              operand(source, strides.srcBlkStride, strides.srcRepStride), mask.repeated(repeats, sets_mask));         \
    }

// `A` and `B` are the types of the sources. The arguments after them declare the template's types.
#define ASC_SIM_TWO_TENSORS(name, row, A, B, ...)                                                                      \
    template <__VA_ARGS__, const auto&... config>                                                                      \
    void name(const LocalTensor<T>& target, const LocalTensor<A>& a, const LocalTensor<B>& b, const int32_t& count) {  \
        using namespace asc_sim::vector;                                                                               \
        apply(Operation::row, operand(target), two_tensors(operand(a), operand(b)), first(count));                     \
    }                                                                                                                  \
    template <__VA_ARGS__, bool sets_mask = true, const auto & ... config>                                             \
    void name(const LocalTensor<T>& target, const LocalTensor<A>& a, const LocalTensor<B>& b,                          \
              asc_sim::vector::Mask mask, int64_t repeats, const BinaryRepeatParams& strides) {                        \
        using namespace asc_sim::vector;                                                                               \
        apply(Operation::row, operand(target, strides.dstBlkStride, strides.dstRepStride), two_tensors(a, b, strides), \
              mask.repeated(repeats, sets_mask));                                                                      \
    }                                                                                                                  \
    template <__VA_ARGS__, bool sets_mask = true, typename Word, typename Byte,                                        \
              asc_sim::vector::IfExactMask<Word, Byte> = 0>                                                            \
    void name(const LocalTensor<T>& target, const LocalTensor<A>& a, const LocalTensor<B>& b, Word mask, Byte repeats, \
              const BinaryRepeatParams& strides) {                                                                     \
        using namespace asc_sim::vector;                                                                               \
        apply(Operation::row, operand(target, strides.dstBlkStride, strides.dstRepStride), two_tensors(a, b, strides), \
              Mask(mask).repeated(repeats, sets_mask));                                                                \
    }

// The arguments after the name are the types that a caller may name before `sets_mask`. They are deduced all the same.
#define ASC_SIM_TENSOR_AND_SCALAR(name, ...)                                                                      \
    template <__VA_ARGS__, bool sets_mask = true, const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T> \
    void name(const LocalTensor<T>& target, asc_sim::vector::TensorOrNumber<T> a,                                 \
              asc_sim::vector::TensorOrNumber<T> b, int32_t count) {                                              \
        using namespace asc_sim::vector;                                                                          \
        apply(Operation::name, operand(target), tensor_and_scalar(a, b, config), first(count, sets_mask));        \
    }                                                                                                             \
    template <__VA_ARGS__, bool sets_mask = true, const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T> \
    void name(const LocalTensor<T>& target, asc_sim::vector::TensorOrNumber<T> a,                                 \
              asc_sim::vector::TensorOrNumber<T> b, asc_sim::vector::Mask mask, int64_t repeats,                  \
              const UnaryRepeatParams& strides) {                                                                 \
        using namespace asc_sim::vector;                                                                          \
        apply(Operation::name, operand(target, strides.dstBlkStride, strides.dstRepStride),                       \
              tensor_and_scalar(a, b, config, strides.srcBlkStride, strides.srcRepStride),                        \
              mask.repeated(repeats, sets_mask));                                                                 \
    }

#define ASC_SIM_EXACT_SCALAR(name)                                                                                     \
    template <typename T, bool sets_mask = true>                                                                       \
    void name(const LocalTensor<T>& target, const LocalTensor<T>& a, const T& b, const int32_t& count) {               \
        using namespace asc_sim::vector;                                                                               \
        apply(Operation::name, operand(target), tensor_and_number(operand(a), scalar_of(b)), first(count, sets_mask)); \
    }

#define ASC_SIM_WITH_SCALAR_INTO(name)                                                                        \
    template <typename T, typename U>                                                                         \
    void name(const LocalTensor<T>& target, const LocalTensor<U>& a, asc_sim::vector::TensorOrNumber<U> b,    \
              int32_t count) {                                                                                \
        using namespace asc_sim::vector;                                                                      \
        apply(Operation::name, operand(target), tensor_and_scalar(TypedArgument<U>(a), b, {}), first(count)); \
    }                                                                                                         \
    template <typename T, typename U, bool sets_mask = true>                                                  \
    void name(const LocalTensor<T>& target, const LocalTensor<U>& a, asc_sim::vector::TensorOrNumber<U> b,    \
              asc_sim::vector::Mask mask, int64_t repeats, const UnaryRepeatParams& strides) {                \
        using namespace asc_sim::vector;                                                                      \
        apply(Operation::name, operand(target, strides.dstBlkStride, strides.dstRepStride),                   \
              tensor_and_scalar(TypedArgument<U>(a), b, {}, strides.srcBlkStride, strides.srcRepStride),      \
              mask.repeated(repeats, sets_mask));                                                             \
    }

// clang-format off
#define ASC_SIM_BINARY(name)            ASC_SIM_TWO_TENSORS(name, name, T, T, typename T)
#define ASC_SIM_BINARY_WIDENING(name)   ASC_SIM_TWO_TENSORS(name, name, U, U, typename T, typename U)
#define ASC_SIM_WITH_SCALAR(name)       ASC_SIM_EXACT_SCALAR(name) \
                                        ASC_SIM_TENSOR_AND_SCALAR(name, typename = BinaryDefaultType) \
                                        ASC_SIM_TENSOR_AND_SCALAR(name, typename, typename)
#define ASC_SIM_SHIFT(name)             ASC_SIM_WITH_SCALAR(name) \
                                        ASC_SIM_TWO_TENSORS(name, name, T, U, typename T, typename U)
#define ASC_SIM_UNARY_BITWISE           ASC_SIM_UNARY
#define ASC_SIM_BINARY_BITWISE          ASC_SIM_BINARY
#define ASC_SIM_BINARY_ONTO             ASC_SIM_BINARY
#define ASC_SIM_BINARY_INTO             ASC_SIM_BINARY_WIDENING
#define ASC_SIM_WITH_SCALAR_BITWISE     ASC_SIM_WITH_SCALAR
#define ASC_SIM_INNER(name)
#define ASC_SIM_INNER_ONTO(name)
// clang-format on

#define ASC_SIM_OPERATION(name, form, ...) ASC_SIM_##form(name)
#include "asc_sim/calls/operations.inc"
#undef ASC_SIM_OPERATION

// The older names.
ASC_SIM_TWO_TENSORS(FusedMulAddRelu, MulAddRelu, T, T, typename T);
ASC_SIM_TWO_TENSORS(FusedAbsSub, AbsSub, T, T, typename T);
ASC_SIM_TWO_TENSORS(FusedExpSub, ExpSub, U, U, typename T, typename U);

#if __NPU_ARCH__ != 2201
template <typename T, typename U = Complex<T>>
void Abs(const LocalTensor<T>& target, const LocalTensor<Complex<T>>& source, int32_t count) {
    using namespace asc_sim::vector;
    apply(Operation::Modulus, operand(target), operand(source), first(count));
}
#endif

// Only signed types round.
template <typename T, bool sets_mask = true>
void ShiftRight(const LocalTensor<T>& target, const LocalTensor<T>& source, asc_sim::vector::TensorOrNumber<T> bits,
                asc_sim::vector::Mask mask, int64_t repeats, const UnaryRepeatParams& strides, bool rounds) {
    using namespace asc_sim::vector;
    apply(rounds && std::is_signed_v<T> ? Operation::RoundedShift : Operation::ShiftRight,
          operand(target, strides.dstBlkStride, strides.dstRepStride),
          tensor_and_scalar(TypedArgument<T>(source), bits, {}, strides.srcBlkStride, strides.srcRepStride),
          mask.repeated(repeats, sets_mask));
}

template <typename T, typename /*the scalar's type*/, bool sets_mask = true>
void ShiftRight(const LocalTensor<T>& target, const LocalTensor<T>& source, asc_sim::vector::TensorOrNumber<T> bits,
                asc_sim::vector::Mask mask, int64_t repeats, const UnaryRepeatParams& strides, bool rounds) {
    ShiftRight<T, sets_mask>(target, source, bits, mask, repeats, strides, rounds);
}

template <typename T>
void Mull(const LocalTensor<T>& low, const LocalTensor<T>& high, const LocalTensor<T>& a, const LocalTensor<T>& b,
          uint32_t count) {
    using namespace asc_sim::vector;
    multiply_wide(operand(low), operand(high), two_tensors(operand(a), operand(b)), count);
}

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

template <typename T>
void Duplicate(const LocalTensor<T>& target, const LocalTensor<T>& source, int32_t count) {
    using namespace asc_sim::vector;
    duplicate_first(operand(target), operand(source), first(count));
}

template <typename T>
void BilinearInterpolation(const LocalTensor<T>& target, const LocalTensor<T>& source,
                           const LocalTensor<uint32_t>& offsets, const LocalTensor<T>& weights,
                           asc_sim::vector::Mask mask, uint8_t terms, bool weighs_each_block, uint16_t block_stride,
                           uint16_t row_stride, uint8_t rows, const LocalTensor<uint8_t>& work) {
    using namespace asc_sim::vector;
    interpolate(operand(target, block_stride, row_stride * sizeof(T) / block_size),
                {source.local, offsets.local, weights.local, work.local, terms, weighs_each_block},
                mask.repeated(rows, true));
}

}  // namespace AscendC
