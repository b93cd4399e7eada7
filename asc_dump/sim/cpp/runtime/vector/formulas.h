// The functions that the rows of calls/operations.inc use. They have no branches, so that loops over them vectorise.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

namespace asc_sim::vector::formulas {

// As on a device, a NaN in either gives NaN.
template <typename T>
T larger(T a, T b) {
    return a > b || a != a ? a : b;
}

template <typename T>
T smaller(T a, T b) {
    return a < b || a != a ? a : b;
}

template <typename T>
T magnitude(T a) {
    if constexpr (std::is_floating_point_v<T>) {
        return std::fabs(a);
    } else {
        return a < T(0) ? -a : a;
    }
}

template <typename T>
T rectified(T a) {
    return larger(a, T(0));
}

// The sign bit is shifted out like any other. The vendor's manual says that it stays, but its operators rely on this.
template <typename T>
T shifted_left(T a, T bits) {
    return uint64_t(bits) < 64 ? uint64_t(a) << bits : 0;
}

template <typename T>
T shifted_right(T a, T bits) {
    return uint64_t(bits) < 64 ? a >> bits : a >> 63 >> 1;
}

// The product is not rounded. A double holds that of two floats exactly.
template <typename T>
T multiply_add(T a, T b, T addend) {
    return std::conditional_t<std::is_floating_point_v<T>, double, T>(a) * b + addend;
}

// An integer divided by 0 gives all ones.
template <typename T>
T quotient(T a, T b) {
    if constexpr (std::is_floating_point_v<T>) {
        return a / b;
    } else {
        return b == 0 ? T(-1) : std::is_signed_v<T> && b == T(-1) ? -a : a / b;
    }
}

// Unlike std::complex, it multiplies by the plain formula, as a device does.
struct Complex {
    float real, imag;
};

inline Complex operator+(Complex a, Complex b) { return {a.real + b.real, a.imag + b.imag}; }
inline Complex operator-(Complex a, Complex b) { return {a.real - b.real, a.imag - b.imag}; }

inline Complex operator*(Complex a, Complex b) {
    return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

// In double, where the squares cannot overflow.
inline Complex quotient(Complex a, Complex b) {
    double real = b.real, imag = b.imag, norm = real * real + imag * imag;
    return {float((a.real * real + a.imag * imag) / norm), float((a.imag * real - a.real * imag) / norm)};
}

inline Complex modulus(Complex a) { return {std::hypot(a.real, a.imag), 0}; }

// e^x as 2^n * e^r, with |r| at most ln(2) / 2. It works in double, so the result is within 0.51 units of the last
// place.
inline float exponential(float argument) {
    constexpr double log2_e = 1.4426950408889634, ln_2 = 0.6931471805599453;
    constexpr double rounder = 0x1.8p52;  // adding this leaves a whole number in the low bits
    double x = argument < -110.0f ? -110.0f : argument > 90.0f ? 90.0f : argument;
    double shifted = x * log2_e + rounder, r = x - (shifted - rounder) * ln_2, r2 = r * r;
    double low = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
    double high = (1.0 / 24 + r * (1.0 / 120)) + r2 * ((1.0 / 720 + r * (1.0 / 5040)) + r2 * (1.0 / 40320));
    double power_of_two = __builtin_bit_cast(double, (__builtin_bit_cast(uint64_t, shifted) + 1023) << 52);
    return (low + r2 * r2 * high) * power_of_two;
}

}  // namespace asc_sim::vector::formulas
