// Programs are compiled with a hook on every memory access. These say what the hooks see of a function.
#pragma once

// Scalars in, a scalar out: there is nothing to check, and it runs faster without hooks.
#define ASC_SIM_PURE inline __attribute__((no_sanitize("thread")))

// Becomes part of its caller, so that its accesses through a pointer or a reference are seen as the caller's.
#define ASC_SIM_IN_CALLER inline __attribute__((always_inline, artificial))
