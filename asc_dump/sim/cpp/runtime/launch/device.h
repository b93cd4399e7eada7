// The simulated device: all that lasts from one launch to the next.
#pragma once

#include <map>
#include <mutex>

#include "launch/launch.h"
#include "launch/streams.h"
#include "memory/arena.h"
#include "memory/host_memory.h"

namespace asc_sim {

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

    // UB. Every `extern __ubuf__` array is this one too.
    Buffer* unified_buffer;

    // The executable's writable variables. A kernel may use those that the host has not passed it a pointer to.
    Buffer variables;
    void note_host_pointers(const void* bytes, size_t size);
    bool is_host_variable(uintptr_t address) const { return !host_variables_.empty() && find_host_variable(address); }

    // False if the launch is over the device's limits, and has not run.
    bool launch(const Kernel& kernel, const Configuration& configuration, Closure body);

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
    void name_buffers(const Kernel& kernel);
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
