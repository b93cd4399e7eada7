// Transpose and TransDataTo5HD.
#pragma once

#include "asc_sim/calls/moves.h"
#include "asc_sim/vector/constants.h"
#include "asc_sim/vector/masks.h"

namespace AscendC {

// The basic Transpose takes only the first, and the three that end in B16, NHWC and NCHW.
enum class TransposeType : uint8_t {
    TRANSPOSE_TYPE_NONE,
    TRANSPOSE_NZ2ND_0213,
    TRANSPOSE_NZ2NZ_0213,
    TRANSPOSE_NZ2NZ_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITHOUT_N,
    TRANSPOSE_NZ2NZ_012_WITHOUT_N,
    TRANSPOSE_ND2ND_ONLY,
    TRANSPOSE_ND_UB_GM,
    TRANSPOSE_GRAD_ND_UB_GM,
    TRANSPOSE_ND2ND_B16,
    TRANSPOSE_NCHW2NHWC,
    TRANSPOSE_NHWC2NCHW,
    TRANSPOSE_ND2ND_021,
    TRANSPOSE_ND2ND_102,
    TRANSPOSE_ND2ND_210,
    TRANSPOSE_ND2NZ_WITH_INTLV,
};

struct TransposeParamsExt {
    uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;

    TransposeParamsExt() {}
    TransposeParamsExt(uint16_t images, uint16_t channels, uint16_t height, uint16_t width, TransposeType type)
        : nSize(images), cSize(channels), hSize(height), wSize(width), transposeType(type) {}
};

struct TransDataTo5HDParams {
    TransDataTo5HDParams() {}
    TransDataTo5HDParams(bool to_high_half, bool from_high_half, uint8_t repeats, uint16_t target_repeat,
                         uint16_t source_repeat)
        : dstHighHalf(to_high_half),
          srcHighHalf(from_high_half),
          repeatTimes(repeats),
          dstRepStride(target_repeat),
          srcRepStride(source_repeat) {}

    bool dstHighHalf = false, srcHighHalf = false;
    uint8_t repeatTimes = 1;
    uint16_t dstRepStride = 0, srcRepStride = 0;
};

}  // namespace AscendC

namespace asc_sim::vector {

constexpr Images::Change change_of(AscendC::TransposeType type) {
    switch (type) {
        case AscendC::TransposeType::TRANSPOSE_TYPE_NONE: return Images::none;
        case AscendC::TransposeType::TRANSPOSE_ND2ND_B16: return Images::as_tile;
        case AscendC::TransposeType::TRANSPOSE_NCHW2NHWC: return Images::to_channels_last;
        case AscendC::TransposeType::TRANSPOSE_NHWC2NCHW: return Images::to_channels_first;
        default: return Images::other;
    }
}

template <typename T>
void transpose_lists(const BlockList& targets, const BlockList& sources, const AscendC::TransDataTo5HDParams& steps) {
    transpose_blocks(type_of<T>, targets, sources,
                     {steps.repeatTimes, steps.dstRepStride, steps.srcRepStride, steps.dstHighHalf, steps.srcHighHalf});
}

}  // namespace asc_sim::vector

namespace AscendC {

template <typename T>
void Transpose(const LocalTensor<T>& target, const LocalTensor<T>& source) {
    asc_sim::vector::transpose_tile(asc_sim::vector::operand(target), source.local);
}

template <typename T>
void Transpose(const LocalTensor<T>& target, const LocalTensor<T>& source, const LocalTensor<uint8_t>& scratch,
               const TransposeParamsExt& shape) {
    using namespace asc_sim::vector;
    transpose_images(operand(target), source.local, scratch.local,
                     {change_of(shape.transposeType), shape.nSize, shape.cSize, shape.hSize, shape.wSize});
}

template <typename T>
void TransDataTo5HD(const LocalTensor<T> (&targets)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&sources)[NCHW_CONV_ADDR_LIST_SIZE], const TransDataTo5HDParams& steps) {
    using namespace asc_sim::vector;
    transpose_lists<T>({BlockList::tensors, &targets[0].local, sizeof targets[0]},
                       {BlockList::tensors, &sources[0].local, sizeof sources[0]}, steps);
}

template <typename T>
void TransDataTo5HD(const uint64_t* targets, const uint64_t* sources, const TransDataTo5HDParams& steps) {
    using namespace asc_sim::vector;
    transpose_lists<T>({BlockList::addresses, targets}, {BlockList::addresses, sources}, steps);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<uint64_t>& targets, const LocalTensor<uint64_t>& sources,
                    const TransDataTo5HDParams& steps) {
    using namespace asc_sim::vector;
    transpose_lists<T>({BlockList::table, &targets.local}, {BlockList::table, &sources.local}, steps);
}

// The vendor does not document this one, but production kernels call it.
template <typename T>
void TransDataTo5HDImpl(T* const* targets, T* const* sources, const TransDataTo5HDParams& steps) {
    using namespace asc_sim::vector;
    transpose_lists<T>({BlockList::addresses, targets}, {BlockList::addresses, sources}, steps);
}

}  // namespace AscendC
