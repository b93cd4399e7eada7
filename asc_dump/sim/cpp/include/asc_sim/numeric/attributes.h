// Programs are compiled with a hook on every memory access. These say what the hooks see of a function.
#pragma once

// It only works on numbers, or on small objects such as a tensor's address. So it can run without hooks, and faster.
#define ASC_SIM_PURE inline __attribute__((no_sanitize("thread")))

// The same for a type's copies, for which the compiler would else write functions with hooks.
#define ASC_SIM_PURE_COPIES(Type)             \
    ASC_SIM_PURE Type(const Type&) = default; \
    ASC_SIM_PURE Type& operator=(const Type&) = default

// Becomes part of its caller, so that its accesses through a pointer or a reference are seen as the caller's.
#define ASC_SIM_IN_CALLER inline __attribute__((always_inline, artificial))

// For the calls that kernels make most. It spares the hooks of a call and its return, and findings still name the call.
// With clang, addr2line can lose that name.
#ifdef __clang__
#define ASC_SIM_FREQUENT inline
#else
#define ASC_SIM_FREQUENT inline __attribute__((always_inline))
#endif
