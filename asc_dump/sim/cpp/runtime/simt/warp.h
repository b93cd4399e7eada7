// Which lanes of a warp meet at a warp operation, and which go on next.
#pragma once

#include "simt/thread.h"

namespace asc_sim {

template <typename Visit>
void for_each_lane(uint32_t lanes, Visit visit) {
    for (; lanes; lanes &= lanes - 1) {
        visit(__builtin_ctz(lanes));
    }
}

// The lanes that met at a warp operation. It holds until all of them have had their next turn.
struct Meeting {
    uint32_t lanes;
    uint64_t brought[warpSize];
    bool has_result;  // for operations that give every lane the same, which the first lane works out
    uint64_t result;
};

struct Warp {
    // These have a bit for each lane.
    uint32_t waiting = 0, polling = 0;
    uint32_t have_run = ~0u;  // since their fingerprints were worked out

    bool has_failed = false;
    Meeting meeting;

    // The lanes that are furthest behind meet and go on, and so catch up with those that took another branch.
    uint32_t release_earliest(const Thread* lanes) {
        uint32_t earliest = 0;
        for_each_lane(waiting, [&](int lane) {
            int order = earliest ? lanes[lane].calls.compare(lanes[__builtin_ctz(earliest)].calls) : -1;
            if (order <= 0) {
                earliest = (order == 0 ? earliest : 0) | 1u << lane;
            }
        });
        waiting &= ~earliest;
        meeting.lanes = earliest;
        meeting.has_result = false;
        for_each_lane(earliest, [&](int lane) { meeting.brought[lane] = lanes[lane].brings; });
        return earliest;
    }
};

}  // namespace asc_sim
