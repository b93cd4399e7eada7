// The helpers that the scalar part of a hybrid kernel uses to divide up its work, and AscendC's own type traits.
#pragma once

#include <limits>
#include <type_traits>

#include "asc_sim/numeric.h"

using fp8_e4m3fn_t = float8_e4m3_t;
using fp8_e5m2_t = float8_e5m2_t;
using fp8_e8m0_t = float8_e8m0_t;
using fp4x2_e2m1_t = float4_e2m1x2_t;
using fp4x2_e1m2_t = float4_e1m2x2_t;

namespace AscendC {

inline constexpr uint32_t ONE_BLK_SIZE = 32, VECTOR_REG_WIDTH = 256;
inline constexpr uint32_t F32_INF = 0x7F800000, F32_NEG_INF = 0xFF800000;

constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }
constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b ? (a + b - 1) / b : 0; }

// What Simt::UintDiv needs to divide by `divisor`: the bits of its reciprocal after the leading 1, and their scale.
template <class T>
void GetUintDivMagicAndShift(T& magic, T& shift, T divisor) {
    static_assert(std::is_same_v<T, uint32_t> || std::is_same_v<T, uint64_t>, "T must be uint32_t or uint64_t");
    if (divisor == 0) {  // Kernels prepare divisors for axes that they never use, and the device does not trap.
        magic = shift = 0;
        return;
    }
    shift = 64 - __clz(static_cast<long long>(divisor - 1));
    magic = static_cast<T>((((__uint128_t{1} << shift) - divisor) << 8 * sizeof(T)) / divisor + 1);
}

template <class Format>
ASC_SIM_IN_CALLER constexpr float ToFloat(const asc_sim::numeric::SmallFloat<Format>& value) {
    return value;
}
ASC_SIM_IN_CALLER bfloat16_t ToBfloat16(const float& value) { return value; }

template <class T>
struct NumericLimits {
    static constexpr T Max() { return std::numeric_limits<T>::max(); }
    static constexpr T Lowest() { return std::numeric_limits<T>::lowest(); }
    static constexpr T Min() { return std::numeric_limits<T>::min(); }
    static constexpr T DeNormMin() { return std::numeric_limits<T>::denorm_min(); }
    static constexpr T Infinity() { return std::numeric_limits<T>::infinity(); }
    static constexpr T NegativeInfinity() { return -Infinity(); }
    static constexpr T QuietNaN() { return std::numeric_limits<T>::quiet_NaN(); }
};

template <class Format>
struct NumericLimits<asc_sim::numeric::SmallFloat<Format>> {
    using T = asc_sim::numeric::SmallFloat<Format>;
    static constexpr T Max() { return T::from_bits(Format::largest); }
    static constexpr T Lowest() { return -Max(); }
    static constexpr T Min() { return asc_sim::numeric::power_of_two(Format::lowest_exponent); }
    static constexpr T DeNormMin() { return T::from_bits(1); }
    static constexpr T Infinity() { return ASCRT_INF_F; }
    static constexpr T NegativeInfinity() { return -Infinity(); }
    static constexpr T QuietNaN() { return T::from_bits(Format::not_a_number); }
};

template <class A, class B>
struct IsSameType : std::is_same<A, B> {};

template <bool condition, class IfTrue, class IfFalse>
struct Conditional : std::conditional<condition, IfTrue, IfFalse> {};

template <class T, class... Supported>
constexpr bool SupportType() {
    return (std::is_same_v<T, Supported> || ...);
}

namespace Std {
using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t;
using std::is_base_of, std::is_base_of_v, std::is_convertible, std::is_convertible_v, std::is_same, std::is_same_v;
using std::is_const, std::is_const_v, std::is_pointer, std::is_pointer_v;
using std::is_floating_point, std::is_floating_point_v, std::is_integral, std::is_integral_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t;
using std::remove_pointer, std::remove_pointer_t, std::remove_reference, std::remove_reference_t;

template <class T, class U>
constexpr T max(T a, U b) {
    return a > b ? a : b;
}
template <class T, class U>
constexpr T min(T a, U b) {
    return a < b ? a : b;
}
}  // namespace Std

}  // namespace AscendC
