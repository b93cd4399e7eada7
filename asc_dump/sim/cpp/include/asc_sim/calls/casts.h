// The runtime's side of the vector calls that change a tensor's element type.
#pragma once

#include "asc_sim/calls/arithmetic.h"
#include "asc_sim/numeric/round_mode.h"

#pragma GCC visibility push(default)
namespace asc_sim::vector {

using AscendC::RoundMode;

void cast(const Operand& target, const Operand& source, RoundMode mode, const Lanes& lanes);

// To whole numbers of the same type.
void round_to_whole(const Operand& target, const Operand& source, RoundMode mode, const Lanes& lanes);

enum class FusedCast : uint8_t { AddReluCast, SubReluCast, MulCast, MulsCast, AddDeqRelu };

void apply(FusedCast fused, const Operand& target, const Arguments& sources, const Lanes& lanes);

// The scale for casts from int32_t to half.
void set_scale(float scale);

// How CastDequant turns an int16_t into a byte. The fields lie as in the device's register, and in its tables in UB.
struct Quantization {
    static constexpr size_t per_table = 16;

    float scale;
    uint32_t unused_low : 5;
    int32_t offset : 9;
    uint32_t is_signed : 1;
    uint32_t unused_high : 17;
};

void set_quantization(const Quantization& for_all_lanes);
void set_quantization_table(const Local& table);

// Each block of the source fills one half of a block of the target.
void quantize(const Operand& target, const Operand& source, const Lanes& lanes, bool uses_table, bool fills_high_half);

}  // namespace asc_sim::vector
#pragma GCC visibility pop
