// Shared arrays, barriers, fences, and loads and stores with a cache hint.
#pragma once

#include <cstring>
#include <utility>

#include "asc_sim/runtime.h"
#include "asc_sim/types.h"

namespace asc_sim {

template <typename T, size_t... axes>
T& shared(const char* name, std::index_sequence<axes...>) {
    constexpr bool is_dynamic = std::is_array_v<T> && std::extent_v<T> == 0;
    constexpr size_t size = is_dynamic ? 0 : sizeof(std::conditional_t<is_dynamic, char, T>);
    using Element = std::remove_all_extents_t<T>;
    constexpr Item item{sizeof(Element), is_short_vector<Element>()};
    return *static_cast<T*>(declare_shared({name, size, item, {std::extent_v<T, axes>...}}));
}

// The rewriter turns each __ubuf__ variable into a static reference to this. Every core sees its own at that address.
template <typename T>
T& shared(const char* name) {
    return shared<T>(name, std::make_index_sequence<std::rank_v<T>>());
}

}  // namespace asc_sim

ASC_SIM_FORWARD void asc_syncthreads() { asc_sim::barrier(); }
ASC_SIM_FORWARD void asc_threadfence() { asc_sim::fence(true); }
ASC_SIM_FORWARD void asc_threadfence_block() { asc_sim::fence(false); }
inline void asc_nop() {}

// These write a cache back, and the simulated memory has none.
inline void asc_dcci_single(const volatile void*) {}
inline void asc_dcci_entire(const volatile void*) {}

template <typename T>
asc_sim::Plain<T> asc_ldcg(T* address) {
    asc_sim::Plain<T> value;
    T& source = *address;  // the compiler checks its alignment here
    asc_sim::load_uncached(__builtin_addressof(source), &value, sizeof value);
    return value;
}

template <typename T>
asc_sim::Plain<T> asc_ldca(T* address) {
    return *address;
}

template <typename T>
void asc_stcg(T* address, asc_sim::Plain<T> value) {
    *address = value;
}

template <typename T>
void asc_stwt(T* address, asc_sim::Plain<T> value) {
    *address = value;
}

// The simulator has one address space, so an address is the same number in each of the device's.
#define ASC_SIM_SPACE(test, name, space)                                                                      \
    inline unsigned test(const void* pointer) { return asc_sim::space_of(pointer) == asc_sim::Space::space; } \
    inline size_t __cvta_generic_to_##name(const void* pointer) { return reinterpret_cast<size_t>(pointer); } \
    inline void* __cvta_##name##_to_generic(size_t address) { return reinterpret_cast<void*>(address); }

ASC_SIM_SPACE(__isGlobal, global, global)
ASC_SIM_SPACE(__isUbuf, ubuf, shared)
ASC_SIM_SPACE(__isLocal, local, local)

#undef ASC_SIM_SPACE
