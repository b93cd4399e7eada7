// The functions of asc_sim/calls/buffers.h that hand out UB.
#include "vector/queues.h"

namespace asc_sim::vector {
namespace {

constexpr size_t most_buffers = 64;

uint64_t whole_blocks(uint64_t size) { return (size + block_size - 1) / block_size * block_size; }

// A finding names an address by the newest part that holds it, so those that a new part covers are forgotten.
Local add_part(Unit& unit, const Part& part) {
    Buffer& buffer = unit.unified_buffer();
    auto is_covered = [&](const Part& old) {
        return part.offset <= old.offset && old.offset + old.size <= part.offset + part.size;
    };
    buffer.parts.erase(std::remove_if(buffer.parts.begin(), buffer.parts.end(), is_covered), buffer.parts.end());
    buffer.parts.push_back(part);
    unit.pools.highest_used = std::max<size_t>(unit.pools.highest_used, part.offset + part.size);
    if (!Unit::is_910b()) {
        unit.use_top_of_buffer();
    }
    return {buffer.data() + part.offset, part};
}

[[noreturn]] void report_lack_of_room(Unit& unit, const std::vector<Part>& earlier, uint64_t count, uint64_t size,
                                      uint64_t room, bool is_pool) {
    {
        Event event = report("no room in UB", unit.scalar.origin());
        event.number("count", count)
            .number("size", size)
            .number("room", room)
            .number("is_pool", is_pool)
            .open("earlier", '[');
        for (const Part& part : earlier) {
            add_origin(event.open(nullptr, '{').number("size", part.size), "made_at", {part.made_at});
            event.close('}');
        }
        event.close(']');
    }
    stop_here();
}

// Returns the first of `count` parts that lie in a row.
Part take(Unit& unit, PoolId id, uint64_t count, uint64_t size) {
    Pool& pool = unit.pools.pools[id];
    size = whole_blocks(size);
    if (pool.next + count * size > pool.end) {
        report_lack_of_room(unit, pool.parts, count, size, pool.end - pool.start, id != 0);
    }
    Part first{pool.next, uint32_t(size), unit.scalar.calls.site()};
    for (; count; --count, pool.next += size) {
        pool.parts.push_back({pool.next, first.size, first.made_at});
    }
    return first;
}

Part take_buffers(Unit& unit, PoolId pool, uint64_t count, uint64_t size) {
    unit.require("the number of buffers", unit.pools.pools[pool].parts.size() + count, 1, most_buffers);
    return take(unit, pool, count, size);
}

void empty(Unit& unit, PoolId id) {
    Pool& pool = unit.pools.pools[id];
    for (QueueId queue : std::exchange(pool.queues, {})) {
        wait_for_freed_buffers(unit, unit.pools.queues[queue]);
    }
    pool.next = pool.start;
    pool.next_mutex = 0;
    pool.parts.clear();
    if (id == 0) {
        pool.end = process.settings.chip.unified_buffer;
        unit.flags.release_all();
        unit.mutexes.release_all();
        unit.pools.highest_used = 0;
    }
}

int mutex_for_buffer(Unit& unit, Pool& pool) {
    if (!pool.mutexes.empty()) {
        return pool.mutexes[pool.next_mutex++ % pool.mutexes.size()];
    }
    int id = unit.mutexes.allocate();
    unit.require("the number of buffers in queues", id + 1, 1, Mutexes::user_ids);
    return id;
}

template <typename Id, typename Record>
Id store(Unit& unit, std::vector<Record>& records, Id old, Record record) {
    if (old && old < records.size()) {
        records[old] = std::move(record);
        return old;
    }
    unit.require("the number of queues and pools that a block sets up", records.size(), 0,
                 std::numeric_limits<Id>::max());
    records.push_back(std::move(record));
    return records.size() - 1;
}

}  // namespace

void open_pipe(void* pipe) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    if (unit.pools.open_pipe && unit.pools.open_pipe != pipe && process.settings.checks) {
        Event event = report("second TPipe", unit.scalar.origin());
        add_origin(event, "earlier", unit.scalar.origin_at(unit.pools.opened_at));
    }
    unit.pools.open_pipe = pipe;
    unit.pools.opened_at = unit.scalar.calls.site();
    unit.modes = {};
    empty(unit, 0);
}

void close_pipe(void* pipe, bool waits_for_all) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    if (unit.pools.open_pipe != pipe) {
        return;
    }
    unit.pools.open_pipe = nullptr;
    empty(unit, 0);
    if (waits_for_all) {
        unit.barrier(every_pipe);
    }
}

