// Arithmetic and comparisons, lane by lane.
#pragma once

#include "asc_sim/calls/register_arithmetic.h"
#include "asc_sim/registers/types.h"
#include "asc_sim/vector/precision.h"

namespace asc_sim::registers {

// A call's mode is a MaskMergeMode, or the address of a struct that also chooses an algorithm.
template <typename Mode>
constexpr bool merges(Mode mode) {
    if constexpr (std::is_pointer_v<Mode>) {
        return merges(mode->mrgMode);
    } else {
        return mode == AscendC::Reg::MaskMergeMode::MERGING;
    }
}

template <typename Mode>
constexpr bool keeps_subnormals(Mode mode) {
    if constexpr (std::is_pointer_v<Mode>) {
        using AscendC::DivAlgo, AscendC::SqrtAlgo;
        using Algorithm = decltype(mode->algo);
        bool keeps = mode->algo == Algorithm::PRECISION_1ULP_FTZ_FALSE;
        if constexpr (std::is_same_v<Algorithm, DivAlgo> || std::is_same_v<Algorithm, SqrtAlgo>) {
            keeps |= mode->algo == Algorithm::PRECISION_0ULP_FTZ_FALSE;
        }
        if constexpr (std::is_same_v<Algorithm, SqrtAlgo>) {
            keeps |= mode->precisionMode || mode->algo == Algorithm::FAST_INVERSE;
        }
        return keeps;
    }
    return false;
}

namespace instructions {
using namespace vector::types;
using vector::only;

#define ASC_SIM_REGISTER_OPERATION(name, form, row, types) \
    template <auto mode>                                   \
    inline constexpr Instruction name{Operation::row, types, merges(mode), keeps_subnormals(mode)};
#include "asc_sim/registers/operations.inc"
#undef ASC_SIM_REGISTER_OPERATION
}  // namespace instructions

}  // namespace asc_sim::registers

