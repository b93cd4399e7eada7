// The runtime's side of the vector calls that compute.
#pragma once

#include "asc_sim/calls/operands.h"

#pragma GCC visibility push(default)
namespace asc_sim::vector {

// A bit for each `Type`.
using Types = uint64_t;
constexpr Types only(Type type) { return Types(1) << int(type); }

namespace types {
constexpr Types none = 0;
constexpr Types f16 = only(Type::float16), f32 = only(Type::float32), bf16 = only(Type::bfloat16);
constexpr Types i8 = only(Type::int8), i16 = only(Type::int16), i32 = only(Type::int32), i64 = only(Type::int64);
constexpr Types u8 = only(Type::uint8), u16 = only(Type::uint16), u32 = only(Type::uint32), u64 = only(Type::uint64);
constexpr Types c32 = only(Type::complex32), c64 = only(Type::complex64), complexes = c32 | c64;
constexpr Types f64 = only(Type::float64), i4 = only(Type::int4);
constexpr Types floats = f16 | f32, longs = i64 | u64;
constexpr Types signeds = i8 | i16 | i32 | i64, unsigneds = u8 | u16 | u32 | u64, integers = signeds | unsigneds;
constexpr Types numbers = floats | i16 | i32, all_numbers = floats | bf16 | integers;
}  // namespace types

enum class Operation : uint8_t {
#define ASC_SIM_OPERATION(name, ...) name,
#include "asc_sim/calls/operations.inc"
#undef ASC_SIM_OPERATION
};

// `second` is null for an operation of one source.
void apply(Operation operation, const Operand& target, const Operand& first, const Operand* second, const Lanes& lanes);

// The scalar has the source's type.
void apply(Operation operation, const Operand& target, const Operand& source, Scalar scalar, const Lanes& lanes);

void duplicate(const Operand& target, Scalar value, const Lanes& lanes);

// The mask outlasts its call. In counter mode it is a number of elements, and a call's repeats are ignored.
void set_mask(const Lanes& lanes, Type type);
void set_counter_mode(bool is_on);
void reset_state();

enum class Reduction : uint8_t { sum, max, min };

// Of all the lanes, into the target's first element. With `gives_index`, the next one says where it was found.
void reduce_all(Reduction kind, const Local& target, const Operand& source, const Local& work, const Lanes& lanes,
                bool gives_index);

}  // namespace asc_sim::vector
#pragma GCC visibility pop
