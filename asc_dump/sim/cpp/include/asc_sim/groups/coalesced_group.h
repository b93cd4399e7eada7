// Any set of lanes of one warp as a group. Ranks count only its members.
#pragma once

#include "asc_sim/groups/thread_group.h"

namespace cooperative_groups {

class coalesced_group : public thread_group {
public:
    explicit coalesced_group(asc_sim::groups::Members members)
        : thread_group(group_type::coalesced_group_type, members) {}

    unsigned long long meta_group_rank() const { return members().meta_rank; }
    unsigned long long meta_group_size() const { return members().meta_size; }

    int any(int predicate) const { return (asc_ballot(predicate) & members().lanes) != 0; }
    int all(int predicate) const { return (~asc_ballot(predicate) & members().lanes) == 0; }

    // A bit for each rank.
    unsigned ballot(int predicate) const {
        uint32_t votes = asc_ballot(predicate), packed = 0;
        for (uint32_t rest = members().lanes, rank = 0; rest; rest &= rest - 1, ++rank) {
            packed |= (votes >> __builtin_ctz(rest) & 1) << rank;
        }
        return packed;
    }

    template <typename T>
    T shfl(T value, int source_rank) const {
        return value_of(value, static_cast<uint32_t>(source_rank) % members().size);
    }

    template <typename T>
    T shfl_up(T value, unsigned delta) const {
        return value_of(value, thread_rank() - delta);
    }

    template <typename T>
    T shfl_down(T value, unsigned delta) const {
        return value_of(value, thread_rank() + delta);
    }

private:
    // A rank outside the group gives the caller's own value.
    template <typename T>
    T value_of(T value, unsigned long long rank) const {
        return asc_shfl(value, rank < size() ? members().lane_of(rank) : laneid());
    }
};

inline coalesced_group coalesced_threads() { return coalesced_group(asc_sim::groups::members_of(asc_activemask())); }

inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
    bool is_one_tile = parent.size() <= asc_sim::groups::checked_tile_size(size);
    return is_one_tile ? parent : coalesced_group(parent.members().tile(size));
}

// The members whose `label` equals the caller's.
inline coalesced_group binary_partition(const coalesced_group& parent, bool label) {
    uint32_t lanes = parent.members().lanes, labelled = asc_ballot(label) & lanes;
    asc_sim::groups::Members part = asc_sim::groups::members_of(label ? labelled : lanes & ~labelled);
    if (labelled != 0 && labelled != lanes) {
        part.meta_rank = label;
        part.meta_size = 2;
    }
    return coalesced_group(part);
}

}  // namespace cooperative_groups
