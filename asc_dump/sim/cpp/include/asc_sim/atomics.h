// Atomics. Each returns the old value. One on a type that the device lacks still runs, and is a finding.
#pragma once

#include "asc_sim/runtime.h"
#include "asc_sim/types.h"

// `result` is the new value, in terms of `old`, `value` and, for the operation that has one, `compare`.
#define ASC_SIM_ATOMIC_BODY(operation, reads, can_lock, result, ...)                                             \
    using Value = asc_sim::Plain<T>;                                                                             \
    static_assert(sizeof(T) <= asc_sim::Atomic::widest, "no atomic works on so large a type");                   \
    constexpr auto compute = [](void* updated, const void* before, const void* operands) {                       \
        [[maybe_unused]] const Value &old = *static_cast<const Value*>(before),                                  \
                                     &value = static_cast<const Value*>(operands)[0],                            \
                                     &compare = static_cast<const Value*>(operands)[1];                          \
        *static_cast<Value*>(updated) = result;                                                                  \
    };                                                                                                           \
    static constexpr asc_sim::Atomic atomic{#operation, asc_sim::type_name<Value>(), sizeof(T), reads, can_lock, \
                                            compute};                                                            \
    Value before, operands[2] = {__VA_ARGS__};                                                                   \
    asc_sim::update_atomically(atomic, address, operands, &before);                                              \
    return before;

#define ASC_SIM_ATOMIC(name, operation, result)                      \
    template <typename T>                                            \
    asc_sim::Plain<T> name(T* address, asc_sim::Plain<T> operand) {  \
        ASC_SIM_ATOMIC_BODY(operation, true, false, result, operand) \
    }

ASC_SIM_ATOMIC(asc_atomic_add, add, old + value);
ASC_SIM_ATOMIC(asc_atomic_sub, sub, old - value);
ASC_SIM_ATOMIC(asc_atomic_max, max, asc_sim::larger(old, value));
ASC_SIM_ATOMIC(asc_atomic_min, min, asc_sim::smaller(old, value));
ASC_SIM_ATOMIC(asc_atomic_inc, inc, old >= value ? 0 : old + 1);
ASC_SIM_ATOMIC(asc_atomic_dec, dec, old == 0 || old > value ? value : old - 1);
ASC_SIM_ATOMIC(asc_atomic_and, and, (old & value));
ASC_SIM_ATOMIC(asc_atomic_or, or, (old | value));
ASC_SIM_ATOMIC(asc_atomic_xor, xor, (old ^ value));

template <typename T>
asc_sim::Plain<T> asc_atomic_exch(T* address, asc_sim::Plain<T> operand) {
    ASC_SIM_ATOMIC_BODY(exch, false, true, value, operand)
}

// It compares bits, so a NaN can equal itself, and 0.0 differs from -0.0.
template <typename T>
asc_sim::Plain<T> asc_atomic_cas(T* address, asc_sim::Plain<T> expected, asc_sim::Plain<T> operand) {
    ASC_SIM_ATOMIC_BODY(cas, true, true, asc_sim::to_word(old) == asc_sim::to_word(compare) ? value : old, operand,
                        expected)
}

#undef ASC_SIM_ATOMIC
#undef ASC_SIM_ATOMIC_BODY
