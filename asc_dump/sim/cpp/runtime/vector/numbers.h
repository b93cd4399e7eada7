// Arithmetic on arrays of any element type, with no checks. Tensors and registers both compute through this.
//
// Elements are widened to float, int64_t or uint64_t, a few hundred at a time. So an operation needs three loops and
// not one for each type. A float has more than twice a half's digits, so to round twice gives what to round once would.
#pragma once

#include "asc_sim/calls/arithmetic.h"

namespace asc_sim::vector {

constexpr size_t chunk_size = 512;

constexpr bool is_float(Type type) { return only(type) & (types::floats | types::bf16); }
constexpr bool is_signed(Type type) { return only(type) & types::signeds; }

constexpr bool is_complex(Type type) { return only(type) & types::complexes; }

// Of a complex number's two parts.
constexpr Type part_type(Type type) { return type == Type::complex32 ? Type::float16 : Type::float32; }

// For the three float types, and for the integer types. Narrowing rounds floats to nearest even, and wraps integers.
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
};

struct OperationInfo {
    Types on_910b, on_950;
    bool reads_target;
};

const OperationInfo& info_of(Operation operation);

// The target may be a source too.
void compute(Operation operation, void* target, Type type, Source a, Source b, size_t count, bool saturates = false);

// Stores `count` copies of an element of `size` bytes.
void fill(void* target, Scalar value, size_t size, size_t count);

}  // namespace asc_sim::vector
