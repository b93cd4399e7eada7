// The calls that reduce a tensor, or each group of its lanes, to the sum, the largest or the smallest element.
#pragma once

#include "asc_sim/calls/reductions.h"
#include "asc_sim/vector/arguments.h"

namespace AscendC {

template <typename T, bool sets_mask = true>
void ReduceSum(const LocalTensor<T>& target, const LocalTensor<T>& source, const LocalTensor<T>& work, int32_t count) {
    using namespace asc_sim::vector;
    reduce_all(ReduceType::SUM, target.local, operand(source), work.local, first(count, sets_mask), false);
}

template <typename T>
void ReduceSum(const LocalTensor<T>& target, const LocalTensor<T>& source, const LocalTensor<T>& work,
               asc_sim::vector::Mask mask, int32_t repeats, int32_t repeat_stride) {
    using namespace asc_sim::vector;
    reduce_all(ReduceType::SUM, target.local, operand(source, 1, repeat_stride), work.local,
               mask.repeated(repeats, true), false);
}

#define ASC_SIM_REDUCE(name, kind)                                                                                   \
    template <typename T>                                                                                            \
    void name(const LocalTensor<T>& target, const LocalTensor<T>& source, const LocalTensor<T>& work, int32_t count, \
              bool gives_index = false) {                                                                            \
        using namespace asc_sim::vector;                                                                             \
        reduce_all(ReduceType::kind, target.local, operand(source), work.local, first(count), gives_index);          \
    }                                                                                                                \
    template <typename T>                                                                                            \
    void name(const LocalTensor<T>& target, const LocalTensor<T>& source, const LocalTensor<T>& work,                \
              asc_sim::vector::Mask mask, int32_t repeats, int32_t repeat_stride, bool gives_index = false) {        \
        using namespace asc_sim::vector;                                                                             \
        reduce_all(ReduceType::kind, target.local, operand(source, 1, repeat_stride), work.local,                    \
                   mask.repeated(repeats, true), gives_index);                                                       \
    }
ASC_SIM_REDUCE(ReduceMax, MAX);
ASC_SIM_REDUCE(ReduceMin, MIN);
#undef ASC_SIM_REDUCE

template <ReduceType kind, typename T, typename U, bool sets_mask = true>
void ReduceRepeat(const LocalTensor<T>& target, const LocalTensor<U>& source, asc_sim::vector::Mask mask,
                  int32_t repeats, int32_t target_stride, int32_t block_stride, int32_t repeat_stride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
    using namespace asc_sim::vector;
    reduce_groups(Group::repeat, kind, operand(target, 1, target_stride), operand(source, block_stride, repeat_stride),
                  mask.repeated(repeats, sets_mask), kind == ReduceType::SUM ? ReduceOrder::ORDER_ONLY_VALUE : order);
}

template <ReduceType kind, typename T, typename U, bool sets_mask = true>
void ReduceDataBlock(const LocalTensor<T>& target, const LocalTensor<U>& source, asc_sim::vector::Mask mask,
                     int32_t repeats, int32_t target_stride, int32_t block_stride, int32_t repeat_stride) {
    using namespace asc_sim::vector;
    reduce_groups(Group::block, kind, operand(target, 1, target_stride), operand(source, block_stride, repeat_stride),
                  mask.repeated(repeats, sets_mask));
}

template <ReduceType kind, typename T, typename U, bool sets_mask = true>
void ReducePairElem(const LocalTensor<T>& target, const LocalTensor<U>& source, asc_sim::vector::Mask mask,
                    int32_t repeats, int32_t target_stride, int32_t block_stride, int32_t repeat_stride) {
    static_assert(kind == ReduceType::SUM, "pairs can only be summed");
    using namespace asc_sim::vector;
    reduce_groups(Group::pair, kind, operand(target, 1, target_stride), operand(source, block_stride, repeat_stride),
                  mask.repeated(repeats, sets_mask));
}

// The older names. Those for blocks and pairs take the repeats before the mask.

template <typename T, bool sets_mask = true, typename U = T>
void WholeReduceSum(const LocalTensor<U>& target, const LocalTensor<T>& source, asc_sim::vector::Mask mask,
                    int32_t repeats, int32_t target_stride, int32_t block_stride, int32_t repeat_stride) {
    ReduceRepeat<ReduceType::SUM, U, T, sets_mask>(target, source, mask, repeats, target_stride, block_stride,
                                                   repeat_stride);
}

template <typename T, bool sets_mask = true, typename U = T>
void RepeatReduceSum(const LocalTensor<U>& target, const LocalTensor<T>& source, int32_t repeats, int32_t mask,
                     int32_t /*target_block_stride*/, int32_t block_stride, int32_t target_stride,
                     int32_t repeat_stride) {
    ReduceRepeat<ReduceType::SUM, U, T, sets_mask>(target, source, mask, repeats, target_stride, block_stride,
                                                   repeat_stride);
}

#define ASC_SIM_REDUCE(name, kind)                                                                                     \
    template <typename T, bool sets_mask = true>                                                                       \
    void name(const LocalTensor<T>& target, const LocalTensor<T>& source, asc_sim::vector::Mask mask, int32_t repeats, \
              int32_t target_stride, int32_t block_stride, int32_t repeat_stride,                                      \
              ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                                                    \
        ReduceRepeat<ReduceType::kind, T, T, sets_mask>(target, source, mask, repeats, target_stride, block_stride,    \
                                                        repeat_stride, order);                                         \
    }
ASC_SIM_REDUCE(WholeReduceMax, MAX);
ASC_SIM_REDUCE(WholeReduceMin, MIN);
#undef ASC_SIM_REDUCE

#define ASC_SIM_REDUCE(name, newer_name, kind)                                                                         \
    template <typename T, bool sets_mask = true>                                                                       \
    void name(const LocalTensor<T>& target, const LocalTensor<T>& source, int32_t repeats, asc_sim::vector::Mask mask, \
              int32_t target_stride, int32_t block_stride, int32_t repeat_stride) {                                    \
        newer_name<ReduceType::kind, T, T, sets_mask>(target, source, mask, repeats, target_stride, block_stride,      \
                                                      repeat_stride);                                                  \
    }
ASC_SIM_REDUCE(BlockReduceSum, ReduceDataBlock, SUM);
ASC_SIM_REDUCE(BlockReduceMax, ReduceDataBlock, MAX);
ASC_SIM_REDUCE(BlockReduceMin, ReduceDataBlock, MIN);
ASC_SIM_REDUCE(PairReduceSum, ReducePairElem, SUM);
#undef ASC_SIM_REDUCE

// Without a type, it gives the sum's bits.
template <typename T = int64_t>
T GetReduceRepeatSumSpr() {
    return asc_sim::from_word<T>(asc_sim::vector::last_sum());
}

template <typename T = int64_t>
T GetAccVal() {
    return GetReduceRepeatSumSpr<T>();
}

// Both get bits. `Bits` is T, or uint32_t.
template <typename T = void, typename Bits>
void GetReduceRepeatMaxMinSpr(Bits& value, Bits& index) {
    uint64_t both = asc_sim::vector::last_extreme();
    value = asc_sim::from_word<Bits>(both);
    index = asc_sim::from_word<Bits>(both >> 32);
}

template <typename T = void, typename Bits>
void GetReduceMaxMinCount(Bits& value, Bits& index) {
    GetReduceRepeatMaxMinSpr(value, index);
}

}  // namespace AscendC

inline int64_t get_acc_val() { return AscendC::GetAccVal(); }
inline int64_t get_max_min_cnt() { return asc_sim::vector::last_extreme(); }
