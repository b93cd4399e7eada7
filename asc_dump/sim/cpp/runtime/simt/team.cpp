#include "simt/team.h"

#include <alloca.h>

#include <numeric>
#include <utility>

namespace asc_sim {
namespace {

constexpr int cycles_per_turn = 100;
constexpr int rounds_after_failure = 1000;

}  // namespace

// Not inlined, so that alloca's memory is given back.
__attribute__((noinline)) void call_own_copy(Closure body) {
    constexpr uintptr_t alignment = 64;
    auto room = reinterpret_cast<uintptr_t>(alloca(body.size + alignment));
    body.call(std::memcpy(reinterpret_cast<void*>((room + alignment) & -alignment), body.data, body.size));
}

void Team::run_bodies() {
    for (;;) {
        call_own_copy(current->team->body_);
        Team& team = *current->team;
        Fiber* fiber = std::exchange(current->fiber, nullptr);
        team.fibers_.give_back(fiber);
        team.end_turn(*fiber);
    }
}

void Team::start(dim3 shape, Closure body, Site started_from) {
    body_ = body;
    started_from_ = started_from;
    if (threads_.empty() || !is_same(shape, shape_)) {
        shape_ = shape;
        threads_.resize(volume(shape));
        for (uint32_t number = 0; number < threads_.size(); ++number) {
            Thread& thread = threads_[number];
            thread.core = &core_;
            thread.team = this;
            thread.actor.block = &block_;
            thread.actor.known = &block_.clocks.known_to(Pipe::V);
            thread.number = number;
            thread.index = index_of(number, shape);
        }
    }
    asc_sim_block_shape = shape;
    warps_.assign((threads_.size() + warpSize - 1) / warpSize, {});
    ready_.resize(threads_.size());
    std::iota(ready_.begin(), ready_.end(), 0);
    at_barrier_ = 0;
    has_failed_ = barriers_differ_ = false;
    start_epoch(&shape_);
}

Team::State Team::run() {
    // After a failure, a warp with no failed lane may have its own message or assert to write. It may also never end.
    for (int rounds_left = rounds_after_failure; !ready_.empty() && rounds_left; rounds_left -= has_failed_) {
        give_turns();
        if (release_warps()) {
            return State::polling;
        }
        if (ready_.empty() && at_barrier_ && !has_failed_) {
            has_failed_ = !open_barrier();
        }
    }
    checker_.end_epoch(block_, threads_);
    if (has_failed_) {
        discard();
    }
    return has_failed_ ? State::failed : State::finished;
}

void Team::discard() {
    for (Thread& thread : threads_) {
        Fiber* fiber = std::exchange(thread.fiber, nullptr);
        if (fiber && stacks_aside_.empty()) {
            fibers_.discard(fiber);
        }
    }
    stacks_aside_.clear();
}

void Team::put_aside() {
    for (Thread& thread : threads_) {
        if (thread.fiber) {
            stacks_aside_.push_back(thread.fiber->snapshot());
            fibers_.discard(thread.fiber);
        }
    }
}

void Team::take_back() {
    std::unordered_set<Fiber*> wanted;
    for (Thread& thread : threads_) {
        if (thread.fiber) {
            thread.fiber->restore(stacks_aside_[wanted.size()]);
            wanted.insert(thread.fiber);
        }
    }
    fibers_.take_these(wanted);
    stacks_aside_.clear();
    asc_sim_block_shape = wanted.empty() ? dim3() : shape_;
}

uint64_t Team::fingerprint() {
    for (uint32_t number = 0; number < warps_.size(); ++number) {
        for_each_lane(std::exchange(warps_[number].have_run, 0), [&](uint32_t lane) {
            if (uint32_t thread_number = number * warpSize + lane; thread_number < threads_.size()) {
                Thread& thread = threads_[thread_number];
                fingerprint_ ^= std::exchange(thread.fingerprint, thread.work_out_fingerprint());
                fingerprint_ ^= thread.fingerprint;
            }
        });
    }
    return fingerprint_;
}

void Team::wait_at_barrier() {
    if (at_barrier_++ == 0) {
        first_at_barrier_ = current;
    }
    barriers_differ_ |= current->calls.compare(first_at_barrier_->calls) != 0;
    end_turn(*current->fiber);
}

Meeting& Team::meet_warp(uint64_t brings) {
    Warp& warp = own_warp();
    current->brings = brings;
    warp.waiting |= own_lane_bit();
    end_turn(*current->fiber);
    return warp.meeting;
}

void Team::give_way() {
    own_warp().polling |= own_lane_bit();
    end_turn(*current->fiber);
}

void Team::abandon() {
    checker_.settle();
    checker_.note_failure();
    has_failed_ = own_warp().has_failed = true;
    end_turn(*current->fiber);
    __builtin_unreachable();
}

__attribute__((always_inline)) inline void Team::enter(Thread& thread) {
    if (!thread.fiber) {
        thread.fiber = fibers_.take();
        thread.calls.restart(started_from_);
        thread.patience = Thread::full_patience;
        thread.repeated_polls = thread.initializing_statics = 0;
    }
    warps_[thread.number / warpSize].have_run |= 1u << thread.number % warpSize;
    current = &thread;
    asc_sim_thread_index = thread.index;
    process.cycle += cycles_per_turn;
}

// Each thread switches straight to the next, and the last one back to here.
void Team::give_turns() {
    process.shuffle(ready_);
    turn_ = 0;
    enter(threads_[ready_[0]]);
    switch_context(hub_, current->fiber->context);
    ready_.clear();
}

void Team::end_turn(Fiber& fiber) {
    checker_.settle();
    if (++turn_ == ready_.size()) {
        return fiber.switch_to(hub_);
    }
    enter(threads_[ready_[turn_]]);
    if (current->fiber != &fiber) {
        fiber.switch_to(current->fiber->context);
    }
}

// True if a lane has given way. It may yet come to a warp operation, so the others of its warp wait for it.
bool Team::release_warps() {
    pollers_.clear();
    for (uint32_t number = 0; number < warps_.size(); ++number) {
        Warp& warp = warps_[number];
        uint32_t first = number * warpSize, released = 0;
        if (warp.polling && !has_failed_) {
            released = std::exchange(warp.polling, 0);
            for_each_lane(released, [&](int lane) { pollers_.push_back(first + lane); });
        } else if (warp.waiting && !warp.polling && !warp.has_failed) {
            released = warp.release_earliest(&threads_[first]);
        }
        for_each_lane(released, [&](int lane) { ready_.push_back(first + lane); });
    }
    return !pollers_.empty();
}

bool Team::open_barrier() {
    if (barriers_differ_ || (at_barrier_ < threads_.size() && !process.settings.early_return)) {
        report_stuck_barrier();
        checker_.note_failure();
        return false;
    }
    for (const Thread& thread : threads_) {
        if (thread.fiber) {
            ready_.push_back(thread.number);
        }
    }
    at_barrier_ = 0;
    checker_.end_epoch(block_, threads_);
    start_epoch(nullptr);
    return true;
}

void Team::start_epoch(const dim3* shape) {
    checker_.start_epoch(block_, shape);
    for (Thread& thread : threads_) {
        Checker::enter_epoch(thread.actor, thread.number);
    }
}

void Team::report_stuck_barrier() {
    auto first = std::find_if(threads_.begin(), threads_.end(), [](Thread& thread) { return thread.fiber; });
    Event event = report("barrier", first->origin());
    event.number("waits_for_all", !process.settings.early_return).open("threads", '[');
    for (const Thread& thread : threads_) {
        event.open(nullptr, '{').index("thread", thread.index);
        if (thread.fiber) {
            thread.calls.add_addresses(event.open("calls", '['));
            event.close(']').open("iterations", '[');
            for (const Frame& frame : thread.calls) {
                if (frame.is_loop()) {
                    event.number(nullptr, (frame.steps + 1) / 2);
                }
            }
            event.close(']');
        }
        event.close('}');
    }
    event.close(']');
}

}  // namespace asc_sim
