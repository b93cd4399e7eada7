// The names that casts of tensors, of scalars and in SIMT code give to the ways of rounding.
#pragma once

#include "rounding.h"

namespace AscendC {

enum class RoundMode : uint8_t {
    CAST_NONE,
    CAST_RINT,
    CAST_FLOOR,
    CAST_CEIL,
    CAST_ROUND,
    CAST_TRUNC,
    CAST_ODD,
    CAST_HYBRID,
    CAST_EVEN,
    CAST_ZERO,
    UNKNOWN = 0xFF,  // for a cast of registers that does not round
};

}  // namespace AscendC

namespace asc_sim::numeric {

constexpr Rounding rounding_of(AscendC::RoundMode mode) {
    using AscendC::RoundMode;
    switch (mode) {
        case RoundMode::CAST_FLOOR: return Rounding::rd;
        case RoundMode::CAST_CEIL: return Rounding::ru;
        case RoundMode::CAST_ROUND: return Rounding::rna;
        case RoundMode::CAST_ODD: return Rounding::ro;
        case RoundMode::CAST_TRUNC:
        case RoundMode::CAST_ZERO: return Rounding::rz;
        default: return Rounding::rn;
    }
}

}  // namespace asc_sim::numeric
