#include "entries/accesses.h"

namespace asc_sim {
namespace {

constexpr int cost_of_poll = Thread::full_patience / 16;

__attribute__((noinline)) Buffer* find_outside_arena(Thread& thread, Access access, uintptr_t address, size_t size,
                                                     size_t unit) {
    if (process.image.holds(address) && process.image.holds(address + size - 1)) {
        if (thread.initializing_statics) {
            return nullptr;
        }
        if (!device.is_host_variable(address)) {
            return address >= device.variables.start ? &device.variables : nullptr;
        }
    }
    // Threads read their arguments on the stack of the scalar code that started them.
    if (!process.settings.checks || thread.core->scalar_stack().holds(address)) {
        return nullptr;
    }
    device.arena.report_stray(thread.origin(), access, address, size, unit);
    stop_here();
}

// A shared array counts towards the limit when the launch first uses it.
__attribute__((noinline)) void note_first_use(Thread& thread, Buffer& buffer) {
    Launch& launch = thread.core->launch();
    launch.used_buffers.push_back(&buffer);
    if (buffer.kind == Buffer::on_chip && &buffer != device.unified_buffer) {
        size_t bytes = launch.dynamic_shared_bytes() + (launch.static_shared_bytes += buffer.size);
        auto kind = thread.is_scalar() ? Device::Request::vector : Device::Request::simt;
        if (!device.is_allowed({asc_sim_grid_shape, 1, 1, bytes, kind}, thread.origin())) {
            stop_here();
        }
    }
}

__attribute__((always_inline)) inline Buffer* use_buffer(Thread& thread, Access access, uintptr_t address, size_t size,
                                                         size_t unit) {
    Buffer* buffer = device.arena.near(address);
    if (!buffer || !buffer->holds(address, size)) {
        if (!(buffer = find_outside_arena(thread, access, address, size, unit))) {
            return nullptr;
        }
    }
    if (buffer->kind == Buffer::on_chip && !buffer->is_claimed) {
        thread.core->memory().claim(*buffer);
    }
    bool is_first_use = buffer->read.is_empty() && buffer->written.is_empty();
    (access == Access::read ? buffer->read : buffer->written).add(address - buffer->start, size);
    if (is_first_use) {
        note_first_use(thread, *buffer);
    }
    return buffer;
}

}  // namespace

Thread& kernel_thread(Address caller) {
    if (!current) {
        fail("the host called a function that works only in a kernel");
    }
    current->calls.address = caller;
    return *current;
}

Buffer* find_buffer(Thread& thread, Access access, uintptr_t address, size_t size, size_t unit) {
    return use_buffer(thread, access, address, size, unit);
}

void report_misaligned(Thread& thread, const Buffer& buffer, uintptr_t address, const char* type, size_t alignment) {
    if (Event event = report("misaligned", thread.origin())) {
        add_spot(event.text("type", type).number("alignment", alignment), {buffer, int64_t(address - buffer.start)});
    }
    stop_here();
}

void note_poll(Thread& thread, const Buffer& buffer, uintptr_t address) {
    bool is_repeat = device.resources.activity.note_poll(address);
    thread.repeated_polls += is_repeat && buffer.kind != Buffer::on_chip;
    spend_patience(thread, cost_of_poll);
}

template <Use use>
void on_device_access(Thread& thread, uintptr_t address, size_t size) {
    constexpr Access access = access_of(use);
    size_t unit = use == Use::copy || use == Use::fill ? 0 : size;
    Buffer* buffer = use_buffer(thread, access, address, size, unit);
    if (!buffer) {
        return;
    }
    ++process.cycle;

    // Others run before the access is checked, since it is made after they have.
    if (use == Use::poll) {
        note_poll(thread, *buffer, address);
    } else if (access == Access::read) {
        spend_patience(thread, !process.settings.checks);
    }
    size_t offset = address - buffer->start;
    if (access == Access::write) {
        buffer->defined.define(offset, size);
    }
    if (!process.settings.checks) {
        return access == Access::write ? device.resources.activity.note_change() : void();
    }

    Checker& checker = device.resources.checker;
    Actor& actor = thread.is_scalar() ? thread.core->scalar_actor(access) : thread.actor;
    Range range{*buffer, offset, size, thread.calls.site(), unit};
    if (access == Access::write) {
        checker.store(actor, range);
    } else if (use == Use::poll) {
        checker.poll(actor, range);
    } else {
        thread.patience -= checker.load(actor, range, use == Use::copy);
    }
}

template void on_device_access<Use::load>(Thread&, uintptr_t, size_t);
template void on_device_access<Use::copy>(Thread&, uintptr_t, size_t);
template void on_device_access<Use::poll>(Thread&, uintptr_t, size_t);
template void on_device_access<Use::store>(Thread&, uintptr_t, size_t);
template void on_device_access<Use::fill>(Thread&, uintptr_t, size_t);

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

}  // namespace asc_sim
