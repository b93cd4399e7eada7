// The 16-bit floats of host code. They keep the device's bits, and compute as float.
#pragma once

#include "asc_sim/host/types.h"

namespace asc_sim::host {

// Rounds to nearest, ties to even, a float with so many bits of exponent, and the rest of 16 for sign and fraction.
template <int exponent_bits>
struct Float16Format {
    static constexpr int fraction_bits = 15 - exponent_bits, least_exponent = 2 - (1 << (exponent_bits - 1));
    static constexpr uint16_t sign = 0x8000, infinity = 0x7FFF >> fraction_bits << fraction_bits;

    static uint16_t encode(float value) {
        if (!std::isfinite(value)) {
            return std::isnan(value) ? 0x7FFF : infinity | (value < 0 ? sign : 0);
        }
        const int exponent = std::max(std::ilogb(value), least_exponent);
        const int steps = std::nearbyint(std::ldexp(std::fabs(value), fraction_bits - exponent));
        const int magnitude = std::min<int>(((exponent - least_exponent) << fraction_bits) + steps, infinity);
        return magnitude | (std::signbit(value) ? sign : 0);
    }

    static float decode(uint16_t bits) {
        const int magnitude = bits & ~sign, binade = std::max((magnitude >> fraction_bits) - 1, 0);
        const float finite = std::ldexp(magnitude - (binade << fraction_bits), binade + least_exponent - fraction_bits);
        const float value = magnitude < infinity ? finite : magnitude == infinity ? INFINITY : NAN;
        return bits & sign ? -value : value;
    }
};

}  // namespace asc_sim::host

namespace Ops::Base {

struct fp16_t {
    uint16_t val = 0;

    fp16_t() = default;
    fp16_t(uint16_t bits) : val(bits) {}  // as in the vendor's type, this one takes bits, and not a number

    template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
    fp16_t(Number number) : val(asc_sim::host::Float16Format<5>::encode(number)) {}

    operator float() const { return asc_sim::host::Float16Format<5>::decode(val); }
    float toFloat() const { return *this; }
};

struct bfloat16 {
    uint16_t value = 0;

    bfloat16(float number = 0) : value(asc_sim::host::Float16Format<8>::encode(number)) {}
    operator float() const { return asc_sim::host::Float16Format<8>::decode(value); }
};

}  // namespace Ops::Base
