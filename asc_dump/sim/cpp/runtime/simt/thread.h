// Whatever runs a kernel's code on a stack of its own: a SIMT thread, or the scalar unit of a vector core.
#pragma once

#include "process/calls.h"
#include "process/fiber.h"
#include "races/actor.h"

namespace asc_sim {

class Core;
class Team;

struct Thread {
    static constexpr int full_patience = 1 << 12;

    Core* core = nullptr;
    Team* team = nullptr;  // null for the scalar unit
    uint32_t number = 0;
    dim3 index = {0, 0, 0};
    Fiber* fiber = nullptr;
    CallStack calls;
    Actor actor;

    int patience = full_patience;  // polls use it up. When none is left, the thread lets others run
    int repeated_polls = 0;        // of global memory. When there are many, its core lets other cores run
    int initializing_statics = 0;  // which on a device is done before the launch
    uint64_t brings = 0;           // to a warp operation
    uint64_t fingerprint = 0;      // as it was last worked out

    bool is_scalar() const { return !team; }

    Origin origin() { return origin_at(calls.site()); }
    Origin origin_at(Site site) const;

    // A hash of its variables and its place in the program.
    uint64_t work_out_fingerprint() const;
};

// Null in host code.
inline __thread Thread* current __attribute__((tls_model("initial-exec"))) = nullptr;

// threadIdx and the others, as the runtime may write them.
#pragma GCC visibility push(default)
extern "C" dim3 asc_sim_thread_index, asc_sim_block_index, asc_sim_block_shape, asc_sim_grid_shape;
#pragma GCC visibility pop

}  // namespace asc_sim
