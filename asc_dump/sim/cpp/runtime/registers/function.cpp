#include "registers/function.h"

#include "asc_sim/calls/vector_functions.h"

namespace asc_sim::registers {
namespace {

// A vector function never waits, so only one runs at a time.
StoreLog& store_log = *new StoreLog;
uint32_t last_serial = 0;

constexpr size_t most_suspects = 127;

// The tensor that a pointer is of. Tensors may overlap, so it is the one that reaches furthest of those that start at
// or before the pointer. That one has been overrun if it does not reach as far as the pointer.
Part part_before(const Buffer& buffer, size_t offset) {
    Part found;
    for (const Part& part : buffer.parts) {
        if (part.offset <= offset && part.offset + part.size >= found.offset + found.size) {
            found = part;
        }
    }
    return found;
}

void copy_states_from(const DefinedBytes& defined, size_t offset, uint8_t* states, size_t size) {
    std::memset(states, 0, size);
    for (size_t at = offset, end = offset + size; (at = defined.find(false, at, end - at)) < end;) {
        size_t defined_again = defined.find(true, at, end - at);
        std::memset(states + at - offset, undefined, defined_again - at);
        at = defined_again;
    }
}

void copy_states_to(DefinedBytes& defined, size_t offset, const uint8_t* states, size_t size) {
    defined.define(offset, size);
    uint8_t any = 0;
    for (size_t i = 0; i < size; ++i) {
        any |= states[i];
    }
    for (size_t i = 0; any && i < size; ++i) {
        if (states[i] & undefined) {
            defined.put(offset + i, 1, 0);
        }
    }
}

}  // namespace

void enter_function() {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    if (Unit::is_910b()) {
        unit.refuse("vector functions");
    }
    if (unit.function) {
        ++unit.function->depth;
    } else {
        unit.function = new Function(unit);
    }
}

void leave_function() {
    Function& function = Function::calling_from(ASC_SIM_CALLER);
    if (--function.depth == 0) {
        function.finish();
        delete std::exchange(function.call.unit.function, nullptr);
    }
}

bool is_in_function() { return Function::running(); }

void memory_barrier(MemType earlier, MemType later) {
    Function::calling_from(ASC_SIM_CALLER).add_barrier(earlier, later);
}

Function::Function(Unit& unit) : call(unit, Pipe::V), serial(++last_serial), stores_(store_log) {
    stores_.start_function();
}

void Function::finish() {
    for (auto [end, site] : unfinished_stores) {
        report("unfinished store", origin_at(site)).number("size", end % vector::block_size);
    }
    if (has_records_) {
        call.unit.core.record("end of function");
    }
}

void Function::refuse_caller(Address caller) {
    report("register outside function", Unit::calling_from(caller).scalar.origin());
    stop_here();
}

Place Function::find(Pointer pointer, size_t element_size, size_t alignment) {
    // On a device a pointer is an offset into UB. Some kernels make one from a number, which is then of no tensor.
    auto address = reinterpret_cast<uintptr_t>(pointer);
    bool is_number = address >> 32 == 0;
    address += is_number ? call.unit.unified_buffer().start : 0;
    const Buffer* buffer = device.arena.near(address);
    if (!buffer || buffer->kind != Buffer::on_chip) {
        report("pointer outside UB", call.origin()).number("is_global", buffer && buffer->kind == Buffer::global);
        stop_here();
    }
    Site site = call.unit.scalar.calls.site();
    Part part = buffer->is_claimed ? part_for(*buffer, address - buffer->start, site) : Part();
    if (is_number && address - buffer->start - part.offset >= part.size) {
        part = {};
    }
    return {call.view({reinterpret_cast<char*>(address), part}, element_size, alignment), part, element_size, site};
}

Part Function::part_for(const Buffer& buffer, size_t offset, Site site) {
    if (&buffer != device.unified_buffer) {
        return {};
    }
    Trail& trail = trails_[site % std::size(trails_)];
    size_t step = offset - trail.offset;
    bool is_within = offset - trail.part.offset < trail.part.size;
    bool runs_on = trail.part.made_at && step <= Row::capacity && (step == trail.step || step == register_size);
    if (trail.site != site || !(is_within || runs_on)) {
        trail.part = part_before(buffer, offset);
        trail.part.queue = 0;  // a pointer that strays into a freed tensor is no use of that tensor
    }
    trail = {site, offset, trail.site == site ? step : 0, trail.part};
    return trail.part;
}

size_t Function::fetch(Span target, const Place& place, size_t offset, size_t size, Variable variable) {
    const View& view = place.view;
    Buffer& buffer = view.buffer();
    size_t start = view.start() + offset, room = std::min(size, view.room_from(offset));
    if (&buffer == device.unified_buffer && (start > buffer.size || start + size > buffer.size)) {
        view.check_bounds(Access::read, offset, size);
    }
    if (room < size) {
        fill(target + room, size - room, poison, undefined | state_for({place, offset + room, {}}));
    }
    if (!room) {
        return 0;
    }
    std::memcpy(target.bytes, view.data() + offset, room);
    copy_states_from(buffer.defined, start, target.states, room);
    for (size_t at = start; process.settings.checks && at < start + room;) {
        auto conflict = stores_.find_conflict(buffer, at, start + room, {MemType::VEC_LOAD, place.site, variable});
        if (!conflict) {
            break;
        }
        uint8_t state = state_for({place, conflict->offset - view.start(), conflict});
        for (at = conflict->offset; at < conflict->offset + conflict->size; ++at) {
            target.states[at - start] |= state;
        }
    }
    return room;
}

void Function::note_read(const char* source, size_t size, size_t element_size, Site site) {
    if (process.settings.checks && size) {
        auto address = reinterpret_cast<uintptr_t>(source);
        Buffer& buffer = *device.arena.near(address);
        device.resources.checker.read(call.actor, {buffer, address - buffer.start, size, site, element_size});
    }
}

// A loop has the same suspects in each round, and keeps the newest of each.
uint8_t Function::state_for(const Suspect& suspect) {
    auto store_site = [](const Suspect& one) { return one.conflict ? one.conflict->store.site : 0; };
    auto known = std::find_if(suspects_.begin(), suspects_.end(), [&](const Suspect& old) {
        return old.load.site == suspect.load.site && store_site(old) == store_site(suspect);
    });
    size_t index = std::min<size_t>(known - suspects_.begin(), most_suspects - 1);
    if (index == suspects_.size()) {
        suspects_.push_back(suspect);
    } else {
        new (&suspects_[index]) Suspect(suspect);  // a view cannot be assigned
    }
    return (index + 1) << 1;
}

void Function::accuse(const uint8_t* states, const uint8_t* selected, size_t size, bool is_counted) {
    std::bitset<most_suspects + 1> seen = 1;
    for (size_t i = 0; process.settings.checks && i < size; ++i) {
        size_t number = (states[i] & selected[i]) >> 1;
        if (seen[number] || number > suspects_.size()) {
            continue;
        }
        seen[number] = true;
        const auto& [load, offset, conflict] = suspects_[number - 1];
        if (conflict) {
            report_conflict({MemType::VEC_LOAD, load.site, {}}, *conflict, load.spot(offset));
        } else if (is_counted) {
            Event event = report("load past its buffer", origin_at(load.site));
            event.number("is_shifted", offset && load.view.start() % vector::block_size);
            add_spot(event, load.spot(offset));
            add_origin(event, "user", call.origin());
        }
    }
}

void Function::store(const Place& place, size_t offset, Span source, size_t size, Variable variable) {
    const View& view = place.view;
    Range range = view.check_bounds(Access::write, offset, size);
    if (process.settings.checks && range.size) {
        range.site = place.site;
        device.resources.checker.write(call.actor, range, nullptr);
        Accessor accessor{MemType::VEC_STORE, place.site, variable};
        for (size_t at = range.offset, end = at + range.size; at < end;) {
            auto conflict = stores_.find_conflict(range.buffer, at, end, accessor);
            if (!conflict) {
                break;
            }
            size_t first = conflict->offset - view.start();
            if (std::memcmp(view.data() + first, source.bytes + first - offset, conflict->size)) {
                report_conflict(accessor, *conflict, place.spot(first));
            }
            at = conflict->offset + conflict->size;
        }
        stores_.add_store(range.buffer, range.offset, range.size, accessor);
    }
    std::memcpy(view.data() + offset, source.bytes, size);
    copy_states_to(view.buffer().defined, view.start() + offset, source.states, size);
}

void Function::access(Use use, Buffer& buffer, size_t offset, size_t size) {
    bool is_store = access_of(use) == Access::write;
    Range range{buffer, offset, size, call.unit.scalar.calls.site(), unit_of(use, size)};
    Accessor accessor{is_store ? MemType::SCALAR_STORE : MemType::SCALAR_LOAD, range.site, {}};
    if (auto conflict = stores_.find_conflict(buffer, offset, offset + size, accessor)) {
        report_conflict(accessor, *conflict, {buffer, int64_t(conflict->offset), range.unit});
    }
    if (is_store) {
        device.resources.checker.write(call.actor, range, nullptr);
        stores_.add_store(buffer, offset, size, accessor);
    } else {
        device.resources.checker.load(call.actor, range, use == Use::copy);
    }
}

void Function::report_conflict(const Accessor& access, const Conflict& conflict, Spot spot) const {
    if (device.resources.checker.is_muted()) {
        return;
    }
    Event event = report("no memory barrier", origin_at(access.site), conflict.store.site);
    event.number("earlier", int(conflict.store.kind)).number("later", int(access.kind));
    event.number("has_other_barrier", conflict.has_other_barrier);
    add_origin(event, "rival", origin_at(conflict.store.site));
    add_spot(event, spot);
}

Event Function::record(const char* kind) {
    has_records_ = true;
    Event event = call.unit.core.record(kind);
    event.number("vector_function", true);
    return event;
}

Origin Function::origin_at(Site site) const {
    Origin origin = call.origin();
    origin.site = site;
    return origin;
}

}  // namespace asc_sim::registers
