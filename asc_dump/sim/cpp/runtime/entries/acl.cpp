// AscendCL. Work on a stream is done at once, so synchronising only has errors to pass on.
#include "acl/acl.h"

#include <utility>

#include "launch/launch.h"
#include "process/findings.h"
#include "races/timeline.h"

namespace asc_sim {
namespace {

constexpr int64_t vector_cores = 72, cube_cores = 36;  // of an Ascend 950
constexpr double cycles_per_millisecond = 1e6;

thread_local aclError last_error = ACL_SUCCESS;
thread_local const char* last_message = nullptr;
aclError unreported_failure = ACL_SUCCESS;

aclError refuse(aclError error, const char* message) {
    last_message = message;
    return last_error = error;
}

aclError check_device(int64_t device) {
    return device == 0 ? ACL_SUCCESS : refuse(ACL_ERROR_RT_INVALID_DEVICEID, "the simulator has device 0 only");
}

template <typename T, typename Value>
aclError give(T* place, Value value) {
    if (!place) {
        return refuse(ACL_ERROR_INVALID_PARAM, "the pointer for the result is null");
    }
    *place = value;
    return ACL_SUCCESS;
}

// One end of a copy. It has no buffer if it is in the host's memory.
struct End {
    Buffer* buffer;
    size_t offset;
    bool is_valid;

    End(Access access, const void* pointer, size_t size) {
        auto address = reinterpret_cast<uintptr_t>(pointer);
        buffer = arena.near(address);
        offset = buffer ? address - buffer->start : 0;
        is_valid = buffer ? buffer->holds(address, size) : address && !arena.holds(address);
        if (!is_valid && settings.checks) {
            report_bad_access(access, address, size);
        }
    }

    void note_written(size_t size) const {
        if (buffer) {
            size == buffer->size ? buffer->written.set_all() : buffer->written.set(offset, size);
        }
    }
};

}  // namespace

void note_refused_launch() { refuse(ACL_ERROR_RT_PARAM_INVALID, "a launch is over the device's limits"); }
void note_failed_launch() { unreported_failure = ACL_ERROR_RT_VECTOR_CORE_EXCEPTION; }

}  // namespace asc_sim

using asc_sim::check_device, asc_sim::give, asc_sim::refuse;

aclError aclInit(const char*) { return ACL_SUCCESS; }
aclError aclFinalize() { return ACL_SUCCESS; }
const char* aclGetRecentErrMsg() { return std::exchange(asc_sim::last_message, nullptr); }
aclError aclrtGetLastError(aclrtLastErrLevel) { return std::exchange(asc_sim::last_error, ACL_SUCCESS); }
aclError aclrtPeekAtLastError(aclrtLastErrLevel) { return asc_sim::last_error; }

aclError aclrtSetDevice(int32_t device) { return check_device(device); }
aclError aclrtResetDevice(int32_t device) { return check_device(device); }
aclError aclrtGetDevice(int32_t* device) { return give(device, 0); }
aclError aclrtGetDeviceCount(uint32_t* count) { return give(count, 1); }

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t* value) {
    if (aclError error = check_device(device)) {
        return error;
    }
    switch (attribute) {
        case ACL_DEV_ATTR_AICORE_CORE_NUM:
        case ACL_DEV_ATTR_CUBE_CORE_NUM: return give(value, asc_sim::cube_cores);
        case ACL_DEV_ATTR_VECTOR_CORE_NUM: return give(value, asc_sim::vector_cores);
        case ACL_DEV_ATTR_WARP_SIZE: return give(value, warpSize);
        case ACL_DEV_ATTR_MAX_THREAD_PER_VECTOR_CORE: return give(value, asc_sim::most_threads);
    }
    return refuse(ACL_ERROR_INVALID_PARAM, "the simulator does not know this attribute");
}

aclError aclrtSynchronizeDevice() {
    std::lock_guard lock(asc_sim::device_mutex);
    aclError error = std::exchange(asc_sim::unreported_failure, ACL_SUCCESS);
    return error ? refuse(error, "a kernel failed") : ACL_SUCCESS;
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
    aclError error = check_device(device);
    return error ? error : give(context, &asc_sim::arena);
}

aclError aclrtDestroyContext(aclrtContext) { return ACL_SUCCESS; }
aclError aclrtSetCurrentContext(aclrtContext) { return ACL_SUCCESS; }

aclError aclrtCreateStream(aclrtStream* stream) { return give(stream, new char); }
aclError aclrtSynchronizeStream(aclrtStream) { return aclrtSynchronizeDevice(); }
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream, int32_t) { return aclrtSynchronizeDevice(); }

aclError aclrtDestroyStream(aclrtStream stream) {
    delete static_cast<char*>(stream);
    return ACL_SUCCESS;
}

