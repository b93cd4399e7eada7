// Places in the user's program. Python turns their addresses into files and lines.
#pragma once

#include <cstdint>

#include "process/channel.h"

namespace asc_sim {

// An offset into the user's executable, or 0 for code outside it.
using Address = uint32_t;

// A small number for an address and all the calls that led there. 0 is no site.
using Site = uint32_t;
constexpr int site_bits = 18;

struct Image {
    uintptr_t start, writable_start, size;

    bool holds(uintptr_t address) const { return address - start < size; }

    // A return address lies just after its call, and may belong to the next line.
    Address of_call(const void* return_address) const {
        uintptr_t offset = reinterpret_cast<uintptr_t>(return_address) - 1 - start;
        return offset < size ? offset : 0;
    }
};

inline Image image;

void find_image();
__attribute__((noinline)) Site look_up_site(Site caller, Address address, uint64_t key);

__attribute__((always_inline)) inline Site site_of(Site caller, Address address) {
    static struct {
        uint64_t key;
        Site site;
    } recent[1 << 12];
    uint64_t key = uint64_t(caller) << 32 | address;
    auto& entry = recent[key * 0x9E3779B97F4A7C15 >> 52];
    if (entry.key != key) {
        entry = {key, look_up_site(caller, address, key)};
    }
    return entry.site;
}

// The caller's own stack, by unwinding it. For the host, which has no `Thread` to keep its calls.
Site unwound_site();

// Both add addresses to the event's open list, innermost first.
void add_addresses(Event& event, Site site);
void add_unwound_addresses(Event& event);

// Notes what a site is known to do. False if that was known already.
enum Mark : uint8_t { atomic_in_global = 1, atomic_in_shared = 2, atomic_anywhere = 3 };
bool mark(Site site, Mark mark);
bool has_mark(Site site, Mark mark);

}  // namespace asc_sim
