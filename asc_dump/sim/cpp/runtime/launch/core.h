// A core, while it runs one block. It has a stack of its own, so that it can wait anywhere while other cores run.
#pragma once

#include <functional>

#include "memory/on_chip.h"
#include "simt/team.h"

namespace asc_sim {

class Launch;
namespace vector {
class Unit;
}

// Proves that a polling core is in an endless loop: it comes back to a state that it has been in, and no memory has
// changed since. This is Brent's method, which finds a cycle of any length and keeps one state.
class LoopDetector {
public:
    void restart(uint64_t changes) { *this = {}, changes_ = changes; }
    bool is_since(uint64_t changes) const { return changes_ == changes; }
    bool has_found_loop() const { return has_found_loop_; }

    void add_state(uint64_t fingerprint) {
        has_found_loop_ |= steps_ && fingerprint == kept_;
        if (++steps_; (steps_ & (steps_ - 1)) == 0) {
            kept_ = fingerprint;
        }
    }

private:
    uint64_t changes_ = 0, steps_ = 0, kept_ = 0;
    bool has_found_loop_ = false;
};

class Core {
public:
    enum class State { waiting, finished, failed };

    Core(Checker& checker, FiberPool& fibers, size_t number);

    // For the launch. Both return when the block has ended or has to wait.
    State start(Launch& launch, uint32_t block_number, uint32_t core_number);
    State resume();

    // These are for a core that waits.
    bool can_go_on() const;
    void discard();

    // Calls `visit(origin, what it waits for)` for each of its threads.
    void for_each_waiter(const std::function<void(const Origin&, const char*)>& visit);

    // The rest is for the code that runs on the core.

    Launch& launch() const { return *launch_; }
    Block& block() { return block_; }
    OnChipMemory& memory() { return memory_; }
    vector::Unit* unit = nullptr;  // while scalar code runs

    // Scalar code's loads and stores each have an actor, since a store is checked after the next load.
    Actor& scalar_actor(Access access);

    // Runs SIMT threads to their end.
    void run_threads(dim3 shape, Closure body);
    const Fiber& scalar_stack() const { return fiber_; }

    // Both let others run if the thread seems to be waiting for them.
    void note_poll(Thread& thread, const Buffer& buffer, uintptr_t address);
    void spend_patience(Thread& thread, int cost) {
        if ((thread.patience -= cost) < 0 && !thread.initializing_statics) {
            give_way(thread);
        }
    }

    // For Python to write to a ring: that of the SIMT threads, or for scalar code this core's.
    Event record(const char* kind);

    // For scalar code. `what` is the call that waits.
    void wait_until(const char* what, std::function<bool()> is_over);

    // Ends a thread after its finding. Like a fault on a device, that ends the launch with this block.
    [[noreturn]] void abandon(Thread& thread);

private:
    static void run_block();
    void give_way(Thread& thread);
    void let_others_run_if_stuck();
    void wait();
    [[noreturn]] void end(State state);

    Checker& checker_;
    Launch* launch_ = nullptr;
    State state_ = State::finished;
    Fiber fiber_;
    Context scheduler_;

    Block block_;
    OnChipMemory memory_;
    Thread scalar_;
    Actor storing_scalar_;
    Team team_;
    bool runs_threads_ = false;

    LoopDetector loops_;
    bool has_polled_long_ = false;
    const char* waits_at_ = nullptr;  // null while it polls
    std::function<bool()> is_wait_over_;
};

}  // namespace asc_sim
