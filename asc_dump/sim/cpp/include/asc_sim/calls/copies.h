// The runtime's side of the copies between global memory and UB, and of dumps.
#pragma once

#include "asc_sim/calls/operands.h"

#pragma GCC visibility push(default)
namespace asc_sim::vector {

// What DataCopy and DataCopyPad move. All lengths are in bytes, and a gap lies between one row's end and the next.
struct Rows {
    enum Form : uint8_t {
        counted,    // DataCopy with a count, which moves whole blocks only
        in_blocks,  // DataCopy with parameters
        padded,     // DataCopyPad, whose rows each start on a block in UB
        compact,    // DataCopyPad, with only the last row filled up
    };

    Form form;
    Type type;
    int64_t count, length;
    int64_t source_gap = 0, target_gap = 0;
};

// Elements before and after each row in UB.
struct Padding {
    bool has_value = false;
    uint32_t left = 0, right = 0;
    Scalar value = {};
};

void copy_in(const Local& target, const void* source, const Rows& rows, const Padding& padding);
void copy_out(void* target, const Local& source, const Rows& rows);
void copy_within(const Local& target, const Local& source, const Rows& rows);

// On the 950, each later copy in one direction can be repeated by two loops. Strides count bytes from start to start.
struct CopyLoop {
    int64_t count = 1, source_stride = 0, target_stride = 0;
};

struct CopyLoops {
    CopyLoop inner, outer;
};

void set_copy_loops(bool is_inward, const CopyLoops& loops);

// As InitOutput does, from UB that the kernel has not set aside.
void fill_global(void* target, Type type, Scalar value, uint64_t count);

void set_pad_value(Scalar value);

// What later copies to global memory do with the value that is there.
enum class Accumulation : uint8_t { none, add, max, min };
void set_accumulation(Accumulation kind);
void set_accumulation_type(Type type);

// `local` is null for a tensor in global memory.
void dump_tensor(const void* data, const Local* local, Type type, uint32_t desc, uint64_t count, const uint32_t* shape,
                 uint32_t rank);
void time_stamp(uint32_t desc);

}  // namespace asc_sim::vector
#pragma GCC visibility pop
