// The runtime's side of the vector calls that make a bit for each element, or choose by such bits.
//
// The bits lie in a tensor, the first lowest, or in the core's compare register of 16 bytes.
#pragma once

#include "asc_sim/calls/arithmetic.h"

namespace AscendC {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };

enum class SELMODE : uint8_t {
    VSEL_CMPMASK_SPR,  // each repeat uses the same bits
    VSEL_TENSOR_SCALAR_MODE,
    VSEL_TENSOR_TENSOR_MODE,
};

}  // namespace AscendC

#pragma GCC visibility push(default)
namespace asc_sim::vector {

using AscendC::CMPMODE, AscendC::SELMODE;

void compare(const Local& bits, const Arguments& sources, CMPMODE mode, const Lanes& lanes);
void compare_into_register(const Arguments& sources, CMPMODE mode, const Lanes& lanes);

void load_compare_register(const Local& source);
void store_compare_register(const Local& target);

// A set bit chooses the first source.
void select(const Operand& target, const Local& bits, const Arguments& sources, SELMODE mode, const Lanes& lanes);

// The register holds the bits, or with VSEL_TENSOR_TENSOR_MODE their address.
void select_by_register(const Operand& target, const Arguments& sources, SELMODE mode, const Lanes& lanes);

// The register holds the scalar that is the second source.
void select_or_register(const Operand& target, const Local& bits, const Operand& source, const Lanes& lanes);

}  // namespace asc_sim::vector
#pragma GCC visibility pop
