// The runtime's side of the calls that move data between UB and registers, and that show it.
#pragma once

#include "asc_sim/calls/registers.h"

namespace AscendC::Reg {

// clang-format off
enum class LoadDist {
    DIST_NORM, DIST_BRC_B8, DIST_BRC_B16, DIST_BRC_B32, DIST_US_B8 = 6, DIST_US_B16, DIST_DS_B8, DIST_DS_B16,
    DIST_DINTLV_B8 = 11, DIST_DINTLV_B16, DIST_UNPACK_B8, DIST_UNPACK_B16, DIST_BLK, DIST_E2B_B16, DIST_E2B_B32,
    DIST_UNPACK_B32, DIST_DINTLV_B32, DIST_UNPACK4_B8,
};

enum class StoreDist {
    DIST_NORM_B8, DIST_NORM_B16, DIST_NORM_B32, DIST_FIRST_ELEMENT_B8, DIST_FIRST_ELEMENT_B16, DIST_FIRST_ELEMENT_B32,
    DIST_PACK_B16, DIST_PACK_B32, DIST_INTLV_B8, DIST_INTLV_B16, DIST_PACK_B64, DIST_INTLV_B32, DIST_PACK4_B32,
    DIST_NORM = 16,
};
// clang-format on

enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK = 1 };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };

}  // namespace AscendC::Reg

#pragma GCC visibility push(default)
namespace asc_sim::registers {

using AscendC::Reg::LoadDist, AscendC::Reg::MaskDist, AscendC::Reg::MemType, AscendC::Reg::StoreDist;

constexpr size_t registers_for(LoadDist mode) {
    bool deals_out =
        mode == LoadDist::DIST_DINTLV_B8 || mode == LoadDist::DIST_DINTLV_B16 || mode == LoadDist::DIST_DINTLV_B32;
    return deals_out ? 2 : 1;
}

constexpr size_t registers_for(StoreDist mode) {
    bool interleaves =
        mode == StoreDist::DIST_INTLV_B8 || mode == StoreDist::DIST_INTLV_B16 || mode == StoreDist::DIST_INTLV_B32;
    return interleaves ? 2 : 1;
}

// A pointer into UB, to any type.
using Pointer = const volatile void*;

void load(Operand target, Pointer source, LoadDist distribution);
void load(Operand even, Operand odd, Pointer source, LoadDist distribution);
void load(Mask& target, Pointer source, MaskDist distribution);
void load_blocks(Operand target, Pointer source, uint16_t block_stride, const Mask& mask);
void gather(Operand target, Pointer base, size_t element_size, Operand indices, const Mask& mask);
void gather_blocks(Operand target, Pointer base, Operand offsets, const Mask& mask);

void store(Pointer target, Operand source, StoreDist distribution, const Mask& mask);
void store(Pointer target, Operand even, Operand odd, StoreDist distribution);
void store(Pointer target, const Mask& source, MaskDist distribution);
void store_blocks(Pointer target, Operand source, uint16_t block_stride, const Mask& mask);
void scatter(Pointer base, Operand source, Operand indices, const Mask& mask);

// On a device it holds the part of a block that one unaligned access leaves for the next. Here it only says which.
struct Remainder {
    uint32_t function = 0;  // as in `Load`
    uintptr_t address = 0;  // where the next access must start
};

// Each takes a null remainder for a call that stands alone. A `step` is the distance to the next load.
void prepare_load(Remainder& remainder, Pointer source);
void load_unaligned(Operand target, Remainder* remainder, Pointer source, size_t step);
void store_unaligned(Pointer target, Operand source, Remainder* remainder, size_t size);
void store_unaligned(Pointer target, const Mask& source, Remainder& remainder, size_t lane);
void finish_stores(Remainder& remainder);

// The special register AR counts the bytes that store_squeezed() has stored after `base`.
void store_squeezed(Pointer base, Operand source, Remainder& remainder, bool advances);
int64_t squeezed_so_far();
void restart_squeezing();

void memory_barrier(MemType earlier, MemType later);

void print(Operand source);
void dump(Operand source, Type type, uint32_t desc, uint32_t count);
void dump(Pointer source, Type type, uint32_t desc, uint32_t count);

}  // namespace asc_sim::registers
#pragma GCC visibility pop
