// HiFloat8, whose exponent takes more of the byte the further it is from 0. After the sign come:
//
//   0000 ppp     2^(p - 23)         01 se fff    |exponent| 2 to 3        s is the exponent's sign, and its
//   0001 fff     exponent 0         10 see ff    |exponent| 4 to 7        leading 1 is implied
//   001 s fff    |exponent| 1       11 seee f    |exponent| 8 to 15
#pragma once

#include "rounding.h"

namespace asc_sim::numeric {

struct HiFloat8 {
    using Bits = uint8_t;
    static constexpr Bits sign = 0x80, not_a_number = 0x80, infinity = 0x6F, largest = 0x6E;
    static constexpr int lowest_exponent = -22, lowest_normal_exponent = -15;

    ASC_SIM_PURE static constexpr double decode(Bits bits) {
        if (bits == not_a_number)
            return __builtin_nan("");
        const int code = bits & ~sign;
        const double magnitude = code == infinity ? __builtin_inf() : magnitude_of(code);
        return bits & sign ? -magnitude : magnitude;
    }

    // Ties go away from zero: the format has no other plain rounding.
    ASC_SIM_PURE static constexpr Bits encode(double value, Overflow overflow = Overflow::infinite) {
        return encode_with_threshold(value, overflow, one_half);
    }

    // Hybrid rounding. Outside [1/8, 16) it rounds up if the first 14 bits that it drops reach `threshold`, which
    // the caller takes from the last bits of the input: noise that is the same on every run.
    ASC_SIM_PURE static constexpr Bits encode_with_threshold(double value, Overflow overflow, int threshold) {
        const bool saturate = overflow == Overflow::saturate;
        if (__builtin_isnan(value))
            return saturate ? 0 : not_a_number;
        const auto raw = __builtin_bit_cast(uint64_t, value);
        const Bits negative = raw >> 63 ? sign : 0;
        const int exponent = static_cast<int>(raw >> 52 & 0x7FF) - 1023;
        if (exponent < lowest_exponent - 1)
            return 0;

        double magnitude = __builtin_inf();
        if (exponent <= 15) {
            const int precision = fraction_bits(exponent);
            const double step = power_of_two(exponent - precision), steps = (negative ? -value : value) / step;
            const int kept = static_cast<int>(steps);
            const bool up = (steps - kept) * 2 * one_half >= (precision == 3 ? one_half : threshold);
            magnitude = (kept + up) * step;
        }
        if (magnitude > 0x1p15)
            return negative | (saturate ? largest : infinity);
        return magnitude ? negative | code_of(magnitude) : 0;
    }

private:
    static constexpr int one_half = 1 << 13;

    ASC_SIM_PURE static constexpr int exponent_bits(int exponent) {
        return exponent ? 32 - __builtin_clz(exponent < 0 ? -exponent : exponent) : 0;
    }

    // Below the smallest value there is only that value or 0, a step of twice the number's own power of two.
    ASC_SIM_PURE static constexpr int fraction_bits(int exponent) {
        if (exponent < lowest_normal_exponent)
            return exponent < lowest_exponent ? -1 : 0;
        return exponent_bits(exponent) > 2 ? 5 - exponent_bits(exponent) : 3;
    }

    ASC_SIM_PURE static constexpr int prefix(int width) { return width > 1 ? (width - 1) << 5 : 8 << width; }

    ASC_SIM_PURE static constexpr int code_of(double magnitude) {
        const auto raw = __builtin_bit_cast(uint64_t, magnitude);
        const int exponent = static_cast<int>(raw >> 52) - 1023;
        if (exponent < lowest_normal_exponent)
            return exponent - lowest_exponent + 1;
        const int width = exponent_bits(exponent), precision = fraction_bits(exponent);
        const int field = exponent < 0 ? -exponent : exponent - (1 << width >> 1);
        return prefix(width) | field << precision | static_cast<int>(raw << 12 >> (64 - precision));
    }

    ASC_SIM_PURE static constexpr double magnitude_of(int code) {
        if (code < prefix(0))
            return code ? power_of_two(lowest_exponent + code - 1) : 0;
        const int width = code >= prefix(2) ? (code >> 5) + 1 : code >= prefix(1);
        const int leading_one = 1 << width >> 1, precision = fraction_bits(leading_one);
        const int field = (code - prefix(width)) >> precision;
        const int exponent = field & leading_one ? -field : field + leading_one;
        return ((1 << precision) + code % (1 << precision)) * power_of_two(exponent - precision);
    }
};

}  // namespace asc_sim::numeric
