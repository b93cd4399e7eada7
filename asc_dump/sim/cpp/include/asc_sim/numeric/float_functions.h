// The float functions that libm lacks, or that the device defines otherwise, or that write through a pointer.
#pragma once

#include "real_functions.h"
#include "rounding.h"

#define ASC_SIM_FLOAT(name, parameters, result)   \
    ASC_SIM_PURE float name parameters noexcept { \
        using namespace asc_sim::numeric;         \
        return static_cast<float>(result);        \
    }
#define ASC_SIM_TO_INTEGER(name, Integer, mode)              \
    ASC_SIM_PURE Integer name(float x) noexcept {            \
        using namespace asc_sim::numeric;                    \
        return saturated<Integer>(whole(x, Rounding::mode)); \
    }

// Some C library has each of these names. With C linkage, what <math.h> declares is the function defined here.
extern "C" {
ASC_SIM_FLOAT(sinpif, (float x), sin_pi(x));
ASC_SIM_FLOAT(cospif, (float x), cos_pi(x));
ASC_SIM_FLOAT(tanpif, (float x), sin_pi(x) / cos_pi(x));
ASC_SIM_FLOAT(rsqrtf, (float x), 1 / __builtin_sqrt(x));
ASC_SIM_FLOAT(fmaxf, (float x, float y), greater_number(x, y));
ASC_SIM_FLOAT(fminf, (float x, float y), lesser_number(x, y));
ASC_SIM_FLOAT(jnf, (int n, float x), n < 0 ? quiet_nan : bessel_j(n, x));
ASC_SIM_FLOAT(ynf, (int n, float x), n < 0 ? quiet_nan : bessel_y(n, x));
ASC_SIM_TO_INTEGER(lrintf, long, rn);
ASC_SIM_TO_INTEGER(llrintf, long long, rn);
ASC_SIM_TO_INTEGER(lroundf, long, rna);
ASC_SIM_TO_INTEGER(llroundf, long long, rna);

// The device compares y with 0, so -0 counts as positive and NaN as negative.
ASC_SIM_FLOAT(copysignf, (float x, float y), y >= 0 ? __builtin_fabs(x) : -__builtin_fabs(x));

ASC_SIM_PURE int ilogbf(float x) noexcept {
    return __builtin_isnan(x) ? INT32_MIN : asc_sim::numeric::saturated<int>(__builtin_logb(x));
}

ASC_SIM_IN_CALLER void sincosf(float x, float* sine, float* cosine) noexcept {
    *sine = static_cast<float>(__builtin_sin(x));
    *cosine = static_cast<float>(__builtin_cos(x));
}

ASC_SIM_IN_CALLER float frexpf(float x, int* exponent) noexcept {
    int power = 0;
    const double fraction = __builtin_frexp(x, &power);
    *exponent = power;
    return static_cast<float>(fraction);
}

ASC_SIM_IN_CALLER float modff(float x, float* whole) noexcept {
    double truncated = 0;
    const double fraction = __builtin_modf(x, &truncated);
    *whole = static_cast<float>(truncated);
    return static_cast<float>(fraction);
}

// The device gives the whole quotient, where C promises only its last three bits.
ASC_SIM_IN_CALLER float remquof(float x, float y, int* quotient) noexcept {
    const double rest = __builtin_remainder(x, y);
    *quotient = asc_sim::numeric::saturated<int>(__builtin_rint((x - rest) / y));
    return static_cast<float>(rest);
}
}

ASC_SIM_FLOAT(fdividef, (float x, float y), x / y);
ASC_SIM_FLOAT(__fdividef, (float x, float y), x / y);
ASC_SIM_FLOAT(__saturatef, (float x), lesser(greater_number(x, 0), 1));
ASC_SIM_FLOAT(rcbrtf, (float x), 1 / __builtin_cbrt(x));
ASC_SIM_FLOAT(rhypotf, (float x, float y), 1 / length(x, y));
ASC_SIM_FLOAT(norm3df, (float a, float b, float c), length(a, b, c));
ASC_SIM_FLOAT(rnorm3df, (float a, float b, float c), 1 / length(a, b, c));
ASC_SIM_FLOAT(norm4df, (float a, float b, float c, float d), length(a, b, c, d));
ASC_SIM_FLOAT(rnorm4df, (float a, float b, float c, float d), 1 / length(a, b, c, d));
ASC_SIM_FLOAT(erfinvf, (float x), inverse_erf(x));
ASC_SIM_FLOAT(erfcinvf, (float x), inverse_erfc(x));
ASC_SIM_FLOAT(erfcxf, (float x), scaled_erfc(x));
ASC_SIM_FLOAT(normcdff, (float x), __builtin_erfc(-x / sqrt_two) / 2);
ASC_SIM_FLOAT(normcdfinvf, (float x), 0 - sqrt_two * inverse_erfc(2.0 * x));
ASC_SIM_FLOAT(cyl_bessel_i0f, (float x), bessel_i(0, x));
ASC_SIM_FLOAT(cyl_bessel_i1f, (float x), bessel_i(1, x));
#undef ASC_SIM_FLOAT
#undef ASC_SIM_TO_INTEGER

ASC_SIM_IN_CALLER void sincospif(float x, float* sine, float* cosine) {
    *sine = sinpif(x);
    *cosine = cospif(x);
}
ASC_SIM_IN_CALLER float normf(int n, const float* a) {
    return static_cast<float>(asc_sim::numeric::length_of_array(n, a));
}
ASC_SIM_IN_CALLER float rnormf(int n, const float* a) {
    return static_cast<float>(1 / asc_sim::numeric::length_of_array(n, a));
}

// As templates, these give way to the functions of the same names in <math.h>, and do not clash with them.
#define ASC_SIM_CLASSIFY(Result, name)   \
    template <class = void>              \
    ASC_SIM_PURE Result name(double x) { \
        return __builtin_##name(x) != 0; \
    }
ASC_SIM_CLASSIFY(bool, isfinite);
ASC_SIM_CLASSIFY(bool, isnan);
ASC_SIM_CLASSIFY(bool, isinf);
ASC_SIM_CLASSIFY(int, signbit);
#undef ASC_SIM_CLASSIFY
