// The ASCRT_ constants. They are macros, as the vendor's are, so that a program's `#ifndef` finds them.
#pragma once

#include "small_float.h"

// Special values
#define ASCRT_ZERO_F 0.0f
#define ASCRT_NEG_ZERO_F (-0.0f)
#define ASCRT_ONE_F 1.0f
#define ASCRT_INF_F __builtin_inff()
#define ASCRT_NAN_F __builtin_nanf("0x3FFFFF")
#define ASCRT_MIN_DENORM_F 0x1p-149f
#define ASCRT_MAX_NORMAL_F 0x1.fffffep127f
#define ASCRT_NORM_HUGE_F ASCRT_MAX_NORMAL_F

#define ASCRT_ZERO_FP16 half::from_bits(0x0000)
#define ASCRT_NEG_ZERO_FP16 half::from_bits(0x8000)
#define ASCRT_ONE_FP16 half::from_bits(0x3C00)
#define ASCRT_INF_FP16 half::from_bits(0x7C00)
#define ASCRT_NAN_FP16 half::from_bits(0x7FFF)
#define ASCRT_MIN_DENORM_FP16 half::from_bits(0x0001)
#define ASCRT_MAX_NORMAL_FP16 half::from_bits(0x7BFF)

#define ASCRT_ZERO_BF16 bfloat16_t::from_bits(0x0000)
#define ASCRT_NEG_ZERO_BF16 bfloat16_t::from_bits(0x8000)
#define ASCRT_ONE_BF16 bfloat16_t::from_bits(0x3F80)
#define ASCRT_INF_BF16 bfloat16_t::from_bits(0x7F80)
#define ASCRT_NAN_BF16 bfloat16_t::from_bits(0x7FFF)
#define ASCRT_MIN_DENORM_BF16 bfloat16_t::from_bits(0x0001)
#define ASCRT_MAX_NORMAL_BF16 bfloat16_t::from_bits(0x7F7F)

// Powers of two
#define ASCRT_TWO_TO_M126_F 0x1p-126f
#define ASCRT_TWO_TO_23_F 0x1p23f
#define ASCRT_TWO_TO_24_F 0x1p24f
#define ASCRT_TWO_TO_31_F 0x1p31f
#define ASCRT_TWO_TO_32_F 0x1p32f
#define ASCRT_TWO_TO_126_F 0x1p126f

// Roots and fractions. A _LO constant is what its _HI constant lost in rounding.
#define ASCRT_THIRD_F (1.0f / 3)
#define ASCRT_SQRT_TWO_F 1.41421356237f
#define ASCRT_SQRT_HALF_F 0.70710678119f
#define ASCRT_SQRT_HALF_HI_F ASCRT_SQRT_HALF_F
#define ASCRT_SQRT_HALF_LO_F 1.2101617486e-8f

// Pi
#define ASCRT_PI_F 3.14159265359f
#define ASCRT_PIO2_F (ASCRT_PI_F / 2)
#define ASCRT_PIO4_F (ASCRT_PI_F / 4)
#define ASCRT_PIO8_F (ASCRT_PI_F / 8)
#define ASCRT_3PIO4_F 2.35619449019f
#define ASCRT_2_OVER_PI_F 0.63661977237f
#define ASCRT_2OPI_F ASCRT_2_OVER_PI_F
#define ASCRT_SQRT_2_OVER_PI_F 0.79788456080f
#define ASCRT_MINUS_PIO2_HI_F (-ASCRT_PIO2_F)
#define ASCRT_MINUS_PIO2_LO_F 4.3711390002e-8f
#define ASCRT_TRIG_PLOSS_F 105615.0f

// Logarithms: L2 is to base 2, LG to base 10 and LN to base e; T stands for ten.
#define ASCRT_L2E_F 1.44269504089f
#define ASCRT_L2T_F 3.32192809489f
#define ASCRT_LG2_F 0.30102999566f
#define ASCRT_LGE_F 0.43429448190f
#define ASCRT_LN2_F 0.69314718056f
#define ASCRT_SCALAR_LN2_F ASCRT_LN2_F
#define ASCRT_LNT_F 2.30258509299f
#define ASCRT_LNPI_F 1.14472988585f

// Bit patterns
#define ASCRT_NEG_SIGN_BIT_U 0x80000000u
#define ASCRT_EXP_BIT_FLOAT_U 0x7F800000u
#define ASCRT_MAN_BIT_FLOAT_U 0x007FFFFFu
#define ASCRT_INF_U ASCRT_EXP_BIT_FLOAT_U
#define ASCRT_INT32_INF_S 0x7F800000
#define ASCRT_MIN_VAL_S 0x80000000
#define ASCRT_MAX_VAL_S 0x7FFFFFFF
#define ASCRT_REMQUO_BITS_F 3u
#define ASCRT_REMQUO_MASK_F 7u
