// Exact conversions between arrays of any two element types, with no checks. Tensors and registers both cast through
// this.
#pragma once

#include "asc_sim/calls/casts.h"

namespace asc_sim::vector {

// What a value gives that is too large for its new type.
enum class Saturation : uint8_t {
    off,             // a float becomes infinite, or NaN if it has no infinity. An integer keeps its low bits
    on,              // the nearest value that the type has. NaN becomes 0
    on_but_for_nan,  // the same, but the 8-bit floats e4m3 and e5m2 keep a NaN
};

struct Conversion {
    Type to, from;       // if they are one float type, it rounds to whole numbers
    RoundMode rounding;  // CAST_NONE is to nearest even. hifloat8 has only CAST_ROUND and CAST_HYBRID
    Saturation saturation;
};

// Each value is rounded once. The source is no uint64, and if one type is complex then both are. The first of two 4-bit
// elements is the low half of its byte. The arrays may overlap, if no result lands on an element that is still to come.
void convert(void* target, const void* source, const Conversion& conversion, size_t count);

}  // namespace asc_sim::vector
