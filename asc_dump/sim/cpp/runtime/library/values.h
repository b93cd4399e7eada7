// The numbers that the library's functions compute with. Each knows whether it is defined, and passes that on.
#pragma once

#include <vector>

#include "asc_sim/calls/library.h"
#include "vector/formulas.h"
#include "vector/numbers.h"
#include "vector/walk.h"

namespace asc_sim::library {

using vector::block_size, vector::is_float, vector::size_of;

inline size_t per_block(Type type) { return block_size / size_of(1, type); }
inline size_t round_up(size_t count, size_t unit) { return (count + unit - 1) / unit * unit; }

// Holds the elements of every integer type, signed or not.
using Integer = __int128;

template <typename Number>
struct Value {
    Value(Number number = 0, bool is_defined = true) : number(number), is_defined(is_defined) {}

    friend Value operator+(Value a, Value b) { return {a.number + b.number, a.is_defined && b.is_defined}; }
    friend Value operator-(Value a, Value b) { return {a.number - b.number, a.is_defined && b.is_defined}; }
    friend Value operator*(Value a, Value b) { return {a.number * b.number, a.is_defined && b.is_defined}; }
    friend Value operator/(Value a, Value b) { return {a.number / b.number, a.is_defined && b.is_defined}; }

    // As on a device, a NaN in either gives NaN.
    friend Value larger(Value a, Value b) {
        return {vector::formulas::larger(a.number, b.number), a.is_defined && b.is_defined};
    }
    friend Value smaller(Value a, Value b) {
        return {vector::formulas::smaller(a.number, b.number), a.is_defined && b.is_defined};
    }

    Value through(Number (*function)(Number)) const { return {function(number), is_defined}; }

    Number number;
    bool is_defined;
};

template <typename Number>
using Values = std::vector<Value<Number>>;

using Real = Value<double>;
using Reals = Values<double>;

// Between the elements of a type and a `Number`, which is double or Integer. What is decoded counts as defined.
template <typename Number>
Values<Number> decode(const void* elements, Type type, size_t count);

template <typename Number>
void encode(void* elements, Type type, const Values<Number>& values);

}  // namespace asc_sim::library

namespace asc_sim::library::types {
using namespace vector::types;
constexpr vector::Types reals = floats | bf16, shorts = i16 | u16, ints = integers & ~longs;
constexpr vector::Types boolean = vector::only(Type::boolean), any = all_numbers | boolean;
}  // namespace asc_sim::library::types
