// Atomics. Each returns the old value. One on a type that the device lacks still runs, and gets a warning.
#pragma once

#include "asc_sim/runtime.h"
#include "asc_sim/types.h"

#define ASC_SIM_ATOMIC_BODY(operation, reads, can_lock, result)                                                   \
    using Value = asc_sim::Plain<T>;                                                                              \
    static constexpr asc_sim::Atomic atomic{#operation, asc_sim::type_name<Value>(), sizeof(T), reads, can_lock}; \
    Value old;                                                                                                    \
    asc_sim::begin_atomic(atomic, address, &old);                                                                 \
    Value updated = result;                                                                                       \
    asc_sim::end_atomic(atomic, address, &updated);                                                               \
    return old;

#define ASC_SIM_ATOMIC(name, operation, result)                   \
    template <typename T>                                         \
    asc_sim::Plain<T> name(T* address, asc_sim::Plain<T> value) { \
        ASC_SIM_ATOMIC_BODY(operation, true, false, result)       \
    }

// clang-format off
ASC_SIM_ATOMIC(asc_atomic_add, add, old + value)
ASC_SIM_ATOMIC(asc_atomic_sub, sub, old - value)
ASC_SIM_ATOMIC(asc_atomic_max, max, asc_sim::larger(old, value))
ASC_SIM_ATOMIC(asc_atomic_min, min, asc_sim::smaller(old, value))
ASC_SIM_ATOMIC(asc_atomic_inc, inc, old >= value ? 0 : old + 1)
ASC_SIM_ATOMIC(asc_atomic_dec, dec, old == 0 || old > value ? value : old - 1)
ASC_SIM_ATOMIC(asc_atomic_and, and, old & value)
ASC_SIM_ATOMIC(asc_atomic_or, or, old | value)
ASC_SIM_ATOMIC(asc_atomic_xor, xor, old ^ value)
// clang-format on

template <typename T>
asc_sim::Plain<T> asc_atomic_exch(T* address, asc_sim::Plain<T> value) {
    ASC_SIM_ATOMIC_BODY(exch, false, true, value)
}

// It compares bits, so a NaN can equal itself, and 0.0 differs from -0.0.
template <typename T>
asc_sim::Plain<T> asc_atomic_cas(T* address, asc_sim::Plain<T> compare, asc_sim::Plain<T> value) {
    ASC_SIM_ATOMIC_BODY(cas, true, true, asc_sim::to_word(old) == asc_sim::to_word(compare) ? value : old)
}

#undef ASC_SIM_ATOMIC
#undef ASC_SIM_ATOMIC_BODY
