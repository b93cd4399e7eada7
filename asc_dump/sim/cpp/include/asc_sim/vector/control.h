// The control register, whose bits hold the modes of copies, masks and saturation.
#pragma once

#include "asc_sim/calls/control.h"

inline int64_t get_ctrl() { return asc_sim::vector::get_control(); }
inline void set_ctrl(uint64_t bits) { asc_sim::vector::set_control(bits); }
constexpr uint64_t sbitset0(uint64_t bits, int64_t index) { return bits & ~(uint64_t(1) << index); }
constexpr uint64_t sbitset1(uint64_t bits, int64_t index) { return bits | uint64_t(1) << index; }

namespace asc_sim::vector {

template <int first, int last>
inline constexpr uint64_t control_field = ~uint64_t(0) >> (63 - last + first) << first;

}  // namespace asc_sim::vector

namespace AscendC {

template <int8_t first, int8_t last>
int64_t GetCtrlSpr() {
    return (get_ctrl() & asc_sim::vector::control_field<first, last>) >> first;
}

template <int8_t first, int8_t last>
void SetCtrlSpr(int64_t value) {
    set_ctrl((get_ctrl() & ~asc_sim::vector::control_field<first, last>) | uint64_t(value) << first);
}

template <int8_t first, int8_t last>
void ResetCtrlSpr() {
    using namespace asc_sim::vector;
    SetCtrlSpr<first, last>((sbitset1(0, control_bit::overrides_casts) & control_field<first, last>) >> first);
}

// Each is the number of its bit.
enum class SaturationMode : uint8_t {
    FLOAT = asc_sim::vector::control_bit::floats_overflow,
    FLOAT8 = asc_sim::vector::control_bit::fp8_keeps_nan,
    INT = asc_sim::vector::control_bit::integers_saturate,
    CAST = asc_sim::vector::control_bit::casts_wrap,
};

template <SaturationMode mode>
void SetSaturationFlag(bool saturates) {
    SetCtrlSpr<int(mode), int(mode)>(saturates == (mode == SaturationMode::INT));
}

template <SaturationMode mode>
bool GetSaturationFlag() {
    return GetCtrlSpr<int(mode), int(mode)>() == (mode == SaturationMode::INT);
}

enum class OverrideStrategy : uint8_t { USE_API, USE_GLOBAL };

template <OverrideStrategy strategy>
void SetSaturationStrategy() {
    constexpr int bit = asc_sim::vector::control_bit::overrides_casts;
    SetCtrlSpr<bit, bit>(int(strategy));
}

inline OverrideStrategy GetSaturationStrategy() {
    constexpr int bit = asc_sim::vector::control_bit::overrides_casts;
    return OverrideStrategy(GetCtrlSpr<bit, bit>());
}

}  // namespace AscendC
