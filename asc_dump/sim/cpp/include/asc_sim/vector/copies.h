// DataCopy and DataCopyPad, and the modes that change what they do.
#pragma once

#include "asc_sim/calls/copies.h"
#include "asc_sim/vector/order.h"

enum pad_t { PAD_NONE, PAD_MODE1, PAD_MODE2, PAD_MODE3, PAD_MODE4, PAD_MODE5, PAD_MODE6, PAD_MODE7, PAD_MODE8 };

namespace AscendC {

// DataCopy counts its length and gaps in blocks of 32 bytes. DataCopyPad counts only a gap in UB so.
struct DataCopyParams {
    DataCopyParams() {}
    DataCopyParams(uint16_t count, uint16_t length, uint16_t source_gap, uint16_t target_gap)
        : blockCount(count), blockLen(length), srcStride(source_gap), dstStride(target_gap) {}

    uint16_t blockCount = 1, blockLen = 0;
    union {
        uint16_t srcStride = 0, srcGap;
    };
    union {
        uint16_t dstStride = 0, dstGap;
    };
};

struct DataCopyExtParams {
    using Gap = std::conditional_t<__NPU_ARCH__ == 2201, uint32_t, int64_t>;

    DataCopyExtParams() {}
    DataCopyExtParams(uint16_t count, uint32_t length, Gap source_gap, Gap target_gap, uint32_t reserved)
        : blockCount(count), blockLen(length), srcStride(source_gap), dstStride(target_gap), rsv(reserved) {}

    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    Gap srcStride = 0, dstStride = 0;
    uint32_t rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
    DataCopyPadExtParams() {}
    DataCopyPadExtParams(bool has_value, uint8_t left, uint8_t right, T value)
        : isPad(has_value), leftPadding(left), rightPadding(right), paddingValue(value) {}

    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    T paddingValue{};
};

// Its value is the bits of an element.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

enum class PaddingMode : uint8_t { Normal, Compact };

enum class BlockMode : uint8_t {
    BLOCK_MODE_NORMAL,
    BLOCK_MODE_MATRIX,
    BLOCK_MODE_VECTOR,
    BLOCK_MODE_SMALL_CHANNEL,
    BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

// These act only on copies to and from the cube unit's buffers.
struct DataCopyEnhancedParams {
    BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
    DeqScale deqScale = DeqScale::DEQ_NONE;
    uint64_t deqValue = 0;
    uint8_t sidStoreMode = 0;
    bool isRelu = false;
    pad_t padMode = PAD_NONE;
    uint64_t padValue = 0, deqTensorAddr = 0;

    DataCopyEnhancedParams() {}
    DataCopyEnhancedParams(BlockMode mode, DeqScale scale, uint64_t scale_value, uint8_t store_mode, bool is_relu,
                           pad_t pad, uint64_t pad_value)
        : blockMode(mode),
          deqScale(scale),
          deqValue(scale_value),
          sidStoreMode(store_mode),
          isRelu(is_relu),
          padMode(pad),
          padValue(pad_value) {}
};

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

// Loop 1 is the inner one. Strides count bytes.
struct LoopModeParams {
    LoopModeParams() {}
    LoopModeParams(uint32_t inner, uint32_t outer, uint64_t inner_source, uint64_t inner_target, uint64_t outer_source,
                   uint64_t outer_target)
        : loop1Size(inner),
          loop2Size(outer),
          loop1SrcStride(inner_source),
          loop1DstStride(inner_target),
          loop2SrcStride(outer_source),
          loop2DstStride(outer_target) {}

