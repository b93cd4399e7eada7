// The device's addresses. Each buffer lies alone in a wide span of them, so even a far index names its buffer.
#pragma once

#include "memory/buffer.h"

namespace asc_sim {

class Arena {
public:
    Arena();

    // Both give null if there is no room. A new buffer is undefined, and holds poison.
    Buffer* allocate(Buffer::Kind kind, size_t size);
    Buffer* map_file(int descriptor, size_t offset, size_t size);

    // A global buffer whose pages stay unmapped until they are used. `is_touched` tells whether any has been, even by
    // the operating system or a library, which no hook sees.
    Buffer* allocate_zeros(size_t size);
    static bool is_touched(const Buffer& buffer);

    // The `Buffer` itself stays, so that a finding can name it.
    void free(Buffer& buffer);

    bool holds(uintptr_t address) const { return address - start_ < size_; }

    // The buffer in whose span an address lies, or null.
    Buffer* near(uintptr_t address) const {
        return holds(address) ? owners_[(address - start_) >> slot_shift_] : nullptr;
    }

    // Whether an address is in the host's own memory.
    bool is_hosts(uintptr_t address) const;

    // Reports an access that lies in no live buffer: an overrun, or a bad pointer. `unit` is as in `Spot`.
    void report_stray(const Origin& origin, Access access, uintptr_t address, size_t size, size_t unit) const;

private:
    struct Span {
        size_t first, count;  // in slots
    };

    static constexpr size_t slot_count = 1 << 20;

    Span find_span(size_t slots);
    Buffer* place(Buffer::Kind kind, size_t size, int flags, int descriptor, size_t offset);
    void fill_with_poison(Buffer& buffer);
    const char* kind_of_pointer(uintptr_t address) const;

    uintptr_t start_ = 0;
    size_t size_ = 0;
    int slot_shift_ = 0;
    Buffer** owners_ = nullptr;
    size_t next_slot_ = 0, next_reused_slot_ = 0;
    int poison_file_ = -1;
};

}  // namespace asc_sim
