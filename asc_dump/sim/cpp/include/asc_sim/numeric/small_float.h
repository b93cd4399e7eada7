// half and bfloat16_t, and their pairs. The device has them built in; here they are structs that act like numbers.
#pragma once

#include "rounding.h"

namespace asc_sim::numeric {

template <class T>
using IfInteger = std::enable_if_t<std::is_integral_v<T>, int>;

// Comparisons, and arithmetic with a float or a double, need no operators: they go through the conversion to float.
template <class Format>
struct SmallFloat {
    typename Format::Bits bits;

    SmallFloat() = default;
    ASC_SIM_IN_CALLER constexpr SmallFloat(double value) : bits(Format::encode(value)) {}
    template <class Integer, IfInteger<Integer> = 0>
    ASC_SIM_IN_CALLER constexpr SmallFloat(Integer value) : bits(Format::encode(widen(value))) {}
    template <class Other, std::enable_if_t<!std::is_same_v<Other, Format>, int> = 0>
    ASC_SIM_IN_CALLER constexpr SmallFloat(SmallFloat<Other> other) : bits(Format::encode(other.value())) {}

    // Templates are never copy operations, so these leave the type trivially copyable.
    template <class = void>
    ASC_SIM_IN_CALLER SmallFloat(const volatile SmallFloat& other) : bits(other.bits) {}
    template <class = void>
    ASC_SIM_IN_CALLER void operator=(const SmallFloat& other) volatile {
        bits = other.bits;
    }
    template <class Same, std::enable_if_t<std::is_same_v<Same, Format>, int> = 0>
    ASC_SIM_IN_CALLER void operator=(const volatile SmallFloat<Same>& other) volatile {
        bits = other.bits;
    }

    ASC_SIM_IN_CALLER static constexpr SmallFloat from_bits(typename Format::Bits bits) {
        return __builtin_bit_cast(SmallFloat, bits);
    }
    ASC_SIM_IN_CALLER static constexpr SmallFloat rounded(double value, Rounding mode, Overflow overflow) {
        return from_bits(Format::encode(value, mode, overflow));
    }

    ASC_SIM_IN_CALLER constexpr double value() const { return Format::decode(bits); }
    ASC_SIM_IN_CALLER constexpr operator float() const { return static_cast<float>(value()); }
    ASC_SIM_IN_CALLER operator float() const volatile { return static_cast<float>(Format::decode(bits)); }
    template <class Integer, std::enable_if_t<std::is_integral_v<Integer> && !std::is_same_v<Integer, bool>, int> = 0>
    ASC_SIM_IN_CALLER constexpr explicit operator Integer() const {
        return saturated<Integer>(value());
    }

    ASC_SIM_IN_CALLER constexpr SmallFloat operator+() const { return *this; }
    ASC_SIM_IN_CALLER constexpr SmallFloat operator-() const { return from_bits(bits ^ Format::sign); }
};

template <class T>
struct alignas(2 * sizeof(T)) Pair {
    T x, y;

    ASC_SIM_IN_CALLER constexpr Pair operator-() const { return {-x, -y}; }
};

// A double has over twice their precision, so its rounded result rounds again as the exact one would.
#define ASC_SIM_ARITHMETIC(op)                                                                 \
    template <class F>                                                                         \
    ASC_SIM_IN_CALLER constexpr SmallFloat<F> operator op(SmallFloat<F> a, SmallFloat<F> b) {  \
        return a.value() op b.value();                                                         \
    }                                                                                          \
    template <class F, class Integer, IfInteger<Integer> = 0>                                  \
    ASC_SIM_IN_CALLER constexpr SmallFloat<F> operator op(SmallFloat<F> a, Integer b) {        \
        return a op SmallFloat<F>(b);                                                          \
    }                                                                                          \
    template <class F, class Integer, IfInteger<Integer> = 0>                                  \
    ASC_SIM_IN_CALLER constexpr SmallFloat<F> operator op(Integer a, SmallFloat<F> b) {        \
        return SmallFloat<F>(a) op b;                                                          \
    }                                                                                          \
    template <class F, class Number>                                                           \
    ASC_SIM_IN_CALLER constexpr SmallFloat<F>& operator op## = (SmallFloat<F> & a, Number b) { \
        return a = SmallFloat<F>(a op b);                                                      \
    }                                                                                          \
    template <class F, class Number>                                                           \
    ASC_SIM_IN_CALLER void operator op## = (volatile SmallFloat<F> & a, Number b) {            \
        a = SmallFloat<F>(a op b);                                                             \
    }                                                                                          \
    template <class T>                                                                         \
    ASC_SIM_IN_CALLER constexpr Pair<T> operator op(Pair<T> a, Pair<T> b) {                    \
        return {a.x op b.x, a.y op b.y};                                                       \
    }                                                                                          \
    template <class T>                                                                         \
    ASC_SIM_IN_CALLER constexpr Pair<T>& operator op## = (Pair<T> & a, Pair<T> b) {            \
        return a = a op b;                                                                     \
    }
ASC_SIM_ARITHMETIC(+);
ASC_SIM_ARITHMETIC(-);
ASC_SIM_ARITHMETIC(*);
ASC_SIM_ARITHMETIC(/);
#undef ASC_SIM_ARITHMETIC

template <class F>
ASC_SIM_IN_CALLER constexpr SmallFloat<F> plus(SmallFloat<F> a, int step) {
    return a + step;
}
template <class T>
ASC_SIM_IN_CALLER constexpr Pair<T> plus(Pair<T> a, int step) {
    return {a.x + step, a.y + step};
}

// ++ and --, before and after. Number is a SmallFloat, which may be volatile, or a Pair.
#define ASC_SIM_STEP(op, step)                                                                    \
    template <class Number, class Value = decltype(numeric::plus(std::remove_cv_t<Number>{}, 0))> \
    ASC_SIM_IN_CALLER constexpr Number& operator op(Number& a) {                                  \
        a = plus(Value(a), step);                                                                 \
        return a;                                                                                 \
    }                                                                                             \
    template <class Number, class Value = decltype(numeric::plus(std::remove_cv_t<Number>{}, 0))> \
    ASC_SIM_IN_CALLER constexpr Value operator op(Number& a, int) {                               \
        const Value old = a;                                                                      \
        a = plus(old, step);                                                                      \
        return old;                                                                               \
    }
ASC_SIM_STEP(++, 1);
ASC_SIM_STEP(--, -1);
#undef ASC_SIM_STEP

}  // namespace asc_sim::numeric

using half = asc_sim::numeric::SmallFloat<asc_sim::numeric::Float16>;
using bfloat16_t = asc_sim::numeric::SmallFloat<asc_sim::numeric::BFloat16>;
using half2 = asc_sim::numeric::Pair<half>;
using bfloat16x2_t = asc_sim::numeric::Pair<bfloat16_t>;
