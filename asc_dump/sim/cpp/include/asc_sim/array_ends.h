// The check for an index just past an array's end. building/rewrite/local_arrays.py puts it into device functions.
//
// -fsanitize=bounds finds any other bad index. It lets this one pass where the element's address is taken, since
// `&a[N]` is legal. But the address is also taken for an element that is a struct, such as a half, or a reference.
#pragma once

#include <cstddef>
#include <type_traits>

#include "asc_sim/numeric/attributes.h"
#include "asc_sim/runtime.h"

namespace asc_sim {

// These are only used in decltype. The length is 0 for an array of rows, and for what is no array.
template <typename Element, size_t length, typename = std::enable_if_t<!std::is_array_v<Element>>>
std::integral_constant<size_t, length> length_of(Element (&)[length]);
std::integral_constant<size_t, 0> length_of(...);

template <size_t length, typename Index>
ASC_SIM_IN_CALLER constexpr Index not_at_end(Index index) {
    if constexpr (length && std::is_integral_v<Index>) {
        if (size_t(index) == length && !__builtin_is_constant_evaluated()) {
            report_index_at_end(length);
        }
    }
    return index;
}

}  // namespace asc_sim
