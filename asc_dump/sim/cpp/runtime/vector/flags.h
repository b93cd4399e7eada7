// The flags and mutexes by which one pipe of a core waits for another.
#pragma once

#include <vector>

#include "asc_sim/calls/order.h"
#include "launch/device.h"

namespace asc_sim::vector {

Event& add_flag(Event& event, Direction direction, int64_t id);

class Flags {
public:
    // A device has this many for each direction.
    static constexpr int device_ids = 8;

    explicit Flags(Thread& scalar) : scalar_(scalar), clocks_(scalar.actor.block->clocks) {}

    // `is_of_queue` says that the flag is a queue's, which may be left set at the end.
    void set(Direction direction, int id, bool is_of_queue = false);
    void wait(Direction direction, int id);

    // The lowest id that is not taken. Queues may take more than a device has.
    int free_id(Direction direction) const { return __builtin_ctzll(~taken_[index_of(direction)] | 1ull << 63); }
    void take(Direction direction, int id) { taken_[index_of(direction)] |= 1ull << id; }
    void release(Direction direction, int id) { taken_[index_of(direction)] &= ~(1ull << id); }
    void release_all() { std::fill(taken_, std::end(taken_), 0); }

    // A wait may be issued before its set. But if its pipe is needed before the set comes, the core hangs.
    void expect_running(Pipe pipe) const {
        if (!unanswered_.empty()) {
            report_if_stuck(pipe);
        }
    }

    // At the block's end.
    void report_left_set() const;

private:
    struct Flag {
        Direction direction;
        int id;
        Site site;
        bool is_of_queue;
        Clock clock;

        bool is(Direction other, int other_id) const {
            return index_of(direction) == index_of(other) && id == other_id;
        }
    };

    static int index_of(Direction direction) { return int(direction.from) * std::size(all_pipes) + int(direction.to); }
    void report_if_stuck(Pipe pipe) const;

    Thread& scalar_;
    PipeClocks& clocks_;
    std::vector<Flag> set_, unanswered_;  // the oldest first
    uint64_t taken_[std::size(all_pipes) * std::size(all_pipes)] = {};
};

// Only the 950 has these. Its queues use one for each buffer, in place of flags.
class Mutexes {
public:
    static constexpr int user_ids = 28;

    explicit Mutexes(Thread& scalar) : scalar_(scalar), clocks_(scalar.actor.block->clocks) {}

    void lock(Pipe pipe, int id);
    void unlock(Pipe pipe, int id);

    // Both halves at once, as a queue does them: the pipe waits for the others, and they will wait for it.
    void wait(Pipe pipe, int id) {
        if (const Mutex& mutex = at(id); mutex.last_pipe != pipe) {
            clocks_.wait(pipe, mutex.released);
        }
    }

    void pass_on(Pipe pipe, int id) {
        at(id).last_pipe = pipe;
        at(id).released = clocks_.finished(pipe);
    }

    int allocate();
    void release(int id) { taken_ &= ~(1ull << id); }
    void release_all() { taken_ = 0; }

    void report_left_locked() const;

private:
    struct Mutex {
        // The pipe that unlocked it last had waited for all the others, so its clock stands for theirs.
        Pipe last_pipe = Pipe::S;
        Clock released;
        std::optional<Origin> holder;
    };

    Mutex& at(size_t id) {
        if (id >= mutexes_.size()) {
            mutexes_.resize(id + 1);
        }
        return mutexes_[id];
    }

    Thread& scalar_;
    PipeClocks& clocks_;
    std::vector<Mutex> mutexes_;
    uint64_t taken_ = 0;
};

// Scalar code's place, with the pipe that it gives a call to.
inline Origin origin_on(Pipe pipe, Thread& scalar) {
    Origin origin = scalar.origin();
    origin.pipe_name = pipe;
    return origin;
}

}  // namespace asc_sim::vector
