// The older names in AscendC::Simt for maths, bit operations and conversions.
#pragma once

#include "asc_sim/numeric.h"
#include "asc_sim/numeric/round_mode.h"

namespace AscendC {

namespace Simt {

enum class SatMode { NO_SAT, SAT };

template <class To, class From, RoundMode mode, SatMode saturation = SatMode::NO_SAT>
ASC_SIM_IN_CALLER To Cast(From x) {
    using asc_sim::numeric::Overflow;
    static_assert(mode != RoundMode::CAST_HYBRID, "Simt::Cast has no hybrid rounding");
    constexpr auto rounding = asc_sim::numeric::rounding_of(mode);
    constexpr bool saturate = saturation == SatMode::SAT && !std::is_same_v<To, float>;
    return asc_sim::numeric::convert<To, rounding, saturate ? Overflow::saturate : Overflow::infinite>(x);
}

// `name` calls `function`, and gives the result the type of its first argument. So a half computes as a float.
#define ASC_SIM_ALIAS(name, function)                  \
    template <class T, class... Rest>                  \
    ASC_SIM_IN_CALLER T name(T x, Rest... rest) {      \
        return static_cast<T>(::function(x, rest...)); \
    }
ASC_SIM_ALIAS(Sin, sinf);
ASC_SIM_ALIAS(Cos, cosf);
ASC_SIM_ALIAS(Tan, tanf);
ASC_SIM_ALIAS(Sinh, sinhf);
ASC_SIM_ALIAS(Cosh, coshf);
ASC_SIM_ALIAS(Tanh, tanhf);
ASC_SIM_ALIAS(Sinpi, sinpif);
ASC_SIM_ALIAS(Cospi, cospif);
ASC_SIM_ALIAS(Tanpi, tanpif);
ASC_SIM_ALIAS(Asin, asinf);
ASC_SIM_ALIAS(Acos, acosf);
ASC_SIM_ALIAS(Atan, atanf);
ASC_SIM_ALIAS(Asinh, asinhf);
ASC_SIM_ALIAS(Acosh, acoshf);
ASC_SIM_ALIAS(Atanh, atanhf);
ASC_SIM_ALIAS(Exp, expf);
ASC_SIM_ALIAS(Exp2, exp2f);
ASC_SIM_ALIAS(Exp10, exp10f);
ASC_SIM_ALIAS(Log, logf);
ASC_SIM_ALIAS(Log2, log2f);
ASC_SIM_ALIAS(Log10, log10f);
ASC_SIM_ALIAS(Expm1, expm1f);
ASC_SIM_ALIAS(Log1p, log1pf);
ASC_SIM_ALIAS(Logb, logbf);
ASC_SIM_ALIAS(Pow, powf);
ASC_SIM_ALIAS(Ldexp, ldexpf);
ASC_SIM_ALIAS(ScaLbn, scalblnf);
ASC_SIM_ALIAS(Sqrt, sqrtf);
ASC_SIM_ALIAS(Cbrt, cbrtf);
ASC_SIM_ALIAS(Atan2, atan2f);
ASC_SIM_ALIAS(Rsqrt, rsqrtf);
ASC_SIM_ALIAS(Rcbrt, rcbrtf);
ASC_SIM_ALIAS(Fdim, fdimf);
ASC_SIM_ALIAS(Hypot, hypotf);
ASC_SIM_ALIAS(Norm3d, norm3df);
ASC_SIM_ALIAS(Norm4d, norm4df);
ASC_SIM_ALIAS(Rhypot, rhypotf);
ASC_SIM_ALIAS(Rnorm3d, rnorm3df);
ASC_SIM_ALIAS(Rnorm4d, rnorm4df);
ASC_SIM_ALIAS(Erf, erff);
ASC_SIM_ALIAS(Erfc, erfcf);
ASC_SIM_ALIAS(Erfcx, erfcxf);
ASC_SIM_ALIAS(Erfinv, erfinvf);
ASC_SIM_ALIAS(Erfcinv, erfcinvf);
ASC_SIM_ALIAS(Normcdf, normcdff);
ASC_SIM_ALIAS(J0, j0f);
ASC_SIM_ALIAS(Y0, y0f);
ASC_SIM_ALIAS(CylBesselI0, cyl_bessel_i0f);
ASC_SIM_ALIAS(J1, j1f);
ASC_SIM_ALIAS(Y1, y1f);
ASC_SIM_ALIAS(CylBesselI1, cyl_bessel_i1f);
ASC_SIM_ALIAS(Tgamma, tgammaf);
ASC_SIM_ALIAS(Lgamma, lgammaf);
ASC_SIM_ALIAS(CopySign, copysignf);
ASC_SIM_ALIAS(Mod, fmodf);
ASC_SIM_ALIAS(Remainder, remainderf);
ASC_SIM_ALIAS(RemQuo, remquof);
ASC_SIM_ALIAS(Floor, floorf);
ASC_SIM_ALIAS(Ceil, ceilf);
ASC_SIM_ALIAS(Trunc, truncf);
ASC_SIM_ALIAS(Round, roundf);
ASC_SIM_ALIAS(Rint, rintf);
ASC_SIM_ALIAS(NearbyInt, nearbyintf);
ASC_SIM_ALIAS(Brev, __brev);
ASC_SIM_ALIAS(BytePerm, __byte_perm);
ASC_SIM_ALIAS(NextAfter, nextafterf);
#undef ASC_SIM_ALIAS

// `result` is in terms of `parameters`, whose types are in terms of T and U.
#define ASC_SIM_GENERIC(name, parameters, result) \
    template <class T, class U = T>               \
    ASC_SIM_IN_CALLER auto name parameters {      \
        return result;                            \
    }
ASC_SIM_GENERIC(IsFinite, (T x), static_cast<bool>(__builtin_isfinite(static_cast<float>(x))));
ASC_SIM_GENERIC(IsNan, (T x), static_cast<bool>(__builtin_isnan(static_cast<float>(x))));
ASC_SIM_GENERIC(IsInf, (T x), static_cast<bool>(__builtin_isinf(static_cast<float>(x))));
ASC_SIM_GENERIC(Max, (T x, T y), static_cast<T>(::max(x, y)));
ASC_SIM_GENERIC(Min, (T x, T y), static_cast<T>(::min(x, y)));
ASC_SIM_GENERIC(Ilogb, (T x), ::ilogbf(x));
ASC_SIM_GENERIC(Frexp, (T x, U& exponent), ::frexpf(x, &exponent));
ASC_SIM_GENERIC(Sincos, (T x, T& sine, T& cosine), ::sincosf(x, &sine, &cosine));
ASC_SIM_GENERIC(Sincospi, (T x, T& sine, T& cosine), ::sincospif(x, &sine, &cosine));
ASC_SIM_GENERIC(Norm, (T n, U* values), ::normf(n, values));
ASC_SIM_GENERIC(Rnorm, (T n, U* values), ::rnormf(n, values));
ASC_SIM_GENERIC(Jn, (T n, U x), ::jnf(n, x));
ASC_SIM_GENERIC(Yn, (T n, U x), ::ynf(n, x));
ASC_SIM_GENERIC(Clz, (T x), __clz(static_cast<std::make_signed_t<T>>(x)));
ASC_SIM_GENERIC(Ffs, (T x), __ffs(static_cast<std::make_signed_t<T>>(x)));
ASC_SIM_GENERIC(Popc, (T x), __popc(static_cast<std::make_unsigned_t<T>>(x)));
#undef ASC_SIM_GENERIC

template <class T>
ASC_SIM_IN_CALLER T Abs(T x) {
    if constexpr (std::is_integral_v<T>) {
        return x < 0 ? -x : x;
    } else {
        return ::fabsf(x);
    }
}

template <class T>
ASC_SIM_IN_CALLER T Fma(T x, T y, T z) {
    if constexpr (std::is_same_v<T, float>) {
        return ::fmaf(x, y, z);
    } else {
        return __hfma(x, y, z);
    }
}

template <class T>
ASC_SIM_PURE T MulHi(T x, T y) {
    using Wide = std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>;
    return static_cast<T>(Wide{x} * y >> 8 * sizeof(T));
}

// Right for a dividend below half of T's range. Above that the sum wraps, as on the device.
template <class T>
ASC_SIM_PURE T UintDiv(T dividend, T magic, T shift) {
    static_assert(std::is_same_v<T, uint32_t> || std::is_same_v<T, uint64_t>, "T must be uint32_t or uint64_t");
    return (dividend + MulHi(dividend, magic)) >> shift;
}

}  // namespace Simt
}  // namespace AscendC
