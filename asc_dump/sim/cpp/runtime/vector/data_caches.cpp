#include "vector/data_caches.h"

namespace asc_sim::vector {
namespace {

// Calls `visit(number of the line, a bit for each of its bytes in the range)`.
template <typename Visit>
void for_each_line(uintptr_t address, size_t size, Visit visit) {
    constexpr size_t line_size = DataCaches::line_size;
    for (uintptr_t end = address + size; address < end;) {
        size_t count = std::min(end - address, line_size - address % line_size);
        visit(address / line_size, ~uint64_t(0) >> (line_size - count) << address % line_size);
        address += count;
    }
}

}  // namespace

void DataCaches::store(Actor& scalar, const Range& range) {
    Checker& checker = device.resources.checker;
    Stamp stamp = scalar.now.at(range.site);
    for_each_line(range.buffer.start + range.offset, range.size, [&](uintptr_t number, uint64_t bytes) {
        Line& line = lines_[number];
        if (Stamp last = line.last_store; last && last.serial() != stamp.serial()) {
            // Stores to the same bytes are the checker's to judge.
            if (!(line.stored & bytes) && !checker.is_muted() && !checker.is_ordered(scalar, range, last)) {
                Event event = report("shared cache line", checker.origin_of(stamp), last.site());
                add_origin(event, "rival", checker.origin_of(last));
                add_spot(event, {range.buffer, int64_t(range.offset), range.unit});
            }
            line = {};
        }
        if (!line.unflushed) {
            dirty_lines_[stamp.serial()].push_back(number);
            dirty_addresses_.add(number * line_size, line_size);
            dirty_offsets_[&range.buffer].add(number * line_size - range.buffer.start, line_size);
        }
        line = {stamp, line.stored | bytes, line.unflushed | bytes};
    });
}

void DataCaches::check_lines(const Actor& reader, const Range& range) const {
    auto dirty = dirty_offsets_.find(&range.buffer);
    if (dirty == dirty_offsets_.end() || !dirty->second.overlaps({range.offset, range.offset + range.size})) {
        return;
    }
    const Checker& checker = device.resources.checker;
    for_each_line(range.buffer.start + range.offset, range.size, [&](uintptr_t number, uint64_t bytes) {
        auto entry = lines_.find(number);
        uint64_t stale = entry == lines_.end() ? 0 : entry->second.unflushed & bytes;
        if (stale && !entry->second.last_store.has_pipe_of(reader.now) && !checker.is_muted()) {
            Stamp store = entry->second.last_store;
            Event event = report("unflushed store", checker.origin_of(reader.now.at(range.site)), store.site());
            add_origin(event, "store", checker.origin_of(store));
            int64_t offset = number * line_size + __builtin_ctzll(stale) - range.buffer.start;
            add_spot(event, {range.buffer, offset, range.unit});
        }
    });
}

void DataCaches::flush_line(Serial block, uintptr_t address) {
    if (auto entry = lines_.find(address / line_size);
        entry != lines_.end() && entry->second.last_store.serial() == block) {
        entry->second.unflushed = 0;
    }
}

void DataCaches::flush_all(Serial block) {
    if (auto dirty = dirty_lines_.find(block); dirty != dirty_lines_.end()) {
        for (uintptr_t number : dirty->second) {
            flush_line(block, number * line_size);
        }
        dirty_lines_.erase(dirty);
    }
}

}  // namespace asc_sim::vector
