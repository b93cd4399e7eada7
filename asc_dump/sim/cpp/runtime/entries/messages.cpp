// The functions of asc_sim/runtime.h that print, assert and fail.
#include <cstdio>

#include "asc_sim/runtime.h"
#include "entries/accesses.h"
#include "registers/function.h"

namespace asc_sim {
namespace {

void check_strings(std::initializer_list<Slot> slots, const void* caller) {
    for (Slot slot : slots) {
        if (slot.kind == Slot::string) {
            on_text_read(reinterpret_cast<const char*>(slot.bits), PTRDIFF_MAX, caller);
        }
    }
}

Event start_record(const char* kind) {
    registers::Function* function = registers::Function::running();
    return function ? function->record(kind) : current->core->record(kind);
}

void add_message(Event& event, const char* format, std::initializer_list<Slot> slots) {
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
    check_strings(slots, __builtin_return_address(0));
    if (vector::Unit* unit = current->is_scalar() ? current->core->unit : nullptr) {
        unit->shared.caches.flush_all(unit->block.serial);  // as a device does, to get the record out
    }
    Event event = start_record("printf");
    add_message(event, format, slots);
}

void assert_failed(const char* condition, const char* file, uint32_t line, const char* function, const char* format,
                   std::initializer_list<Slot> slots) {
    if (!current) {
        char cause[1024];
        std::snprintf(cause, sizeof cause, "the host's assertion `%s' failed", condition);
        fail(cause);
    }
    check_strings(slots, __builtin_return_address(0));
    current->calls.address = ASC_SIM_CALLER;
    {
        Event event = start_record("assert");
        event.text("condition", condition).text("file", file).number("line", line).text("function", function);
        add_message(event, format, slots);
    }
    stop_here();
}

}  // namespace asc_sim
