// The vector function that is running, and the checks on its accesses to UB.
//
// To the other pipes it is one call on pipe V. A store is checked at once. A load takes a whole register whatever the
// kernel needs of it, so it is at fault only where a mask then selects its lanes. Until then, the lanes that lie past
// its buffer, or that miss a LocalMemBar, are only marked with a `Suspect`.
#pragma once

#include "registers/rows.h"
#include "registers/store_log.h"
#include "vector/call.h"

namespace asc_sim::registers {

using vector::Unit, vector::View;

// Where an instruction's pointer leads. Offsets count bytes from there.
struct Place {
    View view;
    Part part;
    size_t element_size;
    Site site;

    Spot spot(size_t offset) const {
        return {view.buffer(), int64_t(view.start() + offset), element_size, part.made_at ? &part : nullptr};
    }
};

class Function {
public:
    // That of the running block, which has just called the runtime from `caller`. Ends any caller outside one.
    static Function& calling_from(Address caller) {
        Function* function = running();
        if (!function) {
            refuse_caller(caller);
        }
        current->calls.address = caller;
        return *function;
    }

    static Function* running() { return current && current->is_scalar() ? current->core->unit->function : nullptr; }

    explicit Function(Unit& unit);
    void finish();

    vector::Call call;
    const uint32_t serial;
    int depth = 1;  // of its scopes

    Place find(Pointer pointer, size_t element_size, size_t alignment);

    // For a load. It returns how many of the bytes lie within the buffer. The rest are undefined.
    size_t fetch(Span target, const Place& place, size_t offset, size_t size, Variable variable);

    // Tells the race checker of bytes that a load has fetched, once they are known to be used.
    void note_read(const char* source, size_t size, size_t element_size, Site site);

    // Reports the suspects among the selected states. `is_counted` is as in `Selection`.
    void accuse(const uint8_t* states, const uint8_t* selected, size_t size, bool is_counted);

    void store(const Place& place, size_t offset, Span source, size_t size, Variable variable);
    void add_barrier(MemType earlier, MemType later) { stores_.add_barrier(earlier, later); }

    // Through a raw pointer, or a tensor's element.
    void access(Use use, Buffer& buffer, size_t offset, size_t size);

    // The unaligned stores whose last bytes wait in a `Remainder`, by the address after those.
    std::map<uintptr_t, Site> unfinished_stores;

    // A record that goes through the function's small buffer in UB, on its way to the core's ring.
    Event record(const char* kind);

    Origin origin_at(Site site) const;

private:
    struct Suspect {
        Place load;
        size_t offset;
        std::optional<Conflict> conflict;  // without one, the bytes lie past the buffer
    };

    // How an instruction has moved through UB. A pointer has no bounds, so this is what tells one that has run off its
    // buffer from one into the next buffer.
    struct Trail {
        Site site = 0;
        size_t offset = 0, step = 0;
        Part part;
    };

    [[noreturn]] static void refuse_caller(Address caller);
    Part part_for(const Buffer& buffer, size_t offset, Site site);
    uint8_t state_for(const Suspect& suspect);
    void report_conflict(const Accessor& access, const Conflict& conflict, Spot spot) const;

    StoreLog& stores_;
    std::vector<Suspect> suspects_;
    Trail trails_[64];  // by site
    bool has_records_ = false;
};

}  // namespace asc_sim::registers
