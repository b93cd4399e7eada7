// Lanes, votes, shuffles and reductions.
#pragma once

#include "asc_sim/runtime.h"
#include "asc_sim/types.h"

ASC_SIM_FORWARD int32_t laneid() { return asc_sim::lane(); }
inline int32_t lanemask_eq() { return 1u << laneid(); }
inline int32_t lanemask_lt() { return (1u << laneid()) - 1; }
inline int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
inline int32_t lanemask_gt() { return ~lanemask_le(); }
inline int32_t lanemask_ge() { return ~lanemask_lt(); }

ASC_SIM_FORWARD uint32_t asc_activemask() { return asc_sim::ballot(true); }
ASC_SIM_FORWARD uint32_t asc_ballot(int32_t predicate) { return asc_sim::ballot(predicate); }
ASC_SIM_FORWARD int32_t asc_any(int32_t predicate) { return asc_sim::ballot(predicate) != 0; }
ASC_SIM_FORWARD int32_t asc_all(int32_t predicate) { return asc_sim::ballot(!predicate) == 0; }

namespace asc_sim {

// The device's overloads begin at int32_t, so narrower integers are promoted.
template <typename T>
using Promoted = std::conditional_t<std::is_integral_v<T> && sizeof(T) < sizeof(int32_t), int32_t, T>;

// The first lane of the caller's group of `width` lanes.
inline int64_t group_start(int32_t width) {
    if (width < 1 || width > warpSize || (width & (width - 1)) != 0) {
        fail("a shuffle's width must be a power of two up to 32");
    }
    return lane() & -width;
}

// The value of lane `source`, or the caller's own if that lane is outside [first, stop).
// An inactive lane gives a value that is easy to recognise: NaN, or 0x4D in each byte of an integer's low half.
template <typename T>
T value_of_lane(T value, int64_t source, int64_t first, int64_t stop) {
    uint64_t word = to_word(value);
    if (!shuffle(word, first <= source && source < stop ? source : lane())) {
        word = std::is_integral_v<T> ? 0x4D4D4D4D : ~uint64_t(0);
    }
    return from_word<T>(word);
}

template <typename T>
T sum(T a, T b) {
    return a + b;
}

template <typename T, T (*combine)(T, T)>
T reduce_lanes(T value) {
    auto on_words = [](uint64_t a, uint64_t b) { return to_word(combine(from_word<T>(a), from_word<T>(b))); };
    return from_word<T>(reduce(to_word(value), on_words));
}

}  // namespace asc_sim

template <typename T, typename Value = asc_sim::Promoted<T>>
Value asc_shfl(T value, int32_t source_lane, int32_t width = warpSize) {
    int64_t first = asc_sim::group_start(width);
    return asc_sim::value_of_lane<Value>(value, first + (source_lane & (width - 1)), first, first + width);
}

template <typename T, typename Value = asc_sim::Promoted<T>>
Value asc_shfl_up(T value, uint32_t delta, int32_t width = warpSize) {
    int64_t first = asc_sim::group_start(width);
    return asc_sim::value_of_lane<Value>(value, int64_t(laneid()) - delta, first, first + width);
}

template <typename T, typename Value = asc_sim::Promoted<T>>
Value asc_shfl_down(T value, uint32_t delta, int32_t width = warpSize) {
    int64_t first = asc_sim::group_start(width);
    return asc_sim::value_of_lane<Value>(value, int64_t(laneid()) + delta, first, first + width);
}

// Unlike the others, it may read from a lower group.
template <typename T, typename Value = asc_sim::Promoted<T>>
Value asc_shfl_xor(T value, int32_t lane_mask, int32_t width = warpSize) {
    return asc_sim::value_of_lane<Value>(value, laneid() ^ lane_mask, 0, asc_sim::group_start(width) + width);
}

template <typename T, typename Value = asc_sim::Promoted<T>>
Value asc_reduce_add(T value) {
    return asc_sim::reduce_lanes<Value, asc_sim::sum<Value>>(value);
}

template <typename T, typename Value = asc_sim::Promoted<T>>
Value asc_reduce_max(T value) {
    return asc_sim::reduce_lanes<Value, asc_sim::larger<Value>>(value);
}

template <typename T, typename Value = asc_sim::Promoted<T>>
Value asc_reduce_min(T value) {
    return asc_sim::reduce_lanes<Value, asc_sim::smaller<Value>>(value);
}
