#include "process/findings.h"

#include <bitset>
#include <unordered_map>

#include "races/timeline.h"
#include "simt/scheduler.h"

namespace asc_sim {
namespace {

enum class Code : uint64_t { race, uninitialized, partly_uninitialized, bad_access, failure, unchecked };

struct Tally {
    int64_t id = 0, repeats = 0;
    dim3 shape;
    std::vector<uint32_t> blocks;
    std::bitset<most_threads> threads;
};

auto& tallies = *new std::unordered_map<uint64_t, Tally>;
int64_t last_id = 0;

// The id of a finding that is new in this launch, or 0 for a repeat, which has then been counted.
int64_t count(Code code, Stamp stamp, Site rival = 0) {
    Shield shield;
    Tally& tally = tallies[uint64_t(code) << 2 * site_bits | uint64_t(rival) << site_bits | site_in(stamp)];
    if (!tally.id) {
        tally.shape = asc_sim_block_shape;
        return tally.id = ++last_id;
    }
    ++tally.repeats;
    if (stamp >= one_epoch) {
        tally.threads[thread_in(stamp)] = true;
        if (tally.blocks.empty() || tally.blocks.back() != timeline.block) {
            tally.blocks.push_back(timeline.block);
        }
    }
    return 0;
}

// The host's stamp has a site only.
Stamp stamp_here() { return current ? current->now + current->site() : unwound_site(); }

const char* name_of(Access access) {
    return access == Access::read ? "READ" : access == Access::write ? "WRITE" : "ATOMIC";
}

void add_stamp(Event& event, const char* key, Stamp stamp) {
    event.open(key, '{').open("calls", '[');
    add_addresses(event, site_in(stamp));
    event.close(']');
    if (stamp >= one_epoch) {
        const Phase& phase = timeline.phase_of(stamp);
        event.index("block", index_of(phase.block, asc_sim_grid_shape));
        event.index("thread", index_of(thread_in(stamp), phase.shape));
    }
    event.close('}');
}

void add_buffer(Event& event, const Buffer& buffer) {
    const char* kinds[] = {"global", "shared", "variables"};
    event.open("buffer", '{').text("kind", kinds[buffer.kind]).text("name", buffer.name ? buffer.name : "");
    event.number("is_named_from_start", buffer.is_named_from_start);
    event.number("size", buffer.size).number("item_size", buffer.item_size).open("shape", '[');
    for (size_t length : buffer.shape) {
        event.number(nullptr, length);
    }
    event.close(']').open("calls", '[');
    add_addresses(event, buffer.allocated_at);
    event.close(']').close('}');
}

// The executable is position-independent, so nothing lies near 0, and a null pointer with any index stays there.
const char* kind_of_pointer(uintptr_t address) {
    constexpr uintptr_t reach = uintptr_t(1) << 35;
    bool is_mapped = msync(reinterpret_cast<void*>(address & -getpagesize()), 1, MS_ASYNC) == 0;
    return is_mapped && !arena.holds(address) ? "HOST" : address + reach < 2 * reach ? "NULL" : "WILD";
}

}  // namespace

void report_race(Stamp stamp, Access access, const Buffer& buffer, size_t offset, Stamp rival, Access rival_access,
                 MissingFence missing) {
    if (int64_t id = count(Code::race, stamp, site_in(rival))) {
        const char* fences[] = {"", "BLOCK", "DEVICE"};
        Event event("race");
        event.number("id", id).text("access", name_of(access)).text("rival_access", name_of(rival_access));
        event.number("offset", offset).text("missing_fence", fences[int(missing)]);
        add_stamp(event, "origin", stamp);
        add_stamp(event, "rival", rival);
        add_buffer(event, buffer);
    }
}

void report_uninitialized(Stamp stamp, const Buffer& buffer, size_t offset, bool may_be_padding) {
    if (int64_t id = count(may_be_padding ? Code::partly_uninitialized : Code::uninitialized, stamp)) {
        Event event("uninitialized");
        event.number("id", id).number("offset", offset).number("may_be_padding", may_be_padding);
        add_stamp(event, "origin", stamp);
        add_buffer(event, buffer);
    }
}

void report_bad_access(Access access, uintptr_t address, size_t size) {
    if (int64_t id = count(Code::bad_access, stamp_here())) {
        const Buffer* buffer = arena.near(address);
        Event event(buffer && !buffer->is_freed ? "overrun" : "bad pointer");
        event.number("id", id).text("access", name_of(access)).number("size", size);
        add_origin(event);
        if (buffer) {
            add_buffer(event, *buffer);
            event.number("offset", address - buffer->start);
        }
        event.text("pointer", buffer ? "FREED" : kind_of_pointer(address));
    }
}

void report_host_access(Access access, const Buffer& buffer, size_t size) {
    if (int64_t id = count(Code::bad_access, stamp_here())) {
        Event event("bad pointer");
        event.number("id", id).text("access", name_of(access)).number("size", size).text("pointer", "DEVICE");
        add_origin(event);
        add_buffer(event, buffer);
    }
}

void report_failure(const char* cause) {
    if (int64_t id = count(Code::failure, stamp_here())) {
        add_origin(Event("failure").number("id", id).text("cause", cause));
    }
}

void report_unchecked(const char* what) {
    if (count(Code::unchecked, 0)) {
        add_origin(Event("unchecked").text("what", what));
    }
}

void report_barrier(const std::vector<Thread>& threads) {
    Event event("barrier");
    event.index("block", asc_sim_block_index).number("waits_for_all", !settings.early_return).open("threads", '[');
    for (const Thread& thread : threads) {
        event.open(nullptr, '{').index("thread", thread.index);
        if (thread.fiber) {
            event.open("calls", '[');
            add_calls(event, thread);
            event.close(']').open("iterations", '[');
            for (const Frame& frame : thread.frames) {
                if (frame.steps) {
                    event.number(nullptr, (frame.steps + 1) / 2);
                }
            }
            event.close(']');
        }
        event.close('}');
    }
    event.close(']');
}

void add_origin(Event& event, Site host_site) {
    event.open("origin", '{').open("calls", '[');
    if (current) {
        add_calls(event, *current);
        event.close(']').index("block", asc_sim_block_index).index("thread", current->index);
    } else {
        host_site ? add_addresses(event, host_site) : add_unwound_addresses(event);
        event.close(']');
    }
    event.close('}');
}

void send_tallies() {
    for (auto& [key, tally] : tallies) {
        if (tally.repeats && Code(key >> 2 * site_bits) != Code::unchecked) {
            Event event("tally");
            event.number("id", tally.id).number("repeats", tally.repeats).open("blocks", '[');
            for (uint32_t block : tally.blocks) {
                event.index(nullptr, index_of(block, asc_sim_grid_shape));
            }
            event.close(']').open("threads", '[');
            for (size_t thread = 0; thread < tally.threads.size(); ++thread) {
                if (tally.threads[thread]) {
                    event.index(nullptr, index_of(thread, tally.shape));
                }
            }
            event.close(']');
            tally.repeats = 0;
        }
    }
}

void forget_tallies() {
    Shield shield;
    tallies.clear();
}

}  // namespace asc_sim
