// The library's element-wise functions. library/functions.h makes the overloads of a row's form, and
// runtime/library/functions.cpp does the rest. Whoever includes this file defines the macro.
//
// The two sets of types are those that each chip takes as a source. The result is in terms of the sources `a`, `b` and
// `c`. It is worked out in double or in 128 bits, and then narrowed. Last comes what the vendor's code needs for it:
// the slices of scratch space for 16-bit and for 32-bit elements, and the `Habit`s of functions.cpp.

// clang-format off
//               name          form        2201    3510         result                  slices, and habits
ASC_SIM_FUNCTION(Acos,         UNARY,      floats, floats,      std::acos(a),
                                                                6, 4, own_type | uneven | apart_a)
ASC_SIM_FUNCTION(Acosh,        UNARY,      floats, floats,      std::acosh(a),          2, 1, packed)
ASC_SIM_FUNCTION(Asin,         UNARY,      floats, floats,      std::asin(a),
                                                                6, 4, own_type | uneven | apart_a)
ASC_SIM_FUNCTION(Asinh,        UNARY,      floats, floats,      std::asinh(a),          3, 3, packed)
ASC_SIM_FUNCTION(Atan,         UNARY,      floats, floats,      std::atan(a),           6, 5)
ASC_SIM_FUNCTION(Atanh,        UNARY,      floats, floats,      std::atanh(a),          2, 1, packed)
ASC_SIM_FUNCTION(Ceil,         UNARY,      floats, floats,      std::ceil(a),           1, 0)
ASC_SIM_FUNCTION(Cos,          UNARY,      floats, floats,      std::cos(a),            4, 3, reuse | precise_950)
ASC_SIM_FUNCTION(Cosh,         UNARY,      floats, floats,      std::cosh(a),           3, 2)
ASC_SIM_FUNCTION(Digamma,      UNARY,      floats, floats,      digamma(a),
                                                                8, 7, uneven | reuse | top | waits | apart_a)
ASC_SIM_FUNCTION(Erf,          UNARY,      floats, floats,      std::erf(a),            4, 3)
ASC_SIM_FUNCTION(Erfc,         UNARY,      floats, floats,      std::erfc(a),           6, 5)
ASC_SIM_FUNCTION(Floor,        UNARY,      floats, floats,      std::floor(a),          1, 0)
ASC_SIM_FUNCTION(Frac,         UNARY,      floats, floats,      a - std::trunc(a),      2, 0, apart_a)
ASC_SIM_FUNCTION(Lgamma,       UNARY,      floats, floats,      std::lgamma(a),
                                                                13, 8, uneven | reuse | top | waits | also_950)
ASC_SIM_FUNCTION(Log,          UNARY,      floats, floats,      std::log(a),            0, 0, one_step)
ASC_SIM_FUNCTION(Log10,        UNARY,      floats, floats,      std::log10(a),          0, 0)
ASC_SIM_FUNCTION(Log2,         UNARY,      floats, floats,      std::log2(a),           1, 0)
ASC_SIM_FUNCTION(Round,        UNARY,      floats, floats,      std::nearbyint(a),      1, 0)
ASC_SIM_FUNCTION(Sigmoid,      UNARY,      floats, floats,      sigmoid(a),             1, 1, own_type | packed | waits)
ASC_SIM_FUNCTION(Sign,         UNARY,      floats, floats | i64, (a > 0) - (a < 0),
                                                                3, 3, own_type | uneven | top | waits | apart_a)
