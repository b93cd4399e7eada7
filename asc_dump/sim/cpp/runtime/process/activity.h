// Whether a launch is getting anywhere. A thread that polls can only go on after some memory has changed.
#pragma once

#include <cstdint>
#include <unordered_set>

namespace asc_sim {

class Activity {
public:
    uint64_t changes() const { return changes_; }

    // How often threads have polled again what was polled before, since the last change.
    uint64_t idle_polls() const { return idle_polls_; }

    void note_change() {
        ++changes_;
        idle_polls_ = 0;
    }

    // A pipe has written its core's UB. A loop that polls by copying does that in every round, so it may be idle.
    void note_scratch_change() { ++changes_; }

    // True if the address was polled before. A volatile read of a new one may well be of plain data.
    bool note_poll(uintptr_t address) {
        if (address != last_polled_ && polled_.insert(last_polled_ = address).second) {
            if (polled_.size() > most_flags) {
                polled_ = {address};
            }
            idle_polls_ = 0;
            return false;
        }
        ++idle_polls_;
        return true;
    }

private:
    static constexpr size_t most_flags = 4096;

    uint64_t changes_ = 1, idle_polls_ = 0;
    uintptr_t last_polled_ = 0;
    std::unordered_set<uintptr_t> polled_;
};

}  // namespace asc_sim
