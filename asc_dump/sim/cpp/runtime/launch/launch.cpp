#include "launch/launch.h"

#include <cstdio>
#include <ctime>
#include <numeric>
#include <utility>

#include "entries/accesses.h"
#include "launch/sync_all.h"
#include "process/findings.h"
#include "races/checker.h"
#include "races/timeline.h"
#include "simt/scheduler.h"

namespace asc_sim {
namespace {

constexpr size_t dynamic_shared_capacity = 1 << 20;  // more than Python lets a launch ask for

thread_local Configuration* innermost_configuration = nullptr;
uint64_t launch_serial = 0;
size_t shared_bytes = 0;  // that this launch has used so far
dim3 allowed_vf_shape;
auto& named_buffers = *new std::vector<Buffer*>;

// Every `extern __ubuf__` array is this one.
Buffer& dynamic_shared() {
    static Buffer* array = arena.allocate(Buffer::shared, dynamic_shared_capacity);
    if (!array) {
        fail("there is no address space left for shared memory");
    }
    return *array;
}

// Python knows the device's limits, and reports what goes over them.
bool is_allowed(dim3 grid, dim3 block, uint32_t launch_bound, bool is_vf_call = false) {
    add_origin(Event("shape")
                   .index("grid", grid)
                   .index("block", block)
                   .number("launch_bound", launch_bound)
                   .number("shared_bytes", shared_bytes)
                   .number("is_vf_call", is_vf_call),
               current ? 0 : innermost_configuration->site);
    return answer();
}

void name_buffers(const Kernel& kernel) {
    for (const Argument& argument : kernel.arguments) {
        auto address = reinterpret_cast<uintptr_t>(argument.pointer);
        Buffer* buffer = arena.near(address);
        if (buffer && buffer->kind == Buffer::global &&
            (!buffer->name || (!buffer->is_named_from_start && address == buffer->start))) {
            buffer->is_named_from_start = address == buffer->start;
            buffer->name = argument.name;
            buffer->item_size = address == buffer->start ? argument.item_size : 0;
            named_buffers.push_back(buffer);
        } else if (image.holds(address)) {
            host_variable = std::min(host_variable, address);
        }
    }
}

void forget_names() {
    for (Buffer* buffer : named_buffers) {
        buffer->name = nullptr;
        buffer->item_size = 0;
    }
    named_buffers.clear();
    host_variable = UINTPTR_MAX;
}

void show_progress(size_t done, size_t total) {
    static int64_t last_tenth = 0;
    timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    if (int64_t tenth = now.tv_sec * 10 + now.tv_nsec / 100'000'000; std::exchange(last_tenth, tenth) != tenth) {
        Event("progress").number("done", done).number("total", total);
    }
}

// Like a fault on the device, a failed thread ends the launch with its block.
bool run_blocks(dim3 grid, dim3 block, bool is_hybrid, Closure body) {
    std::vector<uint32_t> numbers(volume(grid));
    std::iota(numbers.begin(), numbers.end(), 0);
    put_in_order(numbers);
    asc_sim_grid_shape = grid;
    sync_all::start_launch();
    do {
        for (size_t done = 0; done < numbers.size(); ++done) {
            show_progress(done, numbers.size());
            ++block_serial;
            asc_sim_block_index = index_of(numbers[done], grid);
            checker::start_block(numbers[done]);
            if (!(is_hybrid ? sync_all::run_block(body) : run_threads(block, body))) {
                return false;
            }
        }
    } while (sync_all::start_next_round());
    return true;
}

}  // namespace

void push_configuration(Configuration& configuration) {
    if (current) {
        current->address = ASC_SIM_CALLER;
        fail("a kernel cannot launch another");
    }
    std::lock_guard lock(device_mutex);
    configuration.site = unwound_site();
    configuration.outer = std::exchange(innermost_configuration, &configuration);
}

void pop_configuration() {
    if (!std::exchange(innermost_configuration, innermost_configuration->outer)->taken && !std::uncaught_exceptions()) {
        fail("the function that is launched here is not __global__");
    }
}

void launch(const Kernel& kernel, Closure body) {
    if (current) {  // one kernel calls another as a plain function
        return body.call(const_cast<void*>(body.data));
    }
    Configuration* asked = innermost_configuration;
    if (!asked || std::exchange(asked->taken, true)) {
        fail("a kernel was called without <<<...>>>");
    }
    std::lock_guard lock(device_mutex);
    bool is_hybrid =
        asked->form == Configuration::hybrid || (asked->form == Configuration::either && kernel.may_be_hybrid);
    dim3 block = is_hybrid ? dim3() : asked->block;
    shared_bytes = is_hybrid ? asked->shared_bytes_if_hybrid : asked->shared_bytes;
    std::fflush(stdout);  // Python shows what the host has printed before it answers
    if (!is_allowed(asked->grid, block, kernel.launch_bound)) {
        return note_refused_launch();
    }
    dynamic_shared().size = shared_bytes;
    dynamic_shared().last_launch = ++launch_serial;
    allowed_vf_shape = 0;
    name_buffers(kernel);
    checker::start_launch();
    variables_are_written = false;
    if (!run_blocks(asked->grid, block, is_hybrid, body)) {
        checker::trusts_global_memory = true;
        note_failed_launch();
    }
    forget_names();
    send_tallies();
    forget_tallies();
    Event{"done"};
    answer();
}

void vf_call(dim3 threads, Closure body) {
    if (current) {
        current->address = ASC_SIM_CALLER;
    }
    if (!current || !is_scalar()) {
        fail("asc_vf_call works only in a hybrid kernel, which is launched as k<<<blocks, shared bytes, stream>>>");
    }
    bool is_known = allowed_vf_shape.x && std::memcmp(&threads, &allowed_vf_shape, sizeof threads) == 0;
    if (!is_known && !is_allowed(asc_sim_grid_shape, threads, most_threads, true)) {
        abandon_thread();
    }
    allowed_vf_shape = threads;
    scalar_stack = current->fiber;
    bool succeeded = run_threads(threads, body);
    scalar_stack = nullptr;
    if (!succeeded) {
        abandon_thread();
    }
}

bool enter_vf(const Kernel& function) {
    if (!current) {
        if (!innermost_configuration || !innermost_configuration->for_vf.call) {
            fail("a __simt_vf__ function was called from the host; a hybrid kernel starts it with asc_vf_call");
        }
        launch(function, innermost_configuration->for_vf);
        return false;
    }
    current->address = ASC_SIM_CALLER;
    if (is_scalar()) {
        fail("a __simt_vf__ function was called without asc_vf_call");
    }
    if (volume(asc_sim_block_shape) > function.launch_bound) {
        if (current->number == 0) {
            is_allowed(asc_sim_grid_shape, asc_sim_block_shape, function.launch_bound);
        }
        abandon_thread();
    }
    return true;
}

void* declare_shared(const SharedArray& declared) {
    std::lock_guard lock(device_mutex);
    Buffer* array = declared.size ? arena.allocate(Buffer::shared, declared.size) : &dynamic_shared();
    if (!array) {
        fail("there is no address space left for shared memory");
    }
    // Dynamic arrays of different names are one buffer, and then no name or type is the right one.
    bool is_alias = array->name && (std::strcmp(array->name, declared.name) || array->item_size != declared.item_size);
    array->name = is_alias ? "" : declared.name;
    array->item_size = is_alias ? 0 : declared.item_size;
    array->shape = declared.shape;
    shared_arrays.push_back(array);
    return array->data();
}

void claim_shared(Buffer& array) {
    if (array.last_launch != launch_serial) {
        array.last_launch = launch_serial;
        shared_bytes += array.size;
        if (!is_allowed(asc_sim_grid_shape, asc_sim_block_shape, most_threads)) {
            abandon_thread();
        }
    }
    array.last_block = block_serial;
    std::memset(array.data(), 0, array.size);
    array.written.clear(array.size);
}

void describe_parameter(const char* type, size_t size, bool is_pointer) {
    Event("parameter").text("type", type).number("size", size).number("is_pointer", is_pointer);
}

void* adopt(int descriptor, size_t offset, size_t size) {
    Buffer* buffer = arena.allocate(Buffer::global, size, descriptor, offset);
    if (!buffer) {
        fail("there is no address space left for an array");
    }
    buffer->written.set_all();
    return buffer->data();
}

}  // namespace asc_sim
