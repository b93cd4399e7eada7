// AscendCL's devices, streams and events. Work on a stream is done at once, so a wait only has errors to pass on.
#include "acl/acl.h"

#include <climits>
#include <cstdlib>
#include <utility>

#include "entries/acl_errors.h"
#include "launch/device.h"

namespace asc_sim {
namespace {

constexpr double cycles_per_millisecond = 1e6;

aclError check_device(int64_t number) {
    return number == 0 ? ACL_SUCCESS : refuse(ACL_ERROR_RT_INVALID_DEVICEID, "the simulator has device 0 only");
}

template <typename T, typename Value>
aclError give(T* place, Value value) {
    if (!place) {
        return refuse(ACL_ERROR_INVALID_PARAM, "the pointer for the result is null");
    }
    *place = value;
    return ACL_SUCCESS;
}

aclError tell_of_failure() {
    bool has_failed = std::exchange(device.has_unreported_failure, false);
    return has_failed ? refuse(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, "a kernel failed") : ACL_SUCCESS;
}

aclError wait_for(Streams::Handle stream_or_event) {
    std::lock_guard lock(device.mutex);
    device.streams.wait_for(stream_or_event);
    return tell_of_failure();
}

}  // namespace
}  // namespace asc_sim

using asc_sim::acl_errors, asc_sim::check_device, asc_sim::device, asc_sim::give, asc_sim::refuse;

// The file can set the size of a thread's stack, which Python checks.
aclError aclInit(const char* config_path) {
    if (char path[PATH_MAX]; config_path && realpath(config_path, path)) {
        std::lock_guard lock(device.mutex);
        asc_sim::Event("configuration").text("path", path).ask();
    }
    return ACL_SUCCESS;
}

aclError aclFinalize() { return ACL_SUCCESS; }
const char* aclGetRecentErrMsg() { return std::exchange(acl_errors.message, nullptr); }
aclError aclrtGetLastError(aclrtLastErrLevel) { return std::exchange(acl_errors.last, ACL_SUCCESS); }
aclError aclrtPeekAtLastError(aclrtLastErrLevel) { return acl_errors.last; }

aclError aclrtSetDevice(int32_t number) { return check_device(number); }

aclError aclrtResetDevice(int32_t number) {
    std::lock_guard lock(device.mutex);
    device.streams.wait_for_all();
    return check_device(number);
}

aclError aclrtGetDevice(int32_t* number) { return give(number, 0); }
aclError aclrtGetDeviceCount(uint32_t* count) { return give(count, 1); }

aclError aclrtGetDeviceInfo(uint32_t number, aclrtDevAttr attribute, int64_t* value) {
    if (aclError error = check_device(number)) {
        return error;
    }
    const asc_sim::Chip& chip = asc_sim::process.settings.chip;
    switch (attribute) {
        case ACL_DEV_ATTR_AICORE_CORE_NUM:
        case ACL_DEV_ATTR_CUBE_CORE_NUM: return give(value, chip.cube_cores);
        case ACL_DEV_ATTR_VECTOR_CORE_NUM: return give(value, chip.vector_cores);
        case ACL_DEV_ATTR_WARP_SIZE: return give(value, warpSize);
        case ACL_DEV_ATTR_MAX_THREAD_PER_VECTOR_CORE: return give(value, chip.most_threads);
    }
    return refuse(ACL_ERROR_INVALID_PARAM, "the simulator does not know this attribute");
}

aclError aclrtSynchronizeDevice() {
    std::lock_guard lock(device.mutex);
    device.streams.wait_for_all();
    return asc_sim::tell_of_failure();
}

aclError aclrtCreateContext(aclrtContext* context, int32_t number) {
    aclError error = check_device(number);
    return error ? error : give(context, &device);
}

aclError aclrtDestroyContext(aclrtContext) { return ACL_SUCCESS; }
aclError aclrtSetCurrentContext(aclrtContext) { return ACL_SUCCESS; }

aclError aclrtCreateStream(aclrtStream* stream) { return give(stream, new char); }
aclError aclrtSynchronizeStream(aclrtStream stream) { return asc_sim::wait_for(stream); }
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t) { return asc_sim::wait_for(stream); }

aclError aclrtDestroyStream(aclrtStream stream) {
    std::lock_guard lock(device.mutex);
    device.streams.wait_for(stream);
    device.streams.forget(stream);
    delete static_cast<char*>(stream);
    return ACL_SUCCESS;
}

// An event holds the simulated cycle at which it was recorded.
aclError aclrtCreateEvent(aclrtEvent* event) { return give(event, new uint64_t()); }
aclError aclrtSynchronizeEvent(aclrtEvent event) { return asc_sim::wait_for(event); }

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
    std::lock_guard lock(device.mutex);
    if (event) {
        device.streams.record(event, stream);
    }
    return give(static_cast<uint64_t*>(event), asc_sim::process.cycle);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
    std::lock_guard lock(device.mutex);
    device.streams.make_wait(stream, event);
    return ACL_SUCCESS;
}

aclError aclrtDestroyEvent(aclrtEvent event) {
    std::lock_guard lock(device.mutex);
    device.streams.forget(event);
    delete static_cast<uint64_t*>(event);
    return ACL_SUCCESS;
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
    int64_t cycles = *static_cast<uint64_t*>(end) - *static_cast<uint64_t*>(start);
    return give(milliseconds, cycles / asc_sim::cycles_per_millisecond);
}
