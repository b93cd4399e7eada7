// Arithmetic on arrays of any element type, with no checks. Tensors and registers both compute through this.
//
// Elements are widened to float, int64_t, uint64_t or a pair of floats, a few hundred at a time. So an operation
// needs four loops at most, and not one for each type. A float has more than twice a half's digits, so to round twice
// gives what to round once would.
#pragma once

#include "asc_sim/calls/comparisons.h"

namespace asc_sim::vector {

constexpr size_t chunk_size = 512;

constexpr bool is_float(Type type) { return only(type) & (types::floats | types::bf16); }
constexpr bool is_signed(Type type) { return only(type) & types::signeds; }

constexpr bool is_complex(Type type) { return only(type) & types::complexes; }

// Of a complex number's two parts.
constexpr Type part_type(Type type) { return type == Type::complex32 ? Type::float16 : Type::float32; }

// For the three float types, and for the integer types. Narrowing rounds floats to nearest even, and wraps integers.
// A float that is widened to an integer gives its bits.
void widen(float* to, const void* from, Type type, size_t count);
void widen(int64_t* to, const void* from, Type type, size_t count);
void narrow(void* to, Type type, const float* from, size_t count);
void narrow(void* to, Type type, const int64_t* from, size_t count);

// Before narrowing: what the type cannot hold becomes the nearest that it can, and NaN becomes 0. A float32 is left
// alone.
void saturate(float* values, Type type, size_t count);
void saturate(int64_t* values, Type type, size_t count);

struct Source {
    const void* data = nullptr;  // null for the second source of a unary operation
    Type type = Type::other;
    bool is_scalar = false;  // one element stands for all

    Source from(size_t first) const {
        return is_scalar ? *this : Source{static_cast<const char*>(data) + first * bits_of(type) / 8, type};
    }
};

struct OperationInfo {
    Types on_910b, on_950;
    bool reads_target, is_bitwise;
};

const OperationInfo& info_of(Operation operation);

// The target may be a source too.
void compute(Operation operation, void* target, Type type, Source a, Source b, size_t count, bool saturates = false);

// Each result is a byte, 0 or 1. The sources may be doubles too.
void compare(uint8_t* results, CMPMODE mode, Source a, Source b, size_t count);

// From `a` where the choice is 1, and from `b` where it is 0.
void choose(void* target, const uint8_t* choices, Source a, Source b, size_t count);

// Stores `count` copies of an element of `size` bytes.
void fill(void* target, Scalar value, size_t size, size_t count);

}  // namespace asc_sim::vector
