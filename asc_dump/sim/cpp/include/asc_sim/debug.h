// printf, assert and clock. Each serves the host and the device, and finds out which when it is called.
#pragma once

#include <assert.h>

#include <cstdio>
#include <ctime>

#include "asc_sim/runtime.h"
#include "asc_sim/types.h"

namespace asc_sim {

// The device's writer promotes no argument as C does.
template <typename T>
Slot slot(T value) {
    if constexpr (std::is_same_v<T, const char*>) {
        return {Slot::string, reinterpret_cast<uintptr_t>(value)};
    } else if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
        return {Slot::integer, reinterpret_cast<uintptr_t>(value)};
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        return {Slot::integer, static_cast<uint64_t>(value)};
    } else if constexpr (std::is_floating_point_v<T> && sizeof(T) > sizeof(float)) {
        return {Slot::binary64, to_word(static_cast<double>(value))};
    } else if constexpr (sizeof(T) > 1 && std::is_constructible_v<float, T>) {
        return {Slot::binary32, to_word(static_cast<float>(value))};
    } else {
        return {Slot::unhandled, 0};
    }
}

template <typename... Arguments>
[[noreturn]] void assert_failed_with(const char* condition, const char* file, uint32_t line, const char* function,
                                     const char* format = "", Arguments... arguments) {
    assert_failed(condition, file, line, function, format, {slot(arguments)...});
}

}  // namespace asc_sim

// A better match than the C library's "...". The linker hands the runtime a call with no arguments, and clock().
template <typename First, typename... Others>
int printf(const char* format, First first, Others... others) {
    if (!asc_sim::on_device()) {
        return std::fprintf(stdout, format, first, others...);
    }
#if !defined(ASCENDC_DUMP) || ASCENDC_DUMP
    asc_sim::print(format, {asc_sim::slot(first), asc_sim::slot(others)...});
#endif
    return 0;
}

#if defined(ASCENDC_DUMP) && !ASCENDC_DUMP
extern "C" int printf(const char*, ...) asm("asc_sim_host_printf");
#endif

namespace std {
using ::printf;
}

namespace AscendC {
using ::printf;
}

[[noreturn]] inline void __trap() { asc_sim::fail("the kernel called __trap()"); }
