#include "simt/scheduler.h"

#include <alloca.h>

#include <numeric>
#include <utility>

#include "process/findings.h"
#include "races/checker.h"
#include "races/timeline.h"
#include "simt/warp.h"

namespace asc_sim {

dim3 asc_sim_thread_index, asc_sim_block_index, asc_sim_block_shape, asc_sim_grid_shape;

namespace {

constexpr int cycles_per_turn = 100;
constexpr int full_patience = 1 << 12;
constexpr int rounds_after_failure = 1000;

// A thread holds a fiber from its start to its end, so threads that never wait all use the same one.
auto& idle_fibers = *new std::vector<Fiber*>;

// The threads that run together: a block's, or the one scalar thread that starts those in a hybrid kernel.
class Team {
public:
    static inline Team* running = nullptr;

    bool run(dim3 shape, Closure body);
    void start_epoch_in_new_phase() { checker::start_epoch(threads_, &shape_); }
    void end_epoch() { checker::end_epoch(threads_); }
    void enter(Thread& thread);
    void exchange_first(Thread& other);
    static void discard(Thread& thread);

    // Ends the running thread's turn.
    void pass_on(Fiber& from);

    Warp& warp() { return warps_[current->number / warpSize]; }

    void arrive_at_barrier();

    bool has_failed = false;

private:
    static void run_bodies();
    void prepare(dim3 shape);
    void give_turns();
    void release_warps();
    bool open_barrier();

