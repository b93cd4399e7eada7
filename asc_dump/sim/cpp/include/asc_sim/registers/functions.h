// The ways to start a vector function. The rewriter sees to one that is marked `__simd_vf__` and called directly.
#pragma once

#include <type_traits>

#include "asc_sim/calls/vector_functions.h"

#define __VEC_SCOPE__                                                  \
    if (::asc_sim::registers::FunctionScope asc_sim_function; false) { \
    } else

namespace asc_sim::registers {

// The calls that start SIMT threads have the same names, and take the threads' shape before the function's arguments.
template <auto function, typename... Arguments>
using IfItTakes = std::enable_if_t<std::is_invocable_v<decltype(function), Arguments&...>>;

}  // namespace asc_sim::registers

template <auto function, typename... Arguments>
asc_sim::registers::IfItTakes<function, Arguments...> asc_vf_call(Arguments&&... arguments) {
    __VEC_SCOPE__ function(arguments...);
}

namespace AscendC {

using ::asc_vf_call;

template <auto function, typename... Arguments>
asc_sim::registers::IfItTakes<function, Arguments...> VF_CALL(Arguments&&... arguments) {
    __VEC_SCOPE__ function(arguments...);
}

namespace Reg {}
namespace MicroAPI = Reg;

}  // namespace AscendC
