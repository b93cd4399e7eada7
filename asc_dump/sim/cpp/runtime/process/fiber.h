// Stacks, and switching between them.
#pragma once

#include <cstddef>
#include <cstdint>

#if !defined(__x86_64__) && !defined(__aarch64__)
#define ASC_SIM_PORTABLE_FIBERS
#endif

#ifdef ASC_SIM_PORTABLE_FIBERS
#include <ucontext.h>
#endif

namespace asc_sim {

// Where a suspended fiber goes on. The portable form makes a system call at each switch.
#ifdef ASC_SIM_PORTABLE_FIBERS
using Context = ucontext_t;
#else
using Context = void*;
#endif

void switch_context(Context& from, Context& to);

class Fiber {
public:
    static constexpr size_t stack_size = 512 << 10;
    static constexpr size_t guard_size = 64 << 10;

    Fiber();

    // The next switch to this fiber calls `entry`, which must not return.
    void restart(void (*entry)());

    bool holds(uintptr_t address) const { return address - bottom_ < stack_size; }
    bool guards(uintptr_t address) const { return bottom_ - 1 - address < guard_size; }

    Context context;

private:
    uintptr_t bottom_, top_;
};

}  // namespace asc_sim
