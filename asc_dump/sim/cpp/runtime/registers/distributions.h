// How each mode of a load spreads elements of UB over a register's lanes.
#pragma once

#include "asc_sim/calls/register_transfers.h"

namespace asc_sim::registers {

struct Spread {
    size_t element;      // in bytes
    size_t lane;         // the bytes that an element fills, with zeros above it
    size_t repeats = 1;  // how many lanes in a row get each element
    size_t step = 1;     // 2 if it takes every other element

    constexpr size_t elements() const { return register_size / (lane * repeats); }
    constexpr size_t size_in_ub() const { return elements() * step * element; }
    constexpr size_t alignment() const { return std::min<size_t>(size_in_ub(), vector::block_size); }

    // Of the element that a byte of the register comes from.
    constexpr size_t offset_for(size_t byte) const { return byte / (lane * repeats) * step * element; }
};

constexpr Spread spread_of(LoadDist distribution) {
    switch (distribution) {
        case LoadDist::DIST_BRC_B8: return {1, 1, 256};
        case LoadDist::DIST_BRC_B16: return {2, 2, 128};
        case LoadDist::DIST_BRC_B32: return {4, 4, 64};
        case LoadDist::DIST_BLK: return {32, 32, 8};
        case LoadDist::DIST_E2B_B16: return {2, 2, 16};
        case LoadDist::DIST_E2B_B32: return {4, 4, 8};
        case LoadDist::DIST_US_B8: return {1, 1, 2};
        case LoadDist::DIST_US_B16: return {2, 2, 2};
        case LoadDist::DIST_DS_B8:
        case LoadDist::DIST_DINTLV_B8: return {1, 1, 1, 2};
        case LoadDist::DIST_DS_B16:
        case LoadDist::DIST_DINTLV_B16: return {2, 2, 1, 2};
        case LoadDist::DIST_DINTLV_B32: return {4, 4, 1, 2};
        case LoadDist::DIST_UNPACK_B8: return {1, 2};
        case LoadDist::DIST_UNPACK_B16: return {2, 4};
        case LoadDist::DIST_UNPACK_B32: return {4, 8};
        case LoadDist::DIST_UNPACK4_B8: return {1, 4};
        default: return {1, 1};
    }
}

}  // namespace asc_sim::registers
