// How the vector API describes a call's operands to the runtime.
//
// The headers in vector/ are compiled with the user's code: unoptimised, with a hook on each access. So they only pack
// their arguments into these structs. All loops and checks are in the runtime, behind the functions in this folder.
#pragma once

#include <cstddef>
#include <cstdint>

#include "asc_sim/numeric/attributes.h"

namespace asc_sim {

// A stretch of UB that the kernel has set aside, as InitBuffer does. An access must stay within its tensor's part.
struct Part {
    uint32_t offset = 0;
    uint32_t size = 0;
    uint32_t made_at = 0;  // a site. It is 0 for a bare address, whose part is the one that it points into
    uint16_t queue = 0;    // 0 if the part is no buffer of a queue
    uint16_t slot = 0;     // which buffer of that queue
};

namespace vector {

constexpr uint32_t block_size = 32;  // the unit of alignment and of strides
constexpr uint32_t repeat_size = 8 * block_size;

// The numbers are those of a dump's `dataType`.
enum class Type : uint8_t {
    float32 = 0,
    float16 = 1,
    int8 = 2,
    int32 = 3,
    uint8 = 4,
    int16 = 6,
    uint16 = 7,
    uint32 = 8,
    int64 = 9,
    uint64 = 10,
    float64 = 11,
    boolean = 12,
    complex64 = 16,
    bfloat16 = 27,
    int4 = 29,
    complex32 = 33,
    hifloat8 = 34,
    float8_e5m2 = 35,
    float8_e4m3 = 36,
    float8_e8m0 = 37,
    float4_e2m1 = 40,
    float4_e1m2 = 41,
    other = 42,
};

constexpr uint32_t bits_of(Type type) {
    switch (type) {
        case Type::int4:
        case Type::float4_e2m1:
        case Type::float4_e1m2: return 4;
        case Type::float16:
        case Type::bfloat16:
        case Type::int16:
        case Type::uint16: return 16;
        case Type::float32:
        case Type::int32:
        case Type::uint32:
        case Type::complex32: return 32;
        case Type::float64:
        case Type::int64:
        case Type::uint64:
        case Type::complex64: return 64;
        default: return 8;
    }
}

// Where a tensor starts in UB.
struct Local {
    ASC_SIM_PURE Local() : data(nullptr), part{} {}
    Local(char* start, const Part& around) : data(start), part(around) {}
    ASC_SIM_PURE_COPIES(Local);

    char* data;
    Part part;
};

// A tensor, as a vector call steps through it. Strides count blocks.
struct Operand {
    Local local;
    Type type;
    uint32_t block_stride = 1, repeat_stride = 8;
};

// A number, in the low bytes.
struct Scalar {
    uint64_t bits;
};

// Which lanes a vector call works on.
struct Lanes {
    enum Kind : uint8_t {
        count,       // the first `low` elements
        continuous,  // the first `low` lanes of each repeat; in counter mode it is a count
        bits,        // in each repeat, the lanes whose bits are set
        kept,        // those of the mask that was set before
    };

    Kind kind;
    uint64_t low, high = 0;
    int64_t repeats = 0;
};

}  // namespace vector
}  // namespace asc_sim
