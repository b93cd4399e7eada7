// Whole sorts, and TopK.
#pragma once

#include "asc_sim/calls/arrangements.h"
#include "asc_sim/library/operands.h"
#include "asc_sim/vector/sorting.h"
#include "kernel_tiling/library_tilings.h"

namespace AscendC {

// The first form of Sort makes records of 8 bytes. These give the elements of T that so many records take.
template <typename T>
constexpr uint32_t GetSortLen(uint32_t records) {
    return records * 8 / sizeof(T);
}

template <typename T>
constexpr uint32_t GetSortOffset(uint32_t records) {
    return GetSortLen<T>(records);
}

// Older chips sort records that must be built first. Ours take the scores as they are.
template <typename T>
void Concat(LocalTensor<T>& scores, const LocalTensor<T>& source, const LocalTensor<T>& /*scratch*/, int32_t) {
    scores = source;
}

template <typename T, bool merges_groups>
void Sort(const LocalTensor<T>& records, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
          const LocalTensor<T>& scratch, int32_t groups) {
    AscendC::Sort32(records, scores, indices, groups);
    if constexpr (merges_groups) {
        asc_sim::library::merge_groups(asc_sim::vector::operand(records), scratch.local, groups);
    }
}

template <typename T>
void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices, const LocalTensor<T>& records,
             int32_t groups) {
    using namespace asc_sim::library;
    split_records(operand(scores), operand(indices), records.local, groups);
}

inline constexpr SortConfig DEFAULT_SORT_CONFIG;
inline constexpr TopKConfig defaultTopKConfig;

struct TopKInfo {
    int32_t outter = 1, inner, n;
};

// clang-format off
ASC_SIM_WITH_SCRATCH(Sort, (typename T, bool reuses_source = false, const SortConfig& config = DEFAULT_SORT_CONFIG),
    (const LocalTensor<T>& target, const LocalTensor<T>& source), (uint32_t count),
    sort_values({operand(target), nullptr}, {operand(source), nullptr}, count, config.isDescend, reuses_source,
                scratch))

ASC_SIM_WITH_SCRATCH(Sort, (typename T, bool reuses_source = false, const SortConfig& config = DEFAULT_SORT_CONFIG),
    (const LocalTensor<T>& target, const LocalTensor<uint32_t>& indices, const LocalTensor<T>& source),
    (uint32_t count),
    sort_values({operand(target), used(operand(indices))}, {operand(source), nullptr}, count,
                config.isDescend, reuses_source, scratch))

ASC_SIM_WITH_SCRATCH(Sort,
    (typename T, typename U, bool reuses_source = false, const SortConfig& config = DEFAULT_SORT_CONFIG),
    (const LocalTensor<T>& target, const LocalTensor<U>& indices, const LocalTensor<T>& source,
     const LocalTensor<U>& source_indices),
    (uint32_t count),
    sort_values({operand(target), used(operand(indices))},
                {operand(source), used(operand(source_indices))}, count, config.isDescend, reuses_source,
                scratch))

ASC_SIM_WITH_SCRATCH(TopK,
    (typename T, bool has_indices = false, bool has_finished = false, bool /*reuses_source*/ = false,
     TopKMode mode = TopKMode::TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig),
    (const LocalTensor<T>& target, const LocalTensor<int32_t>& indices, const LocalTensor<T>& source,
     const LocalTensor<int32_t>& source_indices, const LocalTensor<bool>& finished),
    (int32_t count, const TopkTiling&, const TopKInfo& shape, bool is_largest = true),
    find_top({operand(target), used(operand(indices))},
             {operand(source), if_used(has_indices, operand(source_indices))}, {shape.outter, shape.n, shape.inner},
             {count, config.order == TopKOrder::UNSET ? is_largest : config.order == TopKOrder::LARGEST,
              mode == TopKMode::TOPK_NSMALL, if_used(has_finished, operand(finished))}, scratch))
// clang-format on

}  // namespace AscendC
