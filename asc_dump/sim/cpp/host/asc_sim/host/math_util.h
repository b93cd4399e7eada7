// Integer division and alignment for host code. Unlike the kernels' functions of these names, they allow a unit of 0.
#pragma once

#include "asc_sim/host/types.h"

namespace Ops::Base {

template <class T>
using IfInteger = std::enable_if_t<std::is_integral_v<T>, T>;

template <class T>
IfInteger<T> FloorDiv(T value, T unit) {
    return unit ? value / unit : value;
}

template <class T>
IfInteger<T> CeilDiv(T value, T unit) {
    return unit ? value / unit + (value % unit != 0 && (value < 0) == (unit < 0)) : value;
}

template <class T>
IfInteger<T> FloorAlign(T value, T unit) {
    return FloorDiv(value, unit) * unit;
}

template <class T>
IfInteger<T> CeilAlign(T value, T unit) {
    T aligned;
    return __builtin_mul_overflow(CeilDiv(value, unit), unit, &aligned) ? std::numeric_limits<T>::max() : aligned;
}

template <class T>
std::enable_if_t<std::is_floating_point_v<T>, bool> IsFloatEqual(T a, T b) {
    return a == b || std::fabs(a - b) <= std::numeric_limits<T>::epsilon();
}

// The greatest power of two that is at most `value`, or 1.
inline uint64_t LastPow2(uint64_t value) { return uint64_t{1} << (63 - __builtin_clzll(value | 1)); }

}  // namespace Ops::Base
