// A barrier at which one group of blocks waits for another.
#pragma once

#include "asc_sim/calls/order.h"

namespace AscendC {

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

template <PipeMode mode>
class GroupBarrier {
public:
    static_assert(mode == PipeMode::MTE3_MODE, "a GroupBarrier has only MTE3_MODE");

    GroupBarrier(uint8_t* workspace, uint32_t arrivers, uint32_t waiters) : groups_{workspace, arrivers, waiters} {}

    void Arrive(uint32_t index) { asc_sim::vector::arrive_at_group_barrier(groups_, index); }
    void Wait(uint32_t index) { asc_sim::vector::wait_at_group_barrier(groups_, index); }
    uint64_t GetWorkspaceLen() const {
        return 512 * (groups_.arrivers > groups_.waiters ? groups_.arrivers : groups_.waiters);
    }

private:
    asc_sim::vector::Groups groups_;
};

}  // namespace AscendC
