#include "asc_sim/calls/cpu_debug.h"

#include "entries/accesses.h"

namespace asc_sim {

void* allocate_host_visible(size_t size) {
    std::lock_guard lock(device.mutex);
    Buffer* buffer = device.arena.allocate_zeros(size);
    if (!buffer) {
        fail("the simulator has no room for a buffer of the size that GmAlloc was given");
    }
    buffer->is_host_visible = true;
    buffer->allocated_at = process.sites.unwound();
    return buffer->data();
}

void free_host_visible(void* pointer) {
    std::lock_guard lock(device.mutex);
    Buffer* buffer = device.arena.near(reinterpret_cast<uintptr_t>(pointer));
    bool is_ours = buffer && buffer->is_host_visible && buffer->data() == pointer;
    if (is_ours && !buffer->is_freed) {
        device.arena.free(*buffer);
    } else if (pointer && process.settings.checks) {
        const char* cause = is_ours ? "GmFree was given a buffer that is freed already"
                                    : "GmFree was given a pointer that GmAlloc did not return";
        report("failure", origin_here()).text("cause", cause);
    }
}

void launch_from_test(uint32_t blocks, bool is_for_cube_cores, Closure body) {
    std::lock_guard lock(device.mutex);
    if (is_for_cube_cores) {
        report("launch on cube cores", origin_here());
        return;
    }
    Configuration configuration{Configuration::vector, blocks, 1, 0, 0};
    push_configuration(configuration);
    device.is_launched_from_test = true;
    launch(Kernel{1, true, {}}, body);
    device.is_launched_from_test = false;
    pop_configuration();
    device.streams.wait_for(configuration.stream);
}

void note_failed_test(const char* name, const char* message) {
    std::lock_guard lock(device.mutex);
    report("failed test", origin_here()).text("name", name).text("message", message);
}

}  // namespace asc_sim
