#include "memory/arena.h"

#include <algorithm>

#include "process/process.h"

// An emulator may need a smaller arena than the 64 TiB that a real kernel grants at no cost.
#ifndef ASC_SIM_ARENA_BITS
#define ASC_SIM_ARENA_BITS 46
#endif

namespace asc_sim {
namespace {

constexpr size_t poison_file_size = 8 << 20;
constexpr size_t four_gib = size_t(1) << 32;
constexpr size_t margins_in_arena = 1024;  // a margin is the space between two buffers

}  // namespace

Arena::Arena() {
    // Some systems have 39 bits of addresses, and some limit them. The arena then takes half of what it could.
    int bits = ASC_SIM_ARENA_BITS;
    auto with_slack = [](int bits) { return (size_t(1) << bits) + (bits > 32 ? four_gib : 0); };
    void* start;
    while ((start = mmap(nullptr, with_slack(bits), PROT_NONE, lazy_mapping, -1, 0)) == MAP_FAILED && bits > 28) {
        --bits;
    }
    if (start == MAP_FAILED) {
        return;
    }
    if (bits < ASC_SIM_ARENA_BITS) {
        --bits;
        munmap(static_cast<char*>(start) + with_slack(bits), with_slack(bits + 1) - with_slack(bits));
    }
    size_ = size_t(1) << bits;
    start_ = reinterpret_cast<uintptr_t>(start);
    // The first buffer is UB. Kernels take the low 32 bits of its addresses for offsets, so it starts on 4 GiB.
    start_ += bits > 32 ? -(start_ + size_ / margins_in_arena / 4) % four_gib : 0;
    slot_shift_ = std::max(bits - 20, 16);
    owners_ = static_cast<Buffer**>(map_zeros(slot_count * sizeof(Buffer*)));
}

// Fresh addresses first, so that a freed pointer stays recognisable. When none is left, any that no live buffer has.
Arena::Span Arena::find_span(size_t slots) {
    size_t total = size_ >> slot_shift_;
    size_t margin = next_slot_ < total / 2 ? std::max<size_t>(total / margins_in_arena, 4) : 4;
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

Buffer* Arena::place(Buffer::Kind kind, size_t size, int flags, int descriptor, size_t offset) {
    size_t slots = (size >> slot_shift_) + 1;
    Span span = size < size_ ? find_span(slots) : Span{0, 0};
    if (!span.count) {
        return nullptr;
    }
    // Three quarters of the margin lie above, where an unsigned index that has wrapped lands.
    uintptr_t start = start_ + ((span.first + (span.count - slots) / 4) << slot_shift_);
    auto pointer = reinterpret_cast<void*>(start);
    if (size && mmap(pointer, size, PROT_READ | PROT_WRITE, MAP_FIXED | flags, descriptor, offset) == MAP_FAILED) {
        return nullptr;
    }
    auto buffer = new Buffer;
    buffer->kind = kind;
    buffer->start = start;
    buffer->size = buffer->capacity = size;
    buffer->pages = static_cast<Page*>(map_zeros(buffer->page_count() * sizeof(Page)));
    buffer->defined.reserve(size);
    std::fill_n(owners_ + span.first, span.count, buffer);
    return buffer;
}

Buffer* Arena::allocate(Buffer::Kind kind, size_t size) {
    Buffer* buffer = place(kind, size, lazy_mapping, -1, 0);
    if (buffer) {
        fill_with_poison(*buffer);
    }
    return buffer;
}

Buffer* Arena::map_file(int descriptor, size_t offset, size_t size) {
    Buffer* buffer = place(Buffer::global, size, MAP_SHARED, descriptor, offset);
    if (buffer) {
        buffer->defined.define_all();
    }
    return buffer;
}

Buffer* Arena::allocate_zeros(size_t size) { return place(Buffer::global, size, lazy_mapping, -1, 0); }

bool Arena::is_touched(const Buffer& buffer) {
    std::vector<unsigned char> pages((buffer.size + getpagesize() - 1) / getpagesize());
    auto is_mapped = [](unsigned char page) { return page & 1; };
    return mincore(buffer.data(), buffer.size, pages.data()) != 0 || std::any_of(pages.begin(), pages.end(), is_mapped);
}

// Much of a large buffer may never be used. So it gets private views of one file of poison, which cost nothing until
// then.
void Arena::fill_with_poison(Buffer& buffer) {
    size_t viewed = buffer.size / poison_file_size * poison_file_size;
    if (viewed && poison_file_ < 0) {
        poison_file_ = memfd_create("poison", MFD_CLOEXEC);
        std::vector<uint8_t> bytes(poison_file_size, poison);
        if (write(poison_file_, bytes.data(), bytes.size()) != ssize_t(bytes.size())) {
            run_out_of_memory(bytes.size());
        }
    }
    for (size_t offset = 0; offset < viewed; offset += poison_file_size) {
        if (mmap(buffer.data() + offset, poison_file_size, PROT_READ | PROT_WRITE,
                 MAP_FIXED | MAP_PRIVATE | MAP_NORESERVE, poison_file_, 0) == MAP_FAILED) {
            run_out_of_memory(buffer.size);
        }
    }
    madvise(buffer.data() + viewed, buffer.size - viewed, MADV_HUGEPAGE);  // all of it is touched anyway
    std::memset(buffer.data() + viewed, poison, buffer.size - viewed);
}

void Arena::free(Buffer& buffer) {
    mmap(buffer.data(), buffer.capacity, PROT_NONE, MAP_FIXED | lazy_mapping, -1, 0);
    munmap(buffer.pages, buffer.page_count() * sizeof(Page));
    buffer.defined.release();
    buffer.is_freed = true;
    buffer.size = 0;
}

void Arena::report_stray(const Origin& origin, Access access, uintptr_t address, size_t size, size_t unit) const {
    const Buffer* buffer = near(address);
    bool is_overrun = buffer && !buffer->is_freed;
    if (Event event = report(is_overrun ? "overrun" : "bad pointer", origin)) {
        event.text("access", name_of(access)).number("size", size);
        if (buffer) {
            add_spot(event, {*buffer, int64_t(address - buffer->start), unit});
        }
        if (!is_overrun) {
            event.text("pointer", buffer ? "FREED" : kind_of_pointer(address));
        }
    }
}

bool Arena::is_hosts(uintptr_t address) const {
    return !holds(address) && msync(reinterpret_cast<void*>(address & -getpagesize()), 1, MS_ASYNC) == 0;
}

// The executable is position-independent, so nothing lies near 0, and a null pointer with any index stays there.
const char* Arena::kind_of_pointer(uintptr_t address) const {
    constexpr uintptr_t reach = uintptr_t(1) << 35;
    return is_hosts(address) ? "HOST" : address + reach < 2 * reach ? "NULL" : "WILD";
}

}  // namespace asc_sim
