// Vector clocks: how much of each pipe's work is known to be finished.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "memory/stamp.h"

namespace asc_sim {

// A point in the work of one pipe of one block.
struct Moment {
    Serial serial;
    uint32_t core;
    Pipe pipe;
    Tick tick;
    bool is_raw = false;
};

// For each pipe of one block, its last tick that is finished.
struct Ticks {
    // It is only ever stored whole: to load a vector just after a store to one of its lanes makes a processor wait.
    using Lanes = int32_t __attribute__((vector_size(std::size(all_pipes) * sizeof(Tick))));

    Lanes of_pipe = {};
    Tick of_raw_stores = 0;

    Tick operator[](Pipe pipe) const { return of_pipe[int(pipe)]; }
    void set(Pipe pipe, Tick tick) { of_pipe = Lanes{0, 1, 2, 3} == int(pipe) ? Lanes{} + int(tick) : of_pipe; }

    bool covers(const Moment& moment) const {
        return moment.tick <= (moment.is_raw ? of_raw_stores : (*this)[moment.pipe]);
    }

    bool operator==(const Ticks& other) const {
        return !std::memcmp(&of_pipe, &other.of_pipe, sizeof of_pipe) && of_raw_stores == other.of_raw_stores;
    }

    void join(const Ticks& other) {
        of_pipe = of_pipe > other.of_pipe ? of_pipe : other.of_pipe;
        of_raw_stores = std::max(of_raw_stores, other.of_raw_stores);
    }
};

// What is known of the work of other cores. A value never changes, so a flag between two pipes only copies a pointer.
// A core runs its blocks one after another, so one entry for each core is enough, however many blocks there are.
class Peers {
public:
    explicit operator bool() const { return bool(cores_); }
    bool operator==(const Peers& other) const { return cores_ == other.cores_; }

    bool covers(const Moment& moment) const;

    // What these say about one block. It is all zeros if they know of none on that core, or of another.
    Ticks about(uint32_t core, Serial serial) const;

    Peers with(uint32_t core, Serial serial, const Ticks& ticks) const;

    void join(const Peers& other) {
        if (other.cores_ && other.cores_ != cores_) {
            join_different(other);
        }
    }

private:
    struct Progress {
        Serial serial = 0;
        Ticks ticks;

        bool operator==(const Progress& other) const { return serial == other.serial && ticks == other.ticks; }
        void join(const Progress& other);
    };

    void join_different(const Peers& other);

    std::shared_ptr<const std::vector<Progress>> cores_;
};

struct Clock {
    Ticks own;  // of this block's pipes
    Peers peers;

    bool operator==(const Clock& other) const { return own == other.own && peers == other.peers; }

    void join(const Clock& other) {
        own.join(other.own);
        peers.join(other.peers);
    }
};

}  // namespace asc_sim
