// The functions that -fsanitize=thread makes the compiler call. They take the place of ThreadSanitizer's library.
#include "entries/accesses.h"

using asc_sim::on_access, asc_sim::Use, asc_sim::current;

#pragma GCC visibility push(default)

#define ACCESS_HOOK(name, use, size) \
    extern "C" void name(void* address) { on_access<Use::use>(address, size, __builtin_return_address(0)); }

#define ACCESS_HOOKS(prefix, size)                       \
    ACCESS_HOOK(prefix##read##size, load, size)          \
    ACCESS_HOOK(prefix##write##size, store, size)        \
    ACCESS_HOOK(prefix##volatile_read##size, poll, size) \
    ACCESS_HOOK(prefix##volatile_write##size, store, size)

#define HOOKS_OF_SIZE(size)     \
    ACCESS_HOOKS(__tsan_, size) \
    ACCESS_HOOKS(__tsan_unaligned_, size)

HOOKS_OF_SIZE(1)
HOOKS_OF_SIZE(2)
HOOKS_OF_SIZE(4)
HOOKS_OF_SIZE(8)
HOOKS_OF_SIZE(16)
ACCESS_HOOK(__tsan_vptr_read, load, sizeof(void*))

extern "C" {

void __tsan_init() {}
void __tsan_read_range(void* address, size_t size) { on_access<Use::copy>(address, size, __builtin_return_address(0)); }
void __tsan_write_range(void* address, size_t size) {
    on_access<Use::fill>(address, size, __builtin_return_address(0));
}
void __tsan_vptr_update(void* address, void*) {
    on_access<Use::store>(address, sizeof(void*), __builtin_return_address(0));
}

void __tsan_func_entry(void* return_address) {
    if (asc_sim::Thread* thread = current) {
        asc_sim::Frame& call = thread->calls.push(asc_sim::process.image.of_call(return_address), 0);
        call.stack_pointer = reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa());
        thread->calls.address = ASC_SIM_CALLER;
    }
}

void __tsan_func_exit() {
    if (asc_sim::Thread* thread = current) {
        thread->calls.address = thread->calls.back().address;
        thread->calls.pop();
    }
}

void __tsan_atomic_thread_fence(int) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int) {}
}

// std::atomic and the guards of static variables. They are the host's, so they only do their job.
#define UPDATE_HOOK(bits, name, builtin)                                                                         \
    extern "C" uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t* address, uint##bits##_t value, int) { \
        return builtin(address, value, __ATOMIC_SEQ_CST);                                                        \
    }

#define COMPARE_HOOK(bits, name)                                                                                    \
    extern "C" int __tsan_atomic##bits##_##name(uint##bits##_t* address, uint##bits##_t* old, uint##bits##_t value, \
                                                int, int) {                                                         \
        return __atomic_compare_exchange_n(address, old, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);         \
    }

#define ATOMIC_HOOKS(bits)                                                                                            \
    UPDATE_HOOK(bits, store, __atomic_exchange_n)                                                                     \
    UPDATE_HOOK(bits, exchange, __atomic_exchange_n)                                                                  \
    UPDATE_HOOK(bits, fetch_add, __atomic_fetch_add)                                                                  \
    UPDATE_HOOK(bits, fetch_sub, __atomic_fetch_sub)                                                                  \
    UPDATE_HOOK(bits, fetch_and, __atomic_fetch_and)                                                                  \
    UPDATE_HOOK(bits, fetch_or, __atomic_fetch_or)                                                                    \
    UPDATE_HOOK(bits, fetch_xor, __atomic_fetch_xor)                                                                  \
    UPDATE_HOOK(bits, fetch_nand, __atomic_fetch_nand)                                                                \
    COMPARE_HOOK(bits, compare_exchange_strong)                                                                       \
    COMPARE_HOOK(bits, compare_exchange_weak)                                                                         \
    extern "C" uint##bits##_t __tsan_atomic##bits##_load(uint##bits##_t* address, int) {                              \
        return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                                            \
    }                                                                                                                 \
    extern "C" uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(uint##bits##_t* address, uint##bits##_t old, \
                                                                         uint##bits##_t value, int, int) {            \
        return __sync_val_compare_and_swap(address, old, value);                                                      \
    }

ATOMIC_HOOKS(8)
ATOMIC_HOOKS(16)
ATOMIC_HOOKS(32)
ATOMIC_HOOKS(64)

#pragma GCC visibility pop
