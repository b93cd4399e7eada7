// Whoever makes accesses, with what it knows of the accesses of others: a SIMT thread, or a pipe.
#pragma once

#include <map>

#include "memory/buffer.h"
#include "races/handover.h"
#include "races/pipe_clocks.h"

namespace asc_sim {

// The fences behind a thread: its own, and those that it has heard of through a flag.
struct Fenced {
    bool since_barrier = false;  // its stores may then set a flag for any thread
    bool device_wide = false;    // they may set one for other blocks, even after a barrier

    explicit operator bool() const { return since_barrier || device_wide; }
};

// What the threads and pipes of one running block have in common.
struct Block {
    // A read of undefined bytes. It waits for the end of the epoch: if a write races with it, the race is the fault.
    struct UndefinedRead {
        Stamp stamp;
        Spot spot;
        bool may_be_padding;
    };

    Serial serial = 0;
    uint32_t number = 0, core = 0;
    bool has_pipes = false;  // it is of a vector or hybrid kernel
    PipeClocks clocks;
    ShadowPool on_chip_shadow;

    // All epochs from the first to the present one are this block's. It may have had others, before another block ran.
    Epoch first_epoch_in_row = 0, epoch = 0;
    dim3 shape;

    // All threads have these from the last barrier on.
    Knowledge knows = Knowledge::none;
    bool has_device_fence = false;
    Stamp flag_setters[2];

    uint32_t last_heard_clock[std::size(all_pipes)] = {};  // so that polling adds nothing new
    std::map<std::pair<uintptr_t, Site>, UndefinedRead> undefined_reads;

    // The last call that makes all pipes wait on a device, and here orders nothing. It hides races until it is removed.
    Site last_dump = 0;
    Ticks ticks_at_last_dump;

    // For others, who will know what this clock does.
    Peers publish(const Clock& clock) const { return clock.peers.with(core, serial, clock.own); }
    void learn(Pipe pipe, const Peers& peers) { clocks.wait(pipe, {peers.about(core, serial), peers}); }
};

struct Actor {
    Block* block = nullptr;
    const Clock* known = nullptr;  // what its pipe has waited for
    Stamp now;                     // without a site
    Pipe pipe = Pipe::V;
    Knowledge knows = Knowledge::none;
    Fenced fenced = {};
    bool has_auto_sync = false;  // the compiler makes this access wait for the block's other pipes

    Knowledge heard[4] = {};     // what it last took in, so that polling adds nothing new
    Stamp flag_setters[2] = {};  // who had set the flag that it last polled

    // For the pipe's last call.
    static Actor of_pipe(Block& block, Pipe pipe) {
        return {&block, &block.clocks.known_to(pipe), Stamp::of_pipe(block.serial, pipe, block.clocks.tick(pipe)), pipe,
                block.knows};
    }

    bool is_pipe() const { return now.is_pipe(); }
    const Clock& clock() const { return *known; }
};

// What a write leaves in a cell for those who poll it.
struct Release {
    uint32_t node : 29;
    uint32_t is_published : 1;  // the node was made for this cell, and is not merely what its last writer knew
    uint32_t since_barrier : 1, device_wide : 1;  // as in `Fenced`
    uint32_t clock;                               // a number in the checker's table, or 0

    Knowledge knows() const { return Knowledge(node); }
    bool is_empty() const { return !since_barrier && !device_wide; }
};

}  // namespace asc_sim
