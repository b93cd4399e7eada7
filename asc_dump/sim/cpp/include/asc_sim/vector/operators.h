// Operators on whole tensors, as in `sum = a + b` and `bits = a < b`. The work is done by the assignment.
#pragma once

#include "asc_sim/vector/comparisons.h"

namespace asc_sim::vector {

template <typename T>
struct PendingOperation {
    using Pending = void;

    void store_in(const AscendC::LocalTensor<T>& target) const {
        // The 910B's And and Or count 16-bit elements, whatever the type.
        bool counts_halves = __NPU_ARCH__ == 2201 && (operation == Operation::And || operation == Operation::Or);
        apply(operation, operand(target), sources, first(counts_halves ? target.GetLength() / 2 : target.GetSize()));
    }

    Operation operation;
    Arguments sources;
};

struct PendingComparison {
    using Pending = void;

    template <typename T>
    void store_in(const AscendC::LocalTensor<T>& bits) const {
        compare(bits.local, sources, mode, first(count));
    }

    CMPMODE mode;
    Arguments sources;
    uint32_t count;
};

}  // namespace asc_sim::vector

namespace AscendC {

#define ASC_SIM_OPERATOR(symbol, name)                                                                       \
    template <typename T>                                                                                    \
    asc_sim::vector::PendingOperation<T> operator symbol(const LocalTensor<T>& a, const LocalTensor<T>& b) { \
        using namespace asc_sim::vector;                                                                     \
        return {Operation::name, two_tensors(operand(a), operand(b))};                                       \
    }
ASC_SIM_OPERATOR(+, Add);
ASC_SIM_OPERATOR(-, Sub);
ASC_SIM_OPERATOR(*, Mul);
ASC_SIM_OPERATOR(/, Div);
ASC_SIM_OPERATOR(&, And);
ASC_SIM_OPERATOR(|, Or);
#undef ASC_SIM_OPERATOR

#define ASC_SIM_OPERATOR(symbol, mode)                                                                     \
    template <typename T>                                                                                  \
    asc_sim::vector::PendingComparison operator symbol(const LocalTensor<T>& a, const LocalTensor<T>& b) { \
        using namespace asc_sim::vector;                                                                   \
        return {CMPMODE::mode, two_tensors(operand(a), operand(b)), a.GetSize()};                          \
    }
ASC_SIM_OPERATOR(<, LT);
ASC_SIM_OPERATOR(>, GT);
ASC_SIM_OPERATOR(==, EQ);
ASC_SIM_OPERATOR(<=, LE);
ASC_SIM_OPERATOR(>=, GE);
ASC_SIM_OPERATOR(!=, NE);
#undef ASC_SIM_OPERATOR

}  // namespace AscendC
