// The functions that the host's C library supplies. They are declared here because <cmath> is slow to compile.
#pragma once

namespace asc_sim::numeric {
using Unary = float(float) noexcept;
using Binary = float(float, float) noexcept;
}  // namespace asc_sim::numeric

extern "C" {
asc_sim::numeric::Unary sinf, cosf, tanf, asinf, acosf, atanf;
asc_sim::numeric::Unary sinhf, coshf, tanhf, asinhf, acoshf, atanhf;
asc_sim::numeric::Unary expf, exp2f, exp10f, expm1f;
asc_sim::numeric::Unary logf, log2f, log10f, log1pf, logbf;
asc_sim::numeric::Unary fabsf, sqrtf, cbrtf;
asc_sim::numeric::Unary floorf, ceilf, truncf, roundf, rintf, nearbyintf;
asc_sim::numeric::Unary erff, erfcf, tgammaf, lgammaf;
asc_sim::numeric::Unary j0f, j1f, y0f, y1f;
asc_sim::numeric::Binary atan2f, powf, hypotf, fdimf, fmodf, remainderf, nextafterf;
float fmaf(float, float, float) noexcept;
float ldexpf(float, int) noexcept;
float scalbnf(float, int) noexcept;
float scalblnf(float, long) noexcept;
long labs(long) noexcept;
long long llabs(long long) noexcept;
}
