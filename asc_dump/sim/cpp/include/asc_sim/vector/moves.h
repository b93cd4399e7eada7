// The calls that move elements within UB by a fixed rule.
#pragma once

#include "asc_sim/calls/moves.h"
#include "asc_sim/vector/masks.h"

namespace AscendC {

// All four count blocks. The first two lie between those of a repeat, and the others between repeats.
struct CopyRepeatParams {
    CopyRepeatParams() {}
    CopyRepeatParams(uint16_t target_block, uint16_t source_block, uint16_t target_repeat, uint16_t source_repeat)
        : dstStride(target_block),
          srcStride(source_block),
          dstRepeatSize(target_repeat),
          srcRepeatSize(source_repeat) {}

    uint16_t dstStride = 0, srcStride = 0, dstRepeatSize = 8, srcRepeatSize = 8;
};

template <typename T, bool /*sets_mask*/ = true>
void Copy(const LocalTensor<T>& target, const LocalTensor<T>& source, uint32_t count) {
    using namespace asc_sim::vector;
    copy_lanes(operand(target), operand(source), first(count));
}

template <typename T, bool sets_mask = true>
void Copy(const LocalTensor<T>& target, const LocalTensor<T>& source, asc_sim::vector::Mask mask, int64_t repeats,
          const CopyRepeatParams& strides) {
    using namespace asc_sim::vector;
    copy_lanes(operand(target, strides.dstStride, strides.dstRepeatSize),
               operand(source, strides.srcStride, strides.srcRepeatSize), mask.repeated(repeats, sets_mask));
}

// A device reads only the target's strides.
struct BrcbRepeatParams {
    BrcbRepeatParams() {}
    BrcbRepeatParams(uint16_t target_block, uint16_t target_repeat)
        : dstRepStride(target_repeat), dstBlkStride(target_block) {}

    uint32_t blockNumber = 8;
    uint16_t dstRepStride = 8, dstBlkStride = 1;
    uint8_t src0BlkStride = 1, src1BlkStride = 1, src0RepStride = 8, src1RepStride = 8;
    bool repeatStrideMode = false, strideSizeMode = false;
};

template <typename T>
void Brcb(const LocalTensor<T>& target, const LocalTensor<T>& source, int64_t repeats,
          const BrcbRepeatParams& strides) {
    using namespace asc_sim::vector;
    spread_to_blocks(operand(target, strides.dstBlkStride, strides.dstRepStride), source.local, repeats);
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& target, asc_sim::Plain<T> start, uint32_t count) {
    using namespace asc_sim::vector;
    count_up(operand(target), scalar_of(start), first(count));
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& target, asc_sim::Plain<T> start, asc_sim::vector::Mask mask, int64_t repeats,
                    uint16_t block_stride, uint8_t repeat_stride) {
    using namespace asc_sim::vector;
    count_up(operand(target, block_stride, repeat_stride), scalar_of(start), mask.repeated(repeats, true));
}

template <typename T>
void Interleave(const LocalTensor<T>& low, const LocalTensor<T>& high, const LocalTensor<T>& evens,
                const LocalTensor<T>& odds, int32_t count) {
    using namespace asc_sim::vector;
    weave(Weave::merge, {operand(low), operand(high)}, evens.local, &odds.local, count);
}

template <typename T>
void DeInterleave(const LocalTensor<T>& evens, const LocalTensor<T>& odds, const LocalTensor<T>& low,
                  const LocalTensor<T>& high, int32_t count) {
    using namespace asc_sim::vector;
    weave(Weave::split, {operand(evens), operand(odds)}, low.local, &high.local, count);
}

template <typename T>
void DeInterleave(const LocalTensor<T>& evens, const LocalTensor<T>& odds, const LocalTensor<T>& source,
                  int32_t count) {
    using namespace asc_sim::vector;
    weave(Weave::split, {operand(evens), operand(odds)}, source.local, nullptr, count);
}

}  // namespace AscendC
