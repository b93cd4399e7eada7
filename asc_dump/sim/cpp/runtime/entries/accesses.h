// Where every access of the user's code arrives: it finds the buffer, checks the bounds, and calls the checker.
#pragma once

#include "process/findings.h"

namespace asc_sim {

enum class Use { load, copy, store, poll };

// The scalar thread's stack, while the threads that it has started may read their arguments there.
inline const Fiber* scalar_stack = nullptr;

// Reads of global and static variables are many, and need no check until a kernel writes one.
inline bool variables_are_written = false;

// Above 0 while a thread initialises a static variable, which on the device is done before the launch.
inline int initializing_statics = 0;

// For a thread's access outside its own stack. Null if there is nothing to check. Abandons a thread that overruns.
Buffer* find_buffer(Access access, uintptr_t address, size_t size);

template <Use use>
void on_device_access(uintptr_t address, size_t size);
void on_host_access(Access access, uintptr_t address, size_t size);

// Lets the others run if this thread seems to be waiting for them. `cost` is taken from its patience.
void give_way_if_polling(int cost);
constexpr int cost_of_poll = 256;

template <Use use>
__attribute__((always_inline)) inline void on_access(const volatile void* pointer, size_t size, const void* caller) {
    auto address = reinterpret_cast<uintptr_t>(pointer);
    if (Thread* thread = current) {
        if (!thread->fiber->holds(address) && size) {
            thread->address = image.of_call(caller);
            on_device_access<use>(address, size);
        }
    } else if (arena.holds(address) && size) {
        on_host_access(use == Use::store ? Access::write : Access::read, address, size);
    }
}

// The first byte is checked first, since a bad pointer's text has no length.
inline void on_text_read(const char* text, size_t most, const void* caller) {
    on_access<Use::load>(text, most ? 1 : 0, caller);
    on_access<Use::load>(text, std::min(strnlen(text, most) + 1, most), caller);
}

}  // namespace asc_sim
