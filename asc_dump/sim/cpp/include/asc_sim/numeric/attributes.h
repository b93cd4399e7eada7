// Programs are compiled with hooks on every memory access and every jump. These say what the hooks see of a function.
#pragma once

#if defined(__clang__)
#define ASC_SIM_NO_JUMP_HOOKS __attribute__((no_sanitize("coverage")))
#elif __has_attribute(no_sanitize_coverage)
#define ASC_SIM_NO_JUMP_HOOKS __attribute__((no_sanitize_coverage))
#else
#define ASC_SIM_NO_JUMP_HOOKS
#endif

// Scalars in, a scalar out: the hooks see nothing, so a loop in it is not taken for the user's.
#define ASC_SIM_PURE inline __attribute__((no_sanitize("thread"))) ASC_SIM_NO_JUMP_HOOKS

// Becomes part of its caller, so the hooks see its accesses there. Whatever takes a pointer or a struct needs this,
// as g++ has no hook for a struct that goes straight from memory into a call, or from a call into memory.
#define ASC_SIM_IN_CALLER inline __attribute__((always_inline, artificial))
