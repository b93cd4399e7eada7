// A piece of the device's memory, and all that is known about its bytes.
#pragma once

#include <vector>

#include "asc_sim/calls/operands.h"
#include "memory/defined.h"
#include "memory/shadow.h"

namespace asc_sim {

// The smallest range of offsets that holds all those added to it.
struct Extent {
    size_t start = SIZE_MAX, end = 0;

    bool is_empty() const { return end == 0; }
    bool holds(size_t offset) const { return start <= offset && offset < end; }
    bool overlaps(const Extent& other) const { return start < other.end && other.start < end; }

    void add(size_t offset, size_t size) {
        start = std::min(start, offset);
        end = std::max(end, offset + size);
    }
};

// What findings call a buffer: a shared array's name, or that of a kernel's parameter that points into it.
struct Label {
    const char* name = "";
    bool is_from_start = true;  // else the parameter points past the start
    size_t item_size = 0;       // 0 if the type is unknown
    std::vector<size_t> shape = {};
    bool may_have_padding = true;  // only the likes of float4 are known to have none
};

// A copy that has left undefined bytes in global memory.
struct Spill {
    Origin copy;
    bool is_accumulation;  // it added to bytes that were undefined; else it brought undefined ones
    Extent extent = {};    // which holds all of them
};

// Adds the object "spill", if there is one.
void add_spill(Event& event, const Spill* spill);

struct Buffer {
    enum Kind {
        global,
        on_chip,    // a shared array, or UB. Each core has its own, at the same address
        variables,  // the executable's global and static variables
    };

    Kind kind = global;
    uintptr_t start = 0;
    size_t size = 0, capacity = 0;
    Page* pages = nullptr;
    DefinedBytes defined;
    Extent read, written;     // by the running launch
    size_t used_before = 0;   // how far earlier launches went
    bool is_claimed = false;  // an on-chip buffer holds the running core's data

    bool is_host_visible = false;  // it is from GmAlloc
    bool has_met_kernel = false;   // for such a buffer: a kernel has used it, so `defined` counts from now on

    bool is_freed = false;
    Site allocated_at = 0;
    Label label;
    uint64_t labelled_until = 0;  // the last launch that must not rename it
    std::vector<Part> parts;
    std::vector<Spill> spills;

    char* data() const { return reinterpret_cast<char*>(start); }
    size_t ever_used() const { return std::max({used_before, read.end, written.end}); }
    size_t page_count() const { return size / Page::size + 1; }

    bool holds(uintptr_t address, size_t bytes) const {
        return address - start <= size && bytes <= start + size - address;
    }

    // The newest that holds this offset, or null.
    const Part* part_at(size_t offset) const;

    void note_spill(const Spill& spill, size_t offset, size_t bytes);

    // The copy that left a byte undefined, or null if none did.
    const Spill* spill_at(size_t offset) const;
};

// A place in a buffer, for a finding to name. `unit` is the size of the type that was accessed, or 0 for plain bytes.
struct Spot {
    const Buffer& buffer;
    int64_t offset;
    size_t unit = 0;
    const Part* part = nullptr;  // by default, the one that holds the offset
};

// Adds the object "spot".
void add_spot(Event& event, const Spot& spot);

}  // namespace asc_sim