void* current_pipe() { return Unit::calling_from(ASC_SIM_CALLER).pools.open_pipe; }

void reset_pool(PoolId pool) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    empty(unit, pool);
    if (pool == 0) {
        unit.modes = {};
    }
    if (Unit::is_910b()) {
        return;
    }
    if (pool == 0) {
        unit.mutexes.wait(Pipe::V, 0);
        unit.mutexes.pass_on(Pipe::V, 0);
        unit.mutexes.wait(Pipe::MTE3, 0);
        unit.mutexes.pass_on(Pipe::MTE3, 0);
    }
    unit.barrier(bit_of(Pipe::MTE2));
    unit.barrier(bit_of(Pipe::MTE3));
}

PoolId make_pool(PoolId old, PoolId parent, uint64_t size, uint32_t buffers, PoolId shared_with) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    Pool pool;
    if (shared_with) {
        const Pool& shared = unit.pools.pools[shared_with];
        unit.require("the size of a pool that shares another's space", size, 0, shared.end - shared.start);
        pool = {shared.start, shared.start, shared.end, {}, {}, shared.mutexes};
    } else {
        Part space = take(unit, parent, 1, size);
        pool = {space.offset, space.offset, space.offset + space.size};
        for (; buffers && !Unit::is_910b(); --buffers) {
            Pool& outer = unit.pools.pools[parent];
            pool.mutexes.push_back(parent ? mutex_for_buffer(unit, outer) : unit.mutexes.allocate());
        }
    }
    return store(unit, unit.pools.pools, old, std::move(pool));
}

Local make_buffer(PoolId pool, uint64_t size) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    return add_part(unit, take_buffers(unit, pool, 1, size));
}

uint32_t start_of_pool(PoolId pool) { return Unit::calling_from(ASC_SIM_CALLER).pools.pools[pool].start; }

void set_tag(const Local& tensor, int32_t tag) {
    Unit::calling_from(ASC_SIM_CALLER).pools.tags[tensor.part.offset] = tag;
}
int32_t get_tag(const Local& tensor) { return Unit::calling_from(ASC_SIM_CALLER).pools.tags[tensor.part.offset]; }

QueueId make_queue(QueueId old, PoolId pool, QueueType type, int64_t buffers, uint64_t size, const uint32_t* places) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    unit.require("the queue's number of buffers", buffers, 1, most_buffers);
    Part first = places ? Part{0, 0, unit.scalar.calls.site()} : take_buffers(unit, pool, buffers, size);
    if (old && old < unit.pools.queues.size()) {
        wait_for_freed_buffers(unit, unit.pools.queues[old]);
    }
    QueueId id = store(unit, unit.pools.queues, old, Queue{type, std::vector<Slot>(buffers)});
    unit.pools.pools[pool].queues.push_back(id);
    for (uint16_t number = 0; number < buffers; ++number) {
        Slot& slot = unit.pools.queues[id].slots[number];
        slot.part = {first.offset + number * first.size, first.size, first.made_at, id, number};
        if (places) {
            slot.part.offset = places[2 * number];
            slot.part.size = places[2 * number + 1];
            unit.require("a buffer's end", uint64_t(slot.part.offset) + slot.part.size, 0,
                         process.settings.chip.unified_buffer);
        }
        slot.mutex = Unit::is_910b() ? 0 : mutex_for_buffer(unit, unit.pools.pools[pool]);
        add_part(unit, slot.part);
    }
    return id;
}

Local Unit::spare_space() {
    uint32_t start = pools.pools[0].next, end = std::max(start, process.settings.chip.usable_buffer);
    return {unified_buffer().data() + start, {start, end - start, scalar.calls.site()}};
}

Local spare_space() { return Unit::calling_from(ASC_SIM_CALLER).spare_space(); }

Local tensor_at(uint64_t offset, uint64_t size, bool is_in_ub) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    if (!is_in_ub) {
        unit.refuse_cube("puts a tensor in a buffer of the cube unit");
    }
    uint64_t room = process.settings.chip.unified_buffer;
    if (offset + size > room) {
        std::vector<Part> earlier;
        auto is_below = [&](const Part& part) { return part.offset + part.size <= offset; };
        const std::vector<Part>& parts = unit.unified_buffer().parts;
        std::copy_if(parts.begin(), parts.end(), std::back_inserter(earlier), is_below);
        report_lack_of_room(unit, earlier, 1, size, room, false);
    }
    return add_part(unit, {uint32_t(offset), uint32_t(size), unit.scalar.calls.site()});
}

}  // namespace asc_sim::vector
