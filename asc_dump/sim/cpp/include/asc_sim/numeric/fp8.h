// The 8-bit floats, their pairs and their conversions, and the still smaller types that can only be stored and copied.
#pragma once

#include "hifloat8.h"
#include "small_float.h"
#include "vectors.h"

using float8_e4m3_t = asc_sim::numeric::SmallFloat<asc_sim::numeric::Float8E4M3>;
using float8_e5m2_t = asc_sim::numeric::SmallFloat<asc_sim::numeric::Float8E5M2>;
using hifloat8_t = asc_sim::numeric::SmallFloat<asc_sim::numeric::HiFloat8>;
using float8_e4m3x2_t = asc_sim::numeric::Pair<float8_e4m3_t>;
using float8_e5m2x2_t = asc_sim::numeric::Pair<float8_e5m2_t>;
using hifloat8x2_t = asc_sim::numeric::Pair<hifloat8_t>;

struct float8_e8m0_t {
    uint8_t bits;
};
struct float4_e2m1x2_t {
    uint8_t bits;
};
struct float4_e1m2x2_t {
    uint8_t bits;
};

enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
using __asc_fp8x2_storage_t = unsigned short;

namespace asc_sim::numeric {

ASC_SIM_PURE unsigned fp8_code(float x, __asc_saturation_t saturation, __asc_fp8_interpretation_t format) {
    const Overflow overflow = saturation == __ASC_NOSAT ? Overflow::infinite : Overflow::saturate;
    return format == __ASC_E4M3 ? Float8E4M3::encode(x, Rounding::rn, overflow)
                                : Float8E5M2::encode(x, Rounding::rn, overflow);
}

ASC_SIM_IN_CALLER hifloat8_t to_hifloat8_rna(float x, Overflow overflow) {
    return hifloat8_t::from_bits(HiFloat8::encode(x, overflow));
}

// The threshold is a float's last 14 bits, or a half's last bit followed by a 1.
ASC_SIM_IN_CALLER hifloat8_t to_hifloat8_rh(float x, Overflow overflow) {
    return hifloat8_t::from_bits(HiFloat8::encode_with_threshold(x, overflow, __builtin_bit_cast(int, x) & 0x3FFF));
}
ASC_SIM_IN_CALLER hifloat8_t to_hifloat8_rh(half x, Overflow overflow) {
    return hifloat8_t::from_bits(HiFloat8::encode_with_threshold(x.value(), overflow, (x.bits & 1) << 13 | 1 << 12));
}

}  // namespace asc_sim::numeric

#define ASC_SIM_TO_HIFLOAT8(name, From, mode, overflow)                                                    \
    ASC_SIM_IN_CALLER hifloat8x2_t name(From x) {                                                          \
        using namespace asc_sim::numeric;                                                                  \
        return {to_hifloat8_##mode(x.x, Overflow::overflow), to_hifloat8_##mode(x.y, Overflow::overflow)}; \
    }
ASC_SIM_TO_HIFLOAT8(__float22hif82_rna, float2, rna, infinite);
ASC_SIM_TO_HIFLOAT8(__float22hif82_rna_sat, float2, rna, saturate);
ASC_SIM_TO_HIFLOAT8(__float22hif82_rh, float2, rh, infinite);
ASC_SIM_TO_HIFLOAT8(__float22hif82_rh_sat, float2, rh, saturate);
ASC_SIM_TO_HIFLOAT8(__half22hif82_rna, half2, rna, infinite);
ASC_SIM_TO_HIFLOAT8(__half22hif82_rna_sat, half2, rna, saturate);
ASC_SIM_TO_HIFLOAT8(__half22hif82_rh, half2, rh, infinite);
ASC_SIM_TO_HIFLOAT8(__half22hif82_rh_sat, half2, rh, saturate);
#undef ASC_SIM_TO_HIFLOAT8

ASC_SIM_IN_CALLER float2 __hif822float2(hifloat8x2_t x) { return {x.x, x.y}; }
ASC_SIM_IN_CALLER half2 __hif822half2(hifloat8x2_t x) { return {x.x, x.y}; }
ASC_SIM_IN_CALLER float2 __e4m3x22float2(float8_e4m3x2_t x) { return {x.x, x.y}; }
ASC_SIM_IN_CALLER float2 __e5m2x22float2(float8_e5m2x2_t x) { return {x.x, x.y}; }

ASC_SIM_IN_CALLER __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 x, __asc_saturation_t saturation,
                                                                  __asc_fp8_interpretation_t format) {
    using asc_sim::numeric::fp8_code;
    return static_cast<unsigned short>(fp8_code(x.x, saturation, format) | fp8_code(x.y, saturation, format) << 8);
}
