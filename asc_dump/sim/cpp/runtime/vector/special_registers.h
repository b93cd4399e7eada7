// The registers in which one vector call leaves a setting or a result for a later one.
#pragma once

#include <optional>
#include <vector>

#include "asc_sim/calls/casts.h"

namespace asc_sim::vector {

// A bit for each lane, as Compare makes them, with the first lowest.
struct LaneBits {
    std::vector<uint8_t> bytes;
    std::vector<uint8_t> is_defined;  // for each byte

    // New bytes are undefined.
    void resize(size_t size) {
        bytes.resize(size);
        is_defined.resize(size);
    }
};

struct SpecialRegisters {
    static constexpr size_t compare_size = 16;

    LaneBits compare;

    // As `last_sum` and `last_extreme` give them. They are empty while undefined.
    std::optional<uint64_t> sum, extreme;

    // One for each form of SetDeqScale.
    std::optional<float> scale;
    std::optional<Quantization> quantization;
    std::optional<Local> quantization_table;
    uint64_t gathered_count = 0;     // by the last GatherMask
    uint16_t merged_counts[4] = {};  // from each list, by the last MrgSort

    // In bytes: what the last Squeeze of a register has kept, and the register AR, which sums that as it is stored.
    size_t last_squeezed = 0, squeezed_so_far = 0;
};

}  // namespace asc_sim::vector
