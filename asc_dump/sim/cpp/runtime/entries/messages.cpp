// The functions of asc_sim/runtime.h that print, assert and fail.
#include <cstdio>

#include "asc_sim/runtime.h"
#include "entries/accesses.h"

namespace asc_sim {
namespace {

// For Python to write to a ring: the SIMT threads' one, or that of the scalar code's core.
Event record(const char* kind) {
    Origin origin = current->origin();
    current->core->launch().has_printed = true;
    Event event(kind);
    add_origin(event.number("core", current->actor.block->core), "origin", origin);
    return event;
}

}  // namespace

void fail(const char* cause) {
    if (Address caller = ASC_SIM_CALLER; current && caller) {
        current->calls.address = caller;
    }
    if (!current) {
        device.mutex.lock();  // for good, since the program ends
    }
    report("failure", origin_here()).text("cause", cause);
    stop_here();
}

void print(const char* format, std::initializer_list<Slot> slots) {
    for (Slot slot : slots) {
        if (slot.kind == Slot::string) {
            on_text_read(reinterpret_cast<const char*>(slot.bits), PTRDIFF_MAX, __builtin_return_address(0));
        }
    }
    Event event = record("printf");
    event.text("format", format).open("slots", '[');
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
    current->calls.address = ASC_SIM_CALLER;
    record("assert").text("condition", condition).text("file", file).number("line", line).text("function", function);
    stop_here();
}

}  // namespace asc_sim
