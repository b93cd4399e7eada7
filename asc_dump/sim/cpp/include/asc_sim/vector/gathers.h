// The calls that move the elements which a tensor of offsets, or a pattern of bits, picks out.
#pragma once

#include "asc_sim/vector/moves.h"

namespace AscendC {

template <typename T>
void Gather(const LocalTensor<T>& target, const LocalTensor<T>& source, const LocalTensor<uint32_t>& offsets,
            uint32_t base, uint32_t count) {
    using namespace asc_sim::vector;
    gather(operand(target), source.local, offsets.local, base, first(count));
}

template <typename T>
void Gather(const LocalTensor<T>& target, const LocalTensor<T>& source, const LocalTensor<uint32_t>& offsets,
            uint32_t base, asc_sim::vector::Mask mask, int64_t repeats, uint16_t repeat_stride) {
    using namespace asc_sim::vector;
    gather(operand(target, 1, repeat_stride), source.local, offsets.local, base, mask.repeated(repeats, true));
}

template <typename T>
void Scatter(const LocalTensor<T>& target, const LocalTensor<T>& source, const LocalTensor<uint32_t>& offsets,
             uint32_t base, uint32_t count) {
    using namespace asc_sim::vector;
    scatter(target.local, operand(source), offsets.local, base, first(count));
}

template <typename T>
void Scatter(const LocalTensor<T>& target, const LocalTensor<T>& source, const LocalTensor<uint32_t>& offsets,
             uint32_t base, asc_sim::vector::Mask mask, int64_t repeats, uint8_t repeat_stride) {
    using namespace asc_sim::vector;
    scatter(target.local, operand(source, 1, repeat_stride), offsets.local, base, mask.repeated(repeats, true));
}

struct GatherRepeatParams : BrcbRepeatParams {
    using BrcbRepeatParams::BrcbRepeatParams;
};

template <typename T>
void Gatherb(const LocalTensor<T>& target, const LocalTensor<T>& source, const LocalTensor<uint32_t>& offsets,
             int64_t repeats, const GatherRepeatParams& strides) {
    using namespace asc_sim::vector;
    gather_blocks(operand(target, strides.dstBlkStride, strides.dstRepStride), source.local, offsets.local, repeats);
}

// It is reserved, and changes nothing.
enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
inline constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode(__NPU_ARCH__ == 2201);

struct GatherMaskParams {
    GatherMaskParams() {}
    GatherMaskParams(uint8_t source_block, uint16_t repeats, uint16_t source_repeat, uint8_t pattern_repeat)
        : src0BlockStride(source_block),
          repeatTimes(repeats),
          src0RepeatStride(source_repeat),
          src1RepeatStride(pattern_repeat) {}

    uint8_t src0BlockStride = 1;
    uint16_t repeatTimes = 0, src0RepeatStride = 8;
    uint8_t src1RepeatStride = 8;
};

template <typename T, typename Word, GatherMaskMode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& target, const LocalTensor<T>& source, const LocalTensor<Word>& pattern,
                bool has_count, uint32_t count, const GatherMaskParams& steps, uint64_t& kept) {
    using namespace asc_sim::vector;
    Operand bits = operand(pattern, 1, steps.src1RepeatStride);
    kept = gather_by_pattern(target.local, operand(source, steps.src0BlockStride, steps.src0RepeatStride), {&bits},
                             has_count, count, steps.repeatTimes);
}

template <typename T, GatherMaskMode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& target, const LocalTensor<T>& source, uint8_t pattern, bool has_count,
                uint32_t count, const GatherMaskParams& steps, uint64_t& kept) {
    using namespace asc_sim::vector;
    kept = gather_by_pattern(target.local, operand(source, steps.src0BlockStride, steps.src0RepeatStride),
                             {nullptr, pattern}, has_count, count, steps.repeatTimes);
}

}  // namespace AscendC
