// LayerNorm, RmsNorm, and the parts from which kernels build a LayerNorm of long rows.
#pragma once

#include "asc_sim/calls/statistics.h"
#include "asc_sim/library/operands.h"
#include "kernel_tiling/library_tilings.h"

namespace AscendC {

inline constexpr struct LayerNormConfig {
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false, isOutputRstd = true;
} LNCFG_NORM;

struct NormalizeConfig {
    ReducePattern reducePattern = ReducePattern::AR;
    int32_t aLength = -1;
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false;
};

constexpr NormalizeConfig GetNormalizeConfig(bool lacks_beta, bool lacks_gamma) {
    return {ReducePattern::AR, -1, lacks_beta, lacks_gamma};
}

inline constexpr NormalizeConfig NLCFG_NORM = GetNormalizeConfig(false, false);
inline constexpr NormalizeConfig NLCFG_NOBETA = GetNormalizeConfig(true, false);
inline constexpr NormalizeConfig NLCFG_NOGAMMA = GetNormalizeConfig(false, true);
inline constexpr NormalizeConfig NLCFG_NOOPT = GetNormalizeConfig(true, true);

struct LayerNormPara {
    uint32_t aLength, rLength, rLengthWithPadding;
};
using NormalizePara = LayerNormPara;

inline constexpr struct WelfordUpdateConfig {
    bool isInplace = false;
} WFUPDATE_DEFAULT_CFG;

inline constexpr struct WelfordFinalizeConfig {
    bool isCorrection = false;
} WFFINALIZE_DEFAULT_CFG;

struct WelfordUpdateParam {
    uint32_t rnLength, abLength, abComputeLength;
    float nRec;
};

struct WelfordFinalizePara {
    uint32_t rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength;
    float abRec, rRec, rRecWithCorrection;
};

}  // namespace AscendC

namespace asc_sim::library {

template <typename Tiling>
Grid grid_of(const Tiling& tiling) {
    return {tiling.bLength * tiling.sLength, tiling.originalHLength, tiling.hLength};
}

inline void finalize(const Moments& targets, const Moments& sources, const Operand* each,
                     const AscendC::WelfordFinalizePara& shape, bool is_corrected, const Scratch& scratch) {
    float variance_scale = is_corrected ? shape.rRecWithCorrection : shape.rRec;
    if (each || (shape.tailCount && shape.tailCountLength)) {
        Counts counts{each, shape.abLength, shape.headCountLength, shape.headCount, shape.tailCount};
        merge_moments(targets, sources, counts, shape.rRec, variance_scale, scratch);
    } else {
        Counts counts{nullptr, shape.headCountLength, shape.headCountLength, shape.rnLength, 0};
        merge_moments(targets, sources, counts, shape.abRec / shape.rnLength, variance_scale, scratch);
    }
}

}  // namespace asc_sim::library

namespace AscendC {

// clang-format off
ASC_SIM_WITH_SCRATCH(RmsNorm, (typename T, bool /*suits_faster_path*/ = false),
    (const LocalTensor<T>& target, const LocalTensor<T>& source, const LocalTensor<T>& gamma),
    (asc_sim::Plain<T> epsilon, const RmsNormTiling& tiling),
    normalize({Norm::root_mean_square, operand(target), operand(source), grid_of(tiling), float(epsilon),
               used(operand(gamma)), nullptr}, scratch))

ASC_SIM_WITH_SCRATCH(LayerNorm, (typename T, bool reuses_source = false),
    (const LocalTensor<T>& target, const LocalTensor<T>& means, const LocalTensor<T>& variances,
     const LocalTensor<T>& source, const LocalTensor<T>& gamma, const LocalTensor<T>& beta),
    (asc_sim::Plain<T> epsilon, const LayerNormTiling& tiling),
    normalize({Norm::layer, operand(target), operand(source), grid_of(tiling), float(epsilon),
               used(operand(gamma)), used(operand(beta)), operand(means), operand(variances), {},
               reuses_source}, scratch))

ASC_SIM_WITH_SCRATCH(LayerNorm, (typename U, typename T, bool = false, const LayerNormConfig& config = LNCFG_NORM),
    (const LocalTensor<T>& target, const LocalTensor<float>& means, const LocalTensor<float>& spreads,
     const LocalTensor<T>& source, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon),
    (const LayerNormPara& shape, const LayerNormSeparateTiling& tiling),
    normalize({config.isOutputRstd ? Norm::layer_rstd : Norm::layer_variance, operand(target), operand(source),
               {shape.aLength, tiling.rLength, shape.rLengthWithPadding}, epsilon,
               if_used(!config.isNoGamma, operand(gamma)), if_used(!config.isNoBeta, operand(beta)), operand(means),
               operand(spreads), operand(spreads)}, scratch))

ASC_SIM_WITH_SCRATCH(Normalize, (typename U, typename T, bool = false, const NormalizeConfig& config = NLCFG_NORM),
    (const LocalTensor<T>& target, const LocalTensor<float>& rstds, const LocalTensor<float>& means,
     const LocalTensor<float>& variances, const LocalTensor<T>& source, const LocalTensor<U>& gamma,
     const LocalTensor<U>& beta),
    (float epsilon, const NormalizePara& shape),
    normalize({Norm::given_statistics, operand(target), operand(source),
               {shape.aLength, shape.rLength, shape.rLengthWithPadding}, epsilon,
               if_used(!config.isNoGamma, operand(gamma)), if_used(!config.isNoBeta, operand(beta)), operand(means),
               operand(variances), operand(rstds)}, scratch))

ASC_SIM_WITH_SCRATCH(WelfordUpdate,
    (typename T, typename U, bool = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG),
    (const LocalTensor<U>& new_means, const LocalTensor<U>& new_squares, const LocalTensor<U>& means,
     const LocalTensor<U>& squares, const LocalTensor<T>& row),
    (const WelfordUpdateParam& shape),
    add_to_moments({operand(new_means), operand(new_squares)}, {operand(means), operand(squares)}, operand(row),
                   shape.abComputeLength, config.isInplace ? shape.abLength : 0, shape.nRec, scratch))

ASC_SIM_WITH_SCRATCH(WelfordFinalize, (bool = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG),
    (const LocalTensor<float>& mean, const LocalTensor<float>& variance, const LocalTensor<float>& means,
     const LocalTensor<float>& squares),
    (const WelfordFinalizePara& shape),
    finalize({operand(mean), operand(variance)}, {operand(means), operand(squares)}, nullptr, shape,
             config.isCorrection, scratch))

ASC_SIM_WITH_SCRATCH(WelfordFinalize, (bool = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG),
    (const LocalTensor<float>& mean, const LocalTensor<float>& variance, const LocalTensor<float>& means,
     const LocalTensor<float>& squares, const LocalTensor<int32_t>& counts),
    (const WelfordFinalizePara& shape),
    finalize({operand(mean), operand(variance)}, {operand(means), operand(squares)}, used(operand(counts)),
             shape, config.isCorrection, scratch))
// clang-format on

}  // namespace AscendC
