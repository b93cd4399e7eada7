// The sources of calls such as Adds and Select, where the 950 lets a scalar stand on either side, or lie in a tensor.
#pragma once

#include "asc_sim/vector/masks.h"

namespace AscendC {

struct BinaryDefaultType {};

// If both sources are tensors, the first element of this one is the scalar.
struct BinaryConfig {
    int8_t scalarTensorIndex = 1;
};

inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG;

}  // namespace AscendC

namespace asc_sim::vector {

template <typename T>
struct TypedArgument : Argument {
    ASC_SIM_PURE TypedArgument(const AscendC::LocalTensor<T>& source) : Argument{tensor, vector::operand(source), {}} {}

    template <typename Number, typename = std::enable_if_t<std::is_constructible_v<T, Number>>>
    TypedArgument(Number scalar) : Argument{number, {{}, type_of<T>}, scalar_of(T(scalar))} {}
};

// It takes no part in deducing T, so `Muls(target, source, 0.5, count)` compiles for any type of tensor.
template <typename T>
using TensorOrNumber = Plain<TypedArgument<T>>;

// The strides are the tensor's.
ASC_SIM_PURE Arguments tensor_and_scalar(const Argument& a, const Argument& b, const AscendC::BinaryConfig& config,
                                         uint32_t block_stride = 1, uint32_t repeat_stride = 8) {
    Arguments both{a, b};
    if (a.kind == Argument::tensor && b.kind == Argument::tensor) {
        (config.scalarTensorIndex ? both.b : both.a).kind = Argument::element;
    }
    Operand& tensor = (both.a.kind == Argument::tensor ? both.a : both.b).operand;
    tensor.block_stride = block_stride;
    tensor.repeat_stride = repeat_stride;
    return both;
}

ASC_SIM_PURE Arguments tensor_and_number(const Operand& a, Scalar b) {
    return {{Argument::tensor, a, {}}, {Argument::number, {{}, a.type}, b}};
}

ASC_SIM_PURE Arguments two_tensors(const Operand& a, const Operand& b) {
    return {{Argument::tensor, a, {}}, {Argument::tensor, b, {}}};
}

template <typename T, typename U>
Arguments two_tensors(const AscendC::LocalTensor<T>& a, const AscendC::LocalTensor<U>& b,
                      const AscendC::BinaryRepeatParams& strides) {
    return two_tensors(operand(a, strides.src0BlkStride, strides.src0RepStride),
                       operand(b, strides.src1BlkStride, strides.src1RepStride));
}

// The vendor's types for a mask and the repeats. No other type may convert to these, since 256 repeats would become 0.
template <typename Word, typename Byte>
using IfExactMask = std::enable_if_t<std::is_same_v<Word, uint64_t> && std::is_same_v<Byte, uint8_t>, int>;

// Told not to set the mask, a call with a count ignores the count on the 910B. It runs once with the mask that is set.
ASC_SIM_PURE Lanes first(int64_t count, bool sets_mask) {
    return sets_mask || __NPU_ARCH__ != 2201 ? first(count) : Lanes{Lanes::kept, 0, 0, 1};
}

}  // namespace asc_sim::vector
