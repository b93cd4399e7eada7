// The checks for races and uninitialised reads. All take an access of the running thread that is within bounds.
#pragma once

#include "asc_sim/runtime.h"
#include "memory/buffers.h"

namespace asc_sim::checker {

// After a thread has failed, the work that it left undone is no further fault.
inline bool is_muted = false, trusts_global_memory = false;

void start_launch();
void start_block(uint32_t block);

// Starts an epoch for the threads of the running block. `shape` is given when they are a new set.
void start_epoch(std::vector<Thread>& threads, const dim3* shape = nullptr);
void end_epoch(const std::vector<Thread>& threads);

// A copy may be of a struct, and read padding that nothing wrote.
void load(Buffer& buffer, size_t offset, size_t size, bool is_copy);
void poll(Buffer& buffer, size_t offset, size_t size);
void atomic(Buffer& buffer, size_t offset, const Atomic& atomic, bool changes);
void fence(bool device_wide);

// A store is announced before it happens, but its value decides whether it races. So it is checked by `settle`,
// which must run before the thread's next store, fence, poll, atomic or wait.
void store(Buffer& buffer, size_t offset, size_t size);
void settle();

}  // namespace asc_sim::checker
