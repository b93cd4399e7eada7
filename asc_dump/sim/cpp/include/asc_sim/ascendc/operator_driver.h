// The host side of an operator project's launch. sim/operators/kernel/arguments.py has put the buffers in a file.
#pragma once

#include <sys/mman.h>
#include <sys/stat.h>

#include <cstdlib>

#include "acl/acl.h"
#include "asc_sim/ascendc/entry_point.h"
#include "asc_sim/runtime.h"

namespace asc_sim {

class OperatorCall {
public:
    // Makes the buffers on the device. The workspace is the last argument but one.
    explicit OperatorCall(const char* descriptor) : descriptor_(std::atoi(descriptor)) {
        struct stat status;
        fstat(descriptor_, &status);
        file_ = (uint8_t*)mmap(nullptr, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
        head_ = reinterpret_cast<Head*>(file_);
        buffers_ = reinterpret_cast<Buffer*>(head_ + 1);
        arguments_ = reinterpret_cast<int64_t*>(buffers_ + head_->buffers);
        addresses_ = new uint8_t*[head_->buffers];
        for (size_t number = 0; number < head_->buffers; ++number) {
            addresses_[number] = upload(buffers_[number]);
        }
        user_workspace = (*this)[head_->arguments - 2];
    }

    uint32_t blocks() const { return head_->blocks; }
    size_t dynamic_buffer() const { return head_->dynamic_buffer; }

    uint8_t* operator[](size_t argument) const {
        return arguments_[argument] < 0 ? nullptr : addresses_[arguments_[argument]];
    }

    // After the launch. If that has failed, there are no results. A finding tells so, and not the exit code.
    int finish() {
        if (aclrtSynchronizeDevice() != ACL_SUCCESS) {
            return 0;
        }
        for (size_t number = 0; number < head_->buffers; ++number) {
            const Buffer& buffer = buffers_[number];
            if (buffer.flags & must_be_written) {
                expect_written(addresses_[number]);
            }
            if (buffer.flags & is_returned) {
                aclrtMemcpy(file_ + buffer.offset, buffer.size, addresses_[number], buffer.size,
                            ACL_MEMCPY_DEVICE_TO_HOST);
            }
        }
        head_->is_done = true;
        return 0;
    }

private:
    // The file holds a Head, each Buffer, for each argument the number of its buffer or -1, and then the data.
    struct Head {
        uint64_t is_done, blocks, dynamic_buffer, buffers, arguments;
    };

    struct Buffer {
        uint64_t offset, size, item_size, flags;
        uint64_t pointers;  // so many of its last words are numbers of earlier buffers, and become their addresses
        char name[88];
    };

    enum Flags { has_values = 1, is_returned = 2, must_be_written = 4 };

    // A kernel gets a pointer for an empty buffer too, though aclrtMalloc refuses to make one.
    uint8_t* upload(const Buffer& buffer) {
        auto address = static_cast<uint8_t*>(buffer.size ? nullptr : adopt(descriptor_, 0, 0));
        if (!address && aclrtMalloc(&address, buffer.size) != ACL_SUCCESS) {
            fail("the simulator has no room for the operator's buffers");
        }
        name_buffer(address, buffer.name, buffer.item_size);
        auto pointers = reinterpret_cast<uintptr_t*>(file_ + buffer.offset + buffer.size) - buffer.pointers;
        for (size_t i = 0; i < buffer.pointers; ++i) {
            pointers[i] = reinterpret_cast<uintptr_t>(addresses_[pointers[i]]);
        }
        if (buffer.flags & has_values) {
            aclrtMemcpy(address, buffer.size, file_ + buffer.offset, buffer.size, ACL_MEMCPY_HOST_TO_DEVICE);
        }
        return address;
    }

    int descriptor_;
    uint8_t* file_;
    Head* head_;
    Buffer* buffers_;
    int64_t* arguments_;
    uint8_t** addresses_;
};

}  // namespace asc_sim
