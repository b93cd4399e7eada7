#include "entries/accesses.h"

#include "registers/function.h"

namespace asc_sim {

Thread& kernel_thread(Address caller) {
    if (!current) {
        fail("the host called a function that works only in a kernel");
    }
    current->calls.address = caller;
    return *current;
}

void report_misaligned(Thread& thread, const Buffer& buffer, uintptr_t address, const char* type, size_t alignment) {
    if (Event event = report("misaligned", thread.origin())) {
        add_spot(event.text("type", type).number("alignment", alignment), {buffer, int64_t(address - buffer.start)});
    }
    stop_here();
}

template <Use use>
void on_device_access(Thread& thread, uintptr_t address, size_t size) {
    constexpr Access access = access_of(use);
    size_t unit = unit_of(use, size);
    Buffer* buffer = device.find_buffer(thread, access, address, size, unit);
    if (!buffer) {
        return;
    }
    ++process.cycle;

    // Others run before the access is checked, since it is made after they have.
    bool is_checked_by_unit = thread.is_scalar() && process.settings.checks;
    if (use == Use::poll && !is_checked_by_unit) {
        thread.core->note_poll(thread, *buffer, address);
    } else if (access == Access::read) {
        thread.core->spend_patience(thread, !process.settings.checks);
    }
    size_t offset = address - buffer->start;
    if (access == Access::write) {
        buffer->defined.define(offset, size);
    }
    if (is_checked_by_unit) {
        // A vector function cannot reach global memory, so the compiler has scalar code fetch what it needs from there.
        vector::Unit& unit = *thread.core->unit;
        bool is_on_pipe_v = unit.function && buffer->kind == Buffer::on_chip;
        return is_on_pipe_v ? unit.function->access(use, *buffer, offset, size)
                            : unit.access(use, *buffer, offset, size);
    }
    if (!process.settings.checks) {
        return access == Access::write ? device.resources.activity.note_change() : void();
    }

    Checker& checker = device.resources.checker;
    Range range{*buffer, offset, size, thread.calls.site(), unit};
    if (access == Access::write) {
        checker.store(thread.actor, range);
    } else if (use == Use::poll) {
        checker.poll(thread.actor, range);
    } else {
        thread.patience -= checker.load(thread.actor, range, use == Use::copy);
    }
}

template void on_device_access<Use::load>(Thread&, uintptr_t, size_t);
template void on_device_access<Use::copy>(Thread&, uintptr_t, size_t);
template void on_device_access<Use::poll>(Thread&, uintptr_t, size_t);
template void on_device_access<Use::store>(Thread&, uintptr_t, size_t);
template void on_device_access<Use::fill>(Thread&, uintptr_t, size_t);

// After a failed launch much is left unwritten, which is no news.
static bool has_results(const Buffer& buffer) {
    return buffer.has_met_kernel && process.settings.checks && !device.resources.checker.trusts_global_memory();
}

static void on_host_visible_access(Use use, Buffer& buffer, size_t offset, size_t size) {
    if (access_of(use) == Access::write) {
        return buffer.defined.define(offset, size);
    }
    if (use == Use::copy || !has_results(buffer) || buffer.defined.all(offset, size)) {
        return;
    }
    // A byte that no kernel wrote is still zero, unless a library such as fread has written it since.
    size_t first = buffer.defined.find(false, offset, size);
    const Spill* spill = buffer.spill_at(first);
    if (spill || !buffer.data()[first]) {
        Event event = report("undefined on host", origin_here(), spill ? spill->copy.site : 0);
        add_spill(event, spill);
        add_spot(event, {buffer, int64_t(first), size});
    }
    buffer.defined.define_all();  // unwinding is slow, and a loop may use a million such bytes
}

void on_host_access(Use use, uintptr_t address, size_t size, Address caller) {
    if (!process.settings.checks) {
        return;
    }
    std::lock_guard lock(device.mutex);
    Access access = access_of(use);
    if (!device.arena.holds(address)) {
        device.streams.check_host_use({access, {address, address + size}, nullptr, "host", 0});
        if (access == Access::write) {
            device.host_memory.note_write(address, size);
        } else if (use != Use::copy) {
            device.host_memory.check_use(address, size, caller);
        }
        return;
    }
    Buffer* buffer = device.arena.near(address);
    if (!buffer || !buffer->holds(address, size)) {
        device.arena.report_stray(origin_here(), access, address, size, 0);
        stop_here();
    }
    if (buffer->is_host_visible) {
        return on_host_visible_access(use, *buffer, address - buffer->start, size);
    }
    Event event = report("bad pointer", origin_here());
    add_spot(event.text("access", name_of(access)).number("size", size).text("pointer", "DEVICE"), {*buffer, 0});
    if (access == Access::write) {
        buffer->defined.define(address - buffer->start, size);
    }
}

void on_copy(void* to, const void* from, size_t size, const void* caller) {
    on_access<Use::copy>(from, size, caller);
    auto target = reinterpret_cast<uintptr_t>(to), source = reinterpret_cast<uintptr_t>(from);
    if (current || !size || !device.host_memory.may_be_undefined(source, size) || device.arena.holds(target)) {
        return on_access<Use::fill>(to, size, caller);
    }
    std::lock_guard lock(device.mutex);
    device.streams.check_host_use({Access::write, {target, target + size}, nullptr, "host", 0});
    device.host_memory.note_copy(target, source, size);
}

void after_host_copy(void* to, const void* from, size_t size) {
    auto target = reinterpret_cast<uintptr_t>(to), source = reinterpret_cast<uintptr_t>(from);
    const Buffer* buffer = device.arena.near(source);
    if (buffer && has_results(*buffer) && size && !device.arena.holds(target)) {
        std::lock_guard lock(device.mutex);
        device.host_memory.note_download(target, *buffer, source - buffer->start, size);
    }
}

}  // namespace asc_sim
