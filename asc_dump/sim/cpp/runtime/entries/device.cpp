// The device functions of asc_sim/runtime.h: barriers, warp operations, atomics and messages.
#include <cstdio>
#include <utility>

#include "asc_sim/runtime.h"
#include "entries/accesses.h"
#include "launch/launch.h"
#include "races/checker.h"
#include "races/handover.h"
#include "simt/scheduler.h"

namespace asc_sim {
namespace {

Thread& kernel_thread(Address caller) {
    if (!current) {
        fail("the host called a function that works only in a kernel");
    }
    current->address = caller;
    return *current;
}

Thread& simt_thread(Address caller) {
    Thread& thread = kernel_thread(caller);
    if (is_scalar()) {
        fail("barriers and warp operations work only in the threads that asc_vf_call starts");
    }
    return thread;
}

bool has_lane(uint32_t lanes, uint32_t lane) { return lanes >> lane & 1; }

// What the running atomic found in `begin_atomic`.
Buffer* atomic_buffer = nullptr;

}  // namespace

bool on_device() { return current; }
uint32_t lane() { return kernel_thread(ASC_SIM_CALLER).number % warpSize; }

void barrier() {
    simt_thread(ASC_SIM_CALLER);
    wait_at_barrier();
}

void fence(bool device_wide) {
    kernel_thread(ASC_SIM_CALLER);
    if (settings.checks) {
        checker::fence(device_wide);
    }
}

void fail(const char* cause) {
    if (current) {
        if (Address caller = ASC_SIM_CALLER) {
            current->address = caller;
        }
        report_failure(cause);
        abandon_thread();
    }
    std::lock_guard lock(device_mutex);
    report_failure(cause);
    send_tallies();
    std::fflush(stdout);
    _exit(EXIT_SUCCESS);  // the finding says why the program ends here
}

void enter_loop() {
    if (Thread* thread = current) {
        thread->frames.push(thread->address = ASC_SIM_CALLER, 1);
    }
}

void step_loop() {
    if (Thread* thread = current) {
        ++thread->frames.back().steps;
    }
}

void leave_loop() {
    if (Thread* thread = current) {
        thread->frames.pop();
    }
}

uint32_t ballot(bool vote) {
    simt_thread(ASC_SIM_CALLER);
    Meeting& meeting = meet_warp(vote);
    if (!std::exchange(meeting.has_result, true)) {
        meeting.result = 0;
        for (uint32_t lane = 0; lane < warpSize; ++lane) {
            meeting.result |= has_lane(meeting.lanes, lane) ? meeting.brought[lane] << lane : 0;
        }
    }
    return meeting.result;
}

bool shuffle(uint64_t& bits, uint32_t source_lane) {
    simt_thread(ASC_SIM_CALLER);
    Meeting& meeting = meet_warp(bits);
    bool is_active = source_lane < warpSize && has_lane(meeting.lanes, source_lane);
    bits = is_active ? meeting.brought[source_lane] : bits;
    return is_active;
}

uint64_t reduce(uint64_t bits, uint64_t (*combine)(uint64_t, uint64_t)) {
    simt_thread(ASC_SIM_CALLER);
    Meeting& meeting = meet_warp(bits);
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
    if (settings.checks) {
        checker::fence(false);
    }
    Meeting& meeting = meet_warp(thread.knows);
    // The first lane of a group joins what all of them know, and leaves it in its place for the others.
    uint32_t group = (lanes & meeting.lanes) | 1u << thread.number % warpSize, first = __builtin_ctz(group);
    if (!std::exchange(meeting.has_result, true)) {
        meeting.result = 0;
    }
    if (!has_lane(meeting.result, first)) {
        meeting.result |= 1u << first;
        for (uint32_t lane = first + 1; lane < warpSize; ++lane) {
            if (has_lane(group, lane)) {
                meeting.brought[first] = handover::join(meeting.brought[first], meeting.brought[lane]);
            }
        }
    }
    thread.knows = meeting.brought[first];
}

Space space_of(const volatile void* pointer) {
    auto address = reinterpret_cast<uintptr_t>(pointer);
    if (const Buffer* buffer = arena.near(address)) {
        return buffer->kind == Buffer::shared ? Space::shared : Space::global;
    }
    return current && current->fiber->holds(address) ? Space::local : Space::other;
}

void begin_atomic(const Atomic& atomic, volatile void* pointer, void* old_value) {
    Thread& thread = kernel_thread(ASC_SIM_CALLER);
    auto address = reinterpret_cast<uintptr_t>(pointer);
    if (thread.fiber->holds(address)) {
        fail("an atomic works on global or shared memory, not on a thread's own variable");
    }
    give_way_if_polling(1);
    checker::settle();
    atomic_buffer = find_buffer(Access::atomic, address, atomic.size);
    bool is_shared = atomic_buffer && atomic_buffer->kind == Buffer::shared;
    if (mark(thread.site(), is_shared ? atomic_in_shared : atomic_in_global)) {
        add_origin(Event("atomic")
                       .text("operation", atomic.operation)
                       .text("type", atomic.type)
                       .number("size", atomic.size)
                       .number("is_shared", is_shared));
    }
    std::memcpy(old_value, const_cast<void*>(pointer), atomic.size);
    thread.brings = thread.address;
}

void end_atomic(const Atomic& atomic, volatile void* pointer, const void* new_value) {
    current->address = current->brings;  // both halves are one site
    bool changes = std::memcmp(const_cast<void*>(pointer), new_value, atomic.size) != 0;
    current->patience -= changes ? 0 : cost_of_poll;
    if (atomic_buffer && settings.checks) {
        checker::atomic(*atomic_buffer, reinterpret_cast<uintptr_t>(pointer) - atomic_buffer->start, atomic, changes);
    }
    std::memcpy(const_cast<void*>(pointer), new_value, atomic.size);
}

void load_uncached(const volatile void* address, void* value, size_t size) {
    on_access<Use::poll>(address, size, __builtin_return_address(0));
    std::memcpy(value, const_cast<const void*>(address), size);
}

void print(const char* format, std::initializer_list<Slot> slots) {
    for (Slot slot : slots) {
        if (slot.kind == Slot::string) {
            on_text_read(reinterpret_cast<const char*>(slot.bits), PTRDIFF_MAX, __builtin_return_address(0));
        }
    }
    Event event("printf");
    add_origin(event.text("format", format));
    event.open("slots", '[');
    for (Slot slot : slots) {
        char kind[] = {slot.kind, 0};
        event.open(nullptr, '[').text(nullptr, kind);
        if (slot.kind == Slot::string) {
            event.text(nullptr, reinterpret_cast<const char*>(slot.bits));
        } else {
            event.number(nullptr, slot.bits);
        }
        event.close(']');
    }
    event.close(']');
}

void assert_failed(const char* condition, const char* file, uint32_t line, const char* function) {
    if (!current) {
        char cause[1024];
        std::snprintf(cause, sizeof cause, "the host's assertion `%s' failed", condition);
        fail(cause);
    }
    current->address = ASC_SIM_CALLER;
    add_origin(Event("assert")
                   .text("condition", condition)
                   .text("file", file)
                   .number("line", line)
                   .text("function", function));
    abandon_thread();
}

}  // namespace asc_sim
