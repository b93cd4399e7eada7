// Arithmetic, comparisons and maths on half and bfloat16_t, and on both parts of their pairs.
#pragma once

#include "real_functions.h"
#include "small_float.h"

// In each of these, `result` is a double in terms of the doubles x, y and z. It is rounded once, on return.
#define ASC_SIM_UNARY(T, T2, name, pair_name, result) \
    ASC_SIM_IN_CALLER T name(T a) {                   \
        const double x = a.value();                   \
        return result;                                \
    }                                                 \
    ASC_SIM_IN_CALLER T2 pair_name(T2 a) { return {name(a.x), name(a.y)}; }
#define ASC_SIM_BINARY(T, name, result)            \
    ASC_SIM_IN_CALLER T name(T a, T b) {           \
        const double x = a.value(), y = b.value(); \
        return result;                             \
    }
#define ASC_SIM_TERNARY(T, T2, name, pair_name, result)           \
    ASC_SIM_IN_CALLER T name(T a, T b, T c) {                     \
        const double x = a.value(), y = b.value(), z = c.value(); \
        return result;                                            \
    }                                                             \
    ASC_SIM_IN_CALLER T2 pair_name(T2 a, T2 b, T2 c) { return {name(a.x, b.x, c.x), name(a.y, b.y, c.y)}; }
