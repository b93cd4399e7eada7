// A run of consecutive threads as a group, whose size is known to the compiler.
#pragma once

#include "asc_sim/groups/coalesced_group.h"

namespace cooperative_groups {

template <unsigned Size, typename Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public thread_group {
    static_assert(Size >= 1 && Size <= 2048 && (Size & (Size - 1)) == 0, "Size must be a power of two up to 2048");

public:
    explicit thread_block_tile(const asc_sim::groups::Members& parent)
        : thread_group(group_type::tiled_group_type, parent.tile(Size)) {
        if (Size > warpSize && !parent.block_cells) {
            asc_sim::fail("a tile larger than a warp needs this_thread_block(scratch), with a block_tile_memory");
        }
        if (Size > warpSize && parent.size % Size != 0) {
            asc_sim::fail("the size of a tile larger than a warp must divide the size of its parent");
        }
    }

    static constexpr unsigned long long size() { return Size; }
    static constexpr unsigned long long num_threads() { return Size; }
    static unsigned long long thread_rank() { return asc_sim::groups::rank_in_block() % Size; }
    unsigned meta_group_rank() const { return members().meta_rank; }
    unsigned meta_group_size() const { return members().meta_size; }

    int any(int predicate) const {
        uint32_t found = asc_ballot(predicate) & members().lanes;
        if constexpr (Size > warpSize) {
            found = from_every_warp(found);
        }
        return found != 0;
    }

    int all(int predicate) const { return !any(!predicate); }

    template <typename T>
    T shfl(T value, int source_rank) const {
        if constexpr (Size <= warpSize) {
            return asc_shfl(value, source_rank, Size);
        } else {
            return asc_sim::from_word<T>(broadcast(asc_sim::to_word(value), source_rank & (Size - 1)));
        }
    }

    unsigned ballot(int predicate) const { return (asc_ballot(predicate) & members().lanes) >> (laneid() & -width()); }

    template <typename T>
    T shfl_up(T value, unsigned delta) const {
        return asc_shfl_up(value, delta, width());
    }

    template <typename T>
    T shfl_down(T value, unsigned delta) const {
        return asc_shfl_down(value, delta, width());
    }

    template <typename T>
    T shfl_xor(T value, unsigned lane_mask) const {
        return asc_shfl_xor(value, lane_mask, width());
    }

private:
    static constexpr int32_t width() {
        static_assert(Size <= warpSize, "ballot, shfl_up, shfl_down and shfl_xor need a tile of at most 32 threads");
        return Size;
    }

    // The source writes other warps' cells, which a smaller tile may still be using until the first barrier.
    uint64_t broadcast(uint64_t word, unsigned source_rank) const {
        asc_sim::groups::WarpCells* cells = members().cells();
        sync();
        if (thread_rank() == source_rank) {
            cells[0].word = static_cast<uint32_t>(word);
            cells[1].word = word >> 32;
        }
        sync();
        word = cells[0].word | uint64_t{cells[1].word} << 32;
        sync();
        return word;
    }

    uint32_t from_every_warp(uint32_t bits) const {
        asc_sim::groups::WarpCells* cells = members().cells();
        if (laneid() == 0) {
            cells[thread_rank() / warpSize].word = bits;
        }
        sync();
        for (unsigned warp = 0; warp < Size / warpSize; ++warp) {
            bits |= cells[warp].word;
        }
        sync();
        return bits;
    }
};

template <unsigned Size, typename Parent>
class thread_block_tile : public thread_block_tile<Size> {
public:
    thread_block_tile(const Parent& parent) : thread_block_tile<Size>(parent.members()) {}
};

template <unsigned Size, typename Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
    static_assert(!std::is_same_v<Parent, coalesced_group> && !std::is_same_v<Parent, thread_group>,
                  "this group's tiles are made by tiled_partition(parent, size)");
    return parent;
}

template <unsigned Size, unsigned ParentSize, typename Grandparent>
thread_block_tile<Size, thread_block_tile<ParentSize, Grandparent>> tiled_partition(
    const thread_block_tile<ParentSize, Grandparent>& parent) {
    static_assert(Size < ParentSize, "a tile must be smaller than the tile that it is part of");
    return parent;
}

template <unsigned Size, typename Parent>
coalesced_group binary_partition(const thread_block_tile<Size, Parent>& parent, bool label) {
    static_assert(Size <= warpSize, "binary_partition needs a tile of at most 32 threads");
    return binary_partition(coalesced_group(parent.members()), label);
}

}  // namespace cooperative_groups
