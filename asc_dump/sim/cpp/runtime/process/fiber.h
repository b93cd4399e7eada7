// Stacks, and switching between them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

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
    // A suspended fiber's whole state. With it kept elsewhere, the stack can serve another thread for a while.
    struct Snapshot {
        Context context;
        std::vector<char> used_stack;
    };

    // `number` staggers the tops of the stacks, which would else compete for a few lines of the processor's cache.
    Fiber(size_t stack_size, size_t number);

    // The next switch to this fiber calls `entry`, which must not return.
    void restart(void (*entry)());

    // From this fiber, which must be the running one.
    void switch_to(Context& other);

    Snapshot snapshot() const;
    void restore(const Snapshot& snapshot);

    size_t stack_size() const { return stack_size_; }
    uintptr_t top() const { return top_; }
    bool holds(uintptr_t address) const { return address - bottom_ < stack_size_; }
    bool guards(uintptr_t address) const { return bottom_ - 1 - address < guard_size; }

    Context context;

private:
    static constexpr size_t guard_size = 64 << 10;

    uintptr_t lowest_in_use() const;

    size_t stack_size_;
    uintptr_t bottom_, top_;
#ifdef ASC_SIM_PORTABLE_FIBERS
    static constexpr size_t switch_frame_size = 512;  // more than `switch_to` and swapcontext use

    uintptr_t frame_at_switch_ = 0;
#endif
};

}  // namespace asc_sim
