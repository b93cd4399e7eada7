// Moves bytes between global memory and UB for one copy, whatever its shape.
#pragma once

#include "vector/call.h"

namespace asc_sim::vector {

class Transfer {
public:
    // `global` is where the copy's offsets in global memory count from.
    Transfer(Call& call, const void* global, Type type)
        : call_(call), global_(reinterpret_cast<uintptr_t>(global)), type_(type) {}

    // Reading less than a block past the buffer's end is harmless, and gives undefined bytes.
    void load(const View& target, int64_t target_offset, int64_t global_offset, size_t size, bool may_poll = false);

    // For a copy that rearranges what it reads. It checks the read, and gives the part that lies in a buffer, if any
    // does.
    std::optional<Range> check_read(int64_t global_offset, size_t size) const;
    const char* address_of(int64_t global_offset) const {
        return reinterpret_cast<const char*>(global_ + global_offset);
    }

    // It follows the unit's accumulation mode.
    void store(int64_t global_offset, const View& source, int64_t source_offset, size_t size, bool is_exact);

    // The bytes are all defined.
    void store(int64_t global_offset, const char* bytes, size_t size);

private:
    // Ends the block if the range runs a block or more past its buffer. The result leaves out what does run past.
    std::optional<Range> find(Access access, int64_t global_offset, size_t size) const;

    void write(const Range& range, const char* bytes);

    Call& call_;
    uintptr_t global_;
    Type type_;
};

}  // namespace asc_sim::vector