// An event holds the simulated cycle at which it was recorded.
aclError aclrtCreateEvent(aclrtEvent* event) { return give(event, new uint64_t()); }
aclError aclrtRecordEvent(aclrtEvent event, aclrtStream) {
    return give(static_cast<uint64_t*>(event), asc_sim::timeline.cycle);
}
aclError aclrtSynchronizeEvent(aclrtEvent) { return aclrtSynchronizeDevice(); }
aclError aclrtStreamWaitEvent(aclrtStream, aclrtEvent) { return ACL_SUCCESS; }

aclError aclrtDestroyEvent(aclrtEvent event) {
    delete static_cast<uint64_t*>(event);
    return ACL_SUCCESS;
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
    int64_t cycles = *static_cast<uint64_t*>(end) - *static_cast<uint64_t*>(start);
    return give(milliseconds, cycles / asc_sim::cycles_per_millisecond);
}

aclError aclrtMalloc(void** pointer, size_t size, aclrtMemMallocPolicy) {
    if (!pointer || !size) {
        return refuse(ACL_ERROR_INVALID_PARAM, "aclrtMalloc needs a pointer and a size above 0");
    }
    std::lock_guard lock(asc_sim::device_mutex);
    asc_sim::Buffer* buffer = asc_sim::arena.allocate(asc_sim::Buffer::global, size);
    if (!buffer) {
        return refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, "the simulator has no room for this buffer");
    }
    buffer->allocated_at = asc_sim::unwound_site();
    return give(pointer, buffer->data());
}

aclError aclrtFree(void* pointer) {
    std::lock_guard lock(asc_sim::device_mutex);
    asc_sim::Buffer* buffer = asc_sim::arena.near(reinterpret_cast<uintptr_t>(pointer));
    if (buffer && !buffer->is_freed && buffer->data() == pointer && buffer->kind == asc_sim::Buffer::global) {
        asc_sim::arena.free(*buffer);
        return ACL_SUCCESS;
    }
    const char* cause = buffer && buffer->is_freed ? "aclrtFree was given a buffer that is freed already"
                                                   : "aclrtFree was given a pointer that aclrtMalloc did not return";
    if (pointer && asc_sim::settings.checks) {
        asc_sim::report_failure(cause);
    }
    return refuse(ACL_ERROR_INVALID_PARAM, cause);
}

aclError aclrtMallocHost(void** pointer, size_t size) {
    if (!pointer || !size) {
        return refuse(ACL_ERROR_INVALID_PARAM, "aclrtMallocHost needs a pointer and a size above 0");
    }
    return posix_memalign(pointer, 64, size) ? refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, "the host has no room")
                                             : ACL_SUCCESS;
}

aclError aclrtFreeHost(void* pointer) {
    std::free(pointer);
    return ACL_SUCCESS;
}

// The pointers say where each end is, so the kind of copy is not needed.
aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t size, aclrtMemcpyKind) {
    if (size > room) {
        return refuse(ACL_ERROR_INVALID_PARAM, "aclrtMemcpy was asked for more bytes than its destination's size");
    }
    if (!size) {
        return ACL_SUCCESS;
    }
    std::lock_guard lock(asc_sim::device_mutex);
    asc_sim::End source(asc_sim::Access::read, from, size), target(asc_sim::Access::write, to, size);
    if (!source.is_valid || !target.is_valid) {
        return refuse(ACL_ERROR_RT_PARAM_INVALID, "aclrtMemcpy was given a range outside any buffer");
    }
    std::memmove(to, from, size);
    if (source.buffer && target.buffer) {
        target.buffer->written.copy(target.offset, source.buffer->written, source.offset, size);
    } else {
        target.note_written(size);
    }
    return ACL_SUCCESS;
}

aclError aclrtMemset(void* to, size_t room, int32_t value, size_t size) {
    if (size > room) {
        return refuse(ACL_ERROR_INVALID_PARAM, "aclrtMemset was asked for more bytes than its destination's size");
    }
    if (!size) {
        return ACL_SUCCESS;
    }
    std::lock_guard lock(asc_sim::device_mutex);
    asc_sim::End target(asc_sim::Access::write, to, size);
    if (!target.is_valid) {
        return refuse(ACL_ERROR_RT_PARAM_INVALID, "aclrtMemset was given a range outside any buffer");
    }
    std::memset(to, value, size);
    target.note_written(size);
    return ACL_SUCCESS;
}

aclError aclrtMemcpyAsync(void* to, size_t room, const void* from, size_t size, aclrtMemcpyKind kind, aclrtStream) {
    return aclrtMemcpy(to, room, from, size, kind);
}

aclError aclrtMemsetAsync(void* to, size_t room, int32_t value, size_t size, aclrtStream) {
    return aclrtMemset(to, room, value, size);
}
