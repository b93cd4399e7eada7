// Scalar code's own accesses to UB and global memory, through tensors or raw pointers.
#include "vector/scalar_steps.h"

namespace asc_sim::vector {

bool Unit::is_tensor_element(const void* address) const {
    return std::find(tensor_elements_, std::end(tensor_elements_), address) != std::end(tensor_elements_);
}

void Unit::access(Use use, Buffer& buffer, size_t offset, size_t size) {
    Checker& checker = device.resources.checker;
    uintptr_t address = buffer.start + offset;
    bool is_global = buffer.kind == Buffer::global, is_write = access_of(use) == Access::write;
    bool is_poll = !is_write && is_global && (use == Use::poll || dropped_from_cache_.holds(address));
    if (is_poll) {
        core.note_poll(scalar, buffer, address);
    }
    if (possible_poll && is_write && is_global) {
        check_as_plain_read();
    } else if (possible_poll && !is_write && possible_poll->target.holds(address)) {
        check_as_poll();
    }

    Range range{buffer, offset, size, scalar.calls.site(), unit_of(use, size)};
    Actor& actor = core.scalar_actor(access_of(use));
    actor.has_auto_sync = process.settings.auto_sync && is_tensor_element(buffer.data() + offset);
    if (is_write) {
        if (is_global) {
            shared.caches.store(actor, range);
        } else if (buffer.kind == Buffer::on_chip && !actor.has_auto_sync) {
            actor.now = actor.now.as_raw();
        }
        return checker.store(actor, range);
    }
    if (is_poll) {
        return checker.poll(actor, range);
    }
    if (is_global) {
        shared.caches.check_read(actor, range);
    }
    scalar.patience -= checker.load(actor, range, use == Use::copy);
}

void Unit::flush_cache(const void* line) {
    auto address = reinterpret_cast<uintptr_t>(line) / DataCaches::line_size * DataCaches::line_size;
    line ? shared.caches.flush_line(block.serial, address) : shared.caches.flush_all(block.serial);
    dropped_from_cache_ = line ? Extent{address, address + DataCaches::line_size} : Extent{0, SIZE_MAX};
    block.clocks.finished(Pipe::S);  // a flag that has just been stored hands over nothing that comes later
}

void note_local_element(const Local& tensor, uint64_t offset, uint32_t size) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    View(unit, Pipe::S, tensor, size, 1).check_bounds(Access::read, int32_t(offset), size, true);
    unit.note_tensor_element(tensor.data + offset);
}

void set_half_byte(const Local& tensor, uint32_t index, uint8_t bits) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    View view(unit, Pipe::S, tensor, 1, 1);
    view.check_bounds(Access::write, index / 2, 1, true);
    uint8_t old = view.data()[index / 2], byte = index % 2 ? (old & 0xF) | bits << 4 : (old & 0xF0) | bits;
    set_value(unit, view, index / 2, &byte, 1);
}

void note_global_element(const void* element) {
    if (current && current->is_scalar()) {
        current->core->unit->note_tensor_element(element);
    }
}

// SIMT threads have no such cache.
void flush_data_cache(const void* line) {
    if (current && current->is_scalar()) {
        Unit::calling_from(ASC_SIM_CALLER).flush_cache(line);
    }
}

void store_past_cache(void* address, const void* value, size_t size) {
    Unit& unit = Unit::calling_from(ASC_SIM_CALLER);
    unit.check_as_plain_read();
    Checker& checker = device.resources.checker;
    auto start = reinterpret_cast<uintptr_t>(address);
    Buffer* buffer = device.find_buffer(unit.scalar, Access::write, start, size, size);
    if (buffer) {
        buffer->defined.define(start - buffer->start, size);
        if (process.settings.checks) {
            checker.store(unit.core.scalar_actor(Access::write),
                          {*buffer, start - buffer->start, size, unit.scalar.calls.site(), size});
        }
    }
    std::memcpy(address, value, size);
    checker.settle();
    device.resources.activity.note_change();
    unit.block.clocks.finished(Pipe::S);
}

}  // namespace asc_sim::vector
