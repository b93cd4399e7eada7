// The temporary UB of Sort and TopK, and TopK's tiling.
#pragma once

#include "tiling/library/common.h"

namespace AscendC {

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

// It sorts one row at a time, or in the mode for short rows all at once.
inline bool GetTopKMaxMinTmpSize(const asc_sim::library::Platform&, int32_t columns, int32_t rows, bool,
                                 bool has_indices, TopKMode mode, bool is_largest, uint32_t, uint32_t& most,
                                 uint32_t& least) {
    const uint32_t index_bytes = has_indices ? 0 : 4;
    if (mode == TopKMode::TOPK_NORMAL) {
        most = least = columns * (16 + index_bytes);
    } else if (asc_sim::library::is_950()) {
        most = least = rows * columns * (8 + index_bytes);
    } else {
        most = least = rows * columns * (8 + index_bytes + (is_largest ? 0 : 4)) + 64;
    }
    return true;
}

// For the 950's radix selection. It works on a copy of the values, unless they are in the order of their bits.
inline bool GetTopKMaxMinTmpSize(int32_t columns, int32_t rows, int32_t count, bool reuses_source, bool has_indices,
                                 TopKMode mode, bool is_largest, ge::DataType type, const TopKConfig& config,
                                 uint32_t& most, uint32_t& least) {
    const uint32_t size = ge::GetSizeByDataType(type);
    const bool is_unsigned =
        type == ge::DT_UINT8 || type == ge::DT_UINT16 || type == ge::DT_UINT32 || type == ge::DT_UINT64;
    const uint32_t selection = size * std::max(columns, size == 8 ? 256 : 0) + std::max(4 * columns, 512);
    const uint32_t copy = reuses_source || (is_unsigned && is_largest) ? 0 : size * columns;
    const uint32_t indices = has_indices ? 0 : 4 * columns * (mode == TopKMode::TOPK_NORMAL ? 1 : rows);
    most = 0;
    if (config.sorted) {
        GetSortMaxMinTmpSize(ge::Shape({1, count}), type, ge::DT_INT32, false, {SortType::RADIX_SORT, true, true, true},
                             most, least);
    }
    least = most += selection + copy + indices;
    return true;
}

// Kernels size a buffer by `tmpLocalSize`, which counts elements. The other fields steer the vendor's code, and stay 0.
template <class Tiling>
bool TopKTilingFunc(const asc_sim::library::Platform& platform, int32_t columns, int32_t rows, int32_t /*count*/,
                    uint32_t type_size, bool has_indices, TopKMode mode, bool is_largest, Tiling& result) {
    using namespace asc_sim::library;
    if (!type_size) {
        return false;
    }
    uint32_t bytes;
    GetTopKMaxMinTmpSize(platform, columns, rows, false, has_indices, mode, true, type_size, bytes, bytes);
    const bool negates = !is_largest && mode == TopKMode::TOPK_NSMALL && !is_950();
    tiling::TopkTiling tiling;
    tiling.allDataSize = rows * columns;
    tiling.tmpLocalSize = bytes / type_size + (negates ? rows * columns : 0);
    store(tiling, result);
    return true;
}

}  // namespace AscendC
