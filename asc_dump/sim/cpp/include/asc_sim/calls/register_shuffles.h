// The runtime's side of the calls that make masks, and of those that move lanes between registers.
#pragma once

#include "asc_sim/calls/registers.h"

namespace AscendC::Reg {

enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };
enum class HighLowPart { LOWEST, HIGHEST };

}  // namespace AscendC::Reg

#pragma GCC visibility push(default)
namespace asc_sim::registers {

using AscendC::Reg::HighLowPart, AscendC::Reg::MaskPattern;

// A `lane` is the number of bits that a mask has for each element.
Mask make_mask(MaskPattern pattern, size_t lane);
Mask take_from_count(uint32_t& count, size_t lane);
Mask mask_of_tensor_calls(size_t lane);

// From one of the source's stretches that have a bit for each element.
void make_mask_from_bits(Mask& target, Operand source, size_t stretch);

// For each bit, `truth_table` has the result at its bit 4 * mask + 2 * a + b.
void combine(Mask& target, uint8_t truth_table, const Mask& a, const Mask& b, const Mask& mask);

void interleave(Mask& low, Mask& high, const Mask& a, const Mask& b, size_t lane);
void deinterleave(Mask& even, Mask& odd, const Mask& a, const Mask& b, size_t lane);
void pack(Mask& target, const Mask& source, HighLowPart part);
void unpack(Mask& target, const Mask& source, HighLowPart part);

// Without a mask, all lanes are selected.
void duplicate(Operand target, Scalar value, const Mask* mask, bool merges);
void duplicate(Operand target, Operand source, HighLowPart end, const Mask& mask, bool merges);
void merge(Operand target, Operand source, const Mask& mask);
void select(Operand target, Operand if_set, Operand if_clear, const Mask& mask);

void interleave(Operand low, Operand high, Operand a, Operand b);
void deinterleave(Operand even, Operand odd, Operand a, Operand b);
void pack(Operand target, Operand source, HighLowPart part);
void unpack(Operand target, Operand source, HighLowPart part);
void permute(Operand target, Operand source, Operand indices);

// Moves the selected lanes together. If it `keeps_size`, store_squeezed() then stores just those.
void squeeze(Operand target, Operand source, const Mask& mask, bool keeps_size);

// Each lane gets the number of selected lanes before it.
void count_selected(Operand target, const Mask& mask);

}  // namespace asc_sim::registers
#pragma GCC visibility pop
