// The temporary UB of the library's reductions, running sums and sorts.
#pragma once

#include "tiling/library/common.h"

namespace asc_sim::library {

// Reducing the first axis folds the rows in two, again and again. This many are left after the first fold.
inline uint32_t folded(uint32_t count) { return power_of_two_within(count > 1 ? count - 1 : 1); }

inline uint32_t folded_rows_bytes(const ge::Shape& shape, uint32_t type_size) {
    return folded(shape.GetDim(0)) * round_up(shape.GetDim(1) * type_size, block_bytes);
}

inline uint32_t sum_bytes(const ge::Shape& shape, ge::DataType, AscendC::ReducePattern pattern) {
    if (pattern != AscendC::ReducePattern::AR) {
        return folded_rows_bytes(shape, float_bytes);
    }
    const uint32_t rows = shape.GetDim(0), columns = shape.GetDim(1);
    const uint32_t kept = rows > 1 ? folded(columns) : power_of_two_within(columns);
    return columns <= floats_per_repeat ? 0 : rows * kept * float_bytes;
}

inline uint32_t extreme_bytes(const ge::Shape& shape, ge::DataType type, AscendC::ReducePattern pattern) {
    const uint32_t type_size = ge::GetSizeByDataType(type), row_bytes = shape.GetDim(1) * type_size;
    if (pattern != AscendC::ReducePattern::AR) {
        return folded_rows_bytes(shape, type_size);
    }
    return row_bytes <= block_bytes ? 0 : shape.GetDim(0) * (row_bytes < repeat_bytes ? block_bytes : repeat_bytes);
}

}  // namespace asc_sim::library

// clang-format off
#define ASC_SIM_REDUCTION(Name, bytes) \
    inline void GetReduce##Name##MaxMinTmpSize(const ge::Shape& shape, ge::DataType type, ReducePattern pattern, \
                                               bool /*is_padded*/, bool reuses_source, uint32_t& most, \
                                               uint32_t& least) { \
        most = least = reuses_source ? 0 : asc_sim::library::bytes(shape, type, pattern); \
    }
// clang-format on

namespace AscendC {

ASC_SIM_REDUCTION(Sum, sum_bytes)
ASC_SIM_REDUCTION(Mean, sum_bytes)
ASC_SIM_REDUCTION(Max, extreme_bytes)
ASC_SIM_REDUCTION(Min, extreme_bytes)

// A partial sum for each repeat.
inline void GetSumMaxMinTmpSize(uint32_t count, uint32_t type_size, bool, uint32_t& most, uint32_t& least) {
    using namespace asc_sim::library;
    most = least = round_up(divide_up(count * type_size, repeat_bytes) * type_size, block_bytes);
}

inline void GetMeanMaxMinTmpSize(uint32_t count, uint32_t type_size, uint32_t sum_type_size, bool, uint32_t& most,
                                 uint32_t& least) {
    using namespace asc_sim::library;
    const bool widens = type_size == half_bytes && sum_type_size == float_bytes;
    const uint32_t repeats = divide_up(count * (widens ? float_bytes : type_size), repeat_bytes);
    most = least = round_up(repeats, block_bytes) + (widens ? 2 * round_up(count * half_bytes, block_bytes) : 0);
}

// Along the last axis, 16 rows at a time are transposed there and back.
inline void GetCumSumMaxMinTmpSize(const ge::Shape& shape, uint32_t type_size, bool is_last_axis, bool, uint32_t& most,
                                   uint32_t& least) {
    using namespace asc_sim::library;
    const uint32_t rows = shape.GetDim(0), columns = shape.GetDim(1);
    const uint32_t row_bytes = columns * type_size * (type_size == half_bytes ? 3 : 2);
    if (is_last_axis) {
        least = 16 * row_bytes;
        most = round_up(rows, 16) * row_bytes;
    } else {
        most = least = type_size == half_bytes ? rows * columns * float_bytes : 0;
    }
}

// On both chips, an element to sort is a value and its index in 8 bytes.
inline uint32_t GetSortTmpSize(const asc_sim::library::Platform&, uint32_t count, uint32_t) { return 8 * count; }
inline uint32_t GetConcatTmpSize(const asc_sim::library::Platform&, uint32_t, uint32_t) { return 0; }

inline void GetSortMaxMinTmpSize(const ge::Shape& shape, ge::DataType value_type, ge::DataType index_type,
                                 bool reuses_source, const SortConfig& config, uint32_t& most, uint32_t& least) {
    if (config.type == SortType::MERGE_SORT) {
        most = least = 8 * shape.GetShapeSize();
        return;
    }
    const bool makes_indices = config.hasDstIndex && !config.hasSrcIndex;
    const uint32_t value_size = ge::GetSizeByDataType(value_type);
    uint32_t per_element = makes_indices ? 5 : 7;
    if (value_size > 1) {
        const uint32_t copied = value_size + (config.hasSrcIndex ? ge::GetSizeByDataType(index_type) : 0);
        per_element = 7 + (makes_indices ? 4 : 0) + (reuses_source ? 0 : copied);
    }
    most = least = asc_sim::library::round_up(shape.GetShapeSize(), 32) * per_element + 512;
}

}  // namespace AscendC
