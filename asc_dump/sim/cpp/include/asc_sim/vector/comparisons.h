// Compare, which makes a bit for each element, and Select, which chooses by those bits.
#pragma once

#include "asc_sim/calls/comparisons.h"
#include "asc_sim/vector/arguments.h"

namespace AscendC {

template <typename T, typename U>
void Compare(const LocalTensor<U>& bits, const LocalTensor<T>& a, const LocalTensor<T>& b, CMPMODE mode,
             uint32_t count) {
    using namespace asc_sim::vector;
    compare(bits.local, two_tensors(operand(a), operand(b)), mode, first(count));
}

template <typename T, typename U, bool sets_mask = true>
void Compare(const LocalTensor<U>& bits, const LocalTensor<T>& a, const LocalTensor<T>& b, CMPMODE mode,
             asc_sim::vector::Mask mask, int64_t repeats, const BinaryRepeatParams& strides) {
    using namespace asc_sim::vector;
    compare(bits.local, two_tensors(a, b, strides), mode, mask.repeated(repeats, sets_mask));
}

template <typename T, bool sets_mask = true>
void Compare(const LocalTensor<T>& a, const LocalTensor<T>& b, CMPMODE mode, asc_sim::vector::Mask mask,
             const BinaryRepeatParams& strides) {
    using namespace asc_sim::vector;
    compare_into_register(two_tensors(a, b, strides), mode, mask.repeated(1, sets_mask));
}

// `A` and `B` are the types of the sources. The one that is a LocalTensor gives T.
#define ASC_SIM_COMPARE_WITH_SCALAR(name, A, B)                                                                       \
    template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool = true,                                \
              const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename U>                             \
    void name(const LocalTensor<U>& bits, A a, B b, CMPMODE mode, uint32_t count) {                                   \
        using namespace asc_sim::vector;                                                                              \
        compare(bits.local, tensor_and_scalar(TypedArgument<T>(a), TypedArgument<T>(b), config), mode, first(count)); \
    }                                                                                                                 \
    template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool sets_mask = true,                      \
              const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename U>                             \
    void name(const LocalTensor<U>& bits, A a, B b, CMPMODE mode, asc_sim::vector::Mask mask, int64_t repeats,        \
              const UnaryRepeatParams& strides) {                                                                     \
        using namespace asc_sim::vector;                                                                              \
        compare(bits.local,                                                                                           \
                tensor_and_scalar(TypedArgument<T>(a), TypedArgument<T>(b), config, strides.srcBlkStride,             \
                                  strides.srcRepStride),                                                              \
                mode, mask.repeated(repeats, sets_mask));                                                             \
    }
ASC_SIM_COMPARE_WITH_SCALAR(Compares, const LocalTensor<T>&, asc_sim::vector::TensorOrNumber<T>);
ASC_SIM_COMPARE_WITH_SCALAR(Compares, asc_sim::Plain<T>, const LocalTensor<T>&);
ASC_SIM_COMPARE_WITH_SCALAR(CompareScalar, const LocalTensor<T>&, asc_sim::vector::TensorOrNumber<T>);
ASC_SIM_COMPARE_WITH_SCALAR(CompareScalar, asc_sim::Plain<T>, const LocalTensor<T>&);
#undef ASC_SIM_COMPARE_WITH_SCALAR

template <typename T>
void SetCmpMask(const LocalTensor<T>& source) {
    asc_sim::vector::load_compare_register(source.local);
}

template <typename T>
void GetCmpMask(const LocalTensor<T>& target) {
    asc_sim::vector::store_compare_register(target.local);
}

template <typename = BinaryDefaultType, typename = BinaryDefaultType,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename U>
void Select(const LocalTensor<T>& target, const LocalTensor<U>& bits, asc_sim::vector::TensorOrNumber<T> a,
            asc_sim::vector::TensorOrNumber<T> b, SELMODE mode, uint32_t count) {
    using namespace asc_sim::vector;
    select(operand(target), bits.local,
           mode == SELMODE::VSEL_TENSOR_SCALAR_MODE ? tensor_and_scalar(a, b, config) : Arguments{a, b}, mode,
           first(count));
}

// It sets the mask whatever its third template argument says.
template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool = true,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, typename T, typename U>
void Select(const LocalTensor<T>& target, const LocalTensor<U>& bits, asc_sim::vector::TensorOrNumber<T> a,
            asc_sim::vector::TensorOrNumber<T> b, SELMODE mode, asc_sim::vector::Mask mask, int64_t repeats,
            const BinaryRepeatParams& strides) {
    using namespace asc_sim::vector;
    Arguments sources = mode == SELMODE::VSEL_TENSOR_SCALAR_MODE ? tensor_and_scalar(a, b, config) : Arguments{a, b};
    sources.a.operand = {a.operand.local, type_of<T>, strides.src0BlkStride, strides.src0RepStride};
    sources.b.operand = {b.operand.local, type_of<T>, strides.src1BlkStride, strides.src1RepStride};
    select(operand(target, strides.dstBlkStride, strides.dstRepStride), bits.local, sources, mode,
           mask.repeated(repeats, true));
}

template <typename T, SELMODE mode>
void Select(const LocalTensor<T>& target, const LocalTensor<T>& a, const LocalTensor<T>& b, int64_t repeats,
            const BinaryRepeatParams& strides) {
    using namespace asc_sim::vector;
    select_by_register(operand(target, strides.dstBlkStride, strides.dstRepStride), two_tensors(a, b, strides), mode,
                       {Lanes::kept, 0, 0, repeats});
}

template <typename T, typename U>
void Select(const LocalTensor<T>& target, const LocalTensor<U>& bits, const LocalTensor<T>& source, int64_t repeats,
            const BinaryRepeatParams& strides) {
    using namespace asc_sim::vector;
    select_or_register(operand(target, strides.dstBlkStride, strides.dstRepStride), bits.local,
                       operand(source, strides.src0BlkStride, strides.src0RepStride), {Lanes::kept, 0, 0, repeats});
}

}  // namespace AscendC
