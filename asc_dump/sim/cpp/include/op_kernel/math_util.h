// Integer division and alignment, as the vendor's operator library names them.
#pragma once

#include <stdint.h>

namespace Ops::Base {

// The sum is taken in 64 unsigned bits, so that it cannot overflow a narrower type.
template <class T>
constexpr T CeilDiv(T a, T b) {
    const auto divisor = static_cast<uint64_t>(b);
    return static_cast<T>((static_cast<uint64_t>(a) + divisor - 1) / divisor);
}

template <class T>
constexpr T CeilAlign(T a, T b) {
    return CeilDiv(a, b) * b;
}

template <class T>
constexpr T FloorDiv(T a, T b) {
    return a / b;
}

template <class T>
constexpr T FloorAlign(T a, T b) {
    return FloorDiv(a, b) * b;
}

}  // namespace Ops::Base
