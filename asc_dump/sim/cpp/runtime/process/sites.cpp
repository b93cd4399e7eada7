#include "process/sites.h"

#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <unordered_map>

namespace asc_sim {
namespace {

struct SiteEntry {
    Site caller;
    Address address;
    uint8_t marks;
};

constexpr Site site_limit = 1 << site_bits;
SiteEntry site_entries[site_limit];
Site site_count = 1;
auto& site_numbers = *new std::unordered_map<uint64_t, Site>;

struct Unwound {
    Address addresses[64];
    int count = 0;

    Unwound() { _Unwind_Backtrace(add, this); }

    static _Unwind_Reason_Code add(_Unwind_Context* context, void* self) {
        auto& stack = *static_cast<Unwound*>(self);
        int was_interrupted = 0;  // the address is then the instruction itself, and no return address
        uintptr_t next = _Unwind_GetIPInfo(context, &was_interrupted);
        if (Address address = image.of_call(reinterpret_cast<void*>(next + was_interrupted))) {
            stack.addresses[stack.count++] = address;
        }
        return stack.count < 64 ? _URC_NO_REASON : _URC_END_OF_STACK;
    }
};

}  // namespace

void find_image() {
    auto measure = [](dl_phdr_info* program, size_t, void*) {
        image.start = program->dlpi_addr;
        for (int i = 0; i < program->dlpi_phnum; ++i) {
            const auto& segment = program->dlpi_phdr[i];
            uintptr_t end = segment.p_vaddr + segment.p_memsz;
            if (segment.p_type == PT_LOAD) {
                image.size = std::max(image.size, end);
            }
            if (segment.p_type == PT_GNU_RELRO || (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W))) {
                image.writable_start = std::max(image.writable_start, image.start + end);
            }
        }
        return 1;  // the executable comes first
    };
    dl_iterate_phdr(measure, nullptr);
}

Site look_up_site(Site caller, Address address, uint64_t key) {
    if (auto known = site_numbers.find(key); known != site_numbers.end()) {
        return known->second;
    }
    // Recursion can make any number of call paths. The second half of the table is kept for addresses alone.
    if (caller && site_count >= site_limit / 2) {
        return site_of(0, address);
    }
    if (site_count == site_limit) {
        return 0;
    }
    site_entries[site_count] = {caller, address, 0};
    return site_numbers[key] = site_count++;
}

Site unwound_site() {
    Unwound stack;
    Site site = 0;
    while (stack.count) {
        site = site_of(site, stack.addresses[--stack.count]);
    }
    return site;
}

void add_addresses(Event& event, Site site) {
    for (; site; site = site_entries[site].caller) {
        event.number(nullptr, site_entries[site].address);
    }
}

void add_unwound_addresses(Event& event) {
    Unwound stack;
    for (int i = 0; i < stack.count; ++i) {
        event.number(nullptr, stack.addresses[i]);
    }
}

bool mark(Site site, Mark mark) {
    bool is_new = !has_mark(site, mark);
    site_entries[site].marks |= mark;
    return is_new;
}

bool has_mark(Site site, Mark mark) { return site_entries[site].marks & mark; }

}  // namespace asc_sim