namespace AscendC::Reg {

template <typename Algorithm>
struct SpecificMode {
    MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
    Algorithm algo = Algorithm::INTRINSIC;
};

template <typename Algorithm>
struct SpecificModeWithPrecision {
    MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
    bool precisionMode = false;
    Algorithm algo = Algorithm::INTRINSIC;
};

using ExpSpecificMode = SpecificMode<ExpAlgo>;
using LnSpecificMode = SpecificMode<LnAlgo>;
using LogSpecificMode = SpecificMode<LogAlgo>;
using Log2SpecificMode = SpecificMode<Log2Algo>;
using Log10SpecificMode = SpecificMode<Log10Algo>;
using DivSpecificMode = SpecificModeWithPrecision<DivAlgo>;
using SqrtSpecificMode = SpecificModeWithPrecision<SqrtAlgo>;

#define ASC_SIM_APPLY(name, ...)        \
    using namespace asc_sim::registers; \
    asc_sim::registers::apply(instructions::name<mode>, operand(target), __VA_ARGS__, mask)

#define ASC_SIM_REGISTER_UNARY(name)                                                  \
    template <typename = DefaultType, auto mode = MaskMergeMode::ZEROING, typename R> \
    void name(R& target, const R& a, const MaskReg& mask) {                           \
        ASC_SIM_APPLY(name, operand(a));                                              \
    }

#define ASC_SIM_REGISTER_BINARY(name)                                                 \
    template <typename = DefaultType, auto mode = MaskMergeMode::ZEROING, typename R> \
    void name(R& target, const R& a, const R& b, const MaskReg& mask) {               \
        ASC_SIM_APPLY(name, operand(a), operand(b));                                  \
    }

#define ASC_SIM_REGISTER_WITH_SCALAR(name)                                                            \
    template <typename = DefaultType, typename Value, auto mode = MaskMergeMode::ZEROING, typename R> \
    void name(R& target, const R& a, Value b, const MaskReg& mask) {                                  \
        ASC_SIM_APPLY(name, operand(a), element_of<R>(b));                                            \
    }

#define ASC_SIM_REGISTER_SHIFT(name)                                                                               \
    template <typename = DefaultType, typename = DefaultType, auto mode = MaskMergeMode::ZEROING, typename R,      \
              typename Bits>                                                                                       \
    void name(R& target, const R& a, const Bits& bits, const MaskReg& mask) {                                      \
        static_assert(sizeof(typename Bits::ActualT) == sizeof(typename R::ActualT), "both must be equally wide"); \
        ASC_SIM_APPLY(name, operand(a), operand(bits));                                                            \
    }

#define ASC_SIM_REGISTER_SHIFT_BY_SCALAR(name)                                                        \
    template <typename = DefaultType, typename Value, auto mode = MaskMergeMode::ZEROING, typename R> \
    void name(R& target, const R& a, Value bits, const MaskReg& mask) {                               \
        ASC_SIM_APPLY(name, operand(a), asc_sim::vector::scalar_of(int16_t(bits)));                   \
    }

#define ASC_SIM_REGISTER_OPERATION(name, form, ...) ASC_SIM_REGISTER_##form(name)
#include "asc_sim/registers/operations.inc"
#undef ASC_SIM_REGISTER_OPERATION

#define ASC_SIM_CARRY_OUT(name, subtracts)                                                        \
    template <typename = DefaultType, typename R>                                                 \
    void name(MaskReg& carry, R& target, const R& a, const R& b, const MaskReg& mask) {           \
        using namespace asc_sim::registers;                                                       \
        add_with_carry(carry, operand(target), operand(a), operand(b), nullptr, mask, subtracts); \
    }

#define ASC_SIM_CARRY_IN_AND_OUT(name, subtracts)                                                               \
    template <typename = DefaultType, typename R>                                                               \
    void name(MaskReg& carry, R& target, const R& a, const R& b, const MaskReg& carried, const MaskReg& mask) { \
        using namespace asc_sim::registers;                                                                     \
        add_with_carry(carry, operand(target), operand(a), operand(b), &carried, mask, subtracts);              \
    }

#define ASC_SIM_COMPARE_WITH_SCALAR(name)                                                     \
    template <typename = DefaultType, CMPMODE mode = CMPMODE::EQ, typename R, typename Value> \
    void name(MaskReg& target, const R& a, Value b, const MaskReg& mask) {                    \
        using namespace asc_sim::registers;                                                   \
        asc_sim::registers::compare(target, mode, operand(a), element_of<R>(b), mask);        \
    }

// The newer names, and the older.
// clang-format off
ASC_SIM_CARRY_OUT(Add, false)           ASC_SIM_CARRY_OUT(AddCarryOut, false)
ASC_SIM_CARRY_OUT(Sub, true)            ASC_SIM_CARRY_OUT(SubCarryOut, true)
ASC_SIM_CARRY_IN_AND_OUT(AddC, false)   ASC_SIM_CARRY_IN_AND_OUT(AddCarryOuts, false)
ASC_SIM_CARRY_IN_AND_OUT(SubC, true)    ASC_SIM_CARRY_IN_AND_OUT(SubCarryOuts, true)
ASC_SIM_COMPARE_WITH_SCALAR(Compares)   ASC_SIM_COMPARE_WITH_SCALAR(CompareScalar)
#undef ASC_SIM_CARRY_OUT
#undef ASC_SIM_CARRY_IN_AND_OUT
#undef ASC_SIM_COMPARE_WITH_SCALAR

template <typename = DefaultType, CMPMODE mode = CMPMODE::EQ, typename R>
void Compare(MaskReg& target, const R& a, const R& b, const MaskReg& mask) {
    // clang-format on
    using namespace asc_sim::registers;
    asc_sim::registers::compare(target, mode, operand(a), operand(b), mask);
}

template <typename = DefaultType, typename R>
void Mull(R& low, R& high, const R& a, const R& b, const MaskReg& mask) {
    using namespace asc_sim::registers;
    multiply_whole(operand(low), operand(high), operand(a), operand(b), mask);
}

enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };

template <typename = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, typename Value, typename R>
void Arange(R& target, Value lowest) {
    using namespace asc_sim::registers;
    count_from(operand(target), element_of<R>(lowest), order == IndexOrder::DECREASE_ORDER);
}

}  // namespace AscendC::Reg
