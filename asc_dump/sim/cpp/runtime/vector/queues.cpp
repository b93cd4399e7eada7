#include "vector/queues.h"

namespace asc_sim::vector {
namespace {

Direction reversed(Direction direction) { return {direction.to, direction.from}; }

Queue& queue_of(Unit& unit, QueueId id) {
    if (id == 0 || id >= unit.pools.queues.size()) {
        report("queue without buffers", unit.scalar.origin());
        stop_here();
    }
    return unit.pools.queues[id];
}

Slot& slot_of(Unit& unit, const Part& part) {
    Slot* slot = unit.pools.slot_of(part);
    if (!slot) {
        report("tensor of no queue", unit.scalar.origin());
        stop_here();
    }
    return *slot;
}

Local hand_out(Unit& unit, Slot& slot, Slot::State state) {
    slot.state = state;
    slot.changed_at = unit.scalar.calls.site();
    return {unit.unified_buffer().data() + slot.part.offset, slot.part};
}

// Returns the flag that it has set, if it used one.
int signal(Unit& unit, Slot& slot, Direction direction) {
    if (!Unit::is_910b()) {
        unit.flags.expect_running(direction.from);
        unit.mutexes.wait(direction.from, slot.mutex);
        unit.mutexes.pass_on(direction.from, slot.mutex);
        return Slot::no_flag;
    }
    int id = unit.flags.free_id(direction);
    if (id >= Flags::device_ids && process.settings.checks) {
        Event event = report("ninth flag set", unit.scalar.origin());
        add_flag(event, direction, id);
    }
    unit.flags.take(direction, id);
    unit.flags.set(direction, id, true);
    return id;
}

void await(Unit& unit, Slot& slot, Direction direction, int& flag) {
    if (!Unit::is_910b()) {
        unit.mutexes.wait(direction.to, slot.mutex);
    } else if (int id = std::exchange(flag, Slot::no_flag); id != Slot::no_flag) {
        unit.flags.wait(direction, id);
        unit.flags.release(direction, id);
    }
}

// A flag that a device lacks does no harm until the kernel depends on it.
void await_needed(Unit& unit, Slot& slot, Direction direction, int& flag) {
    if (flag >= Flags::device_ids && process.settings.checks) {
        Event event = report("ninth flag awaited", unit.scalar.origin());
        add_flag(event, direction, flag);
    }
    await(unit, slot, direction, flag);
}

// On the 910B, a queue of another kind frees a tensor with a flag that the tensor's own queue does not wait for.
void expect_own_flag(Unit& unit, const Slot& slot, Direction own) {
    Direction set = slot.freed_direction;
    if (slot.freed_flag != Slot::no_flag && (set.from != own.from || set.to != own.to)) {
        report_about("freed by another queue", unit.scalar.origin(), unit, slot);
        stop_here();
    }
}

[[noreturn]] void fail_with_all_buffers(const char* kind, Unit& unit, const Queue& queue) {
    {
        Event event = report_about(kind, unit.scalar.origin(), unit, queue.slots[0]);
        event.number("buffers", queue.slots.size()).number("depth", queue.type.depth);
    }
    stop_here();
}

}  // namespace

Event report_about(const char* kind, const Origin& origin, Unit& unit, const Slot& slot) {
    Event event = report(kind, origin);
    add_spot(event, {unit.unified_buffer(), slot.part.offset, 0, &slot.part});
    if (slot.changed_at) {
        add_origin(event, "earlier", unit.scalar.origin_at(slot.changed_at));
    }
    return event;
}

void wait_for_freed_buffers(Unit& unit, Queue& queue) {
    for (Slot& slot : queue.slots) {
        if (slot.freed_flag != Slot::no_flag) {
            await(unit, slot, slot.freed_direction, slot.freed_flag);
        }
    }
}

Local allocate_tensor(QueueId id) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    Queue& queue = queue_of(unit, id);
    for (size_t tries = 0; tries < queue.slots.size(); ++tries) {
        Slot& slot = queue.slots[queue.next_slot];
        queue.next_slot = queue.next_slot + 1 == queue.slots.size() ? 0 : queue.next_slot + 1;
        if (slot.is_free()) {
            expect_own_flag(unit, slot, reversed(queue.type.direction));
            await_needed(unit, slot, reversed(queue.type.direction), slot.freed_flag);
            return hand_out(unit, slot, Slot::allocated);
        }
    }
    fail_with_all_buffers("no free buffer", unit, queue);
}

void enqueue(QueueId id, const Local& tensor, const Direction& direction) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    Queue& queue = queue_of(unit, id);
    Slot& slot = slot_of(unit, tensor.part);
    if (queue.type.depth && queue.waiting.size() == size_t(queue.type.depth)) {
        fail_with_all_buffers("full queue", unit, queue);
    }
    if (slot.state == Slot::freed && process.settings.checks) {
        report_about("freed tensor", unit.scalar.origin(), unit, slot);
    }
    queue.waiting.push_back(slot.part);
    slot.queued_flag = signal(unit, slot, direction);
    hand_out(unit, slot, Slot::queued);
}

Local dequeue(QueueId id, const Direction& direction, const Local* tensor) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    Queue& queue = queue_of(unit, id);
    auto is_wanted = [&](const Part& part) { return !tensor || part.offset == tensor->part.offset; };
    auto part = std::find_if(queue.waiting.begin(), queue.waiting.end(), is_wanted);
    if (part == queue.waiting.end()) {
        fail_with_all_buffers("empty queue", unit, queue);
    }
    Slot& slot = slot_of(unit, *part);
    queue.waiting.erase(part);
    await_needed(unit, slot, direction, slot.queued_flag);
    return hand_out(unit, slot, slot.state == Slot::freed ? Slot::freed : Slot::dequeued);
}

void free_tensor(QueueId id, const Local& tensor) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    Direction direction = reversed(queue_of(unit, id).type.direction);
    Slot& slot = slot_of(unit, tensor.part);
    if (slot.state == Slot::freed) {
        if (process.settings.checks) {
            report_about("freed twice", unit.scalar.origin(), unit, slot);
        }
        return;
    }
    slot.freed_direction = direction;
    slot.freed_flag = signal(unit, slot, direction);
    hand_out(unit, slot, Slot::freed);
}

void wait_for_freed(QueueId id) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    wait_for_freed_buffers(unit, queue_of(unit, id));
}

uint32_t count_queued(QueueId id) { return queue_of(Unit::calling_from(ASC_SIM_CALLER), id).waiting.size(); }

bool has_free_buffer(QueueId id) {
    const Queue& queue = queue_of(Unit::calling_from(ASC_SIM_CALLER), id);
    return std::any_of(queue.slots.begin(), queue.slots.end(), [](const Slot& slot) { return slot.is_free(); });
}

}  // namespace asc_sim::vector
