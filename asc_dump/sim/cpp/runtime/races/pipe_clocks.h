// A clock for each pipe of one block.
//
// Calls are carried out at once, in program order, and only these clocks tell the pipes apart. Each call takes its
// pipe's next tick. Every kind of wait is the same two steps: `finished` gives all that a pipe will have done once its
// calls so far have ended, and `wait` adds that to what another pipe knows.
#pragma once

#include "races/clock.h"

namespace asc_sim {

class PipeClocks {
public:
    PipeClocks() { next_scalar_tick(); }

    const Clock& known_to(Pipe pipe) const { return known_[int(pipe)]; }

    // That of the pipe's last call. For S, it is that of the scalar code which runs now.
    Tick tick(Pipe pipe) const { return ticks_[int(pipe)]; }

    // S gives a call to another pipe. That pipe does not know that even its own last call has ended.
    void issue(Pipe pipe) {
        hear_from_scalar(pipe);
        advance(pipe);
    }

    Clock finished(Pipe pipe) {
        Clock clock;
        if (pipe == Pipe::S) {
            clock = known_to(pipe);
            next_scalar_tick();
        } else {
            hear_from_scalar(pipe);
            clock = known_to(pipe);
            clock.own.set(pipe, tick(pipe));
        }
        return clock;
    }

    void wait(Pipe waiter, const Clock& clock) { known_[int(waiter)].join(clock); }
    void note_finished(Pipe pipe) { known_[int(pipe)].own.set(pipe, tick(pipe)); }
    void wait_for(Pipe waiter, Pipe awaited) { wait(waiter, finished(awaited)); }

    // At its limit a tick stops. Later accesses then pass for ordered ones, which can hide a race but invents none.
    bool is_exhausted() const { return tick(Pipe::S) == Stamp::last_tick; }

private:
    Tick advance(Pipe pipe) { return ticks_[int(pipe)] += tick(pipe) < Stamp::last_tick; }

    // What S has done or waited for precedes all that it issues later. Its raw stores are the exception.
    void hear_from_scalar(Pipe pipe) {
        Clock& clock = known_[int(pipe)];
        Tick raw_stores = clock.own.of_raw_stores;
        clock.join(known_to(Pipe::S));
        clock.own.of_raw_stores = raw_stores;
        next_scalar_tick();
    }

    void next_scalar_tick() {
        Ticks& known = known_[int(Pipe::S)].own;
        known.set(Pipe::S, known.of_raw_stores = advance(Pipe::S));
    }

    Clock known_[std::size(all_pipes)];
    Tick ticks_[std::size(all_pipes)] = {};
};

}  // namespace asc_sim
