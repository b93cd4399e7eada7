// The calls that reduce a tensor to its sum, its largest or its smallest element.
#pragma once

#include "asc_sim/vector/masks.h"

namespace AscendC {

template <typename T, bool /*sets_mask*/ = true>
void ReduceSum(const LocalTensor<T>& target, const LocalTensor<T>& source, const LocalTensor<T>& work, int32_t count) {
    using namespace asc_sim::vector;
    reduce_all(Reduction::sum, target.local, operand(source), work.local, first(count), false);
}

template <typename T>
void ReduceSum(const LocalTensor<T>& target, const LocalTensor<T>& source, const LocalTensor<T>& work,
               asc_sim::vector::Mask mask, int32_t repeats, int32_t repeat_stride) {
    using namespace asc_sim::vector;
    reduce_all(Reduction::sum, target.local, operand(source, 1, repeat_stride), work.local,
               mask.repeated(repeats, true), false);
}

#define ASC_SIM_REDUCE(name, kind)                                                                                   \
    template <typename T>                                                                                            \
    void name(const LocalTensor<T>& target, const LocalTensor<T>& source, const LocalTensor<T>& work, int32_t count, \
              bool gives_index = false) {                                                                            \
        using namespace asc_sim::vector;                                                                             \
        reduce_all(Reduction::kind, target.local, operand(source), work.local, first(count), gives_index);           \
    }                                                                                                                \
    template <typename T>                                                                                            \
    void name(const LocalTensor<T>& target, const LocalTensor<T>& source, const LocalTensor<T>& work,                \
              asc_sim::vector::Mask mask, int32_t repeats, int32_t repeat_stride, bool gives_index = false) {        \
        using namespace asc_sim::vector;                                                                             \
        reduce_all(Reduction::kind, target.local, operand(source, 1, repeat_stride), work.local,                     \
                   mask.repeated(repeats, true), gives_index);                                                       \
    }
ASC_SIM_REDUCE(ReduceMax, max);
ASC_SIM_REDUCE(ReduceMin, min);
#undef ASC_SIM_REDUCE

}  // namespace AscendC
