// The runtime's side of the copies between global memory and UB that change a tensor's shape on the way.
#pragma once

#include "asc_sim/calls/operands.h"

#pragma GCC visibility push(default)
namespace asc_sim::vector {

// One axis of a slice, under the vendor's names. On the first axis a piece has `burstLen` blocks, and on any other one
// element. `stride` is the gap between pieces, and the piece at `endIndex` is included.
struct SliceAxis {
    uint32_t startIndex, endIndex, stride, burstLen, shapeValue;
};

struct Slice {
    const SliceAxis* axes;  // the innermost first
    const uint32_t* shape;  // the tensor's own, for axes without a `shapeValue`
};

void copy_slice_in(const Operand& target, const void* source, const Slice& to, const Slice& from, int64_t rank);
void copy_slice_out(void* target, const Operand& source, const Slice& to, const Slice& from, int64_t rank);

// Matrices that lie row by row in global memory (ND), and in UB in strips of columns (NZ). Strides count elements.
struct Matrices {
    int64_t count, rows, columns;
    int64_t nd_stride, nd_row_stride;
    int64_t nz_stride, nz_strip_stride, nz_row_stride;
};

void copy_to_strips(const Operand& target, const void* source, const Matrices& matrices);
void copy_from_strips(void* target, const Operand& source, const Matrices& matrices);

// The 950's copy of up to five axes. Each array has an entry for each axis, and counts elements.
struct Axes {
    static constexpr uint16_t own_pads = 0xFFFF;

    size_t rank;
    const uint64_t* source_strides;
    const uint32_t *target_strides, *sizes;
    const uint8_t *left_pads, *right_pads;
    uint16_t left_pad, right_pad;  // of every axis, unless it is `own_pads`
    bool pads_with_nearest;
    Scalar pad_value;
};

void copy_axes_in(const Operand& target, const void* source, const Axes& axes);

}  // namespace asc_sim::vector
#pragma GCC visibility pop
