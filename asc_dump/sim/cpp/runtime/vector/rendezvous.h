// A point that several blocks must all reach before any of them goes on. It can be used again and again.
#pragma once

#include <deque>

#include "races/clock.h"

namespace asc_sim {

class Rendezvous {
public:
    // A block arrives for the `round`th time, counted from 0, and brings what the others will then know.
    void arrive(uint64_t round, const Peers& brings) {
        Round& entry = at(round);
        entry.brought.join(brings);
        ++entry.arrivals;
    }

    bool is_complete(uint64_t round, uint32_t members) { return at(round).arrivals == members; }

    // Gives what all have brought.
    Peers leave(uint64_t round, uint32_t members) {
        Peers brought = at(round).brought;
        if (++at(round).departures == members) {
            rounds_.pop_front();
            ++first_round_;
        }
        return brought;
    }

private:
    struct Round {
        uint32_t arrivals = 0, departures = 0;
        Peers brought;
    };

    Round& at(uint64_t round) {
        rounds_.resize(std::max<size_t>(rounds_.size(), round - first_round_ + 1));
        return rounds_[round - first_round_];
    }

    std::deque<Round> rounds_;  // that some block has not left yet
    uint64_t first_round_ = 0;
};

}  // namespace asc_sim
