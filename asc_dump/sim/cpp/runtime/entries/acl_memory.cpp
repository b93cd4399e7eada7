// AscendCL's allocations and copies.
#include <cstdlib>
#include <optional>

#include "acl/acl.h"
#include "entries/acl_errors.h"
#include "launch/device.h"

namespace asc_sim {
namespace {

// Without a stream, a call is carried out at once, and waits for nothing.
using OptionalStream = std::optional<aclrtStream>;

// One end of a copy.
class End {
public:
    End(Access access, const void* pointer, size_t size)
        : access_(access),
          size_(size),
          address(reinterpret_cast<uintptr_t>(pointer)),
          buffer(device.arena.near(address)) {}

    size_t offset() const { return address - buffer->start; }

    // Reports it if it is not.
    bool is_valid() const {
        bool is_valid = buffer ? buffer->holds(address, size_) : address && !device.arena.holds(address);
        if (!is_valid && process.settings.checks) {
            device.arena.report_stray(origin_here(), access_, address, size_, 0);
        }
        return is_valid && !overruns_pinned_memory();
    }

    // A device can reach the host's memory by itself only where aclrtMallocHost has pinned it.
    bool can_be_used_later() const { return buffer || pinned_bytes_left(); }

    void note_use(OptionalStream stream) const {
        Streams::Use use{access_, {address, address + size_}, buffer, "copy", 0};
        if (process.settings.checks && stream) {
            use.site = process.sites.unwound();
            device.streams.enqueue(*stream, use);
        } else if (process.settings.checks) {
            device.streams.check_host_use(use);
        }
    }

private:
    // From the address to the end of the aclrtMallocHost allocation that holds it, or 0 if none does.
    size_t pinned_bytes_left() const {
        auto next = device.pinned_memory.upper_bound(address);
        if (next == device.pinned_memory.begin()) {
            return 0;
        }
        auto [start, size] = *--next;
        return address - start < size ? start + size - address : 0;
    }

    bool overruns_pinned_memory() const {
        size_t room = pinned_bytes_left();
        if (!room || size_ <= room || !process.settings.checks) {
            return false;
        }
        Event event = report("past pinned memory", origin_here());
        event.text("access", name_of(access_)).number("room", room).number("size", size_);
        return true;
    }

    Access access_;
    size_t size_;

public:
    const uintptr_t address;
    Buffer* const buffer;
};

// Programs seldom look at the status, so a refusal would go unseen.
aclError refuse_for_lack_of_room(const char* function, size_t room, size_t size) {
    if (process.settings.checks) {
        report("refused copy", origin_here()).text("function", function).number("room", room).number("size", size);
    }
    return refuse(ACL_ERROR_INVALID_PARAM, "more bytes were asked for than the destination's size");
}

void copy_definedness(const End& target, const End& source, size_t size) {
    if (source.buffer && target.buffer) {
        target.buffer->defined.copy(target.offset(), source.buffer->defined, source.offset(), size);
    } else if (target.buffer) {
        device.host_memory.note_upload(*target.buffer, target.offset(), source.address, size);
        device.note_host_pointers(reinterpret_cast<const void*>(source.address), size);
    } else if (source.buffer && process.settings.checks && !device.resources.checker.trusts_global_memory()) {
        device.host_memory.note_download(target.address, *source.buffer, source.offset(), size);
    } else {
        device.host_memory.note_copy(target.address, source.address, size);
    }
}

// The pointers say where each end is, so the kind of copy is not needed.
aclError copy(void* to, size_t room, const void* from, size_t size, OptionalStream stream) {
    std::lock_guard lock(device.mutex);
    if (size > room) {
        return refuse_for_lack_of_room(stream ? "aclrtMemcpyAsync" : "aclrtMemcpy", room, size);
    }
    if (!size) {
        return ACL_SUCCESS;
    }
    End source(Access::read, from, size), target(Access::write, to, size);
    if (!source.is_valid() || !target.is_valid()) {
        return refuse(ACL_ERROR_RT_PARAM_INVALID, "a copy was given a range outside any buffer");
    }
    source.note_use(stream);
    target.note_use(stream);
    if (stream && !(source.can_be_used_later() && target.can_be_used_later())) {
        device.streams.wait_for(*stream);
    }
    std::memmove(to, from, size);
    copy_definedness(target, source, size);
    return ACL_SUCCESS;
}

aclError fill(void* to, size_t room, int32_t value, size_t size, OptionalStream stream) {
    std::lock_guard lock(device.mutex);
    if (size > room) {
        return refuse_for_lack_of_room(stream ? "aclrtMemsetAsync" : "aclrtMemset", room, size);
    }
    if (!size) {
        return ACL_SUCCESS;
    }
    End target(Access::write, to, size);
    if (!target.is_valid()) {
        return refuse(ACL_ERROR_RT_PARAM_INVALID, "aclrtMemset was given a range outside any buffer");
    }
    target.note_use(target.can_be_used_later() ? stream : std::nullopt);
    std::memset(to, value, size);
    target.buffer ? target.buffer->defined.define(target.offset(), size)
                  : device.host_memory.note_write(target.address, size);
    return ACL_SUCCESS;
}

}  // namespace
}  // namespace asc_sim

