// The runtime's side of the register calls that compute. Unless one merges, the lanes outside its mask become 0.
#pragma once

#include "asc_sim/calls/casts.h"
#include "asc_sim/calls/comparisons.h"
#include "asc_sim/calls/reductions.h"
#include "asc_sim/calls/registers.h"

namespace AscendC::Reg {

enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };

// Where the narrower of two types lies in each lane of the wider.
enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };

// A CastTrait as a template argument. The vendor passes a reference, which crashes g++ 12 if the trait is a static
// member of a template.
enum class PackedCastTrait : uint32_t {};

struct CastTrait {
    RegLayout layoutMode = RegLayout::UNKNOWN;
    SatMode satMode = SatMode::UNKNOWN;
    MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
    RoundMode roundMode = RoundMode::UNKNOWN;

    constexpr operator PackedCastTrait() const {
        return PackedCastTrait(uint8_t(layoutMode) | uint8_t(satMode) << 8 | int(mrgMode) << 16 |
                               uint32_t(roundMode) << 24);
    }

    static constexpr CastTrait from(PackedCastTrait packed) {
        auto bits = uint32_t(packed);
        return {RegLayout(int8_t(bits)), SatMode(int8_t(bits >> 8)), MaskMergeMode(int8_t(bits >> 16)),
                RoundMode(bits >> 24)};
    }
};

}  // namespace AscendC::Reg

#pragma GCC visibility push(default)
namespace asc_sim::registers {

using AscendC::CMPMODE, AscendC::ReduceType, AscendC::RoundMode, AscendC::Reg::CastTrait, AscendC::Reg::RegLayout;
using vector::Group, vector::Operation, vector::Types;

// A row of calls/operations.inc, and the types that it takes in registers.
struct Instruction {
    Operation operation;
    Types types;
    bool merges;
    bool keeps_subnormals;  // else Div, Sqrt, Exp and the logarithms take them for 0, in sources and results
};

void apply(const Instruction& instruction, Operand target, Operand a, const Mask& mask);
void apply(const Instruction& instruction, Operand target, Operand a, Operand b, const Mask& mask);

// The scalar has the source's type, but for a shift it is an int16_t.
void apply(const Instruction& instruction, Operand target, Operand a, Scalar b, const Mask& mask);

// Of 32-bit integers. To subtract is to add the complement, and without `carried` also 1.
void add_with_carry(Mask& carry, Operand target, Operand a, Operand b, const Mask* carried, const Mask& mask,
                    bool subtracts);
void multiply_whole(Operand low, Operand high, Operand a, Operand b, const Mask& mask);

void compare(Mask& target, CMPMODE mode, Operand a, Operand b, const Mask& mask);
void compare(Mask& target, CMPMODE mode, Operand a, Scalar b, const Mask& mask);

// Each lane is one more than the lane before it, or one less.
void count_from(Operand target, Scalar lowest, bool descends);

void cast(Operand target, Operand source, AscendC::Reg::PackedCastTrait trait, const Mask& mask);
void round_to_whole(Operand target, Operand source, RoundMode mode, const Mask& mask);
void multiply_and_cast(Operand target, Operand source, float factor, RegLayout layout, const Mask& mask);
void exp_of_difference(Operand target, Operand a, Operand b, RegLayout layout, const Mask& mask);
void modulus(Operand target, Operand source, const Mask& mask);

// The results lie in a row. A whole register's largest or smallest element is followed by its index.
void reduce(ReduceType kind, Group group, Operand target, Operand source, const Mask& mask);

// Adds to 128 counts, of the bytes from `first_value` on. A running count includes all smaller values.
void add_to_histogram(Operand counts, Operand source, const Mask& mask, uint32_t first_value, bool is_running);

}  // namespace asc_sim::registers
#pragma GCC visibility pop
