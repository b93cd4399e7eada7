// The stacks of SIMT threads. A thread holds one from its start to its end, so threads that never wait all use the
// same.
#pragma once

#include <deque>
#include <unordered_set>
#include <utility>

#include "simt/thread.h"

namespace asc_sim {

class FiberPool {
public:
    static constexpr size_t stack_size = 512 << 10;

    // An idle fiber runs `entry` from its start, or goes on where it went idle.
    explicit FiberPool(void (*entry)()) : entry_(entry) {}

    Fiber* take() {
        if (idle_.empty()) {
            discard(&all_.emplace_back(stack_size, all_.size()));
        }
        Fiber* fiber = idle_.back();
        idle_.pop_back();
        return fiber;
    }

    void give_back(Fiber* fiber) { idle_.push_back(fiber); }

    // For a fiber whose thread has not ended.
    void discard(Fiber* fiber) {
        fiber->restart(entry_);
        give_back(fiber);
    }

    // A stack holds pointers into itself, so a thread that was put aside needs the very fiber that it had.
    void take_these(const std::unordered_set<Fiber*>& wanted) {
        auto is_wanted = [&](Fiber* fiber) { return wanted.count(fiber); };
        idle_.erase(std::remove_if(idle_.begin(), idle_.end(), is_wanted), idle_.end());
    }

    // An idle fiber may keep the address of `current` in a register, and each host thread has its own.
    void adapt_to_host_thread() {
        if (std::exchange(last_current_, &current) != &current) {
            for (Fiber* fiber : idle_) {
                fiber->restart(entry_);
            }
        }
    }

private:
    void (*entry_)();
    std::deque<Fiber> all_;
    std::vector<Fiber*> idle_;
    Thread** last_current_ = nullptr;
};

}  // namespace asc_sim
