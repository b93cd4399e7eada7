// Runs the SIMT threads of one block in turn, each until it ends or has to wait.
#pragma once

#include <vector>

#include "asc_sim/runtime.h"
#include "races/checker.h"
#include "simt/fiber_pool.h"
#include "simt/warp.h"

namespace asc_sim {

// Calls the closure's own copy, on the running stack.
void call_own_copy(Closure body);

class Team {
public:
    enum class State { finished, polling, failed };

    Team(Core& core, Block& block, Checker& checker, FiberPool& fibers)
        : core_(core), block_(block), checker_(checker), fibers_(fibers) {}

    // What each fiber of the pool runs.
    static void run_bodies();

    void start(dim3 shape, Closure body, Site started_from);

    // Gives rounds of turns, until the threads are done or one of them has run out of patience.
    State run();

    // For threads that will never go on.
    void discard();

    // While their core waits, the threads keep only the used part of their stacks, and other cores get the fibers.
    void put_aside();
    void take_back();

    uint64_t fingerprint();

    // Calls `visit(thread, is_polling)` for each thread that has not ended.
    template <typename Visit>
    void for_each_waiter(Visit visit) {
        for (Thread& thread : threads_) {
            if (thread.fiber) {
                visit(thread, std::binary_search(pollers_.begin(), pollers_.end(), thread.number));
            }
        }
    }

    // These are for the running thread.
    void wait_at_barrier();
    Meeting& meet_warp(uint64_t brings);
    void give_way();
    [[noreturn]] void abandon();

private:
    void enter(Thread& thread);
    void give_turns();
    void end_turn(Fiber& fiber);
    bool release_warps();
    bool open_barrier();
    void start_epoch(const dim3* shape);
    void report_stuck_barrier();
    Warp& own_warp() { return warps_[current->number / warpSize]; }
    static uint32_t own_lane_bit() { return 1u << current->number % warpSize; }

    Core& core_;
    Block& block_;
    Checker& checker_;
    FiberPool& fibers_;

    Closure body_;
    Site started_from_ = 0;
    dim3 shape_;
    std::vector<Thread> threads_;
    std::vector<Warp> warps_;
    std::vector<Fiber::Snapshot> stacks_aside_;

    std::vector<uint32_t> ready_;  // those that get a turn in this round
    size_t turn_ = 0;
    std::vector<uint32_t> pollers_;  // those that gave way in the last round
    Context hub_;                    // where `run` waits during a round

    size_t at_barrier_ = 0;
    const Thread* first_at_barrier_ = nullptr;
    bool barriers_differ_ = false;
    bool has_failed_ = false;
    uint64_t fingerprint_ = 0;
};

}  // namespace asc_sim
