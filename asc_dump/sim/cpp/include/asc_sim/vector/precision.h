// On the 950, a template argument of some calls chooses their algorithm. Here every choice gives the most exact result.
#pragma once

namespace AscendC {

#define ASC_SIM_ALGORITHMS(name, default_config, ...) \
    enum class name##Algo{INTRINSIC, __VA_ARGS__};    \
    struct name##Config {                             \
        name##Algo algo = name##Algo::INTRINSIC;      \
    };                                                \
    inline constexpr name##Config default_config

ASC_SIM_ALGORITHMS(Exp, DEFAULT_EXP_CONFIG, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE);
ASC_SIM_ALGORITHMS(Ln, DEFAULT_LN_CONFIG, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE);
ASC_SIM_ALGORITHMS(Reciprocal, DEFAULT_RECIPROCAL_CONFIG, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE);
ASC_SIM_ALGORITHMS(Sqrt, DEFAULT_SQRT_CONFIG, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE,
                   PRECISION_1ULP_FTZ_FALSE);
ASC_SIM_ALGORITHMS(Rsqrt, DEFAULT_RSQRT_CONFIG, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE,
                   PRECISION_1ULP_FTZ_FALSE);
ASC_SIM_ALGORITHMS(Div, DEFAULT_DIV_CONFIG, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_TRUE,
                   PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE);
#undef ASC_SIM_ALGORITHMS

}  // namespace AscendC
