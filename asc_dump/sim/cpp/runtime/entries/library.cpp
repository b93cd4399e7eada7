// Library functions that use memory where the compiler cannot see it, or that mean something else in a kernel.
// The linker sends the user's calls of NAME to __wrap_NAME. Python finds the names by reading this file.
#include <cxxabi.h>
#include <math.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <ostream>

#include "asc_sim/runtime.h"
#include "entries/accesses.h"

#define READS(pointer, size) asc_sim::on_access<asc_sim::Use::load>(pointer, size, __builtin_return_address(0))
#define COPIES(pointer, size) asc_sim::on_access<asc_sim::Use::copy>(pointer, size, __builtin_return_address(0))
#define WRITES(pointer, size) asc_sim::on_access<asc_sim::Use::store>(pointer, size, __builtin_return_address(0))
#define READS_TEXT(text, most) asc_sim::on_text_read(text, most, __builtin_return_address(0))

#pragma GCC visibility push(default)
extern "C" {

void* __wrap_memmove(void* to, const void* from, size_t size) {
    asc_sim::on_copy(to, from, size, __builtin_return_address(0));
    memmove(to, from, size);
    if (!asc_sim::current) {
        asc_sim::after_host_copy(to, from, size);
    }
    return to;
}

void* __wrap_memset(void* to, int value, size_t size) {
    asc_sim::on_access<asc_sim::Use::fill>(to, size, __builtin_return_address(0));
    return memset(to, value, size);
}

// From version 15 on, clang calls the __tsan_ names itself.
void* __wrap_memcpy(void*, const void*, size_t) __attribute__((alias("__wrap_memmove")));
void* __tsan_memcpy(void*, const void*, size_t) __attribute__((alias("__wrap_memmove")));
void* __tsan_memmove(void*, const void*, size_t) __attribute__((alias("__wrap_memmove")));
void* __tsan_memset(void*, int, size_t) __attribute__((alias("__wrap_memset")));

int __wrap_memcmp(const void* a, const void* b, size_t size) {
    READS(a, size);
    READS(b, size);
    return memcmp(a, b, size);
}

size_t __wrap_strlen(const char* text) {
    READS_TEXT(text, PTRDIFF_MAX);
    return strlen(text);
}

int __wrap_strcmp(const char* a, const char* b) {
    READS_TEXT(a, PTRDIFF_MAX);
    READS_TEXT(b, PTRDIFF_MAX);
    return strcmp(a, b);
}

char* __wrap_strcpy(char* to, const char* from) {
    READS_TEXT(from, PTRDIFF_MAX);
    WRITES(to, strlen(from) + 1);
    return strcpy(to, from);
}

char* __wrap_strncpy(char* to, const char* from, size_t size) {
    READS_TEXT(from, size);
    WRITES(to, size);
    return strncpy(to, from, size);
}

// Tests run scripts that make their data and compare their results, and often ignore how those end.
int __wrap_system(const char* command) {
    int status = system(command);
    if (command && status != 0) {
        std::lock_guard lock(asc_sim::device.mutex);
        asc_sim::report("failed command", asc_sim::origin_here()).text("command", command);
    }
    return status;
}

// Results are often saved to a file with no other look at them. Their download must have ended by then.
size_t __wrap_fwrite(const void* items, size_t size, size_t count, FILE* file) {
    COPIES(items, size * count);
    return fwrite(items, size, count, file);
}

ssize_t __wrap_write(int descriptor, const void* bytes, size_t size) {
    COPIES(bytes, size);
    return write(descriptor, bytes, size);
}

// std::ostream::write. It returns a reference, which C linkage must spell as a pointer.
std::ostream* __wrap__ZNSo5writeEPKcl(std::ostream& stream, const char* bytes, std::streamsize size) {
    COPIES(bytes, std::max<std::streamsize>(size, 0));
    return &stream.write(bytes, size);
}

// clang-format off
float __wrap_frexpf(float x, int* exponent) { WRITES(exponent, sizeof(int)); return frexpf(x, exponent); }
double __wrap_frexp(double x, int* exponent) { WRITES(exponent, sizeof(int)); return frexp(x, exponent); }
float __wrap_modff(float x, float* whole) { WRITES(whole, sizeof x); return modff(x, whole); }
double __wrap_modf(double x, double* whole) { WRITES(whole, sizeof x); return modf(x, whole); }
float __wrap_remquof(float x, float y, int* bits) { WRITES(bits, sizeof(int)); return remquof(x, y, bits); }
double __wrap_remquo(double x, double y, int* bits) { WRITES(bits, sizeof(int)); return remquo(x, y, bits); }
// clang-format on

void __wrap_sincosf(float x, float* sine, float* cosine) {
    WRITES(sine, sizeof x);
    *sine = sinf(x);
    WRITES(cosine, sizeof x);
    *cosine = cosf(x);
}

void __wrap_sincos(double x, double* sine, double* cosine) {
    WRITES(sine, sizeof x);
    *sine = sin(x);
    WRITES(cosine, sizeof x);
    *cosine = cos(x);
}

// A kernel comes here only with a format alone. With arguments it calls the template in debug.h.
int __wrap_printf(const char* format, ...) {
    if (asc_sim::current) {
        asc_sim::current->calls.address = ASC_SIM_CALLER;
        asc_sim::print(format, {});
        return 0;
    }
    va_list arguments;
    va_start(arguments, format);
    int count = vprintf(format, arguments);
    va_end(arguments);
    return count;
}

// What ASCENDC_DUMP=0 leaves of it.
int asc_sim_host_printf(const char* format, ...) { return asc_sim::current ? 0 : printf(format, 0); }

// A loop that watches the clock can end though no memory changes.
clock_t __wrap_clock() {
    if (!asc_sim::current) {
        return clock();
    }
    asc_sim::device.resources.activity.note_scratch_change();
    return ++asc_sim::process.cycle;
}

int __wrap___cxa_guard_acquire(__cxxabiv1::__guard* guard) {
    int is_first = __cxxabiv1::__cxa_guard_acquire(guard);
    if (is_first && asc_sim::current) {
        ++asc_sim::current->initializing_statics;
    }
    return is_first;
}

void __wrap___cxa_guard_release(__cxxabiv1::__guard* guard) {
    if (asc_sim::current) {
        --asc_sim::current->initializing_statics;
    }
    __cxxabiv1::__cxa_guard_release(guard);
}
}
#pragma GCC visibility pop
