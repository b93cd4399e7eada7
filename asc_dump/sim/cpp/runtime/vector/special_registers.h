// The registers in which one vector call leaves a setting or a result for a later one.
#pragma once

#include <optional>

#include "asc_sim/calls/casts.h"

namespace asc_sim::vector {

struct SpecialRegisters {
    // One for each form of SetDeqScale.
    std::optional<float> scale;
    std::optional<Quantization> quantization;
    std::optional<Local> quantization_table;
    uint64_t gathered_count = 0;     // by the last GatherMask
    uint16_t merged_counts[4] = {};  // from each list, by the last MrgSort
};

}  // namespace asc_sim::vector
