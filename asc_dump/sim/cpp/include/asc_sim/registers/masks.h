// The calls that make masks, and that work on their bits.
#pragma once

#include "asc_sim/calls/register_shuffles.h"
#include "asc_sim/registers/types.h"

namespace AscendC::Reg {

template <typename T, MaskPattern pattern = MaskPattern::ALL, const RegTrait& trait = RegTraitNumOne>
ASC_SIM_PURE MaskReg CreateMask() {
    return asc_sim::registers::make_mask(pattern, sizeof(T) / trait.REG_NUM);
}

// It selects the first `count` lanes, and takes those off the count.
template <typename T, const RegTrait& trait = RegTraitNumOne>
ASC_SIM_PURE MaskReg UpdateMask(uint32_t& count) {
    return asc_sim::registers::take_from_count(count, sizeof(T) / trait.REG_NUM);
}

template <typename T>
MaskReg MoveMask() {
    return asc_sim::registers::mask_of_tensor_calls(sizeof(T));
}

template <typename = DefaultType, int16_t stretch, typename R>
void MaskGenWithRegTensor(MaskReg& target, const R& source) {
    static_assert(stretch >= 0 && stretch < 8 * sizeof(typename R::ActualT), "the offset is past the register's end");
    asc_sim::registers::make_mask_from_bits(target, asc_sim::registers::operand(source), stretch);
}

// Each of these has a newer name and an older one.

#define ASC_SIM_OF_ONE_MASK(name, truth_table)                                 \
    inline void name(MaskReg& target, const MaskReg& a, const MaskReg& mask) { \
        asc_sim::registers::combine(target, truth_table, a, a, mask);          \
    }

#define ASC_SIM_OF_TWO_MASKS(name, truth_table)                                                  \
    inline void name(MaskReg& target, const MaskReg& a, const MaskReg& b, const MaskReg& mask) { \
        asc_sim::registers::combine(target, truth_table, a, b, mask);                            \
    }

#define ASC_SIM_WEAVE_MASKS(name, function)                                          \
    template <typename T>                                                            \
    void name(MaskReg& first, MaskReg& second, const MaskReg& a, const MaskReg& b) { \
        asc_sim::registers::function(first, second, a, b, sizeof(T));                \
    }

#define ASC_SIM_RESIZE_MASK(name, function)                 \
    template <HighLowPart part = HighLowPart::LOWEST>       \
    void name(MaskReg& target, const MaskReg& source) {     \
        asc_sim::registers::function(target, source, part); \
    }

// clang-format off
ASC_SIM_OF_ONE_MASK(Not, 0b0011'0000)           ASC_SIM_OF_ONE_MASK(MaskNot, 0b0011'0000)
ASC_SIM_OF_ONE_MASK(Move, 0b1100'0000)          ASC_SIM_OF_ONE_MASK(MaskMov, 0b1100'0000)
ASC_SIM_OF_TWO_MASKS(And, 0b1000'0000)          ASC_SIM_OF_TWO_MASKS(MaskAnd, 0b1000'0000)
ASC_SIM_OF_TWO_MASKS(Or, 0b1110'0000)           ASC_SIM_OF_TWO_MASKS(MaskOr, 0b1110'0000)
ASC_SIM_OF_TWO_MASKS(Xor, 0b0110'0000)          ASC_SIM_OF_TWO_MASKS(MaskXor, 0b0110'0000)
ASC_SIM_OF_TWO_MASKS(Select, 0b1100'1010)       ASC_SIM_OF_TWO_MASKS(MaskSel, 0b1100'1010)
ASC_SIM_WEAVE_MASKS(Interleave, interleave)     ASC_SIM_WEAVE_MASKS(MaskInterleave, interleave)
ASC_SIM_WEAVE_MASKS(DeInterleave, deinterleave) ASC_SIM_WEAVE_MASKS(MaskDeInterleave, deinterleave)
ASC_SIM_RESIZE_MASK(Pack, pack)                 ASC_SIM_RESIZE_MASK(MaskPack, pack)
ASC_SIM_RESIZE_MASK(UnPack, unpack)             ASC_SIM_RESIZE_MASK(MaskUnPack, unpack)

#undef ASC_SIM_OF_ONE_MASK
#undef ASC_SIM_OF_TWO_MASKS
#undef ASC_SIM_WEAVE_MASKS
#undef ASC_SIM_RESIZE_MASK

inline void Move(MaskReg& target, const MaskReg& source) { target = source; }
inline void MaskMov(MaskReg& target, const MaskReg& source) { target = source; }
// clang-format on

}  // namespace AscendC::Reg
