// Reductions along one axis of a matrix, and running sums.
#pragma once

#include "asc_sim/calls/statistics.h"
#include "asc_sim/library/operands.h"

namespace AscendC {

// The letters name the axes in order: R is reduced, and A is kept.
namespace Pattern::Reduce {
struct AR {
    static constexpr auto axis = asc_sim::library::Axis::last;
};
struct RA {
    static constexpr auto axis = asc_sim::library::Axis::first;
};
}  // namespace Pattern::Reduce

struct SumParams {
    uint32_t outter = 1, inner, n;
};

struct MeanParams {
    uint32_t outter = 1, inner, n;
};

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
    bool isLastAxis = true, isReuseSource = false, outputLastRow = false;
    CumSumAlgorithm algorithm = {};
};
inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};

struct CumSumInfo {
    uint32_t outter = 0, inner = 0;
};

// clang-format off
#define ASC_SIM_REDUCE_AXIS(name, fold) \
    ASC_SIM_WITH_SCRATCH(name, (typename T, typename Axes, bool reuses_source = false), \
        (const LocalTensor<T>& target, const LocalTensor<T>& source), (const uint32_t shape[], bool /*is_padded*/), \
        reduce_axis(Fold::fold, operand(target), operand(source), shape[0], shape[1], Axes::axis, reuses_source, \
                    scratch))

ASC_SIM_REDUCE_AXIS(ReduceSum, sum)
ASC_SIM_REDUCE_AXIS(ReduceMean, mean)
ASC_SIM_REDUCE_AXIS(ReduceMax, max)
ASC_SIM_REDUCE_AXIS(ReduceMin, min)
ASC_SIM_REDUCE_AXIS(ReduceProd, product)
ASC_SIM_REDUCE_AXIS(ReduceAny, any)
ASC_SIM_REDUCE_AXIS(ReduceAll, all)

// The vendor reserves the template parameters that have no names here.
ASC_SIM_WITH_SCRATCH(Sum, (typename T, int32_t = -1, bool = false, bool = false),
    (const LocalTensor<T>& target, const LocalTensor<T>& source), (const SumParams& shape),
    reduce_rows(Fold::sum, operand(target), operand(source), {shape.outter, shape.n, shape.inner}, scratch))

ASC_SIM_WITH_SCRATCH(Mean, (typename T, typename Accumulator = T, bool = false, bool = false, int32_t = -1),
    (const LocalTensor<T>& target, const LocalTensor<T>& source), (const MeanParams& shape),
    reduce_rows(Fold::mean, operand(target), operand(source), {shape.outter, shape.n, shape.inner}, scratch))

ASC_SIM_WITH_SCRATCH(CumSum, (typename T, const CumSumConfig& config = defaultCumSumConfig),
    (const LocalTensor<T>& target, const LocalTensor<T>& last_row, const LocalTensor<T>& source),
    (const CumSumInfo& shape),
    sum_up(operand(target), if_used(config.outputLastRow, operand(last_row)), operand(source),
           {shape.outter, shape.inner, shape.inner}, config.isLastAxis ? Axis::last : Axis::first, scratch))
// clang-format on

}  // namespace AscendC
