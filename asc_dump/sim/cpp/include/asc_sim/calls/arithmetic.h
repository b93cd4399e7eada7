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
constexpr Types floats = f16 | f32, bytes = i8 | u8, words = i16 | u16 | i32 | u32, longs = i64 | u64;
constexpr Types signeds = i8 | i16 | i32 | i64, unsigneds = u8 | u16 | u32 | u64, integers = signeds | unsigneds;
constexpr Types numbers = floats | i16 | i32, all_numbers = floats | bf16 | integers;
constexpr Types scalars = numbers | bf16 | longs;  // that the 950 takes in most calls with a scalar
}  // namespace types

enum class Operation : uint8_t {
#define ASC_SIM_OPERATION(name, ...) name,
#include "asc_sim/calls/operations.inc"
#undef ASC_SIM_OPERATION
};

// A source of a call.
struct Argument {
    enum Kind : uint8_t {
        tensor,
        element,  // the tensor's first stands for all
        number,   // `value` does. The operand has only a type
        none,     // the second source of a unary operation
    };

    Kind kind;
    Operand operand;
    Scalar value;
};

struct Arguments {
    Argument a, b;
};

void apply(Operation operation, const Operand& target, const Operand& source, const Lanes& lanes);
void apply(Operation operation, const Operand& target, const Arguments& sources, const Lanes& lanes);

// The two halves of each product.
void multiply_wide(const Operand& low, const Operand& high, const Arguments& sources, int64_t count);

void duplicate(const Operand& target, Scalar value, const Lanes& lanes);
void duplicate_first(const Operand& target, const Operand& source, const Lanes& lanes);

// Each repeat of the target is a sum of `terms` weighted repeats, whose blocks lie anywhere in the source.
struct Interpolation {
    Local source;
    Local offsets;  // in bytes, for each block of each term
    Local weights;  // for each term, or for each of its blocks
    Local work;
    uint32_t terms;
    bool weighs_each_block;
};

void interpolate(const Operand& target, const Interpolation& interpolation, const Lanes& lanes);

// The mask outlasts its call. In counter mode it is a number of elements, and a call's repeats are ignored.
void set_mask(const Lanes& lanes, Type type);
void set_counter_mode(bool is_on);
void reset_state();

}  // namespace asc_sim::vector
#pragma GCC visibility pop
