// The rewriter declares an asc_sim_mark before each loop and before its body, with a `cleanup` attribute.
// A destructor would do the same, but C++17 allows none in a constexpr function.
#pragma once

#include "asc_sim/runtime.h"

struct asc_sim_mark {};

#define ASC_SIM_LOOP_HOOK(name, parameter, hook)                            \
    __attribute__((always_inline)) constexpr asc_sim_mark name(parameter) { \
        if (!__builtin_is_constant_evaluated()) {                           \
            asc_sim::hook;                                                  \
        }                                                                   \
        return {};                                                          \
    }

ASC_SIM_LOOP_HOOK(asc_sim_enter_loop, bool is_open_ended, enter_loop(is_open_ended))
ASC_SIM_LOOP_HOOK(asc_sim_enter_body, void, step_loop())
ASC_SIM_LOOP_HOOK(asc_sim_leave_body, asc_sim_mark*, step_loop())
ASC_SIM_LOOP_HOOK(asc_sim_leave_loop, asc_sim_mark*, leave_loop())

#undef ASC_SIM_LOOP_HOOK
