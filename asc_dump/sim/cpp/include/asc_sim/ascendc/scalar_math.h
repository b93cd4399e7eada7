// Scalar code's conversions and counts of bits. Each has a newer name and an older one.
#pragma once

#include "asc_sim/numeric.h"
#include "asc_sim/numeric/float4.h"
#include "asc_sim/numeric/round_mode.h"

// The device's compiler knows it without a header. This is how <math.h> declares it, in case that is included too.
extern "C" double sqrt(double) noexcept;

namespace AscendC {

template <typename From, typename To, RoundMode mode>
ASC_SIM_IN_CALLER To Cast(From value) {
    using namespace asc_sim::numeric;
    return convert<To, rounding_of(mode), Overflow::infinite>(value);
}

template <typename From, typename To, RoundMode mode>
ASC_SIM_IN_CALLER To ScalarCast(From value) {
    return Cast<From, To, mode>(value);
}

// Of two 4-bit floats, it takes the one in the low bits.
template <typename T>
ASC_SIM_IN_CALLER constexpr float ToFloat(const T& value) {
    if constexpr (std::is_same_v<T, float4_e2m1x2_t>) {
        return asc_sim::numeric::float4_e2m1.decode(value.bits);
    } else if constexpr (std::is_same_v<T, float4_e1m2x2_t>) {
        return asc_sim::numeric::float4_e1m2.decode(value.bits);
    } else {
        return value;
    }
}

// For the floats that are narrower than a float.
template <typename T, typename Result = float, typename = decltype(T::bits)>
ASC_SIM_IN_CALLER constexpr Result Cast(T value) {
    return ToFloat(value);
}

ASC_SIM_IN_CALLER bfloat16_t ToBfloat16(const float& value) { return value; }
ASC_SIM_IN_CALLER bfloat16_t Cast(const float& value) { return value; }

template <int bit>
int64_t GetBitCount(uint64_t word) {
    return __builtin_popcountll(bit ? word : ~word);
}

template <int bit>
int64_t ScalarGetCountOfValue(uint64_t word) {
    return GetBitCount<bit>(word);
}

// The index of the lowest such bit, or -1.
template <int bit>
int64_t GetSFFValue(uint64_t word) {
    return __builtin_ffsll(bit ? word : ~word) - 1;
}

template <int bit>
int64_t ScalarGetSFFValue(uint64_t word) {
    return GetSFFValue<bit>(word);
}

inline int64_t CountLeadingZero(uint64_t word) { return word ? __builtin_clzll(word) : 64; }
inline int64_t ScalarCountLeadingZero(uint64_t word) { return CountLeadingZero(word); }

inline int64_t CountBitsCntSameAsSignBit(int64_t word) {
    return word == 0 || word == -1 ? -1 : __builtin_clrsbll(word);
}

}  // namespace AscendC
