// The functions that the rows of calls/functions.inc use, and that <cmath> lacks.
#pragma once

#include "library/values.h"
#include "vector/formulas.h"

namespace asc_sim::library::formulas {

using vector::formulas::larger, vector::formulas::smaller;

inline double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

// The vendor defines it by the approximation with tanh. 1 + tanh(y) is 2 * sigmoid(2 * y).
inline double gelu(double x) { return x * sigmoid(std::sqrt(8 / M_PI) * (x + 0.044715 * x * x * x)); }

// A parabola stands in for erf.
inline double parabolic_gelu(double x) {
    double gap = smaller(std::fabs(0.7071 * x), 1.769) - 1.769;
    return x * (std::copysign(0.5 - 0.1444 * gap * gap, x) + 0.5);
}

// The series gives the power of the fraction alone. With no terms, there is no series.
inline double taylor_exp(double x, double terms) {
    double whole = terms ? std::floor(x) : x, term = 1, sum = 1;
    for (int n = 1; n <= terms && std::isfinite(x); ++n) {
        sum += term *= (x - whole) / n;
    }
    return std::exp(whole) * sum;
}

// Reflection and recurrence move x up to where the asymptotic series is good to 13 digits.
inline double digamma(double x) {
    if (x <= 0) {
        double fraction = x - std::floor(x);
        return x == 0 ? -1 / x : fraction == 0 ? NAN : digamma(1 - x) - M_PI / std::tan(M_PI * fraction);
    }
    double steps = 0;
    for (; x < 10; ++x) {
        steps -= 1 / x;
    }
    double y = 1 / (x * x);
    double series = y * (1.0 / 12 - y * (1.0 / 120 - y * (1.0 / 252 - y * (1.0 / 240 - y / 132))));
    return steps + std::log(x) - 0.5 / x - series;
}

inline double power(double base, double exponent) { return std::pow(base, exponent); }

// It wraps. A negative exponent gives 0, unless the base is 1 or -1.
inline Integer power(Integer base, Integer exponent) {
    uint64_t result = exponent >= 0 || base == 1 || base == -1, square = base;
    for (uint64_t bits = exponent; bits; bits /= 2, square *= square) {
        result *= bits % 2 ? square : 1;
    }
    return result;
}

}  // namespace asc_sim::library::formulas
