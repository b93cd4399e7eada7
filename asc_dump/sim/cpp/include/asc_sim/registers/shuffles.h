// The calls that fill registers, and that move lanes between them.
#pragma once

#include "asc_sim/calls/register_arithmetic.h"
#include "asc_sim/calls/register_shuffles.h"
#include "asc_sim/registers/types.h"

namespace AscendC::Reg {

template <typename = DefaultType, typename Value, typename R, typename = decltype(R::REG_NUM)>
void Duplicate(R& target, Value value) {
    using namespace asc_sim::registers;
    asc_sim::registers::duplicate(operand(target), element_of<R>(value), nullptr, false);
}

template <typename = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename Value, typename R,
          std::enable_if_t<!std::is_same_v<Value, R>>* = nullptr>
void Duplicate(R& target, Value value, const MaskReg& mask) {
    using namespace asc_sim::registers;
    asc_sim::registers::duplicate(operand(target), element_of<R>(value), &mask, mode == MaskMergeMode::MERGING);
}

template <typename = DefaultType, HighLowPart end = HighLowPart::LOWEST, MaskMergeMode mode = MaskMergeMode::ZEROING,
          typename R>
void Duplicate(R& target, const R& source, const MaskReg& mask) {
    using namespace asc_sim::registers;
    asc_sim::registers::duplicate(operand(target), operand(source), end, mask, mode == MaskMergeMode::MERGING);
}

template <typename = DefaultType, typename R>
void Select(R& target, const R& if_set, const R& if_clear, const MaskReg& mask) {
    using namespace asc_sim::registers;
    asc_sim::registers::select(operand(target), operand(if_set), operand(if_clear), mask);
}

template <typename = DefaultType, typename R, typename = decltype(R::REG_NUM)>
void Interleave(R& low, R& high, const R& a, const R& b) {
    using namespace asc_sim::registers;
    asc_sim::registers::interleave(operand(low), operand(high), operand(a), operand(b));
}

template <typename = DefaultType, typename R, typename = decltype(R::REG_NUM)>
void DeInterleave(R& even, R& odd, const R& a, const R& b) {
    using namespace asc_sim::registers;
    asc_sim::registers::deinterleave(operand(even), operand(odd), operand(a), operand(b));
}

template <typename = DefaultType, typename = DefaultType, HighLowPart part = HighLowPart::LOWEST, typename Narrow,
          typename Wide>
void Pack(Narrow& target, const Wide& source) {
    using namespace asc_sim::registers;
    static_assert(sizeof(typename Wide::ActualT) == 2 * sizeof(typename Narrow::ActualT), "Pack halves each element");
    asc_sim::registers::pack(operand(target), operand(source), part);
}

template <typename = DefaultType, typename = DefaultType, HighLowPart part = HighLowPart::LOWEST, typename Wide,
          typename Narrow>
void UnPack(Wide& target, const Narrow& source) {
    using namespace asc_sim::registers;
    static_assert(sizeof(typename Wide::ActualT) == 2 * sizeof(typename Narrow::ActualT),
                  "UnPack doubles each element");
    asc_sim::registers::unpack(operand(target), operand(source), part);
}

template <typename = DefaultType, typename = DefaultType, typename R, typename Indices>
void Gather(R& target, const R& source, const Indices& indices) {
    using namespace asc_sim::registers;
    static_assert(sizeof(typename R::ActualT) == sizeof(typename Indices::ActualT),
                  "an index is as wide as an element");
    permute(operand(target), operand(source), operand(indices));
}

enum class GatherMaskMode { NO_STORE_REG, STORE_REG };

#define ASC_SIM_MOVE_LANES(name)                                                          \
    template <typename = DefaultType, MaskMergeMode = MaskMergeMode::MERGING, typename R> \
    void name(R& target, const R& source, const MaskReg& mask) {                          \
        using namespace asc_sim::registers;                                               \
        asc_sim::registers::merge(operand(target), operand(source), mask);                \
    }                                                                                     \
    template <typename = DefaultType, typename R>                                         \
    void name(R& target, const R& source) {                                               \
        target = source;                                                                  \
    }

#define ASC_SIM_SQUEEZE(name)                                                                         \
    template <typename = DefaultType, GatherMaskMode mode = GatherMaskMode::NO_STORE_REG, typename R> \
    void name(R& target, const R& source, const MaskReg& mask) {                                      \
        using namespace asc_sim::registers;                                                           \
        squeeze(operand(target), operand(source), mask, mode == GatherMaskMode::STORE_REG);           \
    }

#define ASC_SIM_UNSQUEEZE(name)                                                        \
    template <typename = DefaultType, typename R>                                      \
    void name(R& target, const MaskReg& mask) {                                        \
        asc_sim::registers::count_selected(asc_sim::registers::operand(target), mask); \
    }

// The newer names, and the older.
// clang-format off
ASC_SIM_MOVE_LANES(Move)        ASC_SIM_MOVE_LANES(Copy)
ASC_SIM_SQUEEZE(Squeeze)        ASC_SIM_SQUEEZE(GatherMask)
ASC_SIM_UNSQUEEZE(Unsqueeze)    ASC_SIM_UNSQUEEZE(PrefixSum)
#undef ASC_SIM_MOVE_LANES
#undef ASC_SIM_SQUEEZE
#undef ASC_SIM_UNSQUEEZE

}  // namespace AscendC::Reg
// clang-format on
