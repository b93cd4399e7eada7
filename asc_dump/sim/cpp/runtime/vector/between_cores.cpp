// The functions of asc_sim/calls/order.h by which one core waits for others.
#include "vector/elementwise.h"

namespace asc_sim::vector {
namespace {

constexpr const char *sync_all_call = "SyncAll", *cross_core_call = "CrossCoreWaitFlag", *signal_call = "IBWait",
                     *turn_call = "WaitPreBlock", *group_call = "GroupBarrier";

Peers finished_work(Unit& unit, Pipes pipes) {
    unit.check_as_plain_read();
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
    unit.wait_until(std::get<0>(point), [&] { return !signals.empty(); });
    learn(unit, every_pipe, signals.front());
    signals.pop_front();
    device.resources.activity.note_change();
}

// Some slots of a workspace. Each is a block of 32 bytes that starts with a count.
struct Slots {
    uintptr_t start;
    size_t count;

    Slots(const void* workspace, size_t first, size_t count)
        : start(reinterpret_cast<uintptr_t>(workspace) + first * block_size), count(count) {}

    // Ends the block if they leave their buffer.
    const Buffer* find_buffer(Unit& unit) const {
        return device.find_buffer(unit.scalar, Access::read, start, count * block_size, sizeof(int32_t));
    }
};

// The counts are not simulated, but a device needs the room for them, and overwrites the tensor in UB.
void copy_slots_to(const Local& scratch, Unit& unit, const Slots& slots) {
    slots.find_buffer(unit);
    unit.barrier(every_pipe);
    Call call(unit, Pipe::MTE2);
    use_as_scratch(call, scratch, sizeof(int32_t), slots.count * block_size / sizeof(int32_t));
    unit.barrier(every_pipe);
}

// A device hangs or goes on too soon if the counts do not start as zeros.
void expect_cleared(Unit& unit, const Slots& slots) {
    const Buffer* buffer = process.settings.checks ? slots.find_buffer(unit) : nullptr;
    for (size_t slot = 0; buffer && slot < slots.count; ++slot) {
        if (size_t offset = slots.start + slot * block_size - buffer->start;
            !buffer->defined.all(offset, sizeof(int32_t))) {
            Event event = report("workspace not cleared", unit.scalar.origin());
            return add_spot(event, {*buffer, int64_t(offset)});
        }
    }
}

// The blocks of a pair are those of one AI Core.
Shared::Point cross_core_point(const Unit& unit, int64_t id) {
    return {cross_core_call, unit.cross_core_modes[id] == 0 ? 0 : 1 + unit.block.number / 2, id};
}

Slots signal_slot(const Unit& unit, const Workspace& workspace, int64_t block, int64_t id) {
    return {workspace.global, size_t(id * unit.core.launch().block_count() + block), 1};
}

Shared::Point turn_point(const Workspace& workspace, uint32_t block) {
    return {turn_call, reinterpret_cast<uintptr_t>(workspace.global), block};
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

void sync_through_memory(const Workspace& workspace, int64_t blocks) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    uint32_t launched = unit.core.launch().block_count();
    unit.require("usedCores", blocks, 0, launched);
    Shared::Point point{sync_all_call, reinterpret_cast<uintptr_t>(workspace.global), 0};
    if (blocks && unit.block.number >= blocks) {
        return unit.barrier(every_pipe);
    }
    Slots slots(workspace.global, 0, blocks ? blocks : launched);
    copy_slots_to(workspace.local, unit, slots);
    arrive(unit, point, every_pipe);
    wait_for_all(unit, point, slots.count, every_pipe);
    expect_cleared(unit, slots);
}

void set_cross_core_flag(uint32_t mode, Pipe pipe, int64_t id) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    unit.require("flagId", id, 0, std::size(unit.cross_core_modes) - 1);
    if (mode > 1) {
        unit.refuse_cube("signals a cube core");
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

void set_signal(const Workspace& workspace, int64_t block, int64_t id) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    Slots slot = signal_slot(unit, workspace, block, id);
    Shared::Point point{signal_call, slot.start, 0};
    copy_slots_to(workspace.local, unit, slot);
    expect_cleared(unit, slot);
    unit.wait_until("IBSet", [&] { return unit.shared.signals[point].empty(); });  // a slot holds one signal
    send(unit, point);
}

void wait_signal(const Workspace& workspace, int64_t block, int64_t id) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    Slots slot = signal_slot(unit, workspace, block, id);
    copy_slots_to(workspace.local, unit, slot);
    receive(unit, {signal_call, slot.start, 0});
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
    expect_cleared(unit, {groups.workspace, 0, 1});
    count_in(unit, group_point(groups, true));
}

void wait_for_turn(const Workspace& workspace) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    copy_slots_to(workspace.local, unit, {workspace.global, 0, unit.core.launch().block_count()});
    Shared::Point point = turn_point(workspace, unit.block.number);
    if (bool is_very_first = unit.arrivals[point]++ == 0 && unit.block.number == 0; !is_very_first) {
        receive(unit, point);
    }
}

void end_turn(const Workspace& workspace) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    unit.barrier(every_pipe);
    uint32_t next = (unit.block.number + 1) % unit.core.launch().block_count();
    send(unit, turn_point(workspace, next));
}

}  // namespace asc_sim::vector