    dim3 shape_;
    Closure body_;
    std::vector<Thread> threads_;
    std::vector<Warp> warps_;
    std::vector<uint32_t> ready_;
    size_t turn_ = 0;
    size_t at_barrier_ = 0;
    const Thread* first_at_barrier_ = nullptr;
    bool barriers_differ_ = false;
    Context hub_;
};

Team& scalar_team = *new Team;
Team& simt_team = *new Team;

bool Team::run(dim3 shape, Closure body) {
    // An idle fiber may keep the address of `current` in a register, and each host thread has its own.
    if (static Thread** last_host = nullptr; std::exchange(last_host, &current) != &current) {
        for (Fiber* fiber : idle_fibers) {
            fiber->restart(run_bodies);
        }
    }
    Team* outer = running;
    Thread* starter = current;
    Site started_from = starter ? starter->site() : 0;
    if (outer) {
        checker::settle();
        outer->end_epoch();
    }
    running = this;
    body_ = body;
    prepare(shape);
    for (Thread& thread : threads_) {
        thread.started_from = started_from;
    }
    start_epoch_in_new_phase();

    // After a failure, a warp with no failed lane may have its own message or assert to write. It may also never end.
    bool is_stuck = false;
    for (int rounds_left = rounds_after_failure; !ready_.empty() && rounds_left; rounds_left -= has_failed) {
        give_turns();
        release_warps();
        if (ready_.empty() && at_barrier_ && !has_failed) {
            is_stuck = !open_barrier();
        }
    }
    end_epoch();

    for (Thread& thread : threads_) {
        discard(thread);
    }
    running = outer;
    current = nullptr;
    if (outer) {
        outer->start_epoch_in_new_phase();
        outer->enter(*starter);
    }
    return !has_failed && !is_stuck;
}

void Team::discard(Thread& thread) {
    if (thread.fiber) {
        thread.fiber->restart(run_bodies);
        idle_fibers.push_back(std::exchange(thread.fiber, nullptr));
    }
}

void Team::exchange_first(Thread& other) {
    std::swap(threads_[0].fiber, other.fiber);
    std::swap(threads_[0].frames, other.frames);
}

void Team::prepare(dim3 shape) {
    if (threads_.empty() || std::memcmp(&shape, &shape_, sizeof shape) != 0) {
        shape_ = shape;
        threads_.resize(volume(shape));
        for (uint32_t number = 0; number < threads_.size(); ++number) {
            threads_[number].number = number;
            threads_[number].index = index_of(number, shape);
        }
    }
    asc_sim_block_shape = shape;
    warps_.assign((threads_.size() + warpSize - 1) / warpSize, {});
    ready_.resize(threads_.size());
    std::iota(ready_.begin(), ready_.end(), 0);
    at_barrier_ = 0;
    has_failed = barriers_differ_ = false;
}

// Not inlined, so that alloca's memory is given back.
__attribute__((noinline)) void call_own_copy(Closure body) {
    constexpr uintptr_t alignment = 64;
    auto room = reinterpret_cast<uintptr_t>(alloca(body.size + alignment));
    body.call(std::memcpy(reinterpret_cast<void*>((room + alignment) & -alignment), body.data, body.size));
}

void Team::run_bodies() {
    for (;;) {
        call_own_copy(running->body_);
        idle_fibers.push_back(std::exchange(current->fiber, nullptr));
        running->pass_on(*idle_fibers.back());
    }
}

inline void Team::enter(Thread& thread) {
    if (!thread.fiber) {
        if (idle_fibers.empty()) {
            idle_fibers.push_back(new Fiber);
            idle_fibers.back()->restart(run_bodies);
        }
        thread.fiber = idle_fibers.back();
        idle_fibers.pop_back();
        thread.frames.clear();
    }
    thread.patience = full_patience;
    current = &thread;
    asc_sim_thread_index = thread.index;
    timeline.cycle += cycles_per_turn;
}

void Team::give_turns() {
    put_in_order(ready_);
    turn_ = 0;
    enter(threads_[ready_[0]]);
    switch_context(hub_, current->fiber->context);
    ready_.clear();
}

void Team::pass_on(Fiber& from) {
    checker::settle();
    if (++turn_ == ready_.size()) {
        return switch_context(from.context, hub_);
    }
    enter(threads_[ready_[turn_]]);
    if (current->fiber != &from) {
        switch_context(from.context, current->fiber->context);
    }
}

// A lane that polls may yet come to a warp operation, so the others wait for it.
void Team::release_warps() {
    for (uint32_t number = 0; number < warps_.size(); ++number) {
        Warp& warp = warps_[number];
        uint32_t first = number * warpSize, released = 0;
        if (warp.polling && !has_failed) {
            released = std::exchange(warp.polling, 0);
        } else if (warp.waiting && !warp.polling && !warp.has_failed) {
            released = warp.release_earliest(&threads_[first]);
        }
        for_each_lane(released, [&](int lane) { ready_.push_back(first + lane); });
    }
}

void Team::arrive_at_barrier() {
    if (at_barrier_++ == 0) {
        first_at_barrier_ = current;
    }
    barriers_differ_ |= compare_positions(*current, *first_at_barrier_) != 0;
}

bool Team::open_barrier() {
    if (barriers_differ_ || (at_barrier_ < threads_.size() && !settings.early_return)) {
        report_barrier(threads_);
        return false;
    }
    for (const Thread& thread : threads_) {
        if (thread.fiber) {
            ready_.push_back(thread.number);
        }
    }
    at_barrier_ = 0;
    end_epoch();
    checker::start_epoch(threads_);
    return true;
}

uint32_t lane_bit() { return 1u << current->number % warpSize; }
void end_turn() { Team::running->pass_on(*current->fiber); }

// SplitMix64. The standard library's distributions differ between versions, and a seed must give one order everywhere.
uint64_t next_random() {
    static uint64_t state = settings.seed;
    uint64_t bits = state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

}  // namespace

bool run_scalar(Closure body) { return scalar_team.run(1, body); }
bool run_threads(dim3 shape, Closure body) { return simt_team.run(shape, body); }
bool is_scalar() { return Team::running == &scalar_team; }

void wait_at_barrier() {
    Team::running->arrive_at_barrier();
    end_turn();
}

Meeting& meet_warp(uint64_t brings) {
    Warp& warp = Team::running->warp();
    current->brings = brings;
    warp.waiting |= lane_bit();
    end_turn();
    return warp.meeting;
}

void give_way() {
    Team::running->warp().polling |= lane_bit();
    end_turn();
}

void abandon_thread() {
    checker::settle();
    checker::is_muted = Team::running->has_failed = Team::running->warp().has_failed = true;
    end_turn();
    __builtin_unreachable();
}

void put_scalar_aside(Thread& aside) {
    scalar_team.exchange_first(aside);
    scalar_team.pass_on(*aside.fiber);
}

bool resume_scalar(Thread& aside) {
    scalar_team.exchange_first(aside);
    return run_scalar({});
}

void discard(Thread& aside) { Team::discard(aside); }

void put_in_order(std::vector<uint32_t>& numbers) {
    for (size_t left = settings.seed ? numbers.size() : 0; left > 1; --left) {
        std::swap(numbers[left - 1], numbers[next_random() % left]);
    }
}

void add_calls(Event& event, const Thread& thread) {
    constexpr size_t most_frames = 256;
    event.number(nullptr, thread.address);
    for (size_t depth = thread.frames.size(), left = most_frames; depth && left; --depth, --left) {
        if (const Frame& frame = thread.frames[depth - 1]; !frame.steps) {
            event.number(nullptr, frame.address);
        }
    }
    add_addresses(event, thread.started_from);
}

}  // namespace asc_sim
