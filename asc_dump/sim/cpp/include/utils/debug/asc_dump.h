// Dumps by pointer, and of registers. They work in scalar code and in a vector function.
#pragma once

#include "asc_sim/calls/register_transfers.h"
#include "kernel_operator.h"

template <typename T>
void asc_dump(T* source, uint32_t desc, uint32_t count) {
    using namespace asc_sim::vector;
    constexpr Type type = type_of<std::remove_cv_t<T>>;
    if (are_dumps_on && asc_sim::registers::is_in_function()) {
        asc_sim::registers::dump(source, type, desc, count);
    } else if (are_dumps_on) {
        Local local((char*)source, {});
        bool is_local = asc_sim::space_of(source) == asc_sim::Space::shared;
        dump_tensor(local.data, is_local ? &local : nullptr, type, desc, count, nullptr, 0);
    }
}

template <typename T>
void asc_dump_gm(T* source, uint32_t desc, uint32_t count) {
    asc_dump(source, desc, count);
}

template <typename T>
void asc_dump_ubuf(T* source, uint32_t desc, uint32_t count) {
    asc_dump(source, desc, count);
}

#if __NPU_ARCH__ != 2201
template <typename T, typename R, typename = decltype(R::REG_NUM)>
void asc_dump(const R& source, uint32_t desc, uint32_t count) {
    if (asc_sim::vector::are_dumps_on) {
        asc_sim::registers::dump(asc_sim::registers::operand(source), asc_sim::vector::type_of<T>, desc, count);
    }
}

template <typename T, typename R>
void asc_dump_reg(const R& source, uint32_t desc, uint32_t count) {
    asc_dump<T>(source, desc, count);
}
#endif
