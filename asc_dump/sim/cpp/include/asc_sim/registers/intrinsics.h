// The compiler's own calls that make masks. Some production kernels have them in place of CreateMask and UpdateMask.
#pragma once

#include "asc_sim/registers/masks.h"

#define ASC_SIM_PATTERN(name) inline constexpr auto PAT_##name = AscendC::Reg::MaskPattern::name

// clang-format off
ASC_SIM_PATTERN(ALL);  ASC_SIM_PATTERN(ALLF); ASC_SIM_PATTERN(H);    ASC_SIM_PATTERN(Q);    ASC_SIM_PATTERN(M3);
ASC_SIM_PATTERN(M4);   ASC_SIM_PATTERN(VL1);  ASC_SIM_PATTERN(VL2);  ASC_SIM_PATTERN(VL3);  ASC_SIM_PATTERN(VL4);
ASC_SIM_PATTERN(VL8);  ASC_SIM_PATTERN(VL16); ASC_SIM_PATTERN(VL32); ASC_SIM_PATTERN(VL64); ASC_SIM_PATTERN(VL128);
// clang-format on

#undef ASC_SIM_PATTERN

namespace asc_sim::registers {
struct PostUpdate {};
}  // namespace asc_sim::registers

inline constexpr asc_sim::registers::PostUpdate POST_UPDATE;

#define ASC_SIM_MASKS_OF_WIDTH(bits)                                                        \
    ASC_SIM_PURE vector_bool pset_b##bits(AscendC::Reg::MaskPattern pattern) {              \
        return asc_sim::registers::make_mask(pattern, bits / 8);                            \
    }                                                                                       \
    ASC_SIM_PURE vector_bool plt_b##bits(uint32_t& count, asc_sim::registers::PostUpdate) { \
        return asc_sim::registers::take_from_count(count, bits / 8);                        \
    }
ASC_SIM_MASKS_OF_WIDTH(8);
ASC_SIM_MASKS_OF_WIDTH(16);
ASC_SIM_MASKS_OF_WIDTH(32);
#undef ASC_SIM_MASKS_OF_WIDTH
