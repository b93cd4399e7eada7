// Conversions among float, half, bfloat16_t and integers, named __FROM2TO_MODE, with _sat where they saturate.
#pragma once

#include "small_float.h"
#include "vectors.h"

namespace asc_sim::numeric {

// Between equal types, a conversion rounds to a whole number.
template <class To, Rounding mode, Overflow overflow, class From>
ASC_SIM_IN_CALLER To convert(From from) {
    if constexpr (std::is_same_v<From, float2>) {
        using Part = decltype(To::x);
        return {convert<Part, mode, overflow>(from.x), convert<Part, mode, overflow>(from.y)};
    } else {
        double value;
        if constexpr (std::is_integral_v<From>) {
            value = widen(from);
        } else {
            value = static_cast<float>(from);
        }
        if constexpr (std::is_integral_v<To>) {
            return saturated<To>(whole(value, mode));
        } else if constexpr (std::is_same_v<To, From>) {
            return static_cast<To>(whole(value, mode));
        } else if constexpr (std::is_same_v<To, float>) {
            return __builtin_bit_cast(float, Float32::encode(value, mode, overflow));
        } else {
            return To::rounded(value, mode, overflow);
        }
    }
}

}  // namespace asc_sim::numeric

// These are templates only so that a program pays to compile just the ones that it calls.
#define ASC_SIM_CONVERSION(name, From, To, mode, overflow)             \
    template <class Result = To>                                       \
    ASC_SIM_IN_CALLER Result name(From x) {                            \
        using namespace asc_sim::numeric;                              \
        return convert<Result, Rounding::mode, Overflow::overflow>(x); \
    }
#define ASC_SIM_PLAIN(stem, From, To, mode) ASC_SIM_CONVERSION(stem##_##mode, From, To, mode, infinite)
#define ASC_SIM_WITH_SAT(stem, From, To, mode) \
    ASC_SIM_PLAIN(stem, From, To, mode) ASC_SIM_CONVERSION(stem##_##mode##_sat, From, To, mode, saturate)
#define ASC_SIM_MODES(KIND, ...) \
    KIND(__VA_ARGS__, rn) KIND(__VA_ARGS__, rz) KIND(__VA_ARGS__, rd) KIND(__VA_ARGS__, ru) KIND(__VA_ARGS__, rna)

#define ASC_SIM_INTEGER_CONVERSIONS(name, T, FROM_32_BITS)              \
    ASC_SIM_MODES(ASC_SIM_PLAIN, __##name##2##name, T, T)               \
    ASC_SIM_MODES(ASC_SIM_PLAIN, __##name##2int, T, int)                \
    ASC_SIM_MODES(ASC_SIM_PLAIN, __##name##2uint, T, unsigned)          \
    ASC_SIM_MODES(ASC_SIM_PLAIN, __##name##2ll, T, long long)           \
    ASC_SIM_MODES(ASC_SIM_PLAIN, __##name##2ull, T, unsigned long long) \
    ASC_SIM_MODES(FROM_32_BITS, __int2##name, int, T)                   \
    ASC_SIM_MODES(FROM_32_BITS, __uint2##name, unsigned, T)             \
    ASC_SIM_MODES(ASC_SIM_PLAIN, __ll2##name, long long, T)             \
    ASC_SIM_MODES(ASC_SIM_PLAIN, __ull2##name, unsigned long long, T)
ASC_SIM_INTEGER_CONVERSIONS(float, float, ASC_SIM_PLAIN);
ASC_SIM_INTEGER_CONVERSIONS(half, half, ASC_SIM_WITH_SAT);
ASC_SIM_INTEGER_CONVERSIONS(bfloat16, bfloat16_t, ASC_SIM_PLAIN);

ASC_SIM_MODES(ASC_SIM_WITH_SAT, __float2half, float, half);
ASC_SIM_MODES(ASC_SIM_WITH_SAT, __float22half2, float2, half2);
ASC_SIM_MODES(ASC_SIM_WITH_SAT, __float2bfloat16, float, bfloat16_t);
ASC_SIM_MODES(ASC_SIM_WITH_SAT, __float22bfloat162, float2, bfloat16x2_t);
ASC_SIM_MODES(ASC_SIM_WITH_SAT, __bfloat162half, bfloat16_t, half);
ASC_SIM_MODES(ASC_SIM_PLAIN, __half2bfloat16, half, bfloat16_t);
ASC_SIM_WITH_SAT(__float2half, float, half, ro);
ASC_SIM_WITH_SAT(__float22half2, float2, half2, ro);

// Widening, and putting pairs together and taking them apart. A pair's low half is x.
#define ASC_SIM_PACKING(name, T, T2)                                                     \
    ASC_SIM_IN_CALLER T __float2##name(float x) { return x; }                            \
    ASC_SIM_IN_CALLER float __##name##2float(T x) { return x; }                          \
    ASC_SIM_IN_CALLER float2 __##name##22float2(T2 x) { return {x.x, x.y}; }             \
    ASC_SIM_IN_CALLER T __ushort_as_##name(unsigned short x) { return T::from_bits(x); } \
    ASC_SIM_IN_CALLER T2 make_##name##2(T x, T y) { return {x, y}; }                     \
    ASC_SIM_IN_CALLER T2 __halves2##name##2(T x, T y) { return {x, y}; }                 \
    ASC_SIM_IN_CALLER T2 __floats2##name##2_rn(float x, float y) { return {x, y}; }      \
    ASC_SIM_IN_CALLER float __low2float(T2 x) { return x.x; }                            \
    ASC_SIM_IN_CALLER float __high2float(T2 x) { return x.y; }                           \
    ASC_SIM_IN_CALLER T __low2##name(T2 x) { return x.x; }                               \
    ASC_SIM_IN_CALLER T __high2##name(T2 x) { return x.y; }                              \
    ASC_SIM_IN_CALLER T2 __low2##name##2(T2 x) { return {x.x, x.x}; }                    \
    ASC_SIM_IN_CALLER T2 __high2##name##2(T2 x) { return {x.y, x.y}; }                   \
    ASC_SIM_IN_CALLER T2 __lows2##name##2(T2 x, T2 y) { return {x.x, y.x}; }             \
    ASC_SIM_IN_CALLER T2 __highs2##name##2(T2 x, T2 y) { return {x.y, y.y}; }            \
    ASC_SIM_IN_CALLER T2 __lowhigh2highlow(T2 x) { return {x.y, x.x}; }
ASC_SIM_PACKING(half, half, half2);
ASC_SIM_PACKING(bfloat16, bfloat16_t, bfloat16x2_t);

ASC_SIM_IN_CALLER bfloat16x2_t __float2bfloat162_rn(float x) { return {x, x}; }
ASC_SIM_IN_CALLER bfloat16x2_t __bfloat162bfloat162(bfloat16_t x) { return {x, x}; }

ASC_SIM_PURE constexpr float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
ASC_SIM_PURE constexpr float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
ASC_SIM_PURE constexpr int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
ASC_SIM_PURE constexpr unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }

#undef ASC_SIM_CONVERSION
#undef ASC_SIM_PLAIN
#undef ASC_SIM_WITH_SAT
#undef ASC_SIM_MODES
#undef ASC_SIM_INTEGER_CONVERSIONS
#undef ASC_SIM_PACKING
