// The register calls that reduce lanes to sums, extremes or counts.
#pragma once

#include "asc_sim/calls/register_arithmetic.h"
#include "asc_sim/registers/types.h"

namespace AscendC::Reg {

using AscendC::ReduceType;
enum class PairReduce { SUM };

// The arguments after the group are the template arguments that a caller may name.
#define ASC_SIM_REDUCE_LANES(name, kind, group, ...)                                                             \
    template <__VA_ARGS__, MaskMergeMode = MaskMergeMode::ZEROING, typename To, typename From>                   \
    void name(To& target, const From& source, const MaskReg& mask) {                                             \
        using namespace asc_sim::registers;                                                                      \
        asc_sim::registers::reduce(kind, asc_sim::vector::Group::group, operand(target), operand(source), mask); \
    }

// clang-format off
ASC_SIM_REDUCE_LANES(Reduce,            kind, repeat,   ReduceType kind = ReduceType::SUM, typename = DefaultType, typename = DefaultType)
ASC_SIM_REDUCE_LANES(ReduceDataBlock,   kind, block,    ReduceType kind = ReduceType::SUM, typename = DefaultType, typename = DefaultType)
ASC_SIM_REDUCE_LANES(ReduceDataBlock,   kind, block,    ReduceType kind, typename, MaskMergeMode)
ASC_SIM_REDUCE_LANES(PairReduceElem,    ReduceType::SUM, pair, PairReduce = PairReduce::SUM, typename = DefaultType)

// The older names.
ASC_SIM_REDUCE_LANES(ReduceSum,                 ReduceType::SUM, repeat,    typename = DefaultType, typename = DefaultType)
ASC_SIM_REDUCE_LANES(ReduceMax,                 ReduceType::MAX, repeat,    typename = DefaultType)
ASC_SIM_REDUCE_LANES(ReduceMin,                 ReduceType::MIN, repeat,    typename = DefaultType)
ASC_SIM_REDUCE_LANES(ReduceSumWithDataBlock,    ReduceType::SUM, block,     typename = DefaultType)
ASC_SIM_REDUCE_LANES(ReduceMaxWithDataBlock,    ReduceType::MAX, block,     typename = DefaultType)
ASC_SIM_REDUCE_LANES(ReduceMinWithDataBlock,    ReduceType::MIN, block,     typename = DefaultType)
ASC_SIM_REDUCE_LANES(PairReduceSum,             ReduceType::SUM, pair,      typename = DefaultType)
#undef ASC_SIM_REDUCE_LANES

enum class HistogramsBinType { BIN0, BIN1 };
// clang-format on
enum class HistogramsType { FREQUENCY, ACCUMULATE };

template <typename = DefaultType, typename = DefaultType, HistogramsBinType bin, HistogramsType kind, typename Bytes,
          typename Counts>
void Histograms(Counts& counts, const Bytes& source, const MaskReg& mask) {
    using namespace asc_sim::registers;
    add_to_histogram(operand(counts), operand(source), mask, 128 * int(bin), kind == HistogramsType::ACCUMULATE);
}

}  // namespace AscendC::Reg
