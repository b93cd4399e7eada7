// What a TPipe and its pools have handed out of UB, and the state of each queue.
#pragma once

#include <map>
#include <vector>

#include "asc_sim/calls/buffers.h"
#include "process/sites.h"

namespace asc_sim::vector {

// A buffer of a queue.
struct Slot {
    enum State { unused, allocated, queued, dequeued, freed };

    Part part;
    State state = unused;
    Site changed_at = 0;

    // What orders its uses: on the 910B a flag that is set and not yet waited for, and on the 950 a mutex.
    static constexpr int no_flag = -1;
    int queued_flag = no_flag, freed_flag = no_flag;
    Direction freed_direction = {};
    int mutex = 0;

    bool is_free() const { return state == unused || state == freed; }
};

struct Queue {
    QueueType type;
    std::vector<Slot> slots;
    size_t next_slot = 0;
    std::vector<Part> waiting = {};  // queued, the oldest first
};

struct Pool {
    uint32_t start = 0, next = 0, end = 0;
    std::vector<QueueId> queues = {};
    std::vector<Part> parts = {};

    // On the 950, a TBufPool has mutexes of its own, which it gives out in turn.
    std::vector<int> mutexes = {};
    size_t next_mutex = 0;
};

struct Pools {
    void* open_pipe = nullptr;
    Site opened_at = 0;
    std::vector<Pool> pools{1};
    std::vector<Queue> queues{1};
    std::map<uint32_t, int32_t> tags;  // by the offset of their part
    size_t highest_used = 0;           // the end of the last byte that any tensor has been given

    // Null for a part that is no queue's buffer, or whose queue has been set up anew.
    Slot* slot_of(const Part& part) {
        bool is_known = part.queue && part.queue < queues.size() && part.slot < queues[part.queue].slots.size();
        Slot* slot = is_known ? &queues[part.queue].slots[part.slot] : nullptr;
        return slot && slot->part.offset == part.offset ? slot : nullptr;
    }
};

}  // namespace asc_sim::vector
