// Which block each epoch of a launch belongs to.
#pragma once

#include <algorithm>
#include <vector>

#include "simt/thread.h"

namespace asc_sim {

// A run of epochs with one block and one set of threads. Each asc_vf_call of a hybrid kernel starts a new one.
struct Phase {
    Stamp first_epoch;
    uint32_t block;
    dim3 shape;
};

struct Timeline {
    std::vector<Phase> phases;
    Stamp block_start = 0;  // the running block's first epoch
    Stamp epoch = 0;
    uint32_t block = 0;
    uint64_t cycle = 1'000'000;  // repeatable, and no measure of speed

    bool is_before_barrier(Stamp stamp) const { return stamp - block_start < epoch - block_start; }

    const Phase& phase_of(Stamp stamp) const {
        auto precedes = [](Stamp stamp, const Phase& phase) { return stamp < phase.first_epoch; };
        return *(std::upper_bound(phases.begin(), phases.end(), stamp, precedes) - 1);
    }
};

inline Timeline& timeline = *new Timeline;

}  // namespace asc_sim
