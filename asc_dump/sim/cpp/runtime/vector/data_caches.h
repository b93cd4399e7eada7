// The scalar units' caches of global memory.
//
// A scalar store stays in its core's cache until that is flushed, and then goes out as a whole line. So two cores that
// store to one line overwrite each other, even if their bytes differ. Stores are carried out at once here, and this
// only remembers what a device's caches would hold.
#pragma once

#include <unordered_map>

#include "launch/device.h"

namespace asc_sim::vector {

class DataCaches {
public:
    static constexpr size_t line_size = 64;

    void store(Actor& scalar, const Range& range);

    // Warns if these bytes are still in a cache that the reader does not look into.
    void check_read(const Actor& reader, const Range& range) const {
        if (dirty_addresses_.overlaps(
                {range.buffer.start + range.offset, range.buffer.start + range.offset + range.size})) {
            check_lines(reader, range);
        }
    }

    void flush_line(Serial block, uintptr_t address);
    void flush_all(Serial block);

private:
    struct Line {
        Stamp last_store;
        uint64_t stored = 0, unflushed = 0;  // by that block, with a bit for each byte
    };

    void check_lines(const Actor& reader, const Range& range) const;

    std::unordered_map<uintptr_t, Line> lines_;
    std::unordered_map<Serial, std::vector<uintptr_t>> dirty_lines_;
    std::unordered_map<const Buffer*, Extent> dirty_offsets_;
    Extent dirty_addresses_;
};

}  // namespace asc_sim::vector
