// What Brcb and Gatherb share: both fill eight blocks of their target in each repeat, whatever the mask.
#pragma once

#include "moves/cargo.h"

namespace asc_sim::vector {

constexpr size_t blocks_per_repeat = repeat_size / block_size;

// As the 910B's code does before such a call.
inline void reset_mask(Unit& unit) {
    if (Unit::is_910b()) {
        unit.modes.mask[0] = unit.modes.mask[1] = ~uint64_t(0);
    }
}

// A block stride of 0 counts as 1.
inline void unload_repeats(Call& call, Cargo cargo, const Operand& target) {
    View to = call.view(target);
    size_t in_row = target.block_stride <= 1 ? blocks_per_repeat : 1;
    for (size_t block = 0; block < cargo.size() / block_size; block += in_row) {
        size_t place =
            block / blocks_per_repeat * target.repeat_stride + block % blocks_per_repeat * target.block_stride;
        cargo.unload(call, to, place * block_size, in_row * block_size);
    }
}

}  // namespace asc_sim::vector
