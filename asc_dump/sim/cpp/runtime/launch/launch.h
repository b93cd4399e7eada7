// One launch of a kernel. It owns the cores that run its blocks, and decides which of them goes on.
//
// A block runs until it ends or has to wait. Then the next block starts on a free core, and only when there is none
// do the waiting ones go on. So blocks that never wait run one after another, and all use the memory of one core.
#pragma once

#include <list>
#include <memory>

#include "launch/core.h"

namespace asc_sim {

// What launches leave for each other, so that each need not set it up again.
struct LaunchResources {
    Activity activity;
    Checker checker{activity};
    FiberPool fibers{Team::run_bodies};
    std::vector<std::unique_ptr<Core>> spare_cores;
};

class Launch {
public:
    struct Shape {
        dim3 grid, block;
        bool has_pipes;  // the body runs once in each block, as scalar code, and not once for each thread
        size_t dynamic_shared_bytes;
    };

    // Sets up a vector core, and runs the body on it.
    using RunScalarCode = std::function<void(Core&)>;
    const RunScalarCode& run_scalar_code;

    Launch(LaunchResources& resources, const Shape& shape, Closure body, const RunScalarCode& run_scalar_code)
        : run_scalar_code(run_scalar_code), resources_(resources), shape_(shape), body_(body) {}

    // False if a block failed, or none could go on.
    bool run();

    bool has_pipes() const { return shape_.has_pipes; }
    dim3 block_shape() const { return shape_.block; }
    uint32_t block_count() const { return volume(shape_.grid); }
    size_t dynamic_shared_bytes() const { return shape_.dynamic_shared_bytes; }
    Closure body() const { return body_; }
    Activity& activity() const { return resources_.activity; }

    // What the blocks have in common.
    std::vector<Buffer*> used_buffers;  // those with a `read` or `written` extent
    size_t static_shared_bytes = 0;     // of the shared arrays among them
    dim3 allowed_vf_shape = 0;          // the last that Python has approved
    Site tested_tiling_key_at = 0;
    bool has_matched_tiling_key = false;
    bool has_printed = false;

private:
    bool run_until_done();
    Core::State start_block(uint32_t number);
    uint32_t next_free_core();
    void report_deadlock(size_t unstarted_blocks);
    void show_progress(size_t done);

    LaunchResources& resources_;
    Shape shape_;
    Closure body_;
    std::list<std::unique_ptr<Core>> waiting_;  // the one that has waited longest first
    uint32_t next_core_ = 0;
    int64_t last_shown_tenth_ = 0;
};

}  // namespace asc_sim
