#include "process/sites.h"

#include <unwind.h>

#include "process/process.h"

namespace asc_sim {
namespace {

// The addresses of the calls that are under way, innermost first.
struct Unwound {
    static constexpr int capacity = 64;

    Address addresses[capacity];
    int count = 0;

    Unwound() { _Unwind_Backtrace(add, this); }

    static _Unwind_Reason_Code add(_Unwind_Context* context, void* self) {
        auto& stack = *static_cast<Unwound*>(self);
        int was_interrupted = 0;  // the address is then the instruction itself, and no return address
        uintptr_t next = _Unwind_GetIPInfo(context, &was_interrupted);
        if (Address address = process.image.of_call(reinterpret_cast<void*>(next + was_interrupted))) {
            stack.addresses[stack.count++] = address;
        }
        return stack.count < capacity ? _URC_NO_REASON : _URC_END_OF_STACK;
    }
};

}  // namespace

Site Sites::look_up(Site caller, Address address, uint64_t key) {
    if (auto known = numbers_.find(key); known != numbers_.end()) {
        return known->second;
    }
    // Recursion can make any number of call paths. The second half of the table is kept for addresses alone.
    if (caller && entries_.size() >= limit / 2) {
        return of(0, address);
    }
    if (entries_.size() == limit) {
        return 0;
    }
    Shield shield;
    entries_.push_back({caller, address, 0});
    return numbers_[key] = entries_.size() - 1;
}

Site Sites::unwound() {
    Unwound stack;
    Site site = 0;
    while (stack.count) {
        site = of(site, stack.addresses[--stack.count]);
    }
    return site;
}

void Sites::add_addresses(Event& event, Site site) const {
    for (; site && event; site = entries_[site].caller) {
        event.number(nullptr, entries_[site].address);
    }
}

void Sites::add_unwound_addresses(Event& event) {
    Unwound stack;
    for (int i = 0; i < stack.count; ++i) {
        event.number(nullptr, stack.addresses[i]);
    }
}

bool Sites::mark(Site site, Mark mark) {
    bool is_new = !has_mark(site, mark);
    entries_[site].marks |= mark;
    return is_new;
}

}  // namespace asc_sim
