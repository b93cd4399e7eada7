// The runtime's side of the vector calls that move elements within UB.
#pragma once

#include "asc_sim/calls/operands.h"

#pragma GCC visibility push(default)
namespace asc_sim::vector {

// In counter mode the mask counts the elements of each repeat, and the repeats still apply.
void copy_lanes(const Operand& target, const Operand& source, const Lanes& lanes);

// Each element of the source fills a block of the target, eight in each repeat.
void spread_to_blocks(const Operand& target, const Local& source, int64_t repeats);

// Each lane gets `first` plus its number, which counts on through the repeats.
void count_up(const Operand& target, Scalar first, const Lanes& lanes);

// Both sources have `count` elements, and so have both targets. To split one tensor, `second` is null, and each target
// gets half of it.
enum class Weave : uint8_t { merge, split };
void weave(Weave way, const Operand (&targets)[2], const Local& first, const Local* second, int64_t count);

// Offsets count bytes from `base`, which counts them from the start of the tensor that they point into.
void gather(const Operand& target, const Local& source, const Local& offsets, uint32_t base, const Lanes& lanes);
void scatter(const Local& target, const Operand& source, const Local& offsets, uint32_t base, const Lanes& lanes);
void gather_blocks(const Operand& target, const Local& source, const Local& offsets, int64_t repeats);

// Which elements GatherMask keeps.
struct Pattern {
    const Operand* bits;  // one for each element. Without them, it is the built-in pattern of that number
    int64_t number = 0;
};

// It packs the kept elements into the target, and returns their number. Without a count, repeats are whole.
uint64_t gather_by_pattern(const Local& target, const Operand& source, const Pattern& pattern, bool has_count,
                           uint32_t count, int64_t repeats);
uint64_t last_gathered_count();

// Of 16 by 16 elements.
void transpose_tile(const Operand& target, const Local& source);

struct Images {
    enum Change : uint8_t { none, as_tile, to_channels_last, to_channels_first, other };

    Change change;
    int64_t count, channels, height, width;
};
void transpose_images(const Operand& target, const Local& source, const Local& scratch, const Images& images);

// TransDataTo5HD transposes 16 blocks that may lie anywhere.
struct BlockList {
    enum Form : uint8_t {
        tensors,    // `start` is the `Local` of the first, and `pitch` the bytes from one to the next
        addresses,  // `start` is an array of them
        table,      // `start` is the `Local` of a tensor of addresses
    };

    Form form;
    const void* start;
    size_t pitch = sizeof(uint64_t);
};

struct BlockSteps {
    int64_t repeats, target_stride, source_stride;
    bool to_high_half, from_high_half;  // of each block, for 8-bit types
};
void transpose_blocks(Type type, const BlockList& targets, const BlockList& sources, const BlockSteps& steps);

// The sorting calls work on records of 8 bytes: a score, and in the high half an index. The largest score comes first.
void sort_groups(const Operand& target, const Local& scores, const Local& indices, int64_t groups);

struct Merge {
    static constexpr size_t most_lists = 4;

    const Local* lists[most_lists];
    const uint16_t* lengths;
    uint32_t used_lists;  // a bit for each
    bool stops_at_first_end;
    int64_t repeats;
};
void merge_lists(const Operand& target, const Merge& merge);

// How many records the last merge took from that list.
uint16_t last_merged_count(size_t list);

}  // namespace asc_sim::vector
#pragma GCC visibility pop
