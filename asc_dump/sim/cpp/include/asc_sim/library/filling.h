// The functions that fill a tensor: by repeating another, with a sequence, or by choosing between two sources.
#pragma once

#include "asc_sim/calls/arrangements.h"
#include "asc_sim/library/operands.h"
#include "asc_sim/vector/copies.h"

namespace AscendC {

template <typename T, int32_t rank, int32_t axis, bool /*reuses_source*/ = false>
void Broadcast(const LocalTensor<T>& target, const LocalTensor<T>& source, const uint32_t target_shape[rank],
               const uint32_t source_shape[rank], const asc_sim::library::ScratchTensor& scratch = {}) {
    using namespace asc_sim::library;
    broadcast(operand(target), operand(source), target_shape, source_shape, rank, axis, scratch);
}

template <typename T, int32_t rank, int32_t axis, bool /*reuses_source*/ = false>
void BroadCast(const LocalTensor<T>& target, const LocalTensor<T>& source, const uint32_t target_shape[rank],
               const uint32_t source_shape[rank], const asc_sim::library::ScratchTensor& scratch = {}) {
    AscendC::Broadcast<T, rank, axis>(target, source, target_shape, source_shape, scratch);
}

struct BroadcastTiling {
    static constexpr uint32_t most_axes = 9;

    uint32_t rank = 0, oriDstShape[most_axes], oriSrcShape[most_axes];
};

// The template's constants repeat what the arguments say, for a faster path.
template <typename T, int = -1, uint32_t* = nullptr, uint32_t* = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* target_shape, const uint32_t* source_shape,
                            bool /*is_padded*/, BroadcastTiling& tiling) {
    size_t size = rank <= tiling.most_axes ? rank * sizeof(uint32_t) : 0;
    tiling.rank = rank;
    __builtin_memcpy(tiling.oriDstShape, target_shape, size);
    __builtin_memcpy(tiling.oriSrcShape, source_shape, size);
}

template <typename T, int = -1, uint32_t* = nullptr, uint32_t* = nullptr, bool = false>
void Broadcast(const LocalTensor<T>& target, const LocalTensor<T>& source, const uint32_t* /*target_shape*/,
               const uint32_t* /*source_shape*/, const BroadcastTiling* tiling) {
    using namespace asc_sim::library;
    broadcast(operand(target), operand(source), tiling->oriDstShape, tiling->oriSrcShape, tiling->rank, any_axis, {});
}

template <typename T>
void Arange(const LocalTensor<T>& target, asc_sim::Plain<T> first, asc_sim::Plain<T> step, int32_t count) {
    using namespace asc_sim::vector;
    asc_sim::library::write_progression(operand(target), scalar_of(first), scalar_of(step), count);
}

template <typename T>
void ArithProgression(const LocalTensor<T>& target, asc_sim::Plain<T> first, asc_sim::Plain<T> step, int32_t count) {
    AscendC::Arange(target, first, step, count);
}

template <typename T>
void Fill(const GlobalTensor<T>& target, uint64_t count, asc_sim::Plain<T> value) {
    AscendC::InitGlobalMemory(target, count, value);
}

inline constexpr uint16_t PHILOX_KEY_SIZE = 2, PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];

struct PhiloxRandomParams {
    uint32_t stride, row, column;
};

template <uint16_t rounds = 7, typename T>
void PhiloxRandom(const LocalTensor<T>& target, const PhiloxKey& key, const PhiloxCounter& counter,
                  const PhiloxRandomParams& shape) {
    using namespace asc_sim::library;
    write_random(operand(target), key, counter, rounds, {shape.row, shape.column, shape.stride});
}

template <uint16_t rounds = 7, typename T>
void PhiloxRandom(const LocalTensor<T>& target, const PhiloxKey& key, const PhiloxCounter& counter, uint16_t count) {
    AscendC::PhiloxRandom<rounds>(target, key, counter, PhiloxRandomParams{count, 1, count});
}

struct SelectWithBytesMaskShapeInfo {
    uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

// One source is a tensor, and the other a number.
#define ASC_SIM_SELECT_BY_BYTES(name, First, Second)                                                                   \
    template <typename T, typename U, bool reuses_mask = true>                                                         \
    void name(const LocalTensor<T>& target, const First& if_zero, const Second& otherwise, const LocalTensor<U>& mask, \
              const LocalTensor<uint8_t>& scratch, const SelectWithBytesMaskShapeInfo& shape) {                        \
        using namespace asc_sim::library;                                                                              \
        choose_by_bytes(operand(target), input(if_zero), input(otherwise), operand(mask),                              \
                        {shape.firstAxis, shape.srcLastAxis, shape.maskLastAxis}, reuses_mask,                         \
                        ScratchTensor(scratch));                                                                       \
    }

ASC_SIM_SELECT_BY_BYTES(Select, LocalTensor<T>, asc_sim::Plain<T>)
ASC_SIM_SELECT_BY_BYTES(Select, asc_sim::Plain<T>, LocalTensor<T>)
ASC_SIM_SELECT_BY_BYTES(SelectWithBytesMask, LocalTensor<T>, asc_sim::Plain<T>)
ASC_SIM_SELECT_BY_BYTES(SelectWithBytesMask, asc_sim::Plain<T>, LocalTensor<T>)

template <typename T, typename A, typename B, typename Flag>
void Where(const LocalTensor<T>& target, const A& if_set, const B& otherwise, const LocalTensor<Flag>& flags,
           int64_t count) {
    using namespace asc_sim::library;
    choose_by_flags(operand(target), input_of<T>(if_set), input_of<T>(otherwise), operand(flags), count);
}

}  // namespace AscendC
