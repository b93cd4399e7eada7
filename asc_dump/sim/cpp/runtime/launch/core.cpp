#include "launch/core.h"

#include <utility>

#include "launch/launch.h"

namespace asc_sim {
namespace {

constexpr size_t scalar_stack_size = 8 << 20;

constexpr int cost_of_poll = Thread::full_patience / 16;

// A loop that counts its tries never repeats a state. After this many polls its core lets the others run all the same.
constexpr int polls_before_giving_way = 1024;

}  // namespace

Core::Core(Checker& checker, FiberPool& fibers, size_t number)
    : checker_(checker), fiber_(scalar_stack_size, number), team_(*this, block_, checker, fibers) {
    scalar_.core = this;
    scalar_.fiber = &fiber_;
    scalar_.actor = storing_scalar_ = Actor::of_pipe(block_, Pipe::S);
}

Core::State Core::start(Launch& launch, uint32_t block_number, uint32_t core_number) {
    launch_ = &launch;
    checker_.start_block(block_, block_number, core_number, launch.has_pipes());
    scalar_.calls.restart(0);
    scalar_.calls.address = 0;
    scalar_.patience = Thread::full_patience;
    scalar_.repeated_polls = scalar_.initializing_statics = 0;
    runs_threads_ = has_polled_long_ = false;
    loops_ = {};
    asc_sim_block_shape = dim3();
    fiber_.restart(run_block);
    return resume();
}

Core::State Core::resume() {
    asc_sim_block_index = index_of(block_.number, asc_sim_grid_shape);
    asc_sim_thread_index = scalar_.index;
    current = &scalar_;
    switch_context(scheduler_, fiber_.context);
    current = nullptr;
    return state_;
}

bool Core::can_go_on() const {
    if (waits_at_) {
        return is_wait_over_();
    }
    const Activity& activity = launch_->activity();
    bool is_looping = loops_.is_since(activity.changes()) && loops_.has_found_loop();
    return !is_looping && !activity.has_been_idle_for_long();
}

void Core::discard() {
    team_.discard();
    memory_.release();
}

void Core::for_each_waiter(const std::function<void(const Origin&, const char*)>& visit) {
    if (!runs_threads_) {
        return visit(scalar_.origin(), waits_at_ ? waits_at_ : "poll");
    }
    team_.for_each_waiter(
        [&](Thread& thread, bool is_polling) { visit(thread.origin(), is_polling ? "poll" : "threads"); });
}

Actor& Core::scalar_actor(Access access) {
    if (access != Access::read) {
        checker_.settle();
    }
    Actor& actor = access == Access::read ? scalar_.actor : storing_scalar_;
    actor.now = Stamp::of_pipe(block_.serial, Pipe::S, block_.clocks.tick(Pipe::S));
    actor.has_auto_sync = false;
    if (actor.knows != block_.knows) {
        actor = Actor::of_pipe(block_, Pipe::S);
    }
    return actor;
}

void Core::run_block() {
    Core& core = *current->core;
    const Launch& launch = core.launch();
    if (launch.has_pipes()) {
        launch.run_scalar_code(core);
    } else {
        core.run_threads(launch.block_shape(), launch.body());
    }
    core.end(State::finished);
}

void Core::run_threads(dim3 shape, Closure body) {
    checker_.settle();
    if (block_.has_pipes) {
        block_.clocks.issue(Pipe::V);
    }
    runs_threads_ = true;
    team_.start(shape, body, block_.has_pipes ? scalar_.calls.site() : 0);
    Team::State state;
    while ((state = team_.run()) == Team::State::polling) {
        let_others_run_if_stuck();
    }
    runs_threads_ = false;
    current = &scalar_;
    asc_sim_thread_index = scalar_.index;
    asc_sim_block_shape = dim3();
    if (state == Team::State::failed) {
        end(State::failed);
    }
    if (block_.has_pipes) {
        block_.clocks.note_finished(Pipe::V);  // on a chip with SIMT, V finishes one call before the next
    }
}

void Core::note_poll(Thread& thread, const Buffer& buffer, uintptr_t address) {
    bool is_repeat = launch_->activity().note_poll(address, thread.calls.is_in_counted_loops());
    thread.repeated_polls += is_repeat && buffer.kind != Buffer::on_chip;
    spend_patience(thread, cost_of_poll);
}

Event Core::record(const char* kind) {
    Origin origin = current->origin();
    launch_->has_printed = true;
    Event event(kind);
    add_origin(event.number("core", block_.core).number("blocks", launch_->block_count()), "origin", origin);
    return event;
}

void Core::give_way(Thread& thread) {
    thread.patience = Thread::full_patience;
    if (thread.repeated_polls >= polls_before_giving_way) {
        thread.repeated_polls = 0;
        has_polled_long_ = true;
    }
    thread.is_scalar() ? let_others_run_if_stuck() : team_.give_way();
}

void Core::let_others_run_if_stuck() {
    checker_.settle();
    uint64_t changes = launch_->activity().changes();
    if (loops_.is_since(changes)) {
        loops_.add_state(runs_threads_ ? team_.fingerprint() : scalar_.work_out_fingerprint());
    } else {
        loops_.restart(changes);
    }
    waits_at_ = nullptr;
    if (std::exchange(has_polled_long_, false) || !can_go_on()) {
        wait();
    }
}

void Core::wait_until(const char* what, std::function<bool()> is_over) {
    checker_.settle();
    waits_at_ = what;
    is_wait_over_ = std::move(is_over);
    if (!can_go_on()) {
        wait();
    }
}

void Core::wait() {
    checker_.report_undefined_reads(block_);  // the epoch may never end
    team_.put_aside();
    memory_.put_aside();
    state_ = State::waiting;
    fiber_.switch_to(scheduler_);
    memory_.take_back();
    team_.take_back();
}

void Core::abandon(Thread& thread) {
    if (!thread.is_scalar()) {
        team_.abandon();
    }
    checker_.settle();
    checker_.note_failure();
    end(State::failed);
}

void Core::end(State state) {
    checker_.settle();
    if (block_.clocks.is_exhausted()) {
        report("too many calls", scalar_.origin());
    }
    memory_.release();
    state_ = state;
    fiber_.switch_to(scheduler_);
    __builtin_unreachable();
}

}  // namespace asc_sim
