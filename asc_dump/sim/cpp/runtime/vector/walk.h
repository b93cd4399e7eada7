// From a vector call's mask, repeats and strides to the stretches of memory that it uses.
#pragma once

#include <initializer_list>

#include "vector/call.h"

namespace asc_sim::vector {

// Bytes for so many elements. An odd 4-bit one takes a whole byte.
inline size_t size_of(size_t count, Type type) { return (count * bits_of(type) + 7) / 8; }

class Walk {
public:
    enum class Joining { across_repeats, within_repeats };

    // Checks the mask and the repeats, and keeps the mask for later calls as a device does. A repeat has as many lanes
    // as 256 bytes have elements of the widest operand.
    Walk(Call& call, const Lanes& lanes, std::initializer_list<const Operand*> operands,
         Joining joining = Joining::across_repeats, int64_t most_repeats = 255);

    const Run* begin() const { return runs_.data(); }
    const Run* end() const { return begin() + runs_.size(); }
    size_t lanes_per_repeat() const { return lanes_per_repeat_; }

    // Among the lanes of all repeats, masked or not.
    size_t position_of(const Run& run) const { return run.repeat * lanes_per_repeat_ + run.lane; }

    // Rounds a number of lanes up.
    size_t whole_repeats_for(size_t lanes) const { return lanes + -lanes % lanes_per_repeat_; }

private:
    void add_repeat(size_t repeat, const uint64_t (&mask)[2]);
    void add(size_t repeat, size_t lane, size_t count);

    std::vector<Run>& runs_;  // the unit's, so that a call allocates nothing. So a call has one walk at a time
    const Operand* operands_[Run::most_operands] = {};
    size_t operand_count_ = 0;
    size_t lanes_per_repeat_;
    size_t lanes_in_row_;  // in every operand, within a repeat
    Joining joining_;
};

}  // namespace asc_sim::vector
