#include "memory/defined.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "process/pages.h"

namespace asc_sim {

void DefinedBytes::reserve(size_t capacity) {
    mapped_ = capacity / 8 + 2 * sizeof(uint64_t);
    bits_ = static_cast<uint8_t*>(map_zeros(mapped_));
}

void DefinedBytes::release() {
    if (bits_) {
        munmap(std::exchange(bits_, nullptr), mapped_);
    }
}

__attribute__((noinline)) size_t DefinedBytes::find(bool is_defined, size_t offset, size_t size) const {
    size_t end = offset + size;
    if (are_all_defined_) {
        return is_defined ? offset : end;
    }
    const uint64_t unwanted = is_defined ? 0 : ~uint64_t(0);
    bool has_compared = false;
    while (offset < end) {
        if (uint64_t wanted = (load(offset / 8) ^ unwanted) >> offset % 8) {
            return std::min(end, offset + __builtin_ctzll(wanted));
        }
        offset = offset / 8 * 8 + 64;
        // Most long stretches are all alike, and memcmp is the quickest to see that: each byte equals the next.
        if (size_t bytes = offset < end ? (end - offset) / 8 : 0; bytes > 16 && !std::exchange(has_compared, true)) {
            const uint8_t* first = bits_ + offset / 8;
            offset += std::memcmp(first - 1, first, bytes) == 0 ? 8 * bytes : 0;
        }
    }
    return end;
}

void DefinedBytes::put(size_t offset, size_t size, uint64_t bits) {
    if (are_all_defined_ && bits == low_bits(size)) {
        return;
    }
    spell_out();
    uint64_t word = (load(offset / 8) & ~(low_bits(size) << offset % 8)) | bits << offset % 8;
    std::memcpy(bits_ + offset / 8, &word, sizeof word);
}

void DefinedBytes::fill(size_t offset, size_t size, bool is_defined) {
    spell_out();
    size_t head = std::min(size, -offset % 8), whole = (size - head) / 8, tail = (size - head) % 8;
    if (head) {
        put(offset, head, is_defined ? low_bits(head) : 0);
    }
    std::memset(bits_ + (offset + head) / 8, is_defined ? 0xFF : 0, whole);
    if (tail) {
        put(offset + size - tail, tail, is_defined ? low_bits(tail) : 0);
    }
}

void DefinedBytes::copy(size_t offset, const DefinedBytes& source, size_t source_offset, size_t size) {
    if (source.all(source_offset, size)) {
        return define(offset, size);
    }
    bool backwards = &source == this && source_offset < offset;
    for (size_t done = 0; done < size; done += widest) {
        size_t count = std::min(widest, size - done), at = backwards ? size - done - count : done;
        put(offset + at, count, source.get(source_offset + at, count));
    }
}

void DefinedBytes::spell_out() {
    if (std::exchange(are_all_defined_, false)) {
        std::memset(bits_, 0xFF, mapped_);
    }
}

}  // namespace asc_sim
