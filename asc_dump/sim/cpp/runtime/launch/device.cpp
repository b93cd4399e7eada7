#include "launch/device.h"

#include <cstdio>

namespace asc_sim {

Device::Device() {
    unified_buffer = arena.allocate(Buffer::on_chip, process.settings.chip.unified_buffer);
    if (!unified_buffer) {
        run_out_of_memory(process.settings.chip.unified_buffer);
    }
    variables.kind = Buffer::variables;
    variables.start = process.image.writable_start();
    variables.size = process.image.end() - variables.start;
    variables.pages = static_cast<Page*>(map_zeros(variables.page_count() * sizeof(Page)));
    variables.defined.define_all();
}

// A pointer to the heap or the stack shows itself when it is used. One to a static array looks like a use of a device
// variable, so it has to be caught on its way in: among a kernel's arguments, or in a small copy, such as a struct's.
void Device::note_host_pointers(const void* bytes, size_t size) {
    constexpr size_t largest_struct = 1 << 16;
    for (size_t offset = 0; offset + sizeof(uintptr_t) <= size && size <= largest_struct; offset += sizeof(uintptr_t)) {
        uintptr_t word;
        std::memcpy(&word, static_cast<const char*>(bytes) + offset, sizeof word);
        if (process.image.holds(word) && !is_host_variable(word)) {
            Variable variable = process.image.variable_at(word);
            host_variables_.push_back({variable.start, variable.start + variable.size});
        }
    }
}

bool Device::find_host_variable(uintptr_t address) const {
    auto holds_address = [&](const Extent& variable) { return variable.holds(address); };
    return std::any_of(host_variables_.begin(), host_variables_.end(), holds_address);
}

__attribute__((noinline)) Buffer* Device::find_outside_arena(Thread& thread, Access access, uintptr_t address,
                                                             size_t size, size_t unit) {
    if (process.image.holds(address) && process.image.holds(address + size - 1)) {
        if (thread.initializing_statics) {
            return nullptr;
        }
        if (!is_host_variable(address)) {
            return address >= variables.start ? &variables : nullptr;
        }
    }
    // Threads read their arguments on the stack of the scalar code that started them.
    if (!process.settings.checks || thread.core->scalar_stack().holds(address)) {
        return nullptr;
    }
    if (may_read_from_host(access, address)) {
        return nullptr;
    }
    arena.report_stray(thread.origin(), access, address, size, unit);
    stop_here();
}

// While threads run, the rest of UB is their cache. So they have only as much as the launch has asked for.
// ICPU_RUN_KF has no way to ask.
void Device::check_dynamic_size(Thread& thread, Access access, uintptr_t address, size_t size, size_t unit) const {
    size_t asked = thread.core->launch().dynamic_shared_bytes(), offset = address - unified_buffer->start;
    if (offset + size > asked && process.settings.checks && !is_launched_from_test) {
        {
            Event event = report("past the dynamic size", thread.origin());
            event.text("access", name_of(access)).number("asked", asked).number("end", offset + size);
            add_spot(event, {*unified_buffer, int64_t(offset), unit});
        }
        stop_here();
    }
}

// A shared array counts towards the limit when the launch first uses it.
__attribute__((noinline)) void Device::note_first_use(Thread& thread, Buffer& buffer, Access access) {
    Launch& launch = thread.core->launch();
    launch.used_buffers.push_back(&buffer);
    if (buffer.is_host_visible) {
        take_over_from_host(thread, buffer, access);
    }
    if (buffer.kind == Buffer::on_chip && &buffer != unified_buffer) {
        size_t bytes = launch.dynamic_shared_bytes() + (launch.static_shared_bytes += buffer.size);
        if (!is_allowed({asc_sim_grid_shape, 1, 1, bytes, thread.is_scalar() ? Request::vector : Request::simt},
                        thread.origin())) {
            stop_here();
        }
    }
}

// Tests rely on GmAlloc's zeros, and fill buffers from files, unseen. So a buffer is undefined only if the host has not
// touched it at all, and the kernel starts by writing it: that is an output or a workspace.
void Device::take_over_from_host(Thread& thread, Buffer& buffer, Access access) {
    bool is_new = !std::exchange(buffer.has_met_kernel, true);
    bool is_filled = is_new && Arena::is_touched(buffer);
    if (is_filled || access != Access::write) {
        buffer.defined.define_all();
    }
    if (is_new && !is_filled && access != Access::write && process.settings.checks) {
        Event event = report("unfilled buffer", thread.origin());
        add_spot(event, {buffer, 0});
    }
}

bool Device::launch(const Kernel& kernel, const Configuration& asked, Closure body,
                    const Launch::RunScalarCode& run_scalar_code) {
    bool has_pipes =
        asked.form == Configuration::vector || (asked.form == Configuration::either && kernel.may_have_pipes);
    Launch::Shape shape{asked.grid, has_pipes ? dim3() : asked.block, has_pipes,
                        has_pipes ? asked.shared_bytes_if_vector : asked.shared_bytes};
    std::fflush(stdout);  // what the host has printed comes before the kernel's messages
    Request request{shape.grid, shape.block, kernel.launch_bound, shape.dynamic_shared_bytes,
                    has_pipes ? Request::vector : Request::simt};
    if (!is_allowed(request, {asked.site})) {
        return false;
    }
    ++launch_count_;
    name_buffers(kernel);
    note_host_pointers(body.data, body.size);
    unified_buffer->size = has_pipes ? unified_buffer->capacity : shape.dynamic_shared_bytes;
    Launch launch(resources, shape, body, run_scalar_code);
    finish(launch, asked, launch.run());
    return true;
}

bool Device::is_allowed(const Request& request, const Origin& origin) {
    if (const auto& last = last_allowed_; last && is_same(last->grid, request.grid) &&
                                          is_same(last->block, request.block) &&
                                          last->launch_bound == request.launch_bound &&
                                          last->shared_bytes == request.shared_bytes && last->kind == request.kind) {
        return true;
    }
    const char* kinds[] = {"simt", "vector", "vf_call"};
    Event event("shape");
    event.index("grid", request.grid).index("block", request.block).number("launch_bound", request.launch_bound);
    add_origin(event.number("shared_bytes", request.shared_bytes).text("kind", kinds[request.kind]), "origin", origin);
    if (!event.ask()) {
        return false;
    }
    last_allowed_ = request;
    return true;
}

// A buffer keeps its name until another launch gives it a new one. A pointer to its start names it best.
void Device::name_buffers(const Kernel& kernel) {
    for (const Argument& argument : kernel.arguments) {
        auto address = reinterpret_cast<uintptr_t>(argument.pointer);
        Buffer* buffer = arena.near(address);
        if (!buffer || buffer->kind != Buffer::global) {
            continue;
        }
        bool is_from_start = address == buffer->start;
        bool is_better = buffer->labelled_until == launch_count_ && is_from_start && !buffer->label.is_from_start;
        if (buffer->labelled_until < launch_count_ || is_better) {
            buffer->label = {argument.name, is_from_start, argument.item.size, {}, !argument.item.is_short_vector};
            buffer->labelled_until = launch_count_;
        }
    }
}

void Device::finish(Launch& launch, const Configuration& configuration, bool succeeded) {
    has_unreported_failure |= !succeeded;
    bool has_output = false;
    for (Buffer* buffer : launch.used_buffers) {
        buffer->used_before = buffer->ever_used();
        for (Access access : {Access::read, Access::write}) {
            Extent extent = std::exchange(access == Access::read ? buffer->read : buffer->written, {});
            if (buffer->kind == Buffer::global && !extent.is_empty() && process.settings.checks) {
                Extent addresses{buffer->start + extent.start, buffer->start + extent.end};
                streams.enqueue(configuration.stream, {access, addresses, buffer, "kernel", configuration.site});
            }
            has_output |= buffer->kind == Buffer::global && access == Access::write && !extent.is_empty();
        }
    }
    // A kernel may do its work in an `else` after its tests, so it is no fault that none of them was true.
    if (succeeded && launch.tested_tiling_key_at && !launch.has_matched_tiling_key && !has_output) {
        report("unknown tiling key", {launch.tested_tiling_key_at});
    }
    if (launch.has_printed) {
        Event("done").ask();  // Python shows the messages before the host prints again
    }
}

}  // namespace asc_sim
