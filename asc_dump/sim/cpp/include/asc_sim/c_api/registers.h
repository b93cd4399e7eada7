// The C API's registers, and its plainest calls on them.
#pragma once

#include "kernel_operator.h"

using vector_half = asc_sim::registers::RegisterOf<half>;
using vector_float = asc_sim::registers::RegisterOf<float>;
using vector_bfloat16_t = asc_sim::registers::RegisterOf<bfloat16_t>;
using vector_int8_t = asc_sim::registers::RegisterOf<int8_t>;
using vector_int16_t = asc_sim::registers::RegisterOf<int16_t>;
using vector_int32_t = asc_sim::registers::RegisterOf<int32_t>;
using vector_uint8_t = asc_sim::registers::RegisterOf<uint8_t>;
using vector_uint16_t = asc_sim::registers::RegisterOf<uint16_t>;
using vector_uint32_t = asc_sim::registers::RegisterOf<uint32_t>;

constexpr int64_t asc_get_vf_len() { return AscendC::GetVecLen(); }

inline vector_bool asc_update_mask_b8(uint32_t& count) { return AscendC::Reg::UpdateMask<uint8_t>(count); }
inline vector_bool asc_update_mask_b16(uint32_t& count) { return AscendC::Reg::UpdateMask<uint16_t>(count); }
inline vector_bool asc_update_mask_b32(uint32_t& count) { return AscendC::Reg::UpdateMask<uint32_t>(count); }

#define ASC_SIM_C_NAME(name, ...)                \
    template <typename... Arguments>             \
    void name(Arguments&&... arguments) {        \
        AscendC::Reg::__VA_ARGS__(arguments...); \
    }

#define ASC_SIM_C_COMPARISON(name, mode)                                             \
    ASC_SIM_C_NAME(name, Compare<AscendC::Reg::DefaultType, AscendC::CMPMODE::mode>) \
    ASC_SIM_C_NAME(name##_scalar, Compares<AscendC::Reg::DefaultType, AscendC::CMPMODE::mode>)

ASC_SIM_C_NAME(asc_loadalign, LoadAlign);
ASC_SIM_C_NAME(asc_storealign, StoreAlign);
ASC_SIM_C_NAME(asc_duplicate_scalar, Duplicate);
ASC_SIM_C_NAME(asc_add, Add);
ASC_SIM_C_NAME(asc_sub, Sub);
ASC_SIM_C_NAME(asc_mul, Mul);
ASC_SIM_C_NAME(asc_div, Div);
ASC_SIM_C_NAME(asc_add_scalar, Adds);
ASC_SIM_C_NAME(asc_mul_scalar, Muls);
ASC_SIM_C_NAME(asc_and, And);
ASC_SIM_C_NAME(asc_or, Or);
ASC_SIM_C_NAME(asc_select, Select);
ASC_SIM_C_COMPARISON(asc_eq, EQ);
ASC_SIM_C_COMPARISON(asc_ne, NE);
ASC_SIM_C_COMPARISON(asc_lt, LT);
ASC_SIM_C_COMPARISON(asc_le, LE);
ASC_SIM_C_COMPARISON(asc_gt, GT);
ASC_SIM_C_COMPARISON(asc_ge, GE);

#undef ASC_SIM_C_NAME
#undef ASC_SIM_C_COMPARISON