using asc_sim::Buffer, asc_sim::device, asc_sim::refuse;

aclError aclrtMalloc(void** pointer, size_t size, aclrtMemMallocPolicy) {
    if (!pointer || !size) {
        return refuse(ACL_ERROR_INVALID_PARAM, "aclrtMalloc needs a pointer and a size above 0");
    }
    std::lock_guard lock(device.mutex);
    Buffer* buffer = device.arena.allocate(Buffer::global, size);
    if (!buffer) {
        return refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, "the simulator has no room for this buffer");
    }
    buffer->allocated_at = asc_sim::process.sites.unwound();
    *pointer = buffer->data();
    return ACL_SUCCESS;
}

aclError aclrtFree(void* pointer) {
    std::lock_guard lock(device.mutex);
    Buffer* buffer = device.arena.near(reinterpret_cast<uintptr_t>(pointer));
    if (buffer && !buffer->is_freed && buffer->data() == pointer && buffer->kind == Buffer::global) {
        device.arena.free(*buffer);
        return ACL_SUCCESS;
    }
    const char* cause = buffer && buffer->is_freed ? "aclrtFree was given a buffer that is freed already"
                                                   : "aclrtFree was given a pointer that aclrtMalloc did not return";
    if (pointer && asc_sim::process.settings.checks) {
        asc_sim::report("failure", asc_sim::origin_here()).text("cause", cause);
    }
    return refuse(ACL_ERROR_INVALID_PARAM, cause);
}

aclError aclrtMallocHost(void** pointer, size_t size) {
    if (!pointer || !size) {
        return refuse(ACL_ERROR_INVALID_PARAM, "aclrtMallocHost needs a pointer and a size above 0");
    }
    if (posix_memalign(pointer, 64, size)) {
        return refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, "the host has no room");
    }
    std::lock_guard lock(device.mutex);
    device.pinned_memory[reinterpret_cast<uintptr_t>(*pointer)] = size;
    return ACL_SUCCESS;
}

aclError aclrtFreeHost(void* pointer) {
    std::lock_guard lock(device.mutex);
    if (auto entry = device.pinned_memory.find(reinterpret_cast<uintptr_t>(pointer));
        entry != device.pinned_memory.end()) {
        auto [address, size] = *entry;
        device.streams.check_host_use({asc_sim::Access::write, {address, address + size}, nullptr, "host", 0});
        device.host_memory.note_write(address, size);
        device.pinned_memory.erase(entry);
    }
    std::free(pointer);
    return ACL_SUCCESS;
}

aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t size, aclrtMemcpyKind) {
    return asc_sim::copy(to, room, from, size, std::nullopt);
}

aclError aclrtMemcpyAsync(void* to, size_t room, const void* from, size_t size, aclrtMemcpyKind, aclrtStream stream) {
    return asc_sim::copy(to, room, from, size, stream);
}

aclError aclrtMemset(void* to, size_t room, int32_t value, size_t size) {
    return asc_sim::fill(to, room, value, size, std::nullopt);
}

aclError aclrtMemsetAsync(void* to, size_t room, int32_t value, size_t size, aclrtStream stream) {
    return asc_sim::fill(to, room, value, size, stream);
}