ASC_SIM_FUNCTION(Silu,         UNARY,      floats, floats,      a * sigmoid(a),         0, 0, apart_a)
ASC_SIM_FUNCTION(Sin,          UNARY,      floats, floats,      std::sin(a),            4, 3, reuse | precise_950)
ASC_SIM_FUNCTION(Sinh,         UNARY,      floats, floats,      std::sinh(a),           2, 1)
ASC_SIM_FUNCTION(Tan,          UNARY,      floats, floats,      std::tan(a),            5, 4, packed)
ASC_SIM_FUNCTION(Tanh,         UNARY,      floats, floats,      std::tanh(a),           2, 1)
ASC_SIM_FUNCTION(Trunc,        UNARY,      floats, floats,      std::trunc(a),          1, 0)
ASC_SIM_FUNCTION(Gelu,         GELU,       floats, floats,      gelu(a),                2, 2, own_type)
ASC_SIM_FUNCTION(FasterGelu,   GELU,       floats, floats,      a * sigmoid(1.702 * a), 1, 1, own_type)
ASC_SIM_FUNCTION(FasterGeluV2, GELU,       floats, floats,      parabolic_gelu(a),      3, 3, own_type)
ASC_SIM_FUNCTION(Fmod,         BINARY,     floats, floats,      std::fmod(a, b),        4, 0, uneven | waits | apart)
ASC_SIM_FUNCTION(GeGLU,        BINARY,     floats, floats,      a * gelu(b),            2, 0, packed | waits | apart)
ASC_SIM_FUNCTION(ReGlu,        BINARY,     reals,  reals,       a * larger(b, 0.0),     3, 0, waits | apart_a)
ASC_SIM_FUNCTION(Xor,          BINARY,     shorts, shorts,      a ^ b,                  1, 1, own_type | apart)
ASC_SIM_FUNCTION(Power,        POWER,      floats, reals,       power(a, b),
                                                                7, 4, uneven | top | waits | apart_b | precise_950)
ASC_SIM_FUNCTION(WholePower,   OWN,        i32,    ints,        power(a, b),
                                                                0, 6, uneven | top | waits | apart_a)
ASC_SIM_FUNCTION(ClampMax,     CLAMP,      floats, floats,      smaller(a, b),          0, 0, one_step)
ASC_SIM_FUNCTION(ClampMin,     CLAMP,      floats, floats,      larger(a, b),           0, 0, one_step)
ASC_SIM_FUNCTION(Axpy,         OWN,        floats, floats,      a * b + c,              2, 0)
ASC_SIM_FUNCTION(Exp,          OWN,        floats, floats,      taylor_exp(a, b),       4, 3, reuse | also_950)
ASC_SIM_FUNCTION(SwiGLU,       OWN,        floats, floats,      a * b * sigmoid(c * b), 3, 0, packed | waits | apart)
ASC_SIM_FUNCTION(Swish,        OWN,        floats, floats,      a * sigmoid(b * a),     0, 0, apart_a)
ASC_SIM_FUNCTION(Hypot,        BINARY,     none,   reals,       std::hypot(a, b),       0, 0)
ASC_SIM_FUNCTION(BitwiseNot,   NEW_UNARY,  none,   integers,    ~a,                     0, 0)
ASC_SIM_FUNCTION(IsInf,        NEW_UNARY,  none,   floats,      std::isinf(a),          0, 0)
ASC_SIM_FUNCTION(IsNan,        NEW_UNARY,  none,   floats,      std::isnan(a),          0, 0)
ASC_SIM_FUNCTION(LogicalNot,   NEW_UNARY,  none,   any,         !a,                     0, 0)
ASC_SIM_FUNCTION(Rint,         NEW_UNARY,  none,   floats,      std::nearbyint(a),      0, 0)
ASC_SIM_FUNCTION(BitwiseAnd,   NEW_BINARY, none,   integers,    a & b,                  0, 0)
ASC_SIM_FUNCTION(BitwiseOr,    NEW_BINARY, none,   integers,    a | b,                  0, 0)
ASC_SIM_FUNCTION(BitwiseXor,   NEW_BINARY, none,   integers,    a ^ b,                  0, 0)
ASC_SIM_FUNCTION(LogicalAnd,   NEW_BINARY, none,   any,         a && b,                 0, 0)
ASC_SIM_FUNCTION(LogicalOr,    NEW_BINARY, none,   any,         a || b,                 0, 0)
ASC_SIM_FUNCTION(LogicalXor,   NEW_BINARY, none,   any,         !a != !b,               0, 0)
ASC_SIM_FUNCTION(Clamp,        OWN,        none,   all_numbers, smaller(larger(a, b), c), 0, 0)
ASC_SIM_FUNCTION(Fma,          OWN,        none,   floats,      a * b + c,              0, 0)
ASC_SIM_FUNCTION(IsFinite,     OWN,        none,   reals,       std::isfinite(a),       0, 0)
// clang-format on