#define ASC_SIM_PAIRWISE(T2, pair_name, name) \
    ASC_SIM_IN_CALLER T2 pair_name(T2 a, T2 b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define ASC_SIM_OPERATOR(T, T2, name, op) ASC_SIM_BINARY(T, name, x op y) ASC_SIM_PAIRWISE(T2, name##x2, name)
#define ASC_SIM_MATHS(T, T2, name, result) ASC_SIM_UNARY(T, T2, h##name, h2##name, result)

// A pair is compared in three ways: true if both parts are, 1.0 or 0.0 for each part, or a mask of 16 bits for each.
#define ASC_SIM_COMPARISON(T, T2, name, result)                                                              \
    ASC_SIM_IN_CALLER bool __h##name(T a, T b) {                                                             \
        const double x = a.value(), y = b.value();                                                           \
        return result;                                                                                       \
    }                                                                                                        \
    ASC_SIM_IN_CALLER bool __hb##name##x2(T2 a, T2 b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); } \
    ASC_SIM_PAIRWISE(T2, __h##name##x2, __h##name)                                                           \
    ASC_SIM_IN_CALLER unsigned __h##name##x2_mask(T2 a, T2 b) {                                              \
        return __h##name(a.x, b.x) * 0xFFFFu | __h##name(a.y, b.y) * 0xFFFF0000u;                            \
    }
// The form that ends in u (unordered) is true for NaN, and the other is false.
#define ASC_SIM_COMPARISONS(T, T2, name, op)                                \
    ASC_SIM_COMPARISON(T, T2, name, !__builtin_isunordered(x, y) && x op y) \
    ASC_SIM_COMPARISON(T, T2, name##u, __builtin_isunordered(x, y) || x op y)

#define ASC_SIM_HALF_FUNCTIONS(T, T2)                                                               \
    ASC_SIM_OPERATOR(T, T2, __hadd, +)                                                              \
    ASC_SIM_OPERATOR(T, T2, __hsub, -)                                                              \
    ASC_SIM_OPERATOR(T, T2, __hmul, *)                                                              \
    ASC_SIM_OPERATOR(T, T2, __hdiv, /)                                                              \
    ASC_SIM_UNARY(T, T2, __hneg, __hnegx2, -x)                                                      \
    ASC_SIM_UNARY(T, T2, __habs, __habsx2, __builtin_fabs(x))                                       \
    ASC_SIM_TERNARY(T, T2, __hfma, __hfmax2, asc_sim::numeric::widened_fma(x, y, z))                \
    ASC_SIM_TERNARY(T, T2, __hfma_relu, __hfmax2_relu,                                              \
                    asc_sim::numeric::greater(asc_sim::numeric::widened_fma(x, y, z), 0))           \
    ASC_SIM_IN_CALLER T2 __hcmadd(T2 a, T2 b, T2 c) {                                               \
        return {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))}; \
    }                                                                                               \
                                                                                                    \
    ASC_SIM_COMPARISONS(T, T2, eq, ==)                                                              \
    ASC_SIM_COMPARISONS(T, T2, ne, !=)                                                              \
    ASC_SIM_COMPARISONS(T, T2, lt, <)                                                               \
    ASC_SIM_COMPARISONS(T, T2, le, <=)                                                              \
    ASC_SIM_COMPARISONS(T, T2, gt, >)                                                               \
    ASC_SIM_COMPARISONS(T, T2, ge, >=)                                                              \
    ASC_SIM_IN_CALLER bool __hisnan(T a) { return __builtin_isnan(a.value()); }                     \
    ASC_SIM_IN_CALLER bool __hisinf(T a) { return __builtin_isinf(a.value()); }                     \
    ASC_SIM_IN_CALLER T2 __isnanx2(T2 a) { return {__hisnan(a.x), __hisnan(a.y)}; }                 \
                                                                                                    \
    ASC_SIM_BINARY(T, __hmax, asc_sim::numeric::greater_number(x, y))                               \
    ASC_SIM_BINARY(T, __hmin, asc_sim::numeric::lesser_number(x, y))                                \
    ASC_SIM_BINARY(T, __hmax_nan, asc_sim::numeric::greater(x, y))                                  \
    ASC_SIM_BINARY(T, __hmin_nan, asc_sim::numeric::lesser(x, y))                                   \
    /* For pairs, the vendor documents that the plain forms pass a NaN on too. */                   \
    ASC_SIM_PAIRWISE(T2, __hmaxx2, __hmax_nan)                                                      \
    ASC_SIM_PAIRWISE(T2, __hminx2, __hmin_nan)                                                      \
    ASC_SIM_PAIRWISE(T2, __hmaxx2_nan, __hmax_nan)                                                  \
    ASC_SIM_PAIRWISE(T2, __hminx2_nan, __hmin_nan)                                                  \
                                                                                                    \
    ASC_SIM_MATHS(T, T2, sin, __builtin_sin(x))                                                     \
    ASC_SIM_MATHS(T, T2, cos, __builtin_cos(x))                                                     \
    ASC_SIM_MATHS(T, T2, tanh, __builtin_tanh(x))                                                   \
    ASC_SIM_MATHS(T, T2, exp, __builtin_exp(x))                                                     \
    ASC_SIM_MATHS(T, T2, exp2, __builtin_exp2(x))                                                   \
    ASC_SIM_MATHS(T, T2, exp10, __builtin_pow(10, x))                                               \
    ASC_SIM_MATHS(T, T2, log, __builtin_log(x))                                                     \
    ASC_SIM_MATHS(T, T2, log2, __builtin_log2(x))                                                   \
    ASC_SIM_MATHS(T, T2, log10, __builtin_log10(x))                                                 \
    ASC_SIM_MATHS(T, T2, sqrt, __builtin_sqrt(x))                                                   \
    ASC_SIM_MATHS(T, T2, rsqrt, 1 / __builtin_sqrt(x))                                              \
    ASC_SIM_MATHS(T, T2, rcp, 1 / x)                                                                \
    ASC_SIM_MATHS(T, T2, floor, __builtin_floor(x))                                                 \
    ASC_SIM_MATHS(T, T2, ceil, __builtin_ceil(x))                                                   \
    ASC_SIM_MATHS(T, T2, rint, __builtin_rint(x))                                                   \
    ASC_SIM_MATHS(T, T2, trunc, __builtin_trunc(x))

ASC_SIM_HALF_FUNCTIONS(half, half2);
ASC_SIM_HALF_FUNCTIONS(bfloat16_t, bfloat16x2_t);

#undef ASC_SIM_UNARY
#undef ASC_SIM_BINARY
#undef ASC_SIM_TERNARY
#undef ASC_SIM_PAIRWISE
#undef ASC_SIM_OPERATOR
#undef ASC_SIM_MATHS
#undef ASC_SIM_COMPARISON
#undef ASC_SIM_COMPARISONS
#undef ASC_SIM_HALF_FUNCTIONS
