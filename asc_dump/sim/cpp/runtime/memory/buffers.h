// The device's memory. Each buffer lies alone in a wide span of addresses, so even a far index names its buffer.
#pragma once

#include <vector>

#include "memory/shadow.h"

namespace asc_sim {

// A bit for each byte that something has written.
class WrittenBytes {
public:
    void reserve(size_t capacity);
    void release();
    void clear(size_t size);
    void set_all() { all_ = true; }
    void set(size_t offset, size_t size);
    void copy(size_t offset, const WrittenBytes& source, size_t source_offset, size_t size);

    // Both give an offset in the buffer, or -1. Padding is never a struct's first byte, and seldom 8 aligned ones.
    int64_t find_unwritten(size_t offset, size_t size) const;
    int64_t find_unwritten_but_padding(size_t offset, size_t size) const;

private:
    bool has(size_t offset) const { return all_ || (bits_[offset / 8] >> offset % 8 & 1); }

    uint8_t* bits_ = nullptr;
    size_t capacity_ = 0;
    bool all_ = false;
};

struct Buffer {
    enum Kind { global, shared, variables };  // the last is the executable's own global and static variables

    Kind kind = global;
    uintptr_t start = 0;
    size_t size = 0, capacity = 0;
    bool is_freed = false;
    Site allocated_at = 0;
    Page* pages = nullptr;
    WrittenBytes written;

    // What findings call it: a shared array's name, or that of a parameter of this launch that points into it.
    const char* name = nullptr;
    bool is_named_from_start = false;
    size_t item_size = 0;  // 0 if it is unknown, or the parameter points past the start
    std::vector<size_t> shape;

    uint64_t last_block = 0, last_launch = 0;  // that used this shared array

    char* data() const { return reinterpret_cast<char*>(start); }
    bool holds(uintptr_t address, size_t bytes) const {
        return address - start <= size && bytes <= start + size - address;
    }
};

class Arena {
public:
    void reserve();

    // Null if there is no room. With a descriptor, the buffer is that file from `file_offset` on.
    Buffer* allocate(Buffer::Kind kind, size_t size, int descriptor = -1, size_t file_offset = 0);
    void free(Buffer& buffer);

    bool holds(uintptr_t address) const { return address - start_ < size_; }

    // The buffer in whose span an address lies, or null.
    Buffer* near(uintptr_t address) const {
        return holds(address) ? owners_[(address - start_) >> slot_shift_] : nullptr;
    }

private:
    struct Span {
        size_t first, count;  // in slots
    };

    static constexpr size_t slot_count = 1 << 20;

    Span find_span(size_t slots);

    uintptr_t start_ = 0;
    size_t size_ = 0;
    int slot_shift_ = 0;
    Buffer** owners_ = nullptr;
    size_t next_slot_ = 0, next_reused_slot_ = 0;
};

inline Arena arena;

}  // namespace asc_sim
