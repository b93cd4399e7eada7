// The simulated device: all that lasts from one launch to the next.
#pragma once

#include <map>
#include <mutex>

#include "launch/launch.h"
#include "launch/streams.h"
#include "memory/arena.h"
#include "memory/host_memory.h"

namespace asc_sim {

enum class Use {
    load,   // of a number or a pointer
    copy,   // a read of a struct, or by memcpy
    poll,   // a volatile load, or one that bypasses the cache
    store,  // of a number or a pointer
    fill,   // a write of a struct, or by memcpy or memset
};

constexpr Access access_of(Use use) { return use >= Use::store ? Access::write : Access::read; }
constexpr size_t unit_of(Use use, size_t size) { return use == Use::copy || use == Use::fill ? 0 : size; }

class Device {
public:
    Device();

    // Host threads take turns at the device.
    std::recursive_mutex mutex;

    Arena arena;
    HostMemory host_memory;
    std::map<uintptr_t, size_t> pinned_memory;  // the sizes of what aclrtMallocHost has given
    Streams streams;
    LaunchResources resources;
    Site last_kernel = 0;                 // where its body starts
    bool has_unreported_failure = false;  // for the next wait to tell

    // The vendor's ICPU_RUN_KF forks the host for each core, so tests give kernels the host's memory to read.
    bool is_launched_from_test = false;
    bool may_read_from_host(Access access, uintptr_t address) const {
        return is_launched_from_test && access == Access::read && arena.is_hosts(address);
    }

    // UB. Every `extern __ubuf__` array is this one too.
    Buffer* unified_buffer;

    // The executable's writable variables. A kernel may use those that the host has not passed it a pointer to.
    Buffer variables;
    void note_host_pointers(const void* bytes, size_t size);
    bool is_host_variable(uintptr_t address) const { return !host_variables_.empty() && find_host_variable(address); }

    // For an access outside the thread's own stack. Null if there is nothing to check. Ends a thread that overruns.
    __attribute__((always_inline)) Buffer* find_buffer(Thread& thread, Access access, uintptr_t address, size_t size,
                                                       size_t unit) {
        Buffer* buffer = arena.near(address);
        if ((!buffer || !buffer->holds(address, size)) &&
            !(buffer = find_outside_arena(thread, access, address, size, unit))) {
            return nullptr;
        }
        if (buffer == unified_buffer && !thread.is_scalar()) {
            check_dynamic_size(thread, access, address, size, unit);
        }
        use(thread, *buffer, access, address - buffer->start, size);
        return buffer;
    }

    // Notes that the running launch uses these bytes, and gives the core its own contents of an on-chip buffer.
    __attribute__((always_inline)) void use(Thread& thread, Buffer& buffer, Access access, size_t offset, size_t size) {
        if (buffer.kind == Buffer::on_chip && !buffer.is_claimed) {
            thread.core->memory().claim(buffer);
        }
        bool is_first_use = buffer.read.is_empty() && buffer.written.is_empty();
        (access == Access::read ? buffer.read : buffer.written).add(offset, size);
        if (is_first_use) {
            note_first_use(thread, buffer, access);
        }
    }

    // False if the launch is over the device's limits, and has not run.
    bool launch(const Kernel& kernel, const Configuration& configuration, Closure body,
                const Launch::RunScalarCode& run_scalar_code);

    void name_buffers(const Kernel& kernel);

    // Python knows the limits, and reports what goes over them.
    struct Request {
        dim3 grid, block;
        uint32_t launch_bound;
        size_t shared_bytes;
        enum { simt, vector, vf_call } kind;
    };
    bool is_allowed(const Request& request, const Origin& origin);

private:
    bool find_host_variable(uintptr_t address) const;
    Buffer* find_outside_arena(Thread& thread, Access access, uintptr_t address, size_t size, size_t unit);
    void check_dynamic_size(Thread& thread, Access access, uintptr_t address, size_t size, size_t unit) const;
    void note_first_use(Thread& thread, Buffer& buffer, Access access);
    void take_over_from_host(Thread& thread, Buffer& buffer, Access access);
    void finish(Launch& launch, const Configuration& configuration, bool succeeded);

    std::vector<Extent> host_variables_;
    uint64_t launch_count_ = 0;
    std::optional<Request> last_allowed_;
};

inline Device& device = *new Device;

// The running thread's, or else the host's.
inline Origin origin_here() { return current ? current->origin() : Origin{process.sites.unwound()}; }

// After a finding that it cannot survive: ends the running thread, or on the host the program.
[[noreturn]] inline void stop_here() {
    if (current) {
        current->core->abandon(*current);
    }
    process.end();
}

}  // namespace asc_sim
