// The runtime's side of flags, barriers and mutexes, and of the waits between cores.
#pragma once

#include "asc_sim/calls/operands.h"
#include "asc_sim/calls/pipes.h"

#pragma GCC visibility push(default)
namespace asc_sim::vector {

// A flag tells the pipe `to` that the pipe `from` has finished its calls so far.
struct Direction {
    Pipe from, to;
};

// A bit for each pipe.
using Pipes = uint32_t;
constexpr Pipes every_pipe = 0b1111;
constexpr Pipes bit_of(Pipe pipe) { return 1u << int(pipe); }

void set_flag(Direction direction, int64_t id);
void wait_flag(Direction direction, int64_t id);
void pipe_barrier(Pipes pipes);

// For the calls that have a flag inside them.
void wait_inside_call(Direction direction);

int32_t find_event_id(Direction direction, bool takes_it);
void release_event_id(Direction direction, int64_t id);

void lock_mutex(Pipe pipe, int64_t id);
void unlock_mutex(Pipe pipe, int64_t id);
uint8_t allocate_mutex();
void release_mutex(int64_t id);

// What the `triggers` of all blocks have done precedes what the `waiters` do next.
void sync_all(Pipes triggers, Pipes waiters);

// Some waits count in global memory, with a slot of 32 bytes for each block. They copy the slots to UB to read them.
struct Workspace {
    const void* global;
    Local local;
};

// With 0 `blocks`, all take part.
void sync_through_memory(const Workspace& workspace, int64_t blocks);

// Mode 0 joins all blocks, and mode 1 the two of a pair.
void set_cross_core_flag(uint32_t mode, Pipe pipe, int64_t id);
void wait_cross_core_flag(int64_t id);

// IBSet and IBWait.
void set_signal(const Workspace& workspace, int64_t block, int64_t id);
void wait_signal(const Workspace& workspace, int64_t block, int64_t id);

// The waiters go on once all the arrivers have come. An arriver's next round waits until all the waiters have.
struct Groups {
    const void* workspace;
    uint32_t arrivers, waiters;
};
void arrive_at_group_barrier(const Groups& groups, int64_t index);
void wait_at_group_barrier(const Groups& groups, int64_t index);

// Blocks take turns in the order of their indices, round after round.
void wait_for_turn(const Workspace& workspace);
void end_turn(const Workspace& workspace);

}  // namespace asc_sim::vector
#pragma GCC visibility pop
