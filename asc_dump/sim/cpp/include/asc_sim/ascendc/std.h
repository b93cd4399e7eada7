// AscendC::Std, the vendor's stand-in for the C++ library, and its older type traits.
#pragma once

#include <tuple>
#include <type_traits>
#include <utility>

#include "asc_sim/numeric.h"

namespace AscendC {

template <class A, class B>
struct IsSameType : std::is_same<A, B> {};

template <bool condition, class IfTrue, class IfFalse>
struct Conditional : std::conditional<condition, IfTrue, IfFalse> {};

template <class T, class... Supported>
constexpr bool SupportType() {
    return (std::is_same_v<T, Supported> || ...);
}

template <class T, int... sizes>
constexpr bool SupportBytes() {
    return ((sizeof(T) == sizes) || ...);
}

namespace Std {

using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_volatile, std::add_volatile_t;
using std::add_lvalue_reference, std::add_lvalue_reference_t, std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::add_pointer, std::add_pointer_t, std::decay, std::decay_t;
using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t;
using std::declval, std::forward, std::index_sequence, std::make_index_sequence, std::move;
using std::forward_as_tuple, std::get, std::ignore, std::make_tuple, std::tie;
using std::is_array, std::is_array_v, std::is_class, std::is_class_v, std::is_union, std::is_union_v;
using std::is_base_of, std::is_base_of_v, std::is_convertible, std::is_convertible_v, std::is_same, std::is_same_v;
using std::is_const, std::is_const_v, std::is_pointer, std::is_pointer_v, std::is_void, std::is_void_v;
using std::is_function, std::is_function_v, std::is_integral, std::is_integral_v;
using std::is_lvalue_reference, std::is_lvalue_reference_v, std::is_rvalue_reference, std::is_rvalue_reference_v;
using std::is_reference, std::is_reference_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t;
using std::remove_extent, std::remove_extent_t, std::remove_volatile, std::remove_volatile_t;
using std::remove_pointer, std::remove_pointer_t, std::remove_reference, std::remove_reference_t;
using std::tuple, std::tuple_element, std::tuple_size, std::tuple_size_v;

template <size_t value>
using Int = integral_constant<size_t, value>;

template <class A, class B>
using IsSame = bool_constant<is_same_v<A, B>>;

template <class T>
struct remove_cvref : remove_cv<remove_reference_t<T>> {};
template <class T>
using remove_cvref_t = typename remove_cvref<T>::type;

template <class T, class... Others>
struct is_one_of : bool_constant<SupportType<T, Others...>()> {};
template <class T, class... Others>
inline constexpr bool is_one_of_v = is_one_of<T, Others...>::value;

// It counts half, but not bfloat16_t.
template <class T>
struct is_floating_point : is_one_of<remove_cv_t<T>, half, float, double, long double> {};
template <class T>
inline constexpr bool is_floating_point_v = is_floating_point<T>::value;

template <class T>
struct is_tuple : false_type {};
template <class... Items>
struct is_tuple<tuple<Items...>> : true_type {};
template <class T>
inline constexpr bool is_tuple_v = is_tuple<remove_cvref_t<T>>::value;

template <class...>
inline constexpr bool always_false_v = false;

template <class T, class U>
constexpr auto max(T a, U b) {
    return a > b ? a : b;
}

template <class T, class U>
constexpr auto min(T a, U b) {
    return a < b ? a : b;
}

template <class T, class U>
constexpr auto ceil_division(T a, U b) {
    return (a + b - 1) / b;
}

template <class T, class U>
constexpr auto ceil_align(T a, U b) {
    return ceil_division(a, b) * b;
}

template <class T>
T abs(T value) {
    if constexpr (is_integral_v<T>) {
        return value < 0 ? -value : value;
    } else {
        return __builtin_fabsf(value);
    }
}

template <class T>
T sqrt(T value) {
    return static_cast<T>(__builtin_sqrt(static_cast<conditional_t<is_integral_v<T>, double, float>>(value)));
}

}  // namespace Std
}  // namespace AscendC