    uint32_t loop1Size = 0, loop2Size = 0;
    uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;
};

}  // namespace AscendC

namespace asc_sim::vector {

template <typename T>
ASC_SIM_PURE Rows rows_of(uint32_t count) {
    return {Rows::counted, type_of<T>, 1, int64_t(count) * element_bits<T> / 8};
}

template <typename T>
ASC_SIM_PURE Rows rows_of(const AscendC::DataCopyParams& blocks) {
    return {Rows::in_blocks,
            type_of<T>,
            blocks.blockCount,
            blocks.blockLen * block_size,
            blocks.srcStride * block_size,
            blocks.dstStride * block_size};
}

template <typename T, AscendC::PaddingMode mode, typename Parameters>
ASC_SIM_PURE Rows padded_rows_of(const Parameters& rows, int64_t source_unit, int64_t target_unit) {
    return {mode == AscendC::PaddingMode::Compact ? Rows::compact : Rows::padded,
            type_of<T>,
            rows.blockCount,
            rows.blockLen,
            rows.srcStride * source_unit,
            rows.dstStride * target_unit};
}

}  // namespace asc_sim::vector

namespace AscendC {

#define ASC_SIM_DATA_COPY(Amount)                                                                             \
    template <typename T>                                                                                     \
    void DataCopy(const LocalTensor<T>& target, const GlobalTensor<T>& source, const Amount& amount) {        \
        asc_sim::vector::copy_in(target.local, source.GetPhyAddr(), asc_sim::vector::rows_of<T>(amount), {}); \
    }                                                                                                         \
    template <typename T>                                                                                     \
    void DataCopy(const GlobalTensor<T>& target, const LocalTensor<T>& source, const Amount& amount) {        \
        asc_sim::vector::copy_out(target.GetPhyAddr(0), source.local, asc_sim::vector::rows_of<T>(amount));   \
    }                                                                                                         \
    template <typename T>                                                                                     \
    void DataCopy(const LocalTensor<T>& target, const LocalTensor<T>& source, const Amount& amount) {         \
        asc_sim::vector::copy_within(target.local, source.local, asc_sim::vector::rows_of<T>(amount));        \
    }
ASC_SIM_DATA_COPY(uint32_t);
ASC_SIM_DATA_COPY(DataCopyParams);
#undef ASC_SIM_DATA_COPY

template <typename T, template <typename> class Target, template <typename> class Source>
void DataCopy(const Target<T>& target, const Source<T>& source, const DataCopyParams& blocks,
              const DataCopyEnhancedParams&) {
    DataCopy(target, source, blocks);
}

#define ASC_SIM_DATA_COPY_PAD(Parameters, PadParameters)                                                    \
    template <typename T, PaddingMode mode = PaddingMode::Normal>                                           \
    void DataCopyPad(const LocalTensor<T>& target, const GlobalTensor<T>& source, const Parameters& rows,   \
                     const PadParameters& pad) {                                                            \
        using namespace asc_sim::vector;                                                                    \
        copy_in(target.local, source.GetPhyAddr(), padded_rows_of<T, mode>(rows, 1, block_size),            \
                {pad.isPad, pad.leftPadding, pad.rightPadding, scalar_of(pad.paddingValue)});               \
    }                                                                                                       \
    template <typename T, PaddingMode mode = PaddingMode::Normal>                                           \
    void DataCopyPad(const GlobalTensor<T>& target, const LocalTensor<T>& source, const Parameters& rows) { \
        using namespace asc_sim::vector;                                                                    \
        copy_out(target.GetPhyAddr(0), source.local, padded_rows_of<T, mode>(rows, block_size, 1));         \
    }
ASC_SIM_DATA_COPY_PAD(DataCopyParams, DataCopyPadParams);
ASC_SIM_DATA_COPY_PAD(DataCopyExtParams, DataCopyPadExtParams<T>);
#undef ASC_SIM_DATA_COPY_PAD

template <typename T, TPosition = TPosition::MAX>
void SetPadValue(T value) {
    asc_sim::vector::set_pad_value(asc_sim::vector::scalar_of(value));
}

inline void SetLoopModePara(const LoopModeParams& loops, DataCopyMVType way) {
    asc_sim::vector::set_copy_loops(way == DataCopyMVType::OUT_TO_UB,
                                    {{loops.loop1Size, int64_t(loops.loop1SrcStride), int64_t(loops.loop1DstStride)},
                                     {loops.loop2Size, int64_t(loops.loop2SrcStride), int64_t(loops.loop2DstStride)}});
}

inline void ResetLoopModePara(DataCopyMVType way) {
    asc_sim::vector::set_copy_loops(way == DataCopyMVType::OUT_TO_UB, {});
}

template <typename T>
void SetAtomicType() {
    asc_sim::vector::set_accumulation_type(asc_sim::vector::type_of<T>);
}

#define ASC_SIM_SET_ATOMIC(name, kind)                                          \
    template <typename T>                                                       \
    void name() {                                                               \
        asc_sim::vector::set_accumulation(asc_sim::vector::Accumulation::kind); \
        SetAtomicType<T>();                                                     \
    }
ASC_SIM_SET_ATOMIC(SetAtomicAdd, add);
ASC_SIM_SET_ATOMIC(SetAtomicMax, max);
ASC_SIM_SET_ATOMIC(SetAtomicMin, min);
#undef ASC_SIM_SET_ATOMIC

inline void DisableDmaAtomic() { asc_sim::vector::set_accumulation(asc_sim::vector::Accumulation::none); }
inline void SetAtomicNone() { DisableDmaAtomic(); }

template <typename T>
void InitOutput(const GlobalTensor<T>& target, uint32_t count, typename GlobalTensor<T>::PrimType value = 0) {
    asc_sim::vector::fill_global(target.GetPhyAddr(0), asc_sim::vector::type_of<T>, asc_sim::vector::scalar_of(value),
                                 count);
}

template <typename T>
void InitGlobalMemory(const GlobalTensor<T>& target, uint64_t count, typename GlobalTensor<T>::PrimType value) {
    asc_sim::vector::fill_global(target.GetPhyAddr(0), asc_sim::vector::type_of<T>, asc_sim::vector::scalar_of(value),
                                 count);
    PipeBarrier<PIPE_MTE3>();
}

}  // namespace AscendC
