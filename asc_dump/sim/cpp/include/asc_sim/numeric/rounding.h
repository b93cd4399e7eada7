// Rounding to integers and to binary floating-point formats. Every value comes as a double and is rounded once.
#pragma once

#include <stdint.h>

#include <type_traits>

#include "attributes.h"

namespace asc_sim::numeric {

// Named as the suffixes of the conversions: to nearest even, towards zero, down, up, to nearest away, to odd.
enum class Rounding { rn, rz, rd, ru, rna, ro };

// Saturation turns what is too large into the largest finite value, and NaN into 0.
enum class Overflow { infinite, saturate };

ASC_SIM_PURE constexpr double power_of_two(int exponent) {
    return __builtin_bit_cast(double, static_cast<uint64_t>(exponent + 1023) << 52);
}

// A double that rounds to any narrower format as `value` does: the bits that do not fit leave a 1 in the last place.
template <class Integer>
ASC_SIM_PURE constexpr double widen(Integer value) {
    if constexpr (sizeof(Integer) == 8) {
        constexpr Integer low_bits = 0x7FF;
        const bool fits = __builtin_fabs(static_cast<double>(value)) < 0x1p53;
        if (!fits && (value & low_bits))
            value = (value & ~low_bits) | (low_bits + 1);
    }
    return static_cast<double>(value);
}

// Likewise for x * y + z, where x * y is exact in a double.
ASC_SIM_PURE double widened_fma(double x, double y, double z) {
    const double product = x * y, sum = product + z;
    const double z_part = sum - product;
    const double error = (product - (sum - z_part)) + (z - z_part);
    if (error == 0 || !__builtin_isfinite(sum) || (__builtin_bit_cast(uint64_t, sum) & 1))
        return sum;
    return __builtin_nextafter(sum, error * __builtin_inf());
}

ASC_SIM_PURE double whole(double value, Rounding mode) {
    switch (mode) {
        case Rounding::rn: return __builtin_rint(value);
        case Rounding::rd: return __builtin_floor(value);
        case Rounding::ru: return __builtin_ceil(value);
        case Rounding::rna: return __builtin_round(value);
        case Rounding::ro:
            if (value == __builtin_trunc(value))
                return value;
            return 2 * __builtin_floor(value / 2) + 1;
        default: return __builtin_trunc(value);
    }
}

// The device's cast to an integer: it truncates, saturates, and makes 0 of NaN.
template <class Integer>
ASC_SIM_PURE constexpr Integer saturated(double value) {
    constexpr int digits = 8 * sizeof(Integer) - std::is_signed_v<Integer>;
    constexpr auto highest = static_cast<Integer>(~uint64_t{0} >> (64 - digits));
    constexpr auto lowest = static_cast<Integer>(~highest);
    if (__builtin_isnan(value))
        return 0;
    if (value >= power_of_two(digits))
        return highest;
    return value <= static_cast<double>(lowest) ? lowest : static_cast<Integer>(value);
}

// A magnitude without its lowest `count` bits, which are from 1 to 63.
ASC_SIM_PURE constexpr uint64_t drop_bits(uint64_t magnitude, int count, bool negative, Rounding mode) {
    const uint64_t kept = magnitude >> count, rest = magnitude - (kept << count), tie = uint64_t{1} << (count - 1);
    switch (mode) {
        case Rounding::rn: return kept + (rest > tie || (rest == tie && (kept & 1)));
        case Rounding::rd: return kept + (rest && negative);
        case Rounding::ru: return kept + (rest && !negative);
        case Rounding::rna: return kept + (rest >= tie);
        case Rounding::ro: return kept | (rest != 0);
        default: return kept;
    }
}

// A layout in the manner of IEEE 754. One without infinity gives its top exponent to numbers, but for one NaN.
template <class Code, int exponent_bits, int fraction_bits, bool has_infinity = true>
struct BinaryFormat {
    using Bits = Code;
    static constexpr Bits sign = Bits{1} << (exponent_bits + fraction_bits);
    static constexpr Bits not_a_number = sign - 1;
    static constexpr Bits largest = not_a_number - (has_infinity ? Bits{1} << fraction_bits : 1);
    static constexpr int lowest_exponent = 2 - (1 << (exponent_bits - 1));

    ASC_SIM_PURE static constexpr double decode(Bits bits) {
        const Bits code = bits & (sign - 1);
        const int binade = code >> fraction_bits ? (code >> fraction_bits) - 1 : 0;
        double magnitude = (code - (binade << fraction_bits)) * power_of_two(lowest_exponent + binade - fraction_bits);
        if (code > largest)
            magnitude = has_infinity && code == largest + 1 ? __builtin_inf() : __builtin_nan("");
        return bits & sign ? -magnitude : magnitude;
    }

    // Unlike IEEE 754, the device overflows to infinity in every mode, even when it rounds towards zero.
    ASC_SIM_PURE static constexpr Bits encode(double value, Rounding mode = Rounding::rn,
                                              Overflow overflow = Overflow::infinite) {
        if (__builtin_isnan(value))
            return overflow == Overflow::saturate ? 0 : not_a_number;
        const auto raw = __builtin_bit_cast(uint64_t, value);
        const bool negative = raw >> 63;
        const int exponent = static_cast<int>(raw >> 52 & 0x7FF) - 1023;
        const uint64_t significand = (raw << 12 >> 12) | uint64_t{exponent > -1023} << 52;

        // The significand's leading 1 adds to the exponent field, and so does a carry out of the fraction.
        const int scale = exponent > lowest_exponent ? exponent : lowest_exponent;
        const int dropped = 52 - fraction_bits + scale - exponent;
        uint64_t code = static_cast<uint64_t>(scale - lowest_exponent) << fraction_bits;
        code += drop_bits(significand, dropped < 63 ? dropped : 63, negative, mode);
        if (code > largest)
            code = overflow == Overflow::saturate ? largest : largest + 1;
        return static_cast<Bits>(negative ? code | sign : code);
    }
};

struct Float32 : BinaryFormat<uint32_t, 8, 23> {};
struct Float16 : BinaryFormat<uint16_t, 5, 10> {};
struct BFloat16 : BinaryFormat<uint16_t, 8, 7> {};
struct Float8E5M2 : BinaryFormat<uint8_t, 5, 2> {};
struct Float8E4M3 : BinaryFormat<uint8_t, 4, 3, false> {};

}  // namespace asc_sim::numeric
