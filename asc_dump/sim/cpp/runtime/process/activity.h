// Whether a launch is getting anywhere. A thread that polls can only go on after some memory has changed.
#pragma once

#include <cstdint>
#include <unordered_set>

namespace asc_sim {

class Activity {
public:
    uint64_t changes() const { return changes_; }

    // No proof is possible for a loop that counts its tries. It is given up on when, with no change, threads have
    // polled the same addresses again and again.
    bool has_been_idle_for_long() const { return idleness_ >= most_idleness; }

    void note_change() {
        ++changes_;
        idleness_ = 0;
    }

    // A pipe has written its core's UB. A loop that polls by copying does that in every round, so it may be idle.
    void note_scratch_change() { ++changes_; }

    // True if the address was polled before. A volatile read of a new one may well be of plain data.
    // So may one in a loop that looks as if it will end by itself, which therefore counts for much less.
    bool note_poll(uintptr_t address, bool is_in_counted_loops) {
        if (address != last_polled_ && polled_.insert(last_polled_ = address).second) {
            if (polled_.size() > most_flags) {
                polled_ = {address};
            }
            idleness_ = 0;
            return false;
        }
        idleness_ += is_in_counted_loops ? 1 : weight_of_spinning;
        return true;
    }

private:
    static constexpr size_t most_flags = 4096;
    static constexpr uint64_t weight_of_spinning = 64, most_idleness = weight_of_spinning << 22;

    uint64_t changes_ = 1, idleness_ = 0;
    uintptr_t last_polled_ = 0;
    std::unordered_set<uintptr_t> polled_;
};

}  // namespace asc_sim
