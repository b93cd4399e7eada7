#include "launch/launch.h"

#include <ctime>
#include <map>
#include <numeric>
#include <utility>

namespace asc_sim {

bool Launch::run() {
    asc_sim_grid_shape = shape_.grid;
    resources_.fibers.adapt_to_host_thread();
    resources_.checker.start_launch(shape_.grid);
    activity().note_change();
    bool succeeded = run_until_done();
    for (auto& core : waiting_) {
        core->discard();
        resources_.spare_cores.push_back(std::move(core));
    }
    return succeeded;
}

bool Launch::run_until_done() {
    std::vector<uint32_t> numbers(block_count());
    std::iota(numbers.begin(), numbers.end(), 0);
    process.shuffle(numbers);
    for (size_t started = 0; started < numbers.size() || !waiting_.empty();) {
        show_progress(started - waiting_.size());
        Core::State state;
        if (started < numbers.size() && waiting_.size() < process.settings.chip.vector_cores) {
            state = start_block(numbers[started++]);
        } else {
            auto ready = std::find_if(waiting_.begin(), waiting_.end(), [](auto& core) { return core->can_go_on(); });
            if (ready == waiting_.end()) {
                report_deadlock(numbers.size() - started);
                return false;
            }
            waiting_.splice(waiting_.end(), waiting_, ready);
            state = waiting_.back()->resume();
        }
        if (state != Core::State::waiting) {
            resources_.spare_cores.push_back(std::move(waiting_.back()));
            waiting_.pop_back();
        }
        if (state == Core::State::failed) {
            return false;
        }
    }
    return true;
}

Core::State Launch::start_block(uint32_t number) {
    uint32_t core_number = next_free_core();
    auto& spare = resources_.spare_cores;
    if (spare.empty()) {
        spare.push_back(std::make_unique<Core>(resources_.checker, resources_.fibers, waiting_.size()));
    }
    waiting_.push_back(std::move(spare.back()));
    spare.pop_back();
    return waiting_.back()->start(*this, number, core_number);
}

// Blocks take the cores in turn, as on a device whose blocks all take the same time.
uint32_t Launch::next_free_core() {
    for (;;) {
        uint32_t number = next_core_++ % process.settings.chip.vector_cores;
        if (std::none_of(waiting_.begin(), waiting_.end(), [&](auto& core) { return core->block().core == number; })) {
            return number;
        }
    }
}

void Launch::report_deadlock(size_t unstarted_blocks) {
    struct Group {
        Origin first;
        const char* waits_at;
        Crowd crowd;
    };
    std::map<Site, Group> groups;
    waiting_.sort([](auto& a, auto& b) { return a->block().number < b->block().number; });
    for (auto& core : waiting_) {
        core->for_each_waiter([&](const Origin& origin, const char* waits_at) {
            Crowd& crowd = groups.try_emplace(origin.site, Group{origin, waits_at, {}}).first->second.crowd;
            if (crowd.fits(origin)) {
                crowd.add(origin);
            }
        });
    }
    resources_.checker.note_failure();
    Event event = report("deadlock", groups.begin()->second.first);
    event.number("blocks", block_count()).number("unstarted", unstarted_blocks).number("waiting", waiting_.size());
    event.number("has_pipes", has_pipes()).open("waiters", '[');
    for (auto& [site, group] : groups) {
        add_origin(event.open(nullptr, '{').text("waits_at", group.waits_at), "origin", group.first);
        group.crowd.add_to(event);
        event.close('}');
    }
    event.close(']');
}

// Ten times a second, from the launch's second tenth on.
void Launch::show_progress(size_t done) {
    timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    int64_t tenth = now.tv_sec * 10 + now.tv_nsec / 100'000'000, last = std::exchange(last_shown_tenth_, tenth);
    if (last && last != tenth) {
        Event("progress").number("done", done).number("total", block_count());
    }
}

}  // namespace asc_sim
