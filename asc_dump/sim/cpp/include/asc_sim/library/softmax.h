// SoftMax and its kin. Their tiling only says how a device splits the work, so it is not read here.
#pragma once

#include "asc_sim/calls/statistics.h"
#include "asc_sim/library/operands.h"
#include "kernel_tiling/library_tilings.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

inline constexpr struct SoftmaxConfig {
    bool isCheckTiling = true;
    uint32_t oriSrcM = 0, oriSrcK = 0;
    SoftmaxMode mode = {};
} SOFTMAX_DEFAULT_CFG;

struct SoftMaxShapeInfo {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

}  // namespace AscendC

namespace asc_sim::library {

// Without a SoftMaxShapeInfo, the tensor itself must have been given a shape.
template <typename T>
Grid grid_of(const AscendC::LocalTensor<T>& source, const AscendC::SoftMaxShapeInfo& info) {
    if (info.srcM && info.srcK) {
        return {info.srcM, info.oriSrcK, info.srcK};
    }
    AscendC::ShapeInfo shape = source.GetShapeInfo();
    int64_t pitch = shape.shapeDim ? shape.shape[shape.shapeDim - 1] : 0;
    int64_t columns = shape.originalShapeDim ? shape.originalShape[shape.originalShapeDim - 1] : pitch;
    return {pitch ? int64_t(GetShapeSize(shape)) / pitch : 0, columns, pitch};
}

}  // namespace asc_sim::library

namespace AscendC {

// clang-format off
// The first two flags say whether the source may be reused, and whether the shape suits a faster path.
ASC_SIM_WITH_SCRATCH(SoftMax, (typename T, bool = false, bool = false, const SoftmaxConfig& = SOFTMAX_DEFAULT_CFG),
    (const LocalTensor<T>& target, const LocalTensor<T>& source),
    (const SoftMaxTiling&, const SoftMaxShapeInfo& shape = {}),
    softmax({Softmax::alone, operand(target), operand(source), grid_of(source, shape)}, scratch))

// The totals of halves may be floats.
#define ASC_SIM_SOFTMAX_WITH_TOTALS(name, kind) \
    ASC_SIM_WITH_SCRATCH(name, \
        (typename = void, bool = false, bool = false, bool is_nz = false, const SoftmaxConfig& = SOFTMAX_DEFAULT_CFG, \
         typename Element, typename Total), \
        (const LocalTensor<Element>& target, const LocalTensor<Total>& sums, const LocalTensor<Total>& maxima, \
         const LocalTensor<Element>& source), \
        (const SoftMaxTiling&, const SoftMaxShapeInfo& shape = {}), \
        softmax({Softmax::kind, operand(target), operand(source), grid_of(source, shape), is_nz, operand(sums), \
                 operand(maxima)}, scratch))

ASC_SIM_SOFTMAX_WITH_TOTALS(SoftMax, with_totals)
ASC_SIM_SOFTMAX_WITH_TOTALS(SimpleSoftMax, from_totals)

ASC_SIM_WITH_SCRATCH(LogSoftMax, (typename T, bool = false, bool is_nz = false),
    (const LocalTensor<T>& target, const LocalTensor<T>& sums, const LocalTensor<T>& maxima,
     const LocalTensor<T>& source),
    (const LogSoftMaxTiling&, const SoftMaxShapeInfo& shape = {}),
    softmax({Softmax::log10_of_it, operand(target), operand(source), grid_of(source, shape), is_nz, operand(sums),
             operand(maxima)}, scratch))

ASC_SIM_WITH_SCRATCH(SoftmaxGrad, (typename T, bool = false, bool is_nz = false),
    (const LocalTensor<T>& target, const LocalTensor<T>& gradient, const LocalTensor<T>& source),
    (const SoftMaxTiling&, bool is_front = false, const SoftMaxShapeInfo& shape = {}),
    softmax({is_front ? Softmax::gradient_front : Softmax::gradient, operand(target), operand(source),
             grid_of(source, shape), is_nz, operand(gradient)}, scratch))

ASC_SIM_WITH_SCRATCH(SoftmaxGradFront, (typename T, bool = false, bool is_nz = false),
    (const LocalTensor<T>& target, const LocalTensor<T>& gradient, const LocalTensor<T>& source),
    (const SoftMaxTiling&, const SoftMaxShapeInfo& shape = {}),
    softmax({Softmax::gradient_front, operand(target), operand(source), grid_of(source, shape), is_nz,
             operand(gradient)}, scratch))
// clang-format on

template <typename T, typename Total, bool is_nz = false, uint8_t has_single_maxima = 0>
bool AdjustSoftMaxRes(const LocalTensor<T>& results, const LocalTensor<Total>& maxima, uint32_t from,
                      asc_sim::Plain<T> to, const SoftMaxShapeInfo& shape) {
    using namespace asc_sim::vector;
    return asc_sim::library::replace_rows(operand(results), {shape.srcM, shape.srcK, shape.srcK}, is_nz,
                                          operand(maxima), has_single_maxima ? 1 : block_size / sizeof(Total), from,
                                          scalar_of(to));
}

}  // namespace AscendC
