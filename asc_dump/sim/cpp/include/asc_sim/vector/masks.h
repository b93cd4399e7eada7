// How a vector call is told which lanes to work on, and how to step through its tensors.
#pragma once

#include "asc_sim/calls/arithmetic.h"
#include "asc_sim/vector/tensors.h"

namespace asc_sim::vector {

// A `mask` argument: a number of lanes, or an array of two words with a bit for each.
struct Mask {
    template <typename Number, std::enable_if_t<std::is_integral_v<Number> || std::is_enum_v<Number>, int> = 0>
    Mask(Number count) : lanes{Lanes::continuous, uint64_t(count)} {}

    template <size_t words>
    Mask(const uint64_t (&bits)[words]) : lanes{Lanes::bits, bits[0], words > 1 ? bits[words > 1] : 0} {}

    template <typename Word, std::enable_if_t<std::is_same_v<const Word, const uint64_t>, int> = 0>
    Mask(Word* const& bits) : lanes{Lanes::bits, bits[0], bits[1]} {}

    // `repeats` is wider than the vendor's, which wraps in silence at 256.
    Lanes repeated(int64_t repeats, bool sets_mask) const {
        return {sets_mask ? lanes.kind : Lanes::kept, lanes.low, lanes.high, repeats};
    }

    Lanes lanes;
};

ASC_SIM_PURE Lanes first(int64_t count) { return {Lanes::count, uint64_t(count)}; }

template <typename T>
ASC_SIM_PURE Operand operand(const AscendC::LocalTensor<T>& tensor, uint32_t block_stride = 1,
                             uint32_t repeat_stride = 8) {
    return {tensor.local, type_of<T>, block_stride, repeat_stride};
}

}  // namespace asc_sim::vector

namespace AscendC {

inline constexpr uint64_t MASK_PLACEHOLDER = 0, MASK_PLACEHOLDER_LIST[2] = {}, FULL_MASK = ~uint64_t(0);

enum class MaskMode : uint8_t { NORMAL, COUNTER };

struct UnaryRepeatParams {
    UnaryRepeatParams() {}
    UnaryRepeatParams(uint16_t target_block, uint16_t source_block, uint8_t target_repeat, uint8_t source_repeat,
                      bool is_half_block = false)
        : dstBlkStride(target_block),
          srcBlkStride(source_block),
          dstRepStride(target_repeat),
          srcRepStride(source_repeat),
          halfBlock(is_half_block) {}

    uint32_t blockNumber = 8;
    uint16_t dstBlkStride = 1, srcBlkStride = 1;
    uint8_t dstRepStride = 8, srcRepStride = 8;
    bool repeatStrideMode = false, strideSizeMode = false, halfBlock = false;
};

struct BinaryRepeatParams {
    BinaryRepeatParams() {}
    BinaryRepeatParams(uint8_t target_block, uint8_t first_block, uint8_t second_block, uint8_t target_repeat,
                       uint8_t first_repeat, uint8_t second_repeat)
        : dstBlkStride(target_block),
          src0BlkStride(first_block),
          src1BlkStride(second_block),
          dstRepStride(target_repeat),
          src0RepStride(first_repeat),
          src1RepStride(second_repeat) {}

    uint32_t blockNumber = 8;
    uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
    uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
    bool repeatStrideMode = false, strideSizeMode = false;
};

template <typename T, MaskMode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low) {
    asc_sim::vector::set_mask({asc_sim::vector::Lanes::bits, low, high}, asc_sim::vector::type_of<T>);
}

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t count) {
    auto kind = mode == MaskMode::COUNTER ? asc_sim::vector::Lanes::bits : asc_sim::vector::Lanes::continuous;
    asc_sim::vector::set_mask({kind, uint64_t(count)}, asc_sim::vector::type_of<T>);
}

inline void ResetMask() { SetVectorMask<half>(FULL_MASK, FULL_MASK); }
inline void SetMaskCount() { asc_sim::vector::set_counter_mode(true); }
inline void SetMaskNorm() { asc_sim::vector::set_counter_mode(false); }

}  // namespace AscendC
