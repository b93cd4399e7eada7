// The instructions that sorting is built from.
#pragma once

#include "asc_sim/calls/moves.h"
#include "asc_sim/vector/masks.h"

namespace AscendC {

template <typename T>
void Sort32(const LocalTensor<T>& target, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
            int32_t repeats) {
    asc_sim::vector::sort_groups(asc_sim::vector::operand(target), scores.local, indices.local, repeats);
}

template <typename T>
struct MrgSortSrcList {
    MrgSortSrcList() {}
    MrgSortSrcList(const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& c, const LocalTensor<T>& d)
        : src1(a), src2(b), src3(c), src4(d) {}

    LocalTensor<T> src1, src2, src3, src4;
};

struct MrgSort4Info {
    MrgSort4Info() {}
    MrgSort4Info(const uint16_t lengths[4], bool stops_at_first_end, uint16_t used_lists, uint16_t repeats)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
          ifExhaustedSuspension(stops_at_first_end),
          validBit(used_lists),
          repeatTimes(repeats) {}

    uint16_t elementLengths[4] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    uint16_t repeatTimes = 1;  // wider than the vendor's, which wraps in silence at 256
};

template <typename T>
void MrgSort(const LocalTensor<T>& target, const MrgSortSrcList<T>& lists, const MrgSort4Info& info) {
    using namespace asc_sim::vector;
    merge_lists(operand(target), {{&lists.src1.local, &lists.src2.local, &lists.src3.local, &lists.src4.local},
                                  info.elementLengths,
                                  info.validBit,
                                  info.ifExhaustedSuspension,
                                  info.repeatTimes});
}

inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth) {
    first = asc_sim::vector::last_merged_count(0);
    second = asc_sim::vector::last_merged_count(1);
    third = asc_sim::vector::last_merged_count(2);
    fourth = asc_sim::vector::last_merged_count(3);
}

template <typename T, bool stops_at_first_end = false>
void MrgSort(const LocalTensor<T>& target, const MrgSortSrcList<T>& lists, const uint16_t lengths[4], uint32_t taken[4],
             uint16_t used_lists, int32_t repeats) {
    MrgSort(target, lists, MrgSort4Info(lengths, stops_at_first_end, used_lists, repeats));
    if constexpr (stops_at_first_end) {
        uint16_t first, second, third, fourth;
        GetMrgSortResult(first, second, third, fourth);
        taken[0] = first, taken[1] = second, taken[2] = third, taken[3] = fourth;
    }
}

}  // namespace AscendC
