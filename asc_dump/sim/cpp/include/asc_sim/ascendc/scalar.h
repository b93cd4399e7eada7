// The helpers that a kernel's scalar code uses to divide up its work.
#pragma once

#include <type_traits>

#include "asc_sim/ascendc/std.h"
#include "asc_sim/vector/constants.h"

using fp8_e4m3fn_t = float8_e4m3_t;
using fp8_e5m2_t = float8_e5m2_t;
using fp8_e8m0_t = float8_e8m0_t;
using fp4x2_e2m1_t = float4_e2m1x2_t;
using fp4x2_e1m2_t = float4_e1m2x2_t;

namespace AscendC {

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

}  // namespace AscendC
