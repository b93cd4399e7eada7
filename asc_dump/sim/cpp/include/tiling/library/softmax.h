// The temporary UB and the tiling of SoftMax, LogSoftMax and SoftmaxGrad. They work on as many rows as their UB holds.
#pragma once

#include "tiling/library/common.h"

namespace asc_sim::library {

// The floats that one row needs.
inline uint32_t softmax_row(Matrix source, uint32_t type_size) {
    return block_bytes / type_size + source.columns + floats_per_repeat;
}

inline uint32_t softmax_grad_row(Matrix source, uint32_t type_size, bool is_front) {
    const uint32_t row = softmax_row(source, type_size), per_block = block_bytes / type_size;
    return type_size == half_bytes ? row + per_block + 2 * source.columns : is_front ? row : row + per_block;
}

// A 950 works on all rows at once.
inline uint32_t softmax_floats_on_950(Matrix source) {
    return source.rows * (floats_per_block + source.columns) + 4 * floats_per_repeat + round_up(source.rows, 8);
}

inline uint32_t rows_at_once(Matrix source, uint32_t room_in_rows) {
    constexpr uint32_t most_aligned_elements = 16384;
    uint32_t rows = std::min(room_in_rows, source.rows);
    if (rows > 8 && rows < source.rows) {
        rows -= rows % 8;
    }
    if (rows > 8 && source.rows % 8 == 0 && source.columns % floats_per_repeat == 0) {  // then there is to be no tail
        while (source.rows % rows) {
            rows -= 8;
        }
        while (rows * source.columns >= most_aligned_elements) {
            rows /= 2;
        }
    }
    return rows;
}

template <class Tiling>
Tiling softmax_tiling(Matrix source, uint32_t type_size, uint32_t room_in_rows) {
    const uint32_t per_block = block_bytes / type_size, rows = rows_at_once(source, room_in_rows);
    Tiling tiling;
    tiling.srcM = tiling.outMaxM = source.rows;
    tiling.srcK = tiling.splitK = source.columns;
    tiling.outMaxK = tiling.reduceK = per_block;
    tiling.splitM = tiling.reduceM = rows;
    tiling.rangeM = rows ? source.rows / rows : 0;
    tiling.tailM = rows ? source.rows % rows : 0;
    tiling.srcSize = source.rows * source.columns;
    tiling.outMaxSize = source.rows * per_block;
    tiling.splitSize = rows * source.columns;
    tiling.reduceSize = rows * per_block;
    tiling.tailSplitSize = tiling.tailM * source.columns;
    tiling.tailReduceSize = tiling.tailM * per_block;
    return tiling;
}

}  // namespace asc_sim::library

namespace AscendC {

inline uint32_t GetSoftMaxMaxTmpSize(const ge::Shape& shape, uint32_t type_size, bool) {
    using namespace asc_sim::library;
    const Matrix source(shape);
    const uint32_t floats = source.rows * softmax_row(source, type_size);
    return float_bytes * std::max(floats, is_950() ? softmax_floats_on_950(source) : 0);
}

inline uint32_t GetSoftMaxMinTmpSize(const ge::Shape& shape, uint32_t type_size, bool) {
    using namespace asc_sim::library;
    const Matrix source(shape);
    const uint32_t row = softmax_row(source, type_size), all_rows = source.rows * (row - floats_per_repeat);
    return float_bytes * (is_950() ? std::max(all_rows, softmax_floats_on_950(source)) : row);
}

inline constexpr auto& GetLogSoftMaxMaxTmpSize = GetSoftMaxMaxTmpSize;
inline constexpr auto& GetLogSoftMaxMinTmpSize = GetSoftMaxMinTmpSize;

inline uint32_t GetSoftMaxGradMaxTmpSize(const ge::Shape& shape, uint32_t type_size, bool is_front, bool) {
    using namespace asc_sim::library;
    return float_bytes * Matrix(shape).rows * softmax_grad_row(Matrix(shape), type_size, is_front);
}

inline uint32_t GetSoftMaxGradMinTmpSize(const ge::Shape& shape, uint32_t type_size, bool is_front, bool) {
    using namespace asc_sim::library;
    const Matrix source(shape);
    const uint32_t on_950 = (is_front ? 1 : 2) * round_up(source.rows, floats_per_repeat);
    return float_bytes * (is_950() ? on_950 : softmax_grad_row(source, type_size, is_front));
}

// Whether the shape suits the faster path.
inline bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& tiling, uint32_t type_size = 2) {
    using namespace asc_sim::library;
    return !tiling.tailM && tiling.srcK * type_size >= repeat_bytes && tiling.srcK < 2048 &&
           tiling.srcK % floats_per_repeat == 0;
}

inline bool IsBasicBlockInSoftMax(optiling::SoftMaxTiling& given, uint32_t type_size = 2) {
    tiling::SoftMaxTiling tiling;
    tiling.srcK = given.get_srcK();
    tiling.tailM = given.get_tailM();
    return IsBasicBlockInSoftMax(tiling, type_size);
}

// These fill the host's class or the kernel's struct.

template <class Tiling>
void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t type_size, uint32_t buffer_bytes, Tiling& result) {
    using namespace asc_sim::library;
    const uint32_t room = buffer_bytes / float_bytes / softmax_row(Matrix(shape), type_size);
    store(softmax_tiling<tiling::SoftMaxTiling>(Matrix(shape), type_size, room), result);
}

template <class Tiling>
void LogSoftMaxTilingFunc(const ge::Shape& shape, uint32_t type_size, uint32_t buffer_bytes, Tiling& result) {
    using namespace asc_sim::library;
    const uint32_t room = buffer_bytes / float_bytes / softmax_row(Matrix(shape), type_size);
    store(softmax_tiling<tiling::LogSoftMaxTiling>(Matrix(shape), type_size, room), result);
}

template <class Tiling>
void SoftMaxGradTilingFunc(const ge::Shape& shape, uint32_t type_size, uint32_t buffer_bytes, Tiling& result,
                           bool is_front = false) {
    using namespace asc_sim::library;
    const uint32_t room = buffer_bytes / float_bytes / softmax_grad_row(Matrix(shape), type_size, is_front);
    store(softmax_tiling<tiling::SoftMaxTiling>(Matrix(shape), type_size, room), result);
}

}  // namespace AscendC
