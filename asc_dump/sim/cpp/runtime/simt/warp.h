// Which threads are at the same point of the program, and which lanes of a warp go on next.
#pragma once

#include "simt/thread.h"

namespace asc_sim {

// Negative if `a` is at an earlier point of the program, and 0 if both came the same way to the same call.
inline int compare_positions(const Thread& a, const Thread& b) {
    size_t depth = std::min(a.frames.size(), b.frames.size());
    for (size_t i = 0; i < depth; ++i) {
        const Frame &x = a.frames[i], &y = b.frames[i];
        if (x.address != y.address || x.steps != y.steps) {
            return (x.address != y.address ? x.address < y.address : x.steps < y.steps) ? -1 : 1;
        }
    }
    Address x = depth < a.frames.size() ? a.frames[depth].address : a.address;
    Address y = depth < b.frames.size() ? b.frames[depth].address : b.address;
    return x < y ? -1 : x > y;
}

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
    uint32_t waiting = 0, polling = 0;  // a bit for each lane
    bool has_failed = false;
    Meeting meeting;

    // The lanes that are furthest behind meet and go on, and so catch up with those that took another branch.
    uint32_t release_earliest(const Thread* lanes) {
        uint32_t earliest = 0;
        for_each_lane(waiting, [&](int lane) {
            int order = earliest ? compare_positions(lanes[lane], lanes[__builtin_ctz(earliest)]) : -1;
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
