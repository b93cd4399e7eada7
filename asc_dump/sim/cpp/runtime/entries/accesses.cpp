#include "entries/accesses.h"

#include <cstdio>

#include "launch/launch.h"
#include "races/checker.h"
#include "races/timeline.h"
#include "simt/scheduler.h"

namespace asc_sim {
namespace {

Buffer& variables() {
    static Buffer* buffer = [] {
        auto all = new Buffer;
        all->kind = Buffer::variables;
        all->start = image.writable_start;
        all->size = image.start + image.size - all->start;
        all->pages = static_cast<Page*>(map_zeros((all->size / Page::size + 1) * sizeof(Page)));
        all->written.set_all();
        return all;
    }();
    return *buffer;
}

// threadIdx and the references to shared arrays lie among the program's variables, but are none of the host's.
bool is_simulators_own(uintptr_t address, size_t size) {
    for (dim3* index : {&asc_sim_thread_index, &asc_sim_block_index, &asc_sim_block_shape, &asc_sim_grid_shape}) {
        if (address - reinterpret_cast<uintptr_t>(index) < sizeof *index) {
            return true;
        }
    }
    Buffer* target = size == sizeof address ? arena.near(*reinterpret_cast<uintptr_t*>(address)) : nullptr;
    return target && target->kind == Buffer::shared;
}

__attribute__((noinline)) Buffer* find_outside_buffers(Access access, uintptr_t address, size_t size) {
    if (image.holds(address) && image.holds(address + size - 1)) {
        if (initializing_statics || is_simulators_own(address, size)) {
            return nullptr;
        }
        if (address < host_variable) {
            variables_are_written |= access != Access::read;
            return address >= image.writable_start ? &variables() : nullptr;
        }
    }
    if (!settings.checks || (scalar_stack && scalar_stack->holds(address)) || is_simulators_own(address, 0)) {
        return nullptr;
    }
    report_bad_access(access, address, size);
    abandon_thread();
}

}  // namespace

Buffer* find_buffer(Access access, uintptr_t address, size_t size) {
    Buffer* buffer = arena.near(address);
    if (!buffer || !buffer->holds(address, size)) {
        bool is_constant = image.holds(address) && !variables_are_written && address < host_variable;
        return is_constant && access == Access::read ? nullptr : find_outside_buffers(access, address, size);
    }
    if (buffer->kind == Buffer::shared && buffer->last_block != block_serial) {
        claim_shared(*buffer);
    }
    return buffer;
}

void give_way_if_polling(int cost) {
    if ((current->patience -= cost) < 0 && !initializing_statics) {
        give_way();
    }
}

template <Use use>
void on_device_access(uintptr_t address, size_t size) {
    if (use != Use::store) {  // with checks on, only a read of the same cell again costs patience
        give_way_if_polling(use == Use::poll ? cost_of_poll : !settings.checks);
    }
    Buffer* buffer = find_buffer(use == Use::store ? Access::write : Access::read, address, size);
    if (!buffer) {
        return;
    }
    ++timeline.cycle;
    if (!settings.checks) {
        return;
    }
    size_t offset = address - buffer->start;
    switch (use) {
        case Use::store: return checker::store(*buffer, offset, size);
        case Use::poll: return checker::poll(*buffer, offset, size);
        default: return checker::load(*buffer, offset, size, use == Use::copy);
    }
}

template void on_device_access<Use::load>(uintptr_t, size_t);
template void on_device_access<Use::copy>(uintptr_t, size_t);
template void on_device_access<Use::store>(uintptr_t, size_t);
template void on_device_access<Use::poll>(uintptr_t, size_t);

void on_host_access(Access access, uintptr_t address, size_t size) {
    std::lock_guard lock(device_mutex);
    Buffer* buffer = arena.near(address);
    if (!settings.checks) {
        return;
    }
    if (!buffer || !buffer->holds(address, size)) {
        report_bad_access(access, address, size);
        send_tallies();
        std::fflush(stdout);
        _exit(EXIT_SUCCESS);  // the finding says why the program ends here
    }
    report_host_access(access, *buffer, size);
    if (access == Access::write) {
        buffer->written.set(address - buffer->start, size);
    }
}

}  // namespace asc_sim
