// What the other headers need to know about a type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

// For a function that only passes a call on. Without optimisation it would cost two hooks more each time.
#define ASC_SIM_FORWARD inline __attribute__((always_inline))

namespace asc_sim {

// A parameter of this type takes no part in deducing T, so that asc_atomic_add(unsigned_pointer, 1) compiles.
template <typename T>
using Plain = typename std::remove_cv<T>::type;

// The compiler's own words, which end in "T = float]".
template <typename T>
constexpr const char* type_name() {
    return __PRETTY_FUNCTION__;
}

template <typename T>
constexpr size_t size_of() {
    if constexpr (std::is_void_v<T>) {
        return 1;
    } else {
        return sizeof(T);
    }
}

template <typename T>
uint64_t to_word(T value) {
    static_assert(sizeof(T) <= sizeof(uint64_t), "lanes exchange values of at most 8 bytes");
    uint64_t word = 0;
    __builtin_memcpy(&word, &value, sizeof(T));
    return word;
}

template <typename T>
T from_word(uint64_t word) {
    T value;
    __builtin_memcpy(static_cast<void*>(&value), &word, sizeof(T));
    return value;
}

// half2 and bfloat16x2_t, on which max and min act for each half by itself.
template <typename T, typename = void>
constexpr bool is_pair = false;

template <typename T>
constexpr bool is_pair<T, std::void_t<decltype(T::x), decltype(T::y)>> = true;

// The likes of float2 and float4, whose members fill them.
template <typename T, typename = void>
constexpr bool has_four_members = false;

template <typename T>
constexpr bool has_four_members<T, std::void_t<decltype(T::w)>> = sizeof(T) == 4 * sizeof(T::w);

template <typename T>
constexpr bool is_short_vector() {
    if constexpr (is_pair<T>) {
        return sizeof(T::x) == sizeof(T::y) && (sizeof(T) == 2 * sizeof(T::x) || has_four_members<T>);
    }
    return false;
}

// A NaN loses to any number, as in fmax.
template <typename T>
T larger(T a, T b) {
    if constexpr (is_pair<T>) {
        return {larger(a.x, b.x), larger(a.y, b.y)};
    } else {
        return b > a || a != a ? b : a;
    }
}

template <typename T>
T smaller(T a, T b) {
    if constexpr (is_pair<T>) {
        return {smaller(a.x, b.x), smaller(a.y, b.y)};
    } else {
        return b < a || a != a ? b : a;
    }
}

}  // namespace asc_sim
