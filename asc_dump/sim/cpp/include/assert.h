// Stands in for the C library's, so that <cassert> does not bring back an assert that a kernel cannot use.
// Like that one, it has no include guard: each inclusion looks at NDEBUG again.
#include "asc_sim/runtime.h"

#undef assert
#undef ascendc_assert

// A format and its arguments may follow the condition.
#if defined(NDEBUG)
#define assert(...) static_cast<void>(0)
#elif defined(ASCENDC_DUMP) && !ASCENDC_DUMP
#define assert(condition, ...)             \
    (::asc_sim::on_device() || (condition) \
         ? static_cast<void>(0)            \
         : ::asc_sim::assert_failed_with(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__, ##__VA_ARGS__))
#else
#define assert(condition, ...)          \
    ((condition) ? static_cast<void>(0) \
                 : ::asc_sim::assert_failed_with(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__, ##__VA_ARGS__))
#endif

#define ascendc_assert assert
