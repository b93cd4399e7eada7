// The forms of DataCopy that change a tensor's shape: slices, the NZ layout, and the 950's copy of several axes.
#pragma once

#include "asc_sim/calls/shaped_copies.h"
#include "asc_sim/vector/masks.h"

namespace AscendC {

struct SliceInfo : asc_sim::vector::SliceAxis {
    SliceInfo() : SliceInfo(0, 31, 0, 32) {}
    SliceInfo(uint32_t start, uint32_t end, uint32_t gap, uint32_t blocks, uint32_t extent = 0)
        : SliceAxis{start, end, gap, blocks, extent} {}
};

template <typename T>
void DataCopy(const LocalTensor<T>& target, const GlobalTensor<T>& source, const SliceInfo to[], const SliceInfo from[],
              uint32_t rank = 1) {
    using namespace asc_sim::vector;
    copy_slice_in(operand(target), source.GetPhyAddr(), {to, target.GetShapeInfo().shape},
                  {from, source.GetShapeInfo().shape}, rank);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& target, const LocalTensor<T>& source, const SliceInfo to[], const SliceInfo from[],
              uint32_t rank = 1) {
    using namespace asc_sim::vector;
    copy_slice_out(target.GetPhyAddr(0), operand(source), {to, target.GetShapeInfo().shape},
                   {from, source.GetShapeInfo().shape}, rank);
}

struct Nd2NzParams {
    using Wide = std::conditional_t<__NPU_ARCH__ == 2201, uint16_t, uint32_t>;
    using Widest = std::conditional_t<__NPU_ARCH__ == 2201, uint16_t, uint64_t>;

    Nd2NzParams() {}
    Nd2NzParams(uint16_t count, uint16_t rows, Wide columns, Widest source_matrix, Widest source_row,
                uint16_t target_strip, uint16_t target_row, Wide target_matrix)
        : ndNum(count),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(source_matrix),
          srcDValue(source_row),
          dstNzC0Stride(target_strip),
          dstNzNStride(target_row),
          dstNzMatrixStride(target_matrix) {}

    uint16_t ndNum = 0, nValue = 0;
    Wide dValue = 0;
    Widest srcNdMatrixStride = 0, srcDValue = 0;
    uint16_t dstNzC0Stride = 0, dstNzNStride = 0;  // in blocks
    Wide dstNzMatrixStride = 0;
};

template <typename T, bool has_small_strips = false>
void DataCopy(const LocalTensor<T>& target, const GlobalTensor<T>& source, const Nd2NzParams& shape) {
    static_assert(!has_small_strips, "asc-dump: this needs the cube unit");
    using namespace asc_sim::vector;
    constexpr int64_t per_block = block_size / sizeof(T);
    copy_to_strips(operand(target), source.GetPhyAddr(),
                   {shape.ndNum, shape.nValue, shape.dValue, int64_t(shape.srcNdMatrixStride), int64_t(shape.srcDValue),
                    shape.dstNzMatrixStride, shape.dstNzC0Stride * per_block, shape.dstNzNStride * per_block});
}

struct Nz2NdParamsFull {
    Nz2NdParamsFull() {}
    Nz2NdParamsFull(uint16_t count, uint16_t rows, uint16_t columns, uint16_t source_matrix, uint16_t source_strip,
                    uint16_t target_row, uint16_t target_matrix)
        : ndNum(count),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(source_matrix),
          srcNStride(source_strip),
          dstDStride(target_row),
          dstNdMatrixStride(target_matrix) {}

    uint16_t ndNum = 1, nValue = 0, dValue = 0;
    uint16_t srcNdMatrixStride = 1, srcNStride = 0;  // in units of 256 elements, and of 16
    uint16_t dstDStride = 0, dstNdMatrixStride = 1;
};

// A strip has 16 columns, and each of its rows starts on a block.
template <typename T>
void DataCopy(const GlobalTensor<T>& target, const LocalTensor<T>& source, const Nz2NdParamsFull& shape) {
    using namespace asc_sim::vector;
    copy_from_strips(target.GetPhyAddr(0), operand(source),
                     {shape.ndNum, shape.nValue, shape.dValue, shape.dstNdMatrixStride, shape.dstDStride,
                      256 * shape.srcNdMatrixStride, 16 * shape.srcNStride, sizeof(T) == 1 ? 32 : 16});
}

struct NdDmaConfig {
    static constexpr uint16_t unsetPad = asc_sim::vector::Axes::own_pads;

    bool isNearestValueMode = false;
    uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;
    bool ascOptimize = false;
};

inline constexpr NdDmaConfig kDefaultNdDmaConfig, kDefaultMultiCopyConfig;

template <uint8_t rank>
struct NdDmaLoopInfo {
    static_assert(rank >= 1 && rank <= 5, "a copy has from one to five axes");

    uint64_t loopSrcStride[rank] = {};
    uint32_t loopDstStride[rank] = {}, loopSize[rank] = {};
    uint8_t loopLpSize[rank] = {}, loopRpSize[rank] = {};
};

template <typename T, uint8_t rank>
struct NdDmaParams {
    NdDmaLoopInfo<rank> loopInfo;
    T constantValue;
};

// Their older names.
using MultiCopyConfig = NdDmaConfig;
template <uint8_t rank>
using MultiCopyLoopInfo = NdDmaLoopInfo<rank>;
template <typename T, uint8_t rank>
using MultiCopyParams = NdDmaParams<T, rank>;

template <typename T, uint8_t rank, const NdDmaConfig& config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T>& target, const GlobalTensor<T>& source, const NdDmaParams<T, rank>& parameters) {
    using namespace asc_sim::vector;
    const NdDmaLoopInfo<rank>& axes = parameters.loopInfo;
    copy_axes_in(
        operand(target), source.GetPhyAddr(),
        {rank, axes.loopSrcStride, axes.loopDstStride, axes.loopSize, axes.loopLpSize, axes.loopRpSize,
         config.loopLpSize, config.loopRpSize, config.isNearestValueMode, scalar_of(parameters.constantValue)});
}

// It empties the cache of that copy, which here always sees the newest bytes.
inline void NdDmaDci() {}

}  // namespace AscendC
