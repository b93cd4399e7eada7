// NumericLimits, which gives a type's extreme values, or fills a tensor with one.
#pragma once

#include <limits>

#include "asc_sim/vector/elementwise.h"

namespace asc_sim {

template <class T>
struct Limits {
    static constexpr T Max() { return std::numeric_limits<T>::max(); }
    static constexpr T Lowest() { return std::numeric_limits<T>::lowest(); }
    static constexpr T Min() { return std::numeric_limits<T>::min(); }
    static constexpr T DeNormMin() { return std::numeric_limits<T>::denorm_min(); }
    static constexpr T Infinity() { return std::numeric_limits<T>::infinity(); }
    static constexpr T NegativeInfinity() { return -Infinity(); }
    static constexpr T QuietNaN() { return std::numeric_limits<T>::quiet_NaN(); }
    static constexpr T SignalingNaN() { return std::numeric_limits<T>::signaling_NaN(); }
};

template <class Format>
struct Limits<numeric::SmallFloat<Format>> {
    using T = numeric::SmallFloat<Format>;
    static constexpr T Max() { return T::from_bits(Format::largest); }
    static constexpr T Lowest() { return -Max(); }
    static constexpr T Min() { return numeric::power_of_two(Format::lowest_exponent); }
    static constexpr T DeNormMin() { return T::from_bits(1); }
    static constexpr T Infinity() { return ASCRT_INF_F; }
    static constexpr T NegativeInfinity() { return -Infinity(); }
    static constexpr T QuietNaN() { return T::from_bits(Format::not_a_number); }
    static constexpr T SignalingNaN() { return T::from_bits(Infinity().bits | Min().bits / 4); }
};

}  // namespace asc_sim

namespace AscendC {

#define ASC_SIM_LIMIT(name)                                          \
    static constexpr T name() { return asc_sim::Limits<T>::name(); } \
    static void name(const LocalTensor<T>& target, uint32_t count) { Duplicate(target, name(), count); }

template <class T>
struct NumericLimits {
    ASC_SIM_LIMIT(Max);
    ASC_SIM_LIMIT(Lowest);
    ASC_SIM_LIMIT(Min);
    ASC_SIM_LIMIT(DeNormMin);
    ASC_SIM_LIMIT(Infinity);
    ASC_SIM_LIMIT(NegativeInfinity);
    ASC_SIM_LIMIT(QuietNaN);
    ASC_SIM_LIMIT(SignalingNaN);
};

#undef ASC_SIM_LIMIT

}  // namespace AscendC
