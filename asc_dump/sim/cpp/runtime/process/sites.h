// Places in the user's program. Python turns their addresses into files and lines.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "process/channel.h"
#include "process/image.h"

namespace asc_sim {

// A small number for an address and all the calls that led there. 0 is no site.
using Site = uint32_t;
constexpr int site_bits = 18;

class Sites {
public:
    // What a site is known to do.
    enum Mark : uint8_t {
        atomic_in_global = 1,
        atomic_on_chip = 2,
        atomic_anywhere = atomic_in_global | atomic_on_chip,
        only_takes_address = 4,  // as in &array[index], where any index is harmless
    };

    __attribute__((always_inline)) Site of(Site caller, Address address) {
        uint64_t key = uint64_t(caller) << 32 | address;
        Recent& entry = recent_[key * 0x9E3779B97F4A7C15 >> (64 - recent_bits)];
        if (entry.key != key) {
            entry = {key, look_up(caller, address, key)};
        }
        return entry.site;
    }

    // The caller's own stack, by unwinding it. For the host, which has no `CallStack`.
    Site unwound();

    // Both add addresses to the event's open list, innermost first.
    void add_addresses(Event& event, Site site) const;
    static void add_unwound_addresses(Event& event);

    // False if the site had this mark already.
    bool mark(Site site, Mark mark);
    bool has_mark(Site site, Mark mark) const { return entries_[site].marks & mark; }

private:
    static constexpr Site limit = 1 << site_bits;
    static constexpr int recent_bits = 12;

    struct Entry {
        Site caller;
        Address address;
        uint8_t marks;
    };

    struct Recent {
        uint64_t key;
        Site site;
    };

    __attribute__((noinline)) Site look_up(Site caller, Address address, uint64_t key);

    Recent recent_[1 << recent_bits] = {};
    std::vector<Entry> entries_{Entry()};
    std::unordered_map<uint64_t, Site> numbers_;
};

}  // namespace asc_sim
