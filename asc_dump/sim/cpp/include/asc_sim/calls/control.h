// The runtime's side of a core's control register, and of what its chip lacks.
#pragma once

#include <cstdint>

#pragma GCC visibility push(default)
namespace asc_sim::vector {

// The register's fields, by their first bits.
namespace control_bit {
constexpr int accumulation_type = 6, accumulation = 9;
constexpr int floats_overflow = 48, fp8_keeps_nan = 50, integers_saturate = 53, counter_mode = 56, casts_wrap = 59;
constexpr int overrides_casts = 60;  // else each cast of a register says whether it saturates
}  // namespace control_bit

uint64_t get_control();
void set_control(uint64_t bits);

// The bytes of UB that the launch has asked for, or 0.
uint32_t asked_buffer_size();

// Ends the block with a finding if the type has cube cores, as KERNEL_TYPE_MIX_AIC_1_2 has.
void check_kernel_type(const char* name);

// On the 910B it ends the block with a finding.
void require_950(const char* feature);

}  // namespace asc_sim::vector
#pragma GCC visibility pop
