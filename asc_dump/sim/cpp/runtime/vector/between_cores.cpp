// The functions of asc_sim/calls/order.h by which one core waits for others.
#include "vector/unit.h"

namespace asc_sim::vector {
namespace {

constexpr const char *sync_all_call = "SyncAll", *cross_core_call = "CrossCoreWaitFlag", *signal_call = "IBWait",
                     *turn_call = "WaitPreBlock", *group_call = "GroupBarrier";

Peers finished_work(Unit& unit, Pipes pipes) {
    unit.settle();
    Clock finished;
    for (Pipe pipe : all_pipes) {
        if (pipes & bit_of(pipe)) {
            unit.flags.expect_running(pipe);
            finished.join(unit.block.clocks.finished(pipe));
        }
    }
    device.resources.activity.note_change();
    return unit.block.publish(finished);
}

void learn(Unit& unit, Pipes pipes, const Peers& others) {
    for (Pipe pipe : all_pipes) {
        if (pipes & bit_of(pipe)) {
            unit.block.learn(pipe, others);
        }
    }
}

void arrive(Unit& unit, const Shared::Point& point, Pipes triggers) {
    unit.shared.rendezvous[point].arrive(unit.arrivals[point]++, finished_work(unit, triggers));
}

void wait_for_group(Unit& unit, const Shared::Point& point, uint32_t arrivers, uint32_t leavers, Pipes waiters) {
    Rendezvous& rendezvous = unit.shared.rendezvous[point];
    uint64_t round = unit.departures[point]++;
    unit.wait_until(std::get<0>(point), [&] { return rendezvous.is_complete(round, arrivers); });
    learn(unit, waiters, rendezvous.leave(round, leavers));
}

void wait_for_all(Unit& unit, const Shared::Point& point, uint32_t members, Pipes waiters) {
    wait_for_group(unit, point, members, members, waiters);
}

void send(Unit& unit, const Shared::Point& point) {
    unit.shared.signals[point].push_back(finished_work(unit, every_pipe));
}

void receive(Unit& unit, const Shared::Point& point) {
    std::deque<Peers>& signals = unit.shared.signals[point];
    unit.barrier(every_pipe);
    unit.wait_until(std::get<0>(point), [&] { return !signals.empty(); });
    learn(unit, every_pipe, signals.front());
    signals.pop_front();
    device.resources.activity.note_change();
}

// A device counts in the workspace, so it hangs or goes on too soon if that does not start as zeros.
void expect_cleared(Unit& unit, const void* workspace) {
    auto address = reinterpret_cast<uintptr_t>(workspace);
    Buffer* buffer = device.find_buffer(unit.scalar, Access::read, address, sizeof(int32_t), sizeof(int32_t));
    if (buffer && !buffer->defined.all(address - buffer->start, sizeof(int32_t)) && process.settings.checks) {
        Event event = report("workspace not cleared", unit.scalar.origin());
        add_spot(event, {*buffer, int64_t(address - buffer->start)});
    }
}

// The blocks of a pair are those of one AI Core.
Shared::Point cross_core_point(const Unit& unit, int64_t id) {
    return {cross_core_call, unit.cross_core_modes[id] == 0 ? 0 : 1 + unit.block.number / 2, id};
}

Shared::Point signal_point(const void* workspace, int64_t block, int64_t id) {
    return {signal_call, reinterpret_cast<uintptr_t>(workspace), block << 32 | id};
}

// A GroupBarrier has a point for its arrivers and one for its waiters.
Shared::Point group_point(const Groups& groups, bool is_for_waiters) {
    return {group_call, reinterpret_cast<uintptr_t>(groups.workspace), is_for_waiters};
}

// A device counts a block in by an atomic copy, and then turns atomic copies off.
void count_in(Unit& unit, const Shared::Point& point) {
    arrive(unit, point, bit_of(Pipe::S) | bit_of(Pipe::MTE3));
    unit.modes.accumulation = Accumulation::none;
}

}  // namespace

void sync_all(Pipes triggers, Pipes waiters) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    Shared::Point point{sync_all_call, 0, 0};
    arrive(unit, point, triggers);
    wait_for_all(unit, point, unit.core.launch().block_count(), waiters);
}

void sync_through_memory(const void* workspace, int64_t blocks) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    uint32_t launched = unit.core.launch().block_count();
    unit.require("usedCores", blocks, 0, launched);
    Shared::Point point{sync_all_call, reinterpret_cast<uintptr_t>(workspace), 0};
    if (blocks && unit.block.number >= blocks) {
        return unit.barrier(every_pipe);
    }
    arrive(unit, point, every_pipe);
    wait_for_all(unit, point, blocks ? blocks : launched, every_pipe);
    expect_cleared(unit, workspace);
}

void set_cross_core_flag(uint32_t mode, Pipe pipe, int64_t id) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    unit.require("flagId", id, 0, std::size(unit.cross_core_modes) - 1);
    if (mode > 1) {
        report("needs cube unit", unit.scalar.origin());
        stop_here();
    }
    unit.cross_core_modes[id] = mode;
    arrive(unit, cross_core_point(unit, id), bit_of(pipe));
}

void wait_cross_core_flag(int64_t id) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    unit.require("flagId", id, 0, std::size(unit.cross_core_modes) - 1);
    uint32_t blocks = unit.core.launch().block_count();
    uint32_t members = unit.cross_core_modes[id] == 0 ? blocks : std::min(2u, blocks - unit.block.number / 2 * 2);
    wait_for_all(unit, cross_core_point(unit, id), members, every_pipe);
}

void set_signal(const void* workspace, int64_t block, int64_t id) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    Shared::Point point = signal_point(workspace, block, id);
    unit.barrier(every_pipe);
    unit.wait_until("IBSet", [&] { return unit.shared.signals[point].empty(); });  // a slot holds one signal
    send(unit, point);
}

void wait_signal(const void* workspace, int64_t block, int64_t id) {
    receive(Unit::calling_from(ASC_SIM_CALLER), signal_point(workspace, block, id));
}

void arrive_at_group_barrier(const Groups& groups, int64_t index) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    unit.require("arriveIndex", index, 0, int64_t(groups.arrivers) - 1);
    if (unit.arrivals[group_point(groups, false)]) {
        wait_for_group(unit, group_point(groups, true), groups.waiters, groups.arrivers, every_pipe);
    }
    count_in(unit, group_point(groups, false));
}

void wait_at_group_barrier(const Groups& groups, int64_t index) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    unit.require("waitIndex", index, 0, int64_t(groups.waiters) - 1);
    wait_for_group(unit, group_point(groups, false), groups.arrivers, groups.waiters, every_pipe);
    expect_cleared(unit, groups.workspace);
    count_in(unit, group_point(groups, true));
}

void wait_for_turn(const void* workspace) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    Shared::Point point{turn_call, reinterpret_cast<uintptr_t>(workspace), unit.block.number};
    bool is_very_first = unit.arrivals[point]++ == 0 && unit.block.number == 0;
    is_very_first ? unit.barrier(every_pipe) : receive(unit, point);
}

void end_turn(const void* workspace) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    unit.barrier(every_pipe);
    uint32_t next = (unit.block.number + 1) % unit.core.launch().block_count();
    send(unit, {turn_call, reinterpret_cast<uintptr_t>(workspace), next});
}

}  // namespace asc_sim::vector
