// The runtime's side of the library's functions that make, choose and order elements.
#pragma once

#include "asc_sim/calls/library.h"

#pragma GCC visibility push(default)
namespace asc_sim::library {

// `axis` is the one that the kernel says it stretches. The 950's form for any rank gives `any_axis`.
constexpr int any_axis = -1;
void broadcast(const Operand& target, const Operand& source, const uint32_t* target_shape, const uint32_t* source_shape,
               int64_t rank, int axis, const Scratch& scratch);

void write_progression(const Operand& target, Scalar first, Scalar step, int64_t count);

// The rows lie close together in the target. Their pitch is that in the stream of random numbers.
void write_random(const Operand& target, const uint32_t* key, const uint32_t* counter, int rounds, const Grid& grid);

// The grid is the mask's. The other tensors have no padding.
void choose_by_bytes(const Operand& target, const Input& if_zero, const Input& otherwise, const Operand& mask,
                     const Grid& grid, bool reuses_mask, const Scratch& scratch);

// The 950's Where.
void choose_by_flags(const Operand& target, const Input& if_set, const Input& otherwise, const Operand& flags,
                     int64_t count);

// For the records of calls/moves.h, in groups of 32.
void merge_groups(const Operand& records, const Local& scratch, int64_t groups);
void split_records(const Operand& scores, const Operand& indices, const Local& records, int64_t groups);

struct Ranking {
    Operand values;
    const Operand* indices;  // if the source has none, its elements are numbered
};

// The 950's Sort of plain values. Equal ones keep their order.
void sort_values(const Ranking& target, const Ranking& source, int64_t count, bool is_descending, bool reuses_source,
                 const Scratch& scratch);

struct Top {
    int64_t count;
    bool is_largest;
    bool is_compact;          // the rows of the target have no padding, and each row of the source has its own indices
    const Operand* finished;  // a flag for each row that is to get no real indices
};

void find_top(const Ranking& target, const Ranking& source, const Grid& grid, const Top& top, const Scratch& scratch);

}  // namespace asc_sim::library
#pragma GCC visibility pop
