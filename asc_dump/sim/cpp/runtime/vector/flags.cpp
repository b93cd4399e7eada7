#include "vector/flags.h"

namespace asc_sim::vector {

Event& add_flag(Event& event, Direction direction, int64_t id) {
    return event.text("from", name_of(direction.from)).text("to", name_of(direction.to)).number("flag", id);
}

void Flags::set(Direction direction, int id, bool is_of_queue) {
    expect_running(direction.from);
    auto is_this = [&](const Flag& flag) { return flag.is(direction, id); };
    if (auto wait = std::find_if(unanswered_.begin(), unanswered_.end(), is_this); wait != unanswered_.end()) {
        unanswered_.erase(wait);
        return clocks_.wait_for(direction.to, direction.from);
    }
    Site site = scalar_.calls.site();
    if (auto earlier = std::find_if(set_.begin(), set_.end(), is_this); earlier != set_.end()) {
        if (direction.from == direction.to) {  // such a flag is a barrier, and has no state
            set_.erase(earlier);
        } else if (process.settings.checks) {
            Event event = report("flag set twice", origin_on(direction.from, scalar_), earlier->site);
            add_flag(event, direction, id).number("has_queue", is_of_queue || earlier->is_of_queue);
            add_origin(event, "earlier", scalar_.origin_at(earlier->site));
        }
    }
    // A loop that sets and never waits must not fill the memory.
    constexpr size_t most_set = 1024;
    if (set_.size() < most_set) {
        set_.push_back({direction, id, site, is_of_queue, clocks_.finished(direction.from)});
    }
}

void Flags::wait(Direction direction, int id) {
    auto flag = std::find_if(set_.begin(), set_.end(), [&](const Flag& flag) { return flag.is(direction, id); });
    if (flag != set_.end()) {
        clocks_.wait(direction.to, flag->clock);
        set_.erase(flag);
        return;
    }
    unanswered_.push_back({direction, id, scalar_.calls.site(), false, {}});
    expect_running(Pipe::S);
}

void Flags::report_if_stuck(Pipe pipe) const {
    for (const Flag& wait : unanswered_) {
        if (wait.direction.to == pipe) {
            Origin origin = scalar_.origin_at(wait.site);
            origin.pipe_name = pipe;
            {
                Event event = report("flag never set", origin);
                add_flag(event, wait.direction, wait.id);
            }
            stop_here();
        }
    }
}

void Flags::report_left_set() const {
    for (const Flag& flag : set_) {
        if (!flag.is_of_queue && flag.direction.from != flag.direction.to) {
            Origin origin = scalar_.origin_at(flag.site);
            origin.pipe_name = flag.direction.from;
            Event event = report("flag left set", origin);
            add_flag(event, flag.direction, flag.id);
        }
    }
}

void Mutexes::lock(Pipe pipe, int id) {
    Origin origin = origin_on(pipe, scalar_);
    if (const std::optional<Origin>& holder = at(id).holder; holder && process.settings.checks) {
        add_origin(report("mutex locked twice", origin).number("mutex", id), "earlier", *holder);
    }
    at(id).holder = origin;
    wait(pipe, id);
}

void Mutexes::unlock(Pipe pipe, int id) {
    std::optional<Origin> holder = std::exchange(at(id).holder, std::nullopt);
    if ((!holder || holder->pipe_name != pipe) && process.settings.checks) {
        report("mutex not locked", origin_on(pipe, scalar_)).number("mutex", id);
    }
    pass_on(pipe, id);
}

int Mutexes::allocate() {
    int id = __builtin_ctzll(~taken_ | 1ull << 63);
    taken_ |= 1ull << id;
    return id;
}

void Mutexes::report_left_locked() const {
    for (size_t id = 0; id < mutexes_.size(); ++id) {
        if (mutexes_[id].holder) {
            report("mutex left locked", *mutexes_[id].holder).number("mutex", id);
        }
    }
}

}  // namespace asc_sim::vector
