// RegTensor and the other kinds of register.
#pragma once

#include "asc_sim/calls/register_transfers.h"
#include "asc_sim/vector/names.h"

namespace asc_sim::registers {

template <typename T>
struct RegisterOf : Register {
    using ActualT = T;
    static constexpr int REG_NUM = 1;

    ASC_SIM_IN_CALLER RegisterOf() {}
    ASC_SIM_PURE_COPIES(RegisterOf);
};

// Kernels cast registers to other types, and a pair's parts to single ones. So all start with a `Register`.
template <typename R>
ASC_SIM_PURE Operand operand(const R& registers) {
    constexpr uint64_t kind = Operand::kind_of(vector::type_of<typename R::ActualT>, R::REG_NUM);
    return {(Register*)&registers, kind};
}

// As an element of such a register. The small floats take the scalar's first byte as it is.
template <typename R, typename Value>
ASC_SIM_PURE Scalar element_of(Value value) {
    using T = typename R::ActualT;
    if constexpr (sizeof(T) == 1 && !std::is_integral_v<T>) {
        return vector::scalar_of(value);
    } else {
        return vector::scalar_of(static_cast<T>(value));
    }
}

// What AddrReg holds, in bytes.
struct Offset {
    int64_t bytes = 0;
    int64_t step = 0;  // of the innermost loop
};

}  // namespace asc_sim::registers

struct int4x2_t {
    uint8_t data;
};

template <>
inline constexpr asc_sim::vector::Type asc_sim::vector::type_of<int4x2_t> = Type::int4;

using vector_bool = asc_sim::registers::Mask;

namespace AscendC::Reg {

using MaskReg = vector_bool;
using AddrReg = asc_sim::registers::Offset;
using UnalignReg = asc_sim::registers::Remainder;
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

// Most calls start with template arguments for their element types. A caller may name those, but they are deduced.
struct DefaultType {};

struct RegTrait {
    int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne{1}, RegTraitNumTwo{2};

template <typename Element>
struct TypeGet {
    using T = asc_sim::registers::RegisterOf<Element>;
};

template <typename T, const RegTrait& its_trait = RegTraitNumOne>
struct RegTensor {
    using ActualT = T;
    using RegType = typename TypeGet<T>::T;
    static constexpr RegTrait trait = its_trait;
    static constexpr int REG_NUM = trait.REG_NUM;

    ASC_SIM_IN_CALLER RegTensor() {}
    ASC_SIM_PURE_COPIES(RegTensor);

    operator RegType&() { return reg[0]; }
    void Print() const { asc_sim::registers::print(asc_sim::registers::operand(*this)); }

    RegType reg[REG_NUM];
};

template <typename T, typename... OuterToInner>
ASC_SIM_PURE AddrReg CreateAddrReg(uint16_t index, uint32_t stride, OuterToInner... inner_loops) {
    int64_t step = int64_t(int32_t(stride)) * sizeof(T);
    if constexpr (sizeof...(inner_loops) == 0) {
        return {index * step, step};
    } else {
        AddrReg inner = CreateAddrReg<T>(inner_loops...);
        return {index * step + inner.bytes, inner.step};
    }
}

template <MemType earlier, MemType later>
void LocalMemBar() {
    asc_sim::registers::memory_barrier(earlier, later);
}

}  // namespace AscendC::Reg
