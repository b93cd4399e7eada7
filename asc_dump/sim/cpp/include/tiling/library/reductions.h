// The temporary UB of the library's reductions and running sums.
#pragma once

#include "tiling/library/common.h"

namespace asc_sim::library {

// Reducing the first axis folds the rows in two, again and again. This many are left after the first fold.
inline uint32_t folded(uint32_t count) { return power_of_two_within(count > 1 ? count - 1 : 1); }

inline uint32_t folded_rows_bytes(const ge::Shape& shape, uint32_t type_size) {
    return folded(shape.GetDim(0)) * round_up(shape.GetDim(1) * type_size, block_bytes);
}

inline uint32_t sum_bytes(const ge::Shape& shape, AscendC::ReducePattern pattern) {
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

// Bytes are widened to halves, a row at a time, even where the source may be reused.
inline uint32_t truth_bytes(const ge::Shape& shape, ge::DataType type, AscendC::ReducePattern pattern,
                            bool reuses_source) {
    const bool is_last_axis = pattern == AscendC::ReducePattern::AR;
    if (type == ge::DT_UINT8 && is_last_axis) {
        return half_bytes * round_up(shape.GetDim(1), block_bytes) + shape.GetDim(0) * block_bytes;
    }
    return reuses_source ? 0 : extreme_bytes(shape, type, pattern);
}

inline uint32_t product_bytes(const ge::Shape& shape, AscendC::ReducePattern pattern, bool reuses_source) {
    if (pattern != AscendC::ReducePattern::AR) {
        return reuses_source ? 0 : folded_rows_bytes(shape, float_bytes);
    }
    const uint32_t rows = shape.GetDim(0), columns = shape.GetDim(1);
    const uint32_t kept = std::max(floats_per_block, rows > 1 ? folded(columns) : power_of_two_within(columns));
    return repeat_bytes + (reuses_source ? 0 : kept * float_bytes + rows * block_bytes);
}

}  // namespace asc_sim::library

// clang-format off
#define ASC_SIM_REDUCTION(Name, bytes) \
    inline void GetReduce##Name##MaxMinTmpSize(const ge::Shape& shape, [[maybe_unused]] ge::DataType type, \
                                               ReducePattern pattern, bool /*is_padded*/, bool reuses_source, \
                                               uint32_t& most, uint32_t& least) { \
        using namespace asc_sim::library; \
        most = least = bytes; \
    }
// clang-format on

namespace AscendC {

ASC_SIM_REDUCTION(Sum, reuses_source ? 0 : sum_bytes(shape, pattern))
ASC_SIM_REDUCTION(Mean, reuses_source ? 0 : sum_bytes(shape, pattern))
ASC_SIM_REDUCTION(Max, reuses_source ? 0 : extreme_bytes(shape, type, pattern))
ASC_SIM_REDUCTION(Min, reuses_source ? 0 : extreme_bytes(shape, type, pattern))
ASC_SIM_REDUCTION(Any, truth_bytes(shape, type, pattern, reuses_source))
ASC_SIM_REDUCTION(All, truth_bytes(shape, type, pattern, reuses_source))
ASC_SIM_REDUCTION(Prod, product_bytes(shape, pattern, reuses_source))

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

}  // namespace AscendC
