// A whole block as a group, and the memory that it needs to have tiles larger than a warp.
#pragma once

#include "asc_sim/groups/thread_group.h"

namespace cooperative_groups {

template <unsigned MaxBlockSize = 1024>
struct alignas(8) block_tile_memory {
    static_assert(MaxBlockSize >= 32 && MaxBlockSize <= 2048 && MaxBlockSize % 32 == 0,
                  "MaxBlockSize must be a multiple of 32, up to 2048");

    asc_sim::groups::WarpCells cells[MaxBlockSize / 32];
    char padding[40];  // to the size that it has on the device
};

class thread_block : public thread_group {
public:
    explicit thread_block(asc_sim::groups::WarpCells* cells)
        : thread_group(group_type::thread_block_type, {size(), thread_rank(), ~0u, 0, 1, cells}) {}

    static void sync() { asc_syncthreads(); }
    static unsigned thread_rank() { return asc_sim::groups::rank_in_block(); }
    static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
    static unsigned size() { return num_threads(); }
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 dim_threads() { return blockDim; }
    static dim3 group_dim() { return blockDim; }
};

inline thread_block this_thread_block() { return thread_block(nullptr); }

// This form is a barrier too, as on the device.
template <unsigned MaxBlockSize>
thread_block this_thread_block(block_tile_memory<MaxBlockSize>& scratch) {
    if (thread_block::size() > MaxBlockSize) {
        asc_sim::fail("the block has more threads than its block_tile_memory is for");
    }
    if (__isLocal(&scratch)) {
        asc_sim::fail("a block_tile_memory must be in shared or global memory, and this one is the thread's own");
    }
    if (laneid() == 0) {
        scratch.cells[thread_block::thread_rank() / warpSize].arrivals = 0;
    }
    asc_syncthreads();
    return thread_block(scratch.cells);
}

}  // namespace cooperative_groups
