#include "memory/buffers.h"

#include <algorithm>

// An emulator may need a smaller arena than the 64 TiB that a real kernel grants at no cost.
#ifndef ASC_SIM_ARENA_BITS
#define ASC_SIM_ARENA_BITS 46
#endif

namespace asc_sim {
namespace {

size_t shadow_size(size_t capacity) { return (capacity / Page::size + 1) * sizeof(Page); }

}  // namespace

void WrittenBytes::reserve(size_t capacity) {
    capacity_ = capacity / 8 + 1;
    bits_ = static_cast<uint8_t*>(map_zeros(capacity_));
}

void WrittenBytes::release() { munmap(bits_, capacity_); }

void WrittenBytes::clear(size_t size) { std::memset(bits_, 0, size / 8 + 1); }

void WrittenBytes::set(size_t offset, size_t size) {
    for (size_t end = offset + size; !all_ && offset < end;) {
        size_t count = std::min(end - offset, 8 - offset % 8);
        bits_[offset / 8] |= ((1u << count) - 1) << offset % 8;
        offset += count;
    }
}

void WrittenBytes::copy(size_t offset, const WrittenBytes& source, size_t source_offset, size_t size) {
    if (source.all_) {
        return set(offset, size);
    }
    for (size_t i = 0; i < size; ++i) {
        if (source.has(source_offset + i)) {
            set(offset + i, 1);
        }
    }
}

int64_t WrittenBytes::find_unwritten(size_t offset, size_t size) const {
    for (size_t end = offset + size; !all_ && offset < end;) {
        size_t count = std::min(end - offset, 8 - offset % 8);
        if (uint32_t missing = ~(bits_[offset / 8] >> offset % 8) & ((1u << count) - 1)) {
            return offset + __builtin_ctz(missing);
        }
        offset += count;
    }
    return -1;
}

int64_t WrittenBytes::find_unwritten_but_padding(size_t offset, size_t size) const {
    if (all_ || !has(offset)) {
        return all_ ? -1 : int64_t(offset);
    }
    for (size_t group = (offset + 7) / 8; group < (offset + size) / 8; ++group) {
        if (!bits_[group]) {
            return group * 8;
        }
    }
    return -1;
}

void Arena::reserve() {
    // Some systems have 39 bits of addresses, and some limit them. The arena then takes half of what it could.
    int bits = ASC_SIM_ARENA_BITS;
    void* start;
    while ((start = mmap(nullptr, size_t(1) << bits, PROT_NONE, lazy_mapping, -1, 0)) == MAP_FAILED && bits > 28) {
        --bits;
    }
    if (start == MAP_FAILED) {
        return;
    }
    if (bits < ASC_SIM_ARENA_BITS) {
        --bits;
        munmap(static_cast<char*>(start) + (size_t(1) << bits), size_t(1) << bits);
    }
    start_ = reinterpret_cast<uintptr_t>(start);
    size_ = size_t(1) << bits;
    slot_shift_ = std::max(bits - 20, 16);
    owners_ = static_cast<Buffer**>(map_zeros(slot_count * sizeof(Buffer*)));
}

// Fresh addresses first, so that a freed pointer stays recognisable. When none is left, any that no live buffer has.
Arena::Span Arena::find_span(size_t slots) {
    size_t total = size_ >> slot_shift_;
    size_t margin = next_slot_ < total / 2 ? std::max<size_t>(total / 1024, 4) : 4;
    if (next_slot_ + slots + margin <= total) {
        next_slot_ += slots + margin;
        return {next_slot_ - slots - margin, slots + margin};
    }
    for (size_t looked = 0, vacant = 0; looked < 2 * total; ++looked) {
        size_t slot = next_reused_slot_++ % total;
        vacant = owners_[slot] && !owners_[slot]->is_freed ? 0 : slot ? vacant + 1 : 1;
        if (vacant == slots + 4) {
            return {slot + 1 - vacant, vacant};
        }
    }
    return {0, 0};
}

Buffer* Arena::allocate(Buffer::Kind kind, size_t size, int descriptor, size_t file_offset) {
    size_t slots = (size >> slot_shift_) + 1;
    Span span = size < size_ ? find_span(slots) : Span{0, 0};
    if (!span.count) {
        return nullptr;
    }
    // Three quarters of the margin lie above, where an unsigned index that has wrapped lands.
    uintptr_t start = start_ + ((span.first + (span.count - slots) / 4) << slot_shift_);
    int flags = MAP_FIXED | (descriptor < 0 ? lazy_mapping : MAP_SHARED);
    if (size && mmap(reinterpret_cast<void*>(start), size, PROT_READ | PROT_WRITE, flags, descriptor, file_offset) ==
                    MAP_FAILED) {
        return nullptr;
    }
    auto buffer = new Buffer;
    buffer->kind = kind;
    buffer->start = start;
    buffer->size = buffer->capacity = size;
    buffer->pages = static_cast<Page*>(map_zeros(shadow_size(size)));
    buffer->written.reserve(size);
    std::fill_n(owners_ + span.first, span.count, buffer);
    return buffer;
}

void Arena::free(Buffer& buffer) {
    mmap(buffer.data(), buffer.capacity, PROT_NONE, MAP_FIXED | lazy_mapping, -1, 0);
    munmap(buffer.pages, shadow_size(buffer.capacity));
    buffer.written.release();
    buffer.is_freed = true;
    buffer.size = 0;
}

}  // namespace asc_sim
