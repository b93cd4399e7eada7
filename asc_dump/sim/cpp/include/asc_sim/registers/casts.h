// The register calls whose result has another type than their source.
#pragma once

#include "asc_sim/calls/register_arithmetic.h"
#include "asc_sim/registers/types.h"

namespace AscendC::Reg {

inline constexpr CastTrait castTrait;

template <typename = DefaultType, typename = DefaultType, PackedCastTrait trait = castTrait, typename To, typename From>
void Cast(To& target, const From& source, const MaskReg& mask) {
    using namespace asc_sim::registers;
    asc_sim::registers::cast(operand(target), operand(source), trait, mask);
}

template <typename = DefaultType, RoundMode rounding = RoundMode::CAST_NONE, MaskMergeMode = MaskMergeMode::ZEROING,
          typename R>
void Truncate(R& target, const R& source, const MaskReg& mask) {
    using namespace asc_sim::registers;
    round_to_whole(operand(target), operand(source), rounding, mask);
}

template <typename = DefaultType, typename = DefaultType, MaskMergeMode = MaskMergeMode::ZEROING, typename Real,
          typename Complexes, typename = typename Complexes::ActualT::EleType>
void Abs(Real& target, const Complexes& source, const MaskReg& mask) {
    using namespace asc_sim::registers;
    asc_sim::registers::modulus(operand(target), operand(source), mask);
}

#define ASC_SIM_MULS_CAST(name)                                                                                   \
    template <typename = DefaultType, typename = DefaultType, typename Value, RegLayout layout = RegLayout::ZERO, \
              typename To, typename From>                                                                         \
    void name(To& target, const From& source, Value factor, const MaskReg& mask) {                                \
        using namespace asc_sim::registers;                                                                       \
        multiply_and_cast(operand(target), operand(source), factor, layout, mask);                                \
    }
ASC_SIM_MULS_CAST(MulsCast);
ASC_SIM_MULS_CAST(FusedMulsCast);
#undef ASC_SIM_MULS_CAST

#define ASC_SIM_EXP_SUB(name)                                                                     \
    template <typename = DefaultType, typename = DefaultType, RegLayout layout = RegLayout::ZERO, \
              MaskMergeMode = MaskMergeMode::ZEROING, typename To, typename From>                 \
    void name(To& target, const From& a, const From& b, const MaskReg& mask) {                    \
        using namespace asc_sim::registers;                                                       \
        exp_of_difference(operand(target), operand(a), operand(b), layout, mask);                 \
    }
ASC_SIM_EXP_SUB(ExpSub);
ASC_SIM_EXP_SUB(FusedExpSub);
#undef ASC_SIM_EXP_SUB

}  // namespace AscendC::Reg

// The vendor's headers have these for their own use, and kernels borrow them.
namespace AscendC {

inline constexpr Reg::CastTrait layoutZMrgZ{Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN, Reg::MaskMergeMode::ZEROING};
inline constexpr Reg::CastTrait layoutZMrgZRndR{Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN,
                                                Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
inline constexpr Reg::CastTrait layoutZSatSMrgZRndR{Reg::RegLayout::ZERO, Reg::SatMode::SAT,
                                                    Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
inline constexpr Reg::CastTrait LayoutZMrgZRndRSatNS{Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT,
                                                     Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

}  // namespace AscendC
