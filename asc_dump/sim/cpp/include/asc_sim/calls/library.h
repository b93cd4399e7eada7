// The runtime's side of the vendor's library of vector functions: what all have in common, and the element-wise ones.
#pragma once

#include <initializer_list>

#include "asc_sim/calls/operands.h"

#pragma GCC visibility push(default)
namespace asc_sim::library {

using vector::Local, vector::Operand, vector::Scalar, vector::Type;

// Where a function keeps its intermediate values.
struct Scratch {
    bool is_given = false;  // if not, it is all of UB that the TPipe has not handed out
    Local local = {};
    uint32_t size = 0;
};

// A source that may be a number as well as a tensor.
struct Input {
    enum Kind : uint8_t {
        tensor,
        element,  // the tensor's first stands for all
        number,
    };

    Kind kind;
    Operand operand;
    Scalar value = {};
};

// A matrix in a tensor. All three count elements, and the pitch is that from one row's start to the next.
struct Grid {
    int64_t rows, columns, pitch;
};

enum class Function : uint8_t {
#define ASC_SIM_FUNCTION(name, ...) name,
#include "asc_sim/calls/functions.inc"
#undef ASC_SIM_FUNCTION
};

// What template arguments say. They change how a function uses scratch space, but not its result here.
struct Variant {
    bool reuses_source = false;
    bool is_precise = false;
    bool needs_scratch = true;
};

void apply(Function function, const Operand& target, std::initializer_list<Input> inputs, int64_t count,
           const Scratch& scratch = {}, Variant variant = {});

}  // namespace asc_sim::library
#pragma GCC visibility pop
