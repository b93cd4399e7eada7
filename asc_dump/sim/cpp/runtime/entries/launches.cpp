// The functions of asc_sim/runtime.h that launch kernels and SIMT threads, and that declare their memory.
#include <utility>

#include "asc_sim/runtime.h"
#include "entries/accesses.h"
#include "entries/acl_errors.h"
#include "vector/unit.h"

namespace asc_sim {
namespace {

// A launch's arguments may themselves launch kernels, so configurations form a stack.
thread_local Configuration* innermost_configuration = nullptr;

Buffer& global_buffer_at(const void* pointer) {
    Buffer* buffer = device.arena.near(reinterpret_cast<uintptr_t>(pointer));
    if (!buffer || buffer->is_freed || buffer->kind != Buffer::global) {
        fail("this pointer is not one that aclrtMalloc returned");
    }
    return *buffer;
}

}  // namespace

void push_configuration(Configuration& configuration) {
    if (current) {
        current->calls.address = ASC_SIM_CALLER;
        fail("a kernel cannot launch another");
    }
    std::lock_guard lock(device.mutex);
    configuration.site = process.sites.unwound();
    configuration.outer = std::exchange(innermost_configuration, &configuration);
}

void pop_configuration() {
    if (!std::exchange(innermost_configuration, innermost_configuration->outer)->taken && !std::uncaught_exceptions()) {
        fail("the function that is launched here is not __global__");
    }
}

void launch(const Kernel& kernel, Closure body) {
    if (current) {  // one kernel calls another as a plain function, as under ICPU_RUN_KF
        device.name_buffers(kernel);
        return body.call(const_cast<void*>(body.data));
    }
    Configuration* asked = innermost_configuration;
    if (!asked || std::exchange(asked->taken, true)) {
        fail("a kernel was called without <<<...>>>");
    }
    std::lock_guard lock(device.mutex);
    device.last_kernel = process.sites.of(0, ASC_SIM_CALLER);
    vector::Shared shared;
    if (!device.launch(kernel, *asked, body, [&](Core& core) { vector::Unit::run(core, shared, body); })) {
        refuse(ACL_ERROR_RT_PARAM_INVALID, "a launch is over the device's limits");
    }
}

void vf_call(dim3 threads, Closure body) {
    if (current) {
        current->calls.address = ASC_SIM_CALLER;
    }
    if (!current || !current->is_scalar()) {
        fail("asc_vf_call works only in a hybrid kernel, which is launched as k<<<blocks, shared bytes, stream>>>");
    }
    Core& core = *current->core;
    if (vector::Unit::is_910b()) {
        core.unit->refuse("SIMT threads");
    }
    dim3& allowed = core.launch().allowed_vf_shape;
    Device::Request request{asc_sim_grid_shape, threads, process.settings.chip.most_threads, 0,
                            Device::Request::vf_call};
    if ((!allowed.x || !is_same(threads, allowed)) && !device.is_allowed(request, current->origin())) {
        stop_here();
    }
    allowed = threads;
    core.unit->note_call();
    core.unit->use_buffer_as_cache();
    core.unit->flags.expect_running(Pipe::V);
    core.run_threads(threads, body);
}

bool enter_vf(const Kernel& function) {
    if (!current) {
        if (!innermost_configuration || !innermost_configuration->for_vf.call) {
            fail("a __simt_vf__ function was called from the host; a hybrid kernel starts it with asc_vf_call");
        }
        launch(function, innermost_configuration->for_vf);
        return false;
    }
    current->calls.address = ASC_SIM_CALLER;
    if (current->is_scalar()) {
        fail("a __simt_vf__ function was called without asc_vf_call");
    }
    if (volume(asc_sim_block_shape) > function.launch_bound) {
        if (current->number == 0) {
            device.is_allowed(
                {asc_sim_grid_shape, asc_sim_block_shape, function.launch_bound, 0, Device::Request::simt},
                current->origin());
        }
        stop_here();
    }
    return true;
}

void note_key_test(bool has_matched) {
    if (current) {
        current->calls.address = ASC_SIM_CALLER;
        Launch& launch = current->core->launch();
        launch.has_matched_tiling_key |= has_matched;
        if (!launch.tested_tiling_key_at) {
            launch.tested_tiling_key_at = current->calls.site();
        }
    }
}

void* declare_shared(const SharedArray& declared) {
    std::lock_guard lock(device.mutex);
    Buffer* array = declared.size ? device.arena.allocate(Buffer::on_chip, declared.size) : device.unified_buffer;
    if (!array) {
        fail("there is no address space left for shared memory");
    }
    // Dynamic arrays of different names are one buffer, and then no name or type is the right one.
    const Label& old = array->label;
    bool is_alias = std::exchange(array->labelled_until, UINT64_MAX) &&
                    (std::strcmp(old.name, declared.name) || old.item_size != declared.item.size);
    array->label = is_alias
                       ? Label()
                       : Label{declared.name, true, declared.item.size, declared.shape, !declared.item.is_short_vector};
    return array->data();
}

Space space_of(const volatile void* pointer) {
    auto address = reinterpret_cast<uintptr_t>(pointer);
    if (const Buffer* buffer = device.arena.near(address)) {
        return buffer->kind == Buffer::on_chip ? Space::shared : Space::global;
    }
    return current && current->fiber->holds(address) ? Space::local : Space::other;
}

void name_buffer(const void* pointer, const char* name, size_t item_size) {
    std::lock_guard lock(device.mutex);
    Buffer& buffer = global_buffer_at(pointer);
    buffer.label = {strdup(name), true, item_size};
    buffer.labelled_until = UINT64_MAX;
}

void expect_written(const void* pointer) {
    std::lock_guard lock(device.mutex);
    Buffer& buffer = global_buffer_at(pointer);
    size_t first = buffer.defined.find(false, 0, buffer.size);
    if (first == buffer.size || !process.settings.checks || device.resources.checker.is_muted()) {
        return;
    }
    size_t undefined = 0;
    for (size_t at = first; at < buffer.size; at = buffer.defined.find(false, at, buffer.size - at)) {
        size_t end = buffer.defined.find(true, at, buffer.size - at);
        undefined += end - std::exchange(at, end);
    }
    const Spill* spill = buffer.spill_at(first);
    // The outputs of an operator are all allocated on one line, and only their addresses tell them apart.
    Event event =
        report("undefined output", {device.last_kernel}, std::hash<uintptr_t>()(buffer.start >> 26) % (1 << site_bits));
    add_spill(event, spill);
    add_spot(event.number("bytes", undefined), {buffer, int64_t(first)});
}

void describe_parameter(const char* type, size_t size, bool is_pointer) {
    Event("parameter").text("type", type).number("size", size).number("is_pointer", is_pointer);
}

void* adopt(int descriptor, size_t offset, size_t size) {
    Buffer* buffer = device.arena.map_file(descriptor, offset, size);
    if (!buffer) {
        fail("there is no address space left for an array");
    }
    return buffer->data();
}

}  // namespace asc_sim
