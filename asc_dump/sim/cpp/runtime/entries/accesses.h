// Where every access of the user's code arrives: it finds the buffer, checks the bounds, and calls the checker.
#pragma once

#include "launch/device.h"

namespace asc_sim {

// The running thread, which has just called the runtime from `caller`. Ends the program if the host has.
Thread& kernel_thread(Address caller);

[[noreturn]] void report_misaligned(Thread& thread, const Buffer& buffer, uintptr_t address, const char* type,
                                    size_t alignment);

template <Use use>
void on_device_access(Thread& thread, uintptr_t address, size_t size);
void on_host_access(Use use, uintptr_t address, size_t size, Address caller);

// threadIdx and its like, and the references to shared arrays, lie among the program's variables but are not the
// user's.
inline bool is_simulators_own(uintptr_t address, size_t size) {
    auto is_in = [&](const dim3& index) { return address - reinterpret_cast<uintptr_t>(&index) < sizeof index; };
    if (size == sizeof address && process.image.holds(address)) {
        const Buffer* target = device.arena.near(*reinterpret_cast<uintptr_t*>(address));
        if (target && target->kind == Buffer::on_chip) {
            return true;
        }
    }
    return is_in(asc_sim_thread_index) || is_in(asc_sim_block_index) || is_in(asc_sim_block_shape) ||
           is_in(asc_sim_grid_shape);
}

template <Use use>
__attribute__((always_inline)) inline void on_access(const volatile void* pointer, size_t size, const void* caller) {
    auto address = reinterpret_cast<uintptr_t>(pointer);
    if (Thread* thread = current) {
        if (!thread->fiber->holds(address) && size &&
            (device.arena.holds(address) || !is_simulators_own(address, size))) {
            thread->calls.address = process.image.of_call(caller);
            on_device_access<use>(*thread, address, size);
        }
    } else if (size && (device.arena.holds(address) || device.host_memory.may_be_undefined(address, size) ||
                        device.streams.use_host_memory())) {
        on_host_access(use, address, size, process.image.of_call(caller));
    }
}

// The first byte is checked first, since a bad pointer's text has no length.
inline void on_text_read(const char* text, size_t most, const void* caller) {
    on_access<Use::load>(text, most ? 1 : 0, caller);
    on_access<Use::load>(text, std::min(strnlen(text, most) + 1, most), caller);
}

// Both ends of a memcpy. On the host, undefined bytes stay undefined in their new place.
void on_copy(void* to, const void* from, size_t size, const void* caller);

// A memcpy from a buffer of GmAlloc is a download.
void after_host_copy(void* to, const void* from, size_t size);

}  // namespace asc_sim
