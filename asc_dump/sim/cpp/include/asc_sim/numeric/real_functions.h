// The maths that libm lacks, in double precision, so that a result is rounded only once on its way to a narrower type.
#pragma once

#include "attributes.h"

namespace asc_sim::numeric {

inline constexpr double pi = 3.14159265358979323846;
inline constexpr double sqrt_pi = 1.77245385090551602730;
inline constexpr double sqrt_two = 1.41421356237309504880;
inline constexpr double quiet_nan = __builtin_nan("");

// libm's, under other names: a program that never includes <cmath> may well have a variable called yn.
double bessel_j(int order, double x) noexcept asm("jn");
double bessel_y(int order, double x) noexcept asm("yn");

// These give NaN if either side is NaN, and hold -0 to be less than +0.
ASC_SIM_PURE double greater(double x, double y) {
    return x > y || __builtin_isnan(x) || (x == y && __builtin_signbit(y)) ? x : y;
}
ASC_SIM_PURE double lesser(double x, double y) { return -greater(-x, -y); }

// These pass over a NaN.
ASC_SIM_PURE double greater_number(double x, double y) {
    return __builtin_isnan(x) ? y : __builtin_isnan(y) ? x : greater(x, y);
}
ASC_SIM_PURE double lesser_number(double x, double y) { return -greater_number(-x, -y); }

// Whole turns come off before pi comes in, so that the zeros are exact.
ASC_SIM_PURE double sin_pi(double x) {
    const double turn = __builtin_remainder(x, 2);
    return __builtin_sin(pi * (__builtin_fabs(turn) > 0.5 ? __builtin_copysign(1, turn) - turn : turn));
}
ASC_SIM_PURE double cos_pi(double x) { return sin_pi(0.5 - __builtin_fabs(__builtin_remainder(x, 2))); }

// exp(x * x) * erfc(x). Far out, where one overflows and the other underflows, the asymptotic series takes over.
ASC_SIM_PURE double scaled_erfc(double x) {
    if (x < 25)
        return __builtin_exp(x * x) * __builtin_erfc(x);
    const double t = 1 / (2 * x * x);
    return (1 - t * (1 - 3 * t * (1 - 5 * t))) / (x * sqrt_pi);
}

inline constexpr int newton_steps = 6;

// For |y| up to 0.5.
ASC_SIM_PURE double central_inverse_erf(double y) {
    double x = y;
    for (int step = 0; step < newton_steps; ++step)
        x -= (__builtin_erf(x) - y) * __builtin_exp(x * x) * sqrt_pi / 2;
    return x;
}

// For y up to 0.5. Newton's method works on log(erfc), which is concave, so it cannot overshoot from above.
ASC_SIM_PURE double tail_inverse_erfc(double y) {
    double x = __builtin_sqrt(-__builtin_log(y));
    for (int step = 0; step < newton_steps && y > 0; ++step) {
        x += __builtin_log(__builtin_erfc(x) / y) * scaled_erfc(x) * sqrt_pi / 2;
    }
    return x;
}

ASC_SIM_PURE double inverse_erfc(double y) {
    return y < 0.5 ? tail_inverse_erfc(y) : y > 1.5 ? -tail_inverse_erfc(2 - y) : central_inverse_erf(1 - y);
}

ASC_SIM_PURE double inverse_erf(double y) {
    return __builtin_fabs(y) <= 0.5 ? central_inverse_erf(y) : inverse_erfc(1 - y);
}

// The modified Bessel function of order 0 or 1, by its power series, whose terms all have one sign.
ASC_SIM_PURE double bessel_i(int order, double x) {
    double term = order ? x / 2 : 1, sum = term;
    for (int k = 1; __builtin_fabs(term) > __builtin_fabs(sum) * 0x1p-53; ++k) {
        term *= x * x / (4.0 * k * (k + order));
        sum += term;
    }
    return sum;
}

ASC_SIM_PURE double length(double a, double b, double c = 0, double d = 0) {
    return __builtin_hypot(__builtin_hypot(a, b), __builtin_hypot(c, d));
}

// As on the device, the first element counts even if `count` is below 1.
inline double length_of_array(int count, const float* values) {
    double total = __builtin_fabs(values[0]);
    for (int i = 1; i < count; ++i)
        total = __builtin_hypot(total, values[i]);
    return total;
}

}  // namespace asc_sim::numeric
