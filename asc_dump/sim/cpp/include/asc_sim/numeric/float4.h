// The 4-bit floats. Each has a sign and eight magnitudes, with no infinity and no NaN.
#pragma once

#include "attributes.h"

namespace asc_sim::numeric {

struct Float4 {
    static constexpr unsigned sign = 8;

    float magnitudes[8];

    ASC_SIM_PURE constexpr float decode(unsigned code) const {
        return code & sign ? -magnitudes[code % sign] : magnitudes[code % sign];
    }

    // For a value that is rounded already. One that is too large gives the largest, and NaN gives 0.
    ASC_SIM_PURE unsigned encode(double value) const {
        unsigned code = 0;
        while (code + 1 < sign && magnitudes[code + 1] <= __builtin_fabs(value)) {
            ++code;
        }
        return __builtin_signbit(value) && !__builtin_isnan(value) ? code | sign : code;
    }
};

inline constexpr Float4 float4_e2m1{{0, 0.5, 1, 1.5, 2, 3, 4, 6}};
inline constexpr Float4 float4_e1m2{{0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75}};

}  // namespace asc_sim::numeric
