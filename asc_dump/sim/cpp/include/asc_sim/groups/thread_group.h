// What every kind of group has: a size, the caller's rank in it, and a barrier.
#pragma once

#include "asc_sim/prelude.h"

namespace asc_sim::groups {

// Each warp's part of a block_tile_memory, through which the warps of a large tile meet.
struct WarpCells {
    uint32_t arrivals;  // at the tile whose second half begins with this warp; no two tiles share one
    uint32_t word;
};

inline uint32_t rank_in_block() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }

// The caller's group. Each thread has its own copy.
struct Members {
    uint32_t size, rank;
    uint32_t lanes;  // those of the caller's warp
    uint32_t meta_rank = 0, meta_size = 1;
    WarpCells* block_cells = nullptr;

    WarpCells* cells() const { return block_cells + (rank_in_block() - rank) / warpSize; }

    // The lane of the member that has `member_rank`, in a group within one warp.
    uint32_t lane_of(uint32_t member_rank) const {
        uint32_t rest = lanes;
        for (uint32_t skipped = 0; skipped < member_rank; ++skipped) {
            rest &= rest - 1;
        }
        return __builtin_ctz(rest);
    }

    // The caller's run of `tile_size` consecutive members. The last run may be shorter.
    Members tile(uint32_t tile_size) const {
        uint32_t first = rank - rank % tile_size, count = min(tile_size, size - first);
        uint32_t tile_lanes = ~0u;
        if (count <= warpSize) {
            uint32_t low = size > warpSize ? first % warpSize : lane_of(first);
            uint32_t high = size > warpSize ? low + count - 1 : lane_of(first + count - 1);
            tile_lanes = lanes & ~0u << low & ~0u >> (warpSize - 1 - high);
        }
        return {count, rank - first, tile_lanes, rank / tile_size, (size + tile_size - 1) / tile_size, block_cells};
    }

    // Across warps, one lane of each takes a ticket and waits until that round's tickets have all been taken.
    void sync() const {
        sync_lanes(lanes);
        if (size <= warpSize) {
            return;
        }
        if (laneid() == 0) {
            uint32_t warps = size / warpSize, *arrivals = &cells()[warps / 2].arrivals;
            asc_threadfence_block();
            uint32_t round = asc_atomic_add(arrivals, 1) / warps;
            while (asc_atomic_add(arrivals, 0) / warps == round) {
            }
        }
        sync_lanes(lanes);
    }
};

inline Members members_of(uint32_t lanes) {
    return {static_cast<uint32_t>(__popc(lanes)), static_cast<uint32_t>(__popc(lanes & lanemask_lt())), lanes};
}

inline uint32_t checked_tile_size(uint32_t size) {
    if (size == 0 || size > warpSize || (size & (size - 1)) != 0) {
        fail("a tile size that is given at run time must be a power of two up to 32");
    }
    return size;
}

}  // namespace asc_sim::groups

namespace cooperative_groups {

enum class group_type : unsigned { thread_block_type, tiled_group_type, coalesced_group_type };

class thread_group {
public:
    thread_group(group_type type, asc_sim::groups::Members members) : type_(type), members_(members) {}

    group_type get_type() const { return type_; }
    unsigned long long size() const { return members_.size; }
    unsigned long long num_threads() const { return members_.size; }
    unsigned long long thread_rank() const { return members_.rank; }
    void sync() const { type_ == group_type::thread_block_type ? asc_syncthreads() : members_.sync(); }

    const asc_sim::groups::Members& members() const { return members_; }

private:
    group_type type_;
    asc_sim::groups::Members members_;
};

inline thread_group tiled_partition(const thread_group& parent, unsigned size) {
    return {group_type::tiled_group_type, parent.members().tile(asc_sim::groups::checked_tile_size(size))};
}

}  // namespace cooperative_groups
