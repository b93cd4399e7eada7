// The template arguments with which a kernel chooses among the vendor's algorithms for an element-wise function.
// In each, 0 is the default and 1 is the more precise. Here all give the same result.
#pragma once

#include <cstdint>

namespace AscendC {

enum class AtanAlgo { TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION };
enum class CosAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
enum class ErfAlgo { PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION };
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
enum class PowerAlgo { INTRINSIC, DOUBLE_FLOAT_TECH };
enum class SinAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
enum class TanhAlgo { INTRINSIC, SUBSECTION_COMPENSATION };

inline constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;

// clang-format off
inline constexpr struct AtanConfig { AtanAlgo algo = {}; } defaultAtanConfig;
inline constexpr struct CosConfig { CosAlgo algo = {}; } defaultCosConfig;
inline constexpr struct ErfConfig { ErfAlgo algo = {}; } defaultErfConfig;
inline constexpr struct PowerConfig { PowerAlgo algo = {}; } defaultPowerConfig;
inline constexpr struct SinConfig { SinAlgo algo = {}; } defaultSinConfig;
inline constexpr struct TanhConfig { TanhAlgo algo = {}; } DEFAULT_TANH_CONFIG;
// clang-format on

inline constexpr struct FmodConfig {
    FmodAlgo algo = {};
    uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
} DEFAULT_FMOD_CONFIG;

}  // namespace AscendC

namespace asc_sim::library {

// The 950's newer functions each have a struct of this shape, whose first field the vendor reserves.
inline constexpr struct NewConfig {
    bool isReuseSource = false;
    int8_t scalarTensorIndex = 1;  // LogicalAnds and LogicalOrs: which of two tensors stands for a number
} default_config;

}  // namespace asc_sim::library
