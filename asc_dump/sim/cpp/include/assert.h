// Stands in for the C library's, so that <cassert> does not bring back an assert that a kernel cannot use.
// Like that one, it has no include guard: each inclusion looks at NDEBUG again.
#include "asc_sim/runtime.h"

#undef assert
#undef ascendc_assert

// The device discards a message after the condition, and so does this.
#if defined(NDEBUG)
#define assert(...) static_cast<void>(0)
#elif defined(ASCENDC_DUMP) && !ASCENDC_DUMP
#define assert(condition, ...)             \
    (::asc_sim::on_device() || (condition) \
         ? static_cast<void>(0)            \
         : ::asc_sim::assert_failed(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#else
#define assert(condition, ...) \
    ((condition) ? static_cast<void>(0) : ::asc_sim::assert_failed(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif

#define ascendc_assert assert
