// Runs the threads of one block in turn, each until it ends or has to wait.
#pragma once

#include <vector>

#include "asc_sim/runtime.h"
#include "simt/warp.h"

namespace asc_sim {

// Both are false if a thread failed, or a barrier could never open.
bool run_scalar(Closure body);
bool run_threads(dim3 shape, Closure body);

// True in the part of a hybrid kernel that runs once a block.
bool is_scalar();

// These are for the running thread.
void wait_at_barrier();
Meeting& meet_warp(uint64_t brings);
void give_way();
[[noreturn]] void abandon_thread();

// The running scalar thread moves into `aside`, and its `run_scalar` returns. It goes on when it is resumed.
void put_scalar_aside(Thread& aside);
bool resume_scalar(Thread& aside);
void discard(Thread& aside);

// 0, 1, ..., or with a seed a random order.
void put_in_order(std::vector<uint32_t>& numbers);

// Adds a thread's addresses to the event's open list, innermost first.
void add_calls(Event& event, const Thread& thread);

}  // namespace asc_sim
