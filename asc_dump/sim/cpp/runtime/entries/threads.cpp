// The functions of asc_sim/runtime.h for threads: loops, barriers, fences, warp operations and atomics.
#include <utility>

#include "asc_sim/runtime.h"
#include "entries/accesses.h"

namespace asc_sim {
namespace {

Thread& simt_thread(Address caller) {
    Thread& thread = kernel_thread(caller);
    if (thread.is_scalar()) {
        fail("barriers and warp operations work only in the threads that asc_vf_call starts");
    }
    return thread;
}

bool has_lane(uint32_t lanes, uint32_t lane) { return lanes >> lane & 1; }

}  // namespace

bool on_device() { return current; }
uint32_t lane() { return kernel_thread(ASC_SIM_CALLER).number % warpSize; }

void barrier() { simt_thread(ASC_SIM_CALLER).team->wait_at_barrier(); }

// Scalar code needs none: its accesses are in order, and a flag that it sets hands them over.
void fence(bool device_wide) {
    Thread& thread = kernel_thread(ASC_SIM_CALLER);
    if (process.settings.checks && !thread.is_scalar()) {
        device.resources.checker.fence(thread.actor, device_wide);
    }
}

void enter_loop(bool is_open_ended) {
    if (Thread* thread = current) {
        thread->calls.push(thread->calls.address = ASC_SIM_CALLER, 1).is_open_ended = is_open_ended;
    }
}

void step_loop() {
    if (Thread* thread = current) {
        ++thread->calls.back().steps;
    }
}

void leave_loop() {
    if (Thread* thread = current) {
        thread->calls.pop();
    }
}

uint32_t ballot(bool vote) {
    Meeting& meeting = simt_thread(ASC_SIM_CALLER).team->meet_warp(vote);
    if (!std::exchange(meeting.has_result, true)) {
        meeting.result = 0;
        for (uint32_t lane = 0; lane < warpSize; ++lane) {
            meeting.result |= has_lane(meeting.lanes, lane) ? meeting.brought[lane] << lane : 0;
        }
    }
    return meeting.result;
}

bool shuffle(uint64_t& bits, uint32_t source_lane) {
    Thread& thread = simt_thread(ASC_SIM_CALLER);
    Meeting& meeting = thread.team->meet_warp(bits);
    if (source_lane < warpSize && has_lane(meeting.lanes, source_lane)) {
        bits = meeting.brought[source_lane];
        return true;
    }
    report("inactive lane", thread.origin()).number("lane", source_lane);
    return false;
}

uint64_t reduce(uint64_t bits, uint64_t (*combine)(uint64_t, uint64_t)) {
    Meeting& meeting = simt_thread(ASC_SIM_CALLER).team->meet_warp(bits);
    if (!std::exchange(meeting.has_result, true)) {
        uint64_t* values = meeting.brought;
        uint32_t held = meeting.lanes;  // the places in `values` that hold a partial result
        for (uint32_t gap = 1; gap < warpSize; gap *= 2) {
            for (uint32_t low = 0, high = gap; low < warpSize; low += 2 * gap, high += 2 * gap) {
                if (has_lane(held, high)) {
                    values[low] = has_lane(held, low) ? combine(values[low], values[high]) : values[high];
                    held |= 1u << low;
                }
            }
        }
        meeting.result = values[0];
    }
    return meeting.result;
}

void sync_lanes(uint32_t lanes) {
    Thread& thread = simt_thread(ASC_SIM_CALLER);
    Checker& checker = device.resources.checker;
    Knowledge brings = process.settings.checks ? checker.knowledge_for_lanes(thread.actor) : Knowledge::none;
    Meeting& meeting = thread.team->meet_warp(uint64_t(brings));
    // The first lane of a group joins what all of them know, and leaves it in its place for the others.
    uint32_t group = (lanes & meeting.lanes) | 1u << thread.number % warpSize, first = __builtin_ctz(group);
    if (!std::exchange(meeting.has_result, true)) {
        meeting.result = 0;
    }
    if (!has_lane(meeting.result, first)) {
        meeting.result |= 1u << first;
        for_each_lane(group, [&](int lane) {
            meeting.brought[first] =
                uint64_t(checker.join(Knowledge(meeting.brought[first]), Knowledge(meeting.brought[lane])));
        });
    }
    thread.actor.knows = Knowledge(meeting.brought[first]);
}

void update_atomically(const Atomic& atomic, volatile void* pointer, const void* operands, void* old_value) {
    Thread& thread = kernel_thread(ASC_SIM_CALLER);
    auto address = reinterpret_cast<uintptr_t>(pointer);
    if (thread.fiber->holds(address)) {
        fail("an atomic works on global or shared memory, not on a thread's own variable");
    }
    Checker& checker = device.resources.checker;
    checker.settle();
    Buffer* buffer = device.find_buffer(thread, Access::atomic, address, atomic.size, atomic.size);
    Site site = thread.calls.site();
    bool is_on_chip = buffer && buffer->kind == Buffer::on_chip;
    if (process.sites.mark(site, is_on_chip ? Sites::atomic_on_chip : Sites::atomic_in_global)) {
        Event event("atomic");
        event.text("operation", atomic.operation).text("type", atomic.type).number("size", atomic.size);
        add_origin(event.number("is_shared", is_on_chip), "origin", thread.origin());
    }
    if (buffer && address % atomic.size && process.settings.checks) {
        report_misaligned(thread, *buffer, address, atomic.type, atomic.size);
    }

    alignas(Atomic::widest) char new_value[Atomic::widest];
    std::memcpy(old_value, const_cast<void*>(pointer), atomic.size);
    Address caller = thread.calls.address;
    atomic.compute(new_value, old_value, operands);
    thread.calls.address = caller;
    bool changes = std::memcmp(old_value, new_value, atomic.size) != 0;
    std::memcpy(const_cast<void*>(pointer), new_value, atomic.size);
    if (!buffer) {
        return;
    }
    Range range{*buffer, address - buffer->start, atomic.size, site, atomic.size};
    if (process.settings.checks) {
        checker.atomic(thread.is_scalar() ? thread.core->scalar_actor(Access::atomic) : thread.actor, range, atomic,
                       changes);
    }
    buffer->defined.define(range.offset, range.size);
    if (changes) {
        device.resources.activity.note_change();
        thread.core->spend_patience(thread, 1);
    } else {
        thread.core->note_poll(thread, *buffer, address);
    }
}

void load_uncached(const volatile void* address, void* value, size_t size) {
    on_access<Use::poll>(address, size, __builtin_return_address(0));
    std::memcpy(value, const_cast<const void*>(address), size);
}

}  // namespace asc_sim
