// The numbers that the library's functions compute with. Each knows whether it is defined, and passes that on.
#pragma once

#include <vector>

#include "asc_sim/calls/library.h"
#include "vector/numbers.h"
#include "vector/walk.h"

namespace asc_sim::library {

using vector::block_size, vector::is_float, vector::size_of;

// Holds the elements of every integer type, signed or not.
using Integer = __int128;

template <typename Number>
struct Value {
    Value(Number number = 0, bool is_defined = true) : number(number), is_defined(is_defined) {}

    friend Value operator+(Value a, Value b) { return {a.number + b.number, a.is_defined && b.is_defined}; }
    friend Value operator-(Value a, Value b) { return {a.number - b.number, a.is_defined && b.is_defined}; }
    friend Value operator*(Value a, Value b) { return {a.number * b.number, a.is_defined && b.is_defined}; }
    friend Value operator/(Value a, Value b) { return {a.number / b.number, a.is_defined && b.is_defined}; }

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
constexpr vector::Types any = all_numbers | vector::only(Type::boolean);
}  // namespace asc_sim::library::types
