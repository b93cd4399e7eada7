// The temporary UB and the tiling of LayerNorm, RmsNorm and their parts.
// A tiling gets the shape of the data. Its other fields lay out the vendor's temporary buffers, and stay 0.
#pragma once

#include "tiling/library/common.h"

namespace asc_sim::library {

inline uint32_t aligned_float_bytes(uint32_t count) { return round_up(count * float_bytes, block_bytes); }

inline uint32_t padded_columns(const ge::Shape& shape, uint32_t type_size) {
    return round_up(shape.GetDim(1), block_bytes / type_size);
}

}  // namespace asc_sim::library

namespace AscendC {

// The shape is B, S, H, and then H before it was padded.
inline void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t type_size, bool reuses_source, uint32_t& most,
                                      uint32_t& least) {
    using namespace asc_sim::library;
    const uint32_t rows = shape.GetDim(0) * shape.GetDim(1), columns = shape.GetDim(2);
    const uint32_t copies = reuses_source && type_size == float_bytes ? 2 : 3;
    most = copies * aligned_float_bytes(rows * columns) + 2 * aligned_float_bytes(rows);
    least = copies * aligned_float_bytes(columns) + 2 * aligned_float_bytes(rows);
}

template <class Tiling>
void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t /*buffer_bytes*/, uint32_t, bool, Tiling& result) {
    tiling::LayerNormTiling tiling;
    tiling.bLength = shape.GetDim(0);
    tiling.sLength = shape.GetDim(1);
    tiling.hLength = shape.GetDim(2);
    tiling.originalHLength = shape.GetDim(3);
    tiling.meanVarSize = tiling.bLength * tiling.sLength;
    tiling.inputXSize = tiling.meanVarSize * tiling.hLength;
    tiling.lastDimValueBack = 1.0f / tiling.originalHLength;
    asc_sim::library::store(tiling, result);
}

// From here to RmsNorm, the shape is rows and columns.

inline void GetNormalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t weight_size, uint32_t type_size, bool, bool,
                                      bool, uint32_t& most, uint32_t& least) {
    using namespace asc_sim::library;
    const uint32_t rows = shape.GetDim(0), row_bytes = aligned_float_bytes(padded_columns(shape, type_size));
    most = is_950() ? 0 : 2 * row_bytes * (1 + round_up(rows, 8));
    least = is_950() ? 0 : std::max(aligned_float_bytes(rows), (weight_size == float_bytes ? 2 : 4) * row_bytes);
}

inline void GetLayerNormMaxMinTmpSize(const ge::Shape& shape, uint32_t type_size, bool reuses_source,
                                      bool computes_rstd, bool is_only_output, uint32_t& most, uint32_t& least) {
    using namespace asc_sim::library;
    const uint32_t rows = shape.GetDim(0);
    if (is_950()) {
        const uint32_t partial_sums = round_up(divide_up(Matrix(shape).columns, floats_per_repeat), 128);
        most = least = float_bytes * (partial_sums + (computes_rstd ? rows : 2 * rows));
        return;
    }
    GetNormalizeMaxMinTmpSize(shape, type_size, type_size, reuses_source, computes_rstd, is_only_output, most, least);
    most += aligned_float_bytes(rows);
    least += aligned_float_bytes(rows);
}

template <class Tiling>
void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t /*buffer_bytes*/, uint32_t type_size, bool, bool,
                              Tiling& result) {
    tiling::LayerNormSeparateTiling tiling;
    tiling.aLength = tiling.meanVarSize = shape.GetDim(0);
    tiling.rLength = shape.GetDim(1);
    tiling.inputXSize = tiling.aLength * asc_sim::library::padded_columns(shape, type_size);
    tiling.rValueBack = 1.0f / tiling.rLength;
    asc_sim::library::store(tiling, result);
}

inline void GetWelfordUpdateMaxMinTmpSize(const ge::Shape& shape, uint32_t type_size, uint32_t, bool reuses_source,
                                          bool, uint32_t& most, uint32_t& least) {
    using namespace asc_sim::library;
    least = is_950() ? 0 : repeat_bytes * (type_size == half_bytes ? 3 : reuses_source ? 1 : 2);
    most = least * divide_up(shape.GetDim(0) * shape.GetDim(1), floats_per_repeat);
}

inline void GetWelfordFinalizeMaxMinTmpSize(const ge::Shape& shape, uint32_t, bool, uint32_t& most, uint32_t& least) {
    using namespace asc_sim::library;
    if (is_950()) {
        const uint32_t columns = Matrix(shape).columns;
        most = least = float_bytes * (columns + round_up(power_of_two_within(columns) / floats_per_repeat, 128));
        return;
    }
    least = 4 * repeat_bytes;
    most = std::max<uint32_t>(least, 2 * (repeat_bytes + shape.GetDim(0) * float_bytes));
}

// The shape is B, S, H. The faster form for basic blocks takes only some shapes.
inline bool GetRmsNormMaxMinTmpSize(const ge::Shape& shape, uint32_t type_size, uint32_t& most, uint32_t& least,
                                    bool is_basic_block = false) {
    using namespace asc_sim::library;
    const Matrix source(shape);
    if (is_basic_block && (source.columns % floats_per_repeat || source.columns >= 2048 || source.rows % 8)) {
        return false;
    }
    const uint32_t row = source.columns * (type_size == half_bytes ? 2 : 1);
    most = float_bytes * (source.rows * row + round_up(source.rows, block_bytes / type_size));
    least = float_bytes * (row + floats_per_block);
    return true;
}

template <class Tiling>
bool GetRmsNormTilingInfo(const ge::Shape& shape, const ge::Shape& unpadded, uint32_t buffer_bytes, uint32_t type_size,
                          Tiling& result, bool is_basic_block = false) {
    uint32_t most, least;
    const bool is_aligned = shape.GetDim(2) * type_size % asc_sim::library::block_bytes == 0;
    if (shape.GetDimNum() != 3 || !is_aligned || unpadded.GetDim(2) == 0 || unpadded.GetDim(2) > shape.GetDim(2) ||
        !GetRmsNormMaxMinTmpSize(shape, type_size, most, least, is_basic_block) || buffer_bytes < least) {
        return false;
    }
    tiling::RmsNormTiling tiling;
    tiling.bLength = shape.GetDim(0);
    tiling.sLength = shape.GetDim(1);
    tiling.hLength = shape.GetDim(2);
    tiling.originalHLength = unpadded.GetDim(2);
    tiling.reciprocalOfHLength = 1.0f / tiling.originalHLength;
    asc_sim::library::store(tiling, result);
    return true;
}

}  // namespace AscendC
